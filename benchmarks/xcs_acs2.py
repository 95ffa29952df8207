"""XCS and ACS2 beside other programs, and as they grow: python -m benchmarks.xcs_acs2 [--xcspp PATH] [--pyalcs PATH]"""

import argparse
import importlib.util
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks import xcs_acs2_peers as peers
from benchmarks.growth import peak_bytes
from benchmarks.jobs import steps_of
from benchmarks.timing import Job, interleave, print_table
from lcs_core import ACS2, XCS, Budget, ContinuousProtocol, Environment, GridWorld, Multiplexer, Record, run

sys.path.append(str(Path(__file__).parents[1] / "examples" / "xcs"))

MICRO = 1e6
MAZE4 = GridWorld("maze4")
XCS_TASKS = {
    "11-multiplexer": (XCS(), Multiplexer(bits=11), Budget(episodes=10_000)),
    "Maze4": (XCS(population_size=3000, epsilon_0=5, mu=0.01), MAZE4, Budget(episodes=2000, max_episode_steps=50)),
}


def side_by_side(task: str, jobs: dict[str, Job], rounds: int) -> list[tuple[str, ...]]:
    """The first job is ours, and the only one that has to be compiled."""
    next(iter(jobs.values()))(0)
    costs = interleave(jobs, rounds, warm_up=False)
    ours = next(iter(costs.values()))
    return [
        (task, program, cost.text(MICRO, 2), "" if cost is ours else (cost / ours).text(digits=1))
        for program, cost in costs.items()
    ]


def beside_peers(xcspp: str | None, pyalcs: str | None, rounds: int) -> None:
    has_xcsf, rows = importlib.util.find_spec("xcsf") is not None, []
    for task, (xcs, environment, budget) in XCS_TASKS.items():
        # Under xcspp's readings, both programs hold populations of the same size.
        jobs = {"XCS": steps_of(replace(xcs, subsumers="population", truncation="end"), environment, budget, runs=5)}
        with tempfile.TemporaryDirectory() as folder:
            if xcspp:
                jobs["xcspp"] = peers.xcspp(xcspp, xcs, environment, budget, folder)
            if has_xcsf:
                settings = {"pop_size": xcs.population_size, "e0": xcs.epsilon_0, "p_dontcare": xcs.p_wildcard}
                wrapped = importlib.import_module("xcs_plugin").XCS(p_explore=1.0, **settings)
                brief = replace(budget, episodes=None, steps=3000)
                jobs["xcsf"] = steps_of(wrapped, environment, brief, record=Record(greedy=False))
            rows += side_by_side(task, jobs, rounds)
    for task, acs2 in {"Maze4, no GA": ACS2(generalization=False), "Maze4, GA": ACS2()}.items():
        budget = Budget(episodes=300, max_episode_steps=50)
        jobs = {"ACS2": steps_of(acs2, MAZE4, budget, runs=10)}
        if pyalcs:
            jobs["pyalcs"] = peers.pyalcs(pyalcs, acs2, MAZE4, budget)
        rows += side_by_side(task, jobs, rounds)
    print_table("Beside other programs", ("Task", "Program", "µs per step", "Times ours"), rows)
    for is_there, skipped in (
        (xcspp, "xcspp: give its path with --xcspp"),
        (pyalcs, "pyalcs: give its path with --pyalcs"),
        (has_xcsf, "xcsf: it is not installed"),
    ):
        if not is_there:
            print(f"\nSkipped {skipped}.")


def beside_xcslib(binary: str, rounds: int) -> None:
    """With Lanzi's settings for Maze4, as in the study `optimal_populations`, and a fifth of his learning episodes."""
    xcs = XCS(
        population_size=2000,
        gamma=0.7,
        p_wildcard=0.3,
        crossover="one_point",
        parent_selection="tournament",
        ga_subsumption=False,
        child_fitness="macro",
    )
    budget = Budget(episodes=1000, max_episode_steps=1500)
    with tempfile.TemporaryDirectory() as folder:
        jobs = {"XCS": steps_of(xcs, MAZE4, budget, runs=3), "xcslib": peers.xcslib(binary, xcs, MAZE4, budget, folder)}
        rows = side_by_side("Maze4", jobs, rounds)
    print_table("Beside Lanzi's xcslib", ("Task", "Program", "µs per step", "Times ours"), rows)


