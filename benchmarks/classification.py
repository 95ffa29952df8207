"""XCS and UCS as classifiers, beside other programs: python -m benchmarks.classification [--rounds N]

The first two tables are our side of those in docs/ucs.md. The third times a fit beside xcsf and scikit-eLCS, if they
are installed.
"""

import argparse
import importlib
import importlib.util
import statistics
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn import datasets
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import MinMaxScaler

from benchmarks.learning import AT_THE_END, spread
from benchmarks.timing import Job, interleave, print_table
from lcs_core import XCS, AlternateProtocol, Budget, Majority, Parity, RealMultiplexer, run
from lcs_sweeps.estimators import UCSClassifier, XCSClassifier

STEPS, SIZE = 10_000, 1000
XCSPP = XCS(subsumers="population", population_size=2000)
XCSR = replace(XCSPP, population_size=800, theta_ga=12, p_wildcard=0, crossover="uniform")
TASKS = {  # the algorithm, the task, and the episodes of condensation after 20,000
    "Real 6-multiplexer, s₀ 1, m 0.1": (replace(XCSR, cover_spread=1, mutation_step=0.1), RealMultiplexer(), 0),
    "Real 6-multiplexer": (XCSR, RealMultiplexer(), 0),
    "5-parity": (XCSPP, Parity(bits=5), 0),
    "5-parity, tournaments": (replace(XCSPP, parent_selection="tournament"), Parity(bits=5), 0),
    "7-majority": (XCSPP, Majority(bits=7), 0),
    "7-majority, condensed": (XCSPP, Majority(bits=7), 20_000),
}


def task_rows() -> Iterable[tuple[str, ...]]:
    for name, (xcs, task, condensing) in TASKS.items():
        budget, protocol = Budget(episodes=20_000 + condensing), AlternateProtocol(condense_after=20_000)
        results = [run(xcs, task, budget, seed, AT_THE_END, protocol) for seed in range(30)]
        whole = spread((result.curves["accuracy"].values.mean() for result in results), 3)
        final = spread((result.metrics["final_accuracy"] for result in results), 3)
        yield name, whole, final, spread((result.metrics["classifiers"] for result in results), 0)


def folds_of(name: str) -> list[tuple[Any, ...]]:
    """Three repeats of ten folds: the training rows, their classes, the test rows and theirs."""
    rows, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
    return [
        (rows[training], classes[training], rows[test], classes[test])
        for repeat in range(3)
        for training, test in StratifiedKFold(10, shuffle=True, random_state=repeat).split(rows, classes)
    ]


def table_rows() -> Iterable[tuple[str, ...]]:
    learners = {"UCS": UCSClassifier(), "UCS, compacted": UCSClassifier(compaction=True), "XCS": XCSClassifier()}
    for name in ("iris", "wine"):
        for label, learner in learners.items():
            scores, sizes = [], []
            for seed, fold in enumerate(folds_of(name)):
                learner.set_params(episodes=STEPS, population_size=SIZE, random_state=seed).fit(*fold[:2])
                scores.append(learner.score(*fold[2:]))
                sizes.append(len(learner.rules()))
            yield name, label, spread(np.reshape(scores, (3, 10)).mean(axis=1), 3), f"{statistics.fmean(sizes):.0f}"


class Xcsf:
    """With one thread, an empty start, unordered bounds, and constant predictions of one-hot classes."""

    def __init__(self, seed: int) -> None:
        self.seed = seed

    def fit(self, rows: Any, classes: Any) -> "Xcsf":
        self.scaler, targets = MinMaxScaler(clip=True).fit(rows), np.eye(classes.max() + 1)[classes]
        self.xcs = importlib.import_module("xcsf").XCS(
            x_dim=rows.shape[1],
            y_dim=targets.shape[1],
            n_actions=1,
            omp_num_threads=1,
            random_state=self.seed + 1,
            pop_init=False,
            pop_size=SIZE,
            max_trials=STEPS,
            perf_trials=STEPS,
            condition={"type": "hyperrectangle_ubr", "args": {"min": 0.0, "max": 1.0}},
            prediction={"type": "constant"},
        )
        self.xcs.fit(np.ascontiguousarray(self.scaler.transform(rows)), targets, shuffle=True, verbose=False)
        return self

    def predict(self, rows: Any) -> Any:
        return self.xcs.predict(np.ascontiguousarray(self.scaler.transform(rows))).argmax(axis=1)


def makers() -> dict[str, Callable[[int], Any]]:
    """Ours comes first."""
    found: dict[str, Callable[[int], Any]] = {
        "UCS": lambda seed: UCSClassifier(episodes=STEPS, population_size=SIZE, random_state=seed),
        "XCS": lambda seed: XCSClassifier(episodes=STEPS, population_size=SIZE, random_state=seed),
    }
    if importlib.util.find_spec("xcsf"):
        found["xcsf"] = Xcsf
    if importlib.util.find_spec("skeLCS"):
        elcs = importlib.import_module("skeLCS").eLCS
        found["scikit-eLCS"] = lambda seed: elcs(learning_iterations=STEPS, N=SIZE, random_state=seed)
    return found


def fitting(make: Callable[[int], Any], folds: list[tuple[Any, ...]], fitted: dict[int, Any]) -> Job:
    def job(number: int) -> float:
        fitted[number] = make(number).fit(*folds[number][:2])
        return 1

    return job


def speed_rows(rounds: int) -> Iterable[tuple[str, ...]]:
    """Each round is one fold."""
    for name in ("iris", "wine"):
        folds = folds_of(name)
        fitted: dict[str, dict[int, Any]] = {program: {} for program in makers()}
        jobs = {program: fitting(make, folds, fitted[program]) for program, make in makers().items()}
        for ours in ("UCS", "XCS"):
            jobs[ours](0)
        costs = interleave(jobs, rounds, warm_up=False)
        for program, cost in costs.items():
            right = [np.mean(model.predict(folds[at][2]) == folds[at][3]) for at, model in fitted[program].items()]
            yield name, program, cost.text(1000), (cost / costs["UCS"]).text(digits=1), f"{np.mean(right):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10, choices=range(1, 31), metavar="N", help="folds to time")
    rounds = parser.parse_args().rounds
    print_table("XCS with xcspp's settings", ("Task", "Whole", "Final", "Classifiers"), task_rows())
    print_table("Tables", ("Data", "Learner", "Test accuracy", "Rules"), table_rows())
    print_table("A fit", ("Data", "Program", "CPU ms", "Times UCS", "Test accuracy"), speed_rows(rounds))


if __name__ == "__main__":
    main()
