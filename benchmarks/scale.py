"""Large plans and large folders: python -m benchmarks.scale [--rounds N]."""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.processes import LCS, Cost, measure
from benchmarks.timing import Sample, print_table

PLANS = {
    "1 run": ["seeds=1"],
    "10^6 runs over 10^4 configurations": [
        "algorithm.tau=range(0,1,0.01)",
        "algorithm.gamma=range(0,1,0.01)",
        "seeds=100",
    ],
}
SHORT_RUNS = ["budget.episodes=100", "algorithm.tau=range(0.05,0.55,0.05)"]  # ten configurations
SIZES = (100, 10_000, 100_000)


def planning(rounds: int, folder: Path) -> None:
    costs = [
        [measure([*LCS, "plan", "--no-estimate", *overrides], folder).cpu for overrides in PLANS.values()]
        for _ in range(rounds)
    ]
    samples = [Sample(column) for column in zip(*costs, strict=True)]
    rows = ([name, s.text(1, 2), (s / samples[0]).text(1, 2)] for name, s in zip(PLANS, samples, strict=True))
    print_table("`lcs plan --no-estimate`", ["Plan", "CPU, s", "Against one run"], rows)


def sweeping(rounds: int, folder: Path) -> None:
    """The smallest sweep stands for start-up, and is taken off the others."""
    first: dict[int, list[Cost]] = defaultdict(list)
    again: dict[int, list[float]] = defaultdict(list)
    measure([*LCS, "run", "seeds=1", "cluster=serial"], folder)  # fills the cache
    for number in range(rounds):
        for runs in SIZES:
            command = [*LCS, "run", *SHORT_RUNS, "cluster=ray", f"seeds={runs // 10}", f"out={number}-{runs}"]
            first[runs].append(measure(command, folder))
            again[runs].append(measure(command, folder).wall)
    rows = []
    for runs in SIZES[1:]:
        pairs = list(zip(first[runs], first[SIZES[0]], strict=True))
        rate = Sample(tuple((runs - SIZES[0]) / (long.wall - short.wall) for long, short in pairs))
        cpu = Sample(tuple((long.cpu - short.cpu) / (runs - SIZES[0]) for long, short in pairs))
        peak = Sample(tuple(cost.driver_peak_bytes for cost in first[runs]))
        rows.append(
            [f"{runs:,}", rate.text(), cpu.text(1e3, 2), peak.text(1e-6), Sample(tuple(again[runs])).text(1, 1)]
        )
    header = ["Runs", "Runs per second", "CPU per run, ms", "Driver's peak, MB", "The same command again, s"]
    print_table("Runs of 100 episodes on embedded Ray", header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as name:
        planning(rounds, Path(name))
        sweeping(rounds, Path(name))


if __name__ == "__main__":
    main()
