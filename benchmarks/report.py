"""What `lcs report` costs: python -m benchmarks.report [FOLDER] [--against PYTHON] [--rounds N] [--only SIZE]

The small report is that of `make run`'s sweep, with default settings. Each release reports on a folder of its own
making, in turns, after one report that is not counted.

The large one is of 100,000 runs of 1,000 configurations, with its peak memory and the page's opening time. The runs
are real but short, with as many curve points as a default run has. Making them takes a few minutes, once.
"""

import argparse
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

from benchmarks.timing import Job, interleave, print_table

LCS = ["-P", "-m", "lcs_sweeps"]  # -P, or another release would import the lcs_core of the working directory
SWEEP = [
    "algorithm.tau=range(0,0.5,0.05)",
    "algorithm.gamma=range(0.05,1,0.1)",
    "algorithm.beta=0.1,0.2,0.3,0.4,0.5",
    "algorithm.credit=bucket,qbb",
    "budget.episodes=200",
    "budget.max_episode_steps=100",
    "record.bin=1",
    "seeds=100",
    "cluster=serial",
]


def lcs(python: str, *arguments: str) -> None:
    subprocess.run([python, *LCS, *arguments], check=True, stdout=subprocess.DEVNULL)


def cost(python: str, folder: Path) -> str:
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(python, [python, *LCS, "report", str(folder)], os.environ), 0)
    if status:
        sys.exit("The report failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return (
        f"{time.perf_counter() - started:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} CPU-s, {peak / 1e9:.2f} GB at "
        f"the peak; the page has {(folder / 'report.html').stat().st_size / 1e6:.1f} MB"
    )


def opening(page_file: Path) -> str:
    """Until the interactive figure is painted. The main thread's CPU time is what an idle machine would wait."""
    chromium = shutil.which("chromium")
    if not (chromium and importlib.util.find_spec("playwright")):
        return "not measured, for lack of Chromium or Playwright"
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"]
        page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
        page.set_default_timeout(300_000)
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        started = time.perf_counter()
        page.goto(page_file.resolve().as_uri())
        page.wait_for_selector(".plot .scatter", state="attached")
        page.evaluate("() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        waited = time.perf_counter() - started
        metrics = {each["name"]: each["value"] for each in tools.send("Performance.getMetrics")["metrics"]}
    return f"{waited:.1f} s, {metrics['TaskDuration']:.1f} CPU-s on its main thread"


def small(pythons: Mapping[str, str], rounds: int) -> None:
    def job(python: str, folder: Path) -> Job:
        lcs(python, "run", "experiment=tau_gamma", f"out='{folder}'")

        def report(_: int) -> float:
            lcs(python, "report", str(folder))
            return 1

        return report

    with tempfile.TemporaryDirectory() as scratch:
        seconds = interleave({name: job(python, Path(scratch, name)) for name, python in pythons.items()}, rounds)
    if "earlier" in seconds:
        seconds["this / earlier"] = seconds["this"] / seconds["earlier"]
    row = [sample.text(digits=2) for sample in seconds.values()]
    print_table("CPU seconds of `lcs report` on `make run`'s folder", list(seconds), [row])


def large(pythons: Mapping[str, str], folder: Path, repeats: int) -> None:
    # The earlier release makes the folder, since it may not read a later format.
    lcs(pythons.get("earlier", pythons["this"]), "run", *SWEEP, f"out='{folder}'")
    for _ in range(repeats):
        for name, python in pythons.items():
            print(f"{name}: {cost(python, folder)}", flush=True)
    print(f"Opening the page: {opening(folder / 'report.html')}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("results/report_benchmark"), help="the large one")
    parser.add_argument("--against", metavar="PYTHON", help="the interpreter of an earlier release, to measure too")
    parser.add_argument("--rounds", type=int, default=7, help="of the small report")
    parser.add_argument("--repeats", type=int, default=1, help="of the large report")
    parser.add_argument("--only", choices=["small", "large"])
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an install has its bytecode
    pythons = {"earlier": arguments.against} if arguments.against else {}
    pythons["this"] = sys.executable
    if arguments.only != "large":
        small(pythons, arguments.rounds)
    if arguments.only != "small":
        large(pythons, arguments.folder, arguments.repeats)


if __name__ == "__main__":
    main()
