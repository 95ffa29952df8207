"""Time and peak memory of `lcs report` over 100,000 runs of 1,000 configurations.

    python -m benchmarks.report [FOLDER]

The runs are real but short, with as many curve points as a default run has. Making them takes a few minutes, once.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

LCS = [sys.executable, "-m", "lcs_sweeps"]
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("results/report_benchmark"))
    folder = parser.parse_args().folder
    subprocess.run([*LCS, "run", *SWEEP, f"out='{folder}'"], check=True, stdout=subprocess.DEVNULL)

    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(LCS[0], [*LCS, "report", str(folder)], os.environ), 0)
    if status:
        sys.exit("The report failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        f"{time.perf_counter() - started:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} CPU-s, {peak / 1e9:.2f} GB at "
        f"the peak; the page has {(folder / 'report.html').stat().st_size / 1e6:.1f} MB"
    )


if __name__ == "__main__":
    main()
