"""Plug-ins and Gymnasium's tasks, compiled and in Python: python -m benchmarks.plug_ins"""

import argparse
import sys
from pathlib import Path

from benchmarks.jobs import steps_of
from benchmarks.timing import interleave, print_table
from lcs_core import ZCS, Budget, GridWorld, GymnasiumTask, QLearning, Record

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests"))


def gymnasium_tables(rounds: int) -> None:
    rows, budget, record = [], Budget(steps=20_000), Record(greedy=False)
    for name in ("FrozenLake-v1", "Taxi-v4", "CliffWalking-v1"):
        tasks = {"table": GymnasiumTask(id=name), "python": GymnasiumTask(id=name, compiled=False)}
        costs = interleave(
            {how: steps_of(QLearning(), task, budget, record=record) for how, task in tasks.items()}, rounds
        )
        rows.append((name, costs["table"].text(1e9), (costs["python"] / costs["table"]).text()))
    print_table("Q-learning on Gymnasium's tasks", ("Task", "From its table, ns per step", "Python, times that"), rows)


def main() -> None:
    from support.guides import imported_files

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    rounds = max(1, parser.parse_args().rounds)
    fast, slow = (imported_files(ROOT / "docs" / page) for page in ("compiled.md", "extending.md"))
    cases = {
        "ZCS with a life tax": (ZCS(), fast["fast_tax"].TaxedZCS(), slow["taxed_zcs"].TaxedZCS()),
        "Sarsa": (QLearning(), fast["fast_sarsa"].Sarsa(), slow["sarsa"].Sarsa()),
    }
    rows = []
    for cells in ("woods1", "woods7"):
        world, long = GridWorld(cells), Budget(steps=50_000)
        for name, (built_in, compiled, python) in cases.items():
            jobs = {
                "ours": steps_of(built_in, world, long, runs=5),
                "compiled": steps_of(compiled, world, long, runs=5),
            }
            costs = interleave(jobs | {"python": steps_of(python, world, Budget(steps=1_000), runs=1)}, rounds)
            ratios = (costs["compiled"] / costs["ours"]).text(digits=2), (costs["python"] / costs["compiled"]).text()
            rows.append((name, cells, f"`{built_in.name}`", costs["compiled"].text(1e9), *ratios))
    header = ("Plug-in", "Map", "Built-in", "Compiled, ns per step", "Times the built-in", "Python, times compiled")
    print_table("Compiled plug-ins", header, rows)
    gymnasium_tables(rounds)


if __name__ == "__main__":
    main()
