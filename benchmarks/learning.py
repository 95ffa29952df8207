"""Our side of the tables that set XCS and ACS2 beside other programs' results: python -m benchmarks.learning"""

import statistics
from collections.abc import Iterable
from dataclasses import replace

from benchmarks.timing import print_table
from lcs_core import ACS2, XCS, Budget, ContinuousProtocol, FinalProtocol, GridWorld, Multiplexer, Record, run

SEEDS = range(40)
AT_THE_END = Record(step_bin=10**9, greedy=False)
XCS_TASKS = {
    "6-multiplexer": (XCS(population_size=400), Multiplexer(bits=6), 5000),
    "11-multiplexer": (XCS(), Multiplexer(bits=11), 10_000),
    "20-multiplexer": (XCS(population_size=2000, p_wildcard=0.5), Multiplexer(bits=20), 50_000),
    "Woods1": (XCS(), GridWorld("woods1"), 2000),
    "Woods2": (XCS(p_wildcard=0.5, mu=0.01), GridWorld("woods2"), 2000),
    "Maze4": (XCS(population_size=3000, epsilon_0=5, mu=0.01), GridWorld("maze4"), 2000),
}
READINGS = {"ours": {}, "xcspp's": {"subsumers": "population", "truncation": "end"}}
WALKS = (  # the map, the GA, the exploration bias and the steps
    ("maze4", False, 0, 15_000),
    ("maze4", False, 0.5, 15_000),
    ("maze4", True, 0, 80_000),
    ("maze4", True, 0.5, 80_000),
)


def spread(values: Iterable[float], digits: int) -> str:
    """The mean, and the standard deviation in brackets."""
    values = list(values)
    return f"{statistics.fmean(values):.{digits}f} ({statistics.stdev(values):.{digits}f})"


def xcs_rows() -> Iterable[tuple[str, ...]]:
    for task, (xcs, environment, episodes) in XCS_TASKS.items():
        budget, measure = Budget(episodes=episodes, max_episode_steps=50), environment.measure
        digits = 3 if measure == "accuracy" else 2
        for name, readings in READINGS.items():
            results = [run(replace(xcs, **readings), environment, budget, seed, AT_THE_END) for seed in SEEDS]
            whole = spread((result.curves[measure].values.mean() for result in results), digits)
            final = spread((result.metrics[f"final_{measure}"] for result in results), digits)
            yield task, name, whole, final, spread((result.metrics["classifiers"] for result in results), 0)


def walk_rows() -> Iterable[tuple[object, ...]]:
    for cells, generalization, bias, steps in WALKS:
        acs2, budget = ACS2(epsilon=1, generalization=generalization, exploration_bias=bias), Budget(steps=steps)
        results = [run(acs2, GridWorld(cells), budget, seed, AT_THE_END, ContinuousProtocol()) for seed in SEEDS]
        columns = (("classifiers", 0), ("reliable_classifiers", 0), ("reliable_knowledge", 3), ("knowledge", 3))
        figures = (spread((result.metrics[name] for result in results), digits) for name, digits in columns)
        yield cells, generalization, bias, f"{steps:,}", *figures


def exploit_rows() -> Iterable[tuple[str, ...]]:
    """Steps are over the last 200 of 600 exploit episodes."""
    acs2, budget = ACS2(generalization=False), Budget(episodes=500, max_episode_steps=50)
    record, protocol = replace(AT_THE_END, bin=200), FinalProtocol(exploit_episodes=600)
    for cells in ("maze4", "maze5"):
        results = [run(acs2, GridWorld(cells), budget, seed, record, protocol) for seed in SEEDS]
        steps = spread((result.curves["steps"].values[-1] for result in results), 2)
        sizes = ([result.metrics[name] for result in results] for name in ("classifiers", "reliable_classifiers"))
        yield cells, steps, *(spread(values, 0) for values in sizes)


def main() -> None:
    print_table("XCS", ("Task", "Readings", "Whole", "Final", "Classifiers"), xcs_rows())
    header = ("Map", "GA", "Bias", "Steps", "Classifiers", "Reliable", "`reliable_knowledge`", "`knowledge`")
    print_table("ACS2 on a random walk", header, walk_rows())
    print_table("ACS2 after 500 explore episodes", ("Map", "Exploit steps", "Classifiers", "Reliable"), exploit_rows())


if __name__ == "__main__":
    main()