def beside_butz(binaries: list[str], rounds: int) -> None:
    """His program walks at random with the exploration bias, and measures nothing on the way."""
    rows, budget = [], Budget(steps=peers.BUTZ_STEPS)
    record = Record(step_bin=peers.BUTZ_STEPS, greedy=False)
    for (task, generalization), binary in zip(
        {"Maze4, no GA": False, "Maze4, GA": True}.items(), binaries, strict=True
    ):
        acs2 = ACS2(epsilon=1, exploration_bias=0.5, equal_children="one", generalization=generalization)
        with tempfile.TemporaryDirectory() as folder:
            ours = steps_of(acs2, MAZE4, budget, 10, record, ContinuousProtocol())
            rows += side_by_side(task, {"ACS2": ours, "Butz's C++": peers.butz(binary, MAZE4, folder)}, rounds)
    print_table("Beside Butz's ACS2", ("Task", "Program", "µs per step", "Times ours"), rows)


def growth(cases: dict[str, tuple[XCS | ACS2, Environment]], budget: Budget, rounds: int) -> list[tuple[str, ...]]:
    """Knowledge is measured at the end alone, since its cost grows with the map."""
    record, rows = Record(step_bin=budget.steps, greedy=False), []
    jobs = {name: steps_of(*case, budget, record=record) for name, case in cases.items()}
    costs = interleave(jobs, rounds)
    for name, cost in costs.items():
        size = run(*cases[name], budget, record=record).metrics["classifiers"]
        ratio, memory = cost / next(iter(costs.values())), peak_bytes(jobs[name]) / 1e6
        rows.append((name, f"{size:,.0f}", cost.text(MICRO, 2), ratio.text(digits=1), f"{memory:.1f}"))
    return rows


def as_they_grow(rounds: int) -> None:
    """No setting fixes the population of ACS2, so irrelevant bits are what make it grow."""
    task, budget = Multiplexer(bits=20), Budget(steps=50_000)
    xcs = {f"XCS, 20-multiplexer, N = {n:,}": (XCS(population_size=n, p_wildcard=0.5), task) for n in (2000, 20_000)}
    acs2 = {
        f"ACS2 without the GA, Maze4 + {bits} bits": (ACS2(generalization=False), replace(MAZE4, irrelevant_bits=bits))
        for bits in (0, 24)
    }
    header = ("Setting", "Classifiers at the end", "µs per step", "Times the first", "Peak MB")
    print_table("As the population grows", header, growth(xcs, budget, rounds) + growth(acs2, budget, rounds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--xcspp", metavar="PATH", type=Path, help="the program `xcs` of m4saka/xcspp, built with -O3")
    parser.add_argument("--xcslib", metavar="PATH", type=Path, help="`xcs-woods` of Lanzi's xcslib 1.3, built with -O3")
    parser.add_argument("--pyalcs", metavar="PATH", type=Path, help="a clone of ParrotPrediction/pyalcs")
    parser.add_argument(
        "--butz", metavar="PATH", type=Path, nargs=2, help="Butz's ACS2 in C++, without and with its GA, built with -O3"
    )
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    xcspp, pyalcs = (str(path.resolve()) if path else None for path in (arguments.xcspp, arguments.pyalcs))
    if xcspp and not shutil.which(xcspp):
        parser.error(f"{arguments.xcspp} is not a program that can be run")
    if pyalcs and not Path(pyalcs, "lcs", "agents", "acs2").is_dir():
        parser.error(f"{arguments.pyalcs} is not a clone of pyalcs: it has no lcs/agents/acs2")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    beside_peers(xcspp, pyalcs, arguments.rounds)
    if arguments.xcslib:
        beside_xcslib(str(arguments.xcslib.resolve()), arguments.rounds)
    if arguments.butz:
        beside_butz([str(path.resolve()) for path in arguments.butz], arguments.rounds)
    as_they_grow(arguments.rounds)


if __name__ == "__main__":
    main()
