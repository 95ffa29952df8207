"""How long short commands keep their user waiting: python -m benchmarks.start [--released PATH] [--rounds N].

Python's bytecode is cached for every command, as it is after an install. It and the compiled kernels are kept in a
temporary folder, so nothing is written into either checkout.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import Job, Sample, cpu_seconds, interleave, print_table

ONE_RUN = "run seeds=1 cluster=serial"
SERIAL_SECONDS = (3, 12)
"""About how long the small sweeps last under `cluster=serial`."""

_TRIAL_RUNS = 200


class Install(NamedTuple):
    python: Path
    scratch: Path

    def lcs(self, command: str, cold: bool = False) -> None:
        """In an empty folder, so that no run is stored already. A cold command leaves the cache warm."""
        if cold:
            shutil.rmtree(self.scratch / "kernels", ignore_errors=True)
        variables = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        variables["PYTHONPYCACHEPREFIX"] = str(self.scratch / "bytecode")
        variables["LCS_CACHE_DIR"] = str(self.scratch / "kernels")
        with tempfile.TemporaryDirectory() as folder:
            words = [str(self.python), "-P", "-m", "lcs_sweeps", *command.split()]
            done = subprocess.run(words, cwd=folder, env=variables, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"{' '.join(words)} failed:\n{done.stderr[-2000:]}")


class Wait(NamedTuple):
    clock: Sample
    cpu: Sample  # with that of the workers


def waits(commands: Mapping[str, tuple[Install, str]], rounds: int, cold: bool = False) -> dict[str, Wait]:
    cpu: dict[str, list[float]] = defaultdict(list)

    def job(name: str, install: Install, command: str) -> Job:
        def run(_: int) -> float:
            started = cpu_seconds()
            install.lcs(command, cold)
            cpu[name].append(cpu_seconds() - started)
            return 1

        return run

    jobs = {name: job(name, *what) for name, what in commands.items()}
    clocks = interleave(jobs, rounds, warm_up=False, clock=time.monotonic)
    return {name: Wait(clock, Sample(tuple(cpu[name]))) for name, clock in clocks.items()}


def cells(wait: Wait, other: Wait | None) -> list[str]:
    against = [other.cpu, wait.cpu / other.cpu, wait.clock / other.clock] if other else []
    return [sample.text(digits=2) for sample in (wait.cpu, *against)]


def cache_bytecode(install: Install) -> None:
    for command in ("run algorithm=random budget.episodes=10 seeds=2 cluster=serial", "list"):
        install.lcs(command)


def against_the_release(installs: Mapping[str, Install], rounds: int) -> None:
    rows = []
    warm = [(command, False) for command in (ONE_RUN, "run seeds=1", "list", "--help")]
    for command, cold in ((ONE_RUN, True), *warm):
        found = waits({name: (install, command) for name, install in installs.items()}, rounds, cold)
        rows.append(
            [f"`lcs {command}`" + (", cold cache" if cold else ""), *cells(found["now"], found.get("released"))]
        )
    header = ["Command", "Seconds", *(["The release", "Ratio", "Ratio on the clock"] if "released" in installs else [])]
    print_table("CPU seconds", header, rows)


def local_against_serial(install: Install, rounds: int) -> None:
    trial = waits({"one": (install, ONE_RUN), "many": (install, f"run seeds={_TRIAL_RUNS} cluster=serial")}, 1)
    start = trial["one"].cpu.median
    per_run = (trial["many"].cpu.median - start) / (_TRIAL_RUNS - 1)
    rows = []
    for runs in (1, 10, *(max(round((seconds - start) / per_run, -1), 20) for seconds in SERIAL_SECONDS)):
        found = waits({kind: (install, f"run seeds={runs:.0f} cluster={kind}") for kind in ("local", "serial")}, rounds)
        rows.append([f"{runs:,.0f}", *cells(found["local"], found["serial"])])
    header = ["Runs", "`cluster=local`", "`cluster=serial`", "Ratio", "Ratio on the clock"]
    print_table("CPU seconds of small sweeps of default runs", header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--released", type=Path, metavar="PATH", help="a checkout of the release, with its own .venv")
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    pythons = {"now": Path(sys.executable)}
    if arguments.released:
        pythons["released"] = arguments.released.absolute() / ".venv/bin/python"
        if not pythons["released"].exists():
            parser.error(f"{arguments.released} has no .venv. `make run` there makes one")
    with tempfile.TemporaryDirectory() as scratch:
        installs = {name: Install(python, Path(scratch, name)) for name, python in pythons.items()}
        with ThreadPoolExecutor() as threads:
            list(threads.map(cache_bytecode, installs.values()))
        against_the_release(installs, arguments.rounds)
        local_against_serial(installs["now"], arguments.rounds)


if __name__ == "__main__":
    main()
