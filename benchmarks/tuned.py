"""ZCS where tuning takes it, beside an earlier release: python -m benchmarks.tuned [--released PATH]"""

import argparse
import contextlib
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from benchmarks.timing import Sample, print_table

BOLTZMANN = {"credit": "qbb", "selection": "boltzmann"}
SETTINGS = {
    "Defaults": {},
    "Much covering": {"phi": 1.5, "rho": 0.05},
    "N = 2,000, P# = 0.6, Boltzmann": BOLTZMANN | {"population_size": 2000, "p_wildcard": 0.6},
    "N = 4,000, P# = 0.05, Boltzmann": BOLTZMANN | {"population_size": 4000, "p_wildcard": 0.05},
}

# For each line of settings and a seed, it prints the CPU seconds per step of one run.
RUNNER = """
import json, sys, time
from lcs_core import ZCS, GridWorld, run
world = GridWorld("woods7")
for line in sys.stdin:
    settings, seed = json.loads(line)
    started = time.process_time()
    steps = run(ZCS(**settings), world, seed=seed).total_steps
    print((time.process_time() - started) / steps, flush=True)
"""


def cost(runner: subprocess.Popen[str], settings: dict[str, object], seed: int) -> float:
    print(json.dumps([settings, seed]), file=runner.stdin, flush=True)
    return float(runner.stdout.readline())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--released", type=Path, metavar="PATH", help="a checkout of the release, with its own .venv")
    parser.add_argument("--rounds", type=int, default=60)
    arguments = parser.parse_args()
    pythons = {"This": sys.executable}
    if arguments.released:
        pythons["The release"] = str(arguments.released.absolute() / ".venv/bin/python")
    rows, pipes = [], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with contextlib.ExitStack() as stack:
        runners = [
            stack.enter_context(subprocess.Popen([each, "-P", "-c", RUNNER], **pipes)) for each in pythons.values()
        ]
        for name, settings in SETTINGS.items():
            costs = defaultdict(list)
            for seed in range(1 + max(arguments.rounds, 1)):
                for runner in runners:
                    costs[runner].append(cost(runner, settings, seed))
            ours, *others = (Sample(tuple(costs[runner][1:])) for runner in runners)  # the first run compiles
            rows.append([name, ours.text(1e9), *((other / ours).text(digits=2) for other in others)])
    header = ["Setting", "ns per step", *(["The release, times this"] if arguments.released else [])]
    print_table("ZCS on Woods7", header, rows)


if __name__ == "__main__":
    main()
