"""Finding a paper's experiments in a folder, and what can be measured on them."""

import dataclasses
import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lcs_core import ACS2, Budget, GridWorld
from lcs_core.store import schema

from ..frames.reading import text_of
from ..frames.results import Results
from ..stats.curves import time_to_threshold
from ..stats.moves import move_strengths
from ..stats.samples import Sample


class NotTested(Exception):
    """The folder lacks what a claim needs. The message says what."""


class Setup(NamedTuple):
    """An experiment: an algorithm with its parameters, on a built-in map, for the algorithm's default budget."""

    algorithm: Any
    env: str
    irrelevant_bits: int = 0


class Measure(NamedTuple):
    """`read` gives a value per seed from some runs, whose `record` settings must be one of the `needs`."""

    read: Callable[[Results, pd.DataFrame], pd.Series]
    needs: tuple[str, tuple[Any, ...]] | None = None


def metric(name: str, needs: tuple[str, tuple[Any, ...]] | None = None) -> Measure:
    return Measure(lambda _, runs: runs.set_index("seed").reindex(columns=[name])[name], needs)


def steps_between(first: int, last: int) -> Measure:
    """Mean steps over the episodes after `first` up to `last`, both multiples of 50."""

    def read(results: Results, runs: pd.DataFrame) -> pd.Series:
        points = results.curves(runs, "steps")
        return points[points["x"].between(first, last, "right")].groupby("seed")["value"].mean()

    return Measure(read, ("record.bin", (50, 25, 10, 5, 2, 1)))


def _time_to_full_knowledge(results: Results, runs: pd.DataFrame) -> pd.Series:
    """Each learner by the measure of its own literature. ACS2's is the easier one, and its GA never meets YACS's."""
    algorithm = results.configs.set_index("config_id").loc[runs["config_id"].iloc[0], "algorithm"]
    curve = "reliable_knowledge" if algorithm == ACS2.name else "knowledge"
    return time_to_threshold(results.curves(runs, curve), runs, 1, stay=True).set_index("seed")["time"]


def _cells_astray(results: Results, runs: pd.DataFrame) -> pd.Series:
    cells = str(results.cells(runs["config_id"].iloc[0]))
    moves = {seed: move_strengths(rules, cells) for seed, rules in results.populations(runs).groupby("seed")}
    return pd.Series({seed: (table["dominant"] & ~table["shortest"]).sum() for seed, table in moves.items()})


FINAL_STEPS = metric("final_steps")
TIME_TO_FULL_KNOWLEDGE = Measure(_time_to_full_knowledge, ("record.step_bin", tuple(range(500, 0, -1))))
CELLS_ASTRAY = Measure(_cells_astray, ("record.population", (True,)))


@dataclass(frozen=True)
class Evidence:
    results: Results

    def find(self, setup: Setup, measure: Measure = FINAL_STEPS) -> pd.Series:
        """The one configuration that serves best, whatever its budget. Runs are never gathered from several."""
        configs, algorithm = self.results.configs, setup.algorithm
        idle = algorithm.idle()
        wanted = {
            f"algorithm.{name}": value for name, value in dataclasses.asdict(algorithm).items() if name not in idle
        }
        wanted |= {"algorithm": algorithm.name, "env.irrelevant_bits": setup.irrelevant_bits, "env.slip": 0}
        wanted |= {"env.cells": schema.checksum(GridWorld(setup.env).cells.encode())}
        settings, values = configs.reindex(columns=list(wanted)), pd.Series(wanted)
        found = configs[(settings.eq(values) | (settings.isna() & values.isna())).all(axis="columns")]
        found = found[(found["ok"] > 0) & (found.get("protocol", "continuous") == "continuous")]
        if found.empty:
            raise NotTested("The folder has no finished runs of this experiment.")
        if measure.needs:
            name, allowed = measure.needs
            found = found[found[name].isin(allowed)]
            if found.empty:
                raise NotTested(f"It needs {name}={text_of(allowed[0])}.")

        def merit(config: pd.Series) -> tuple[bool, bool, int]:
            is_current = str(config["algorithm_revision"]) == str(algorithm.revision)
            return _has_budget(config, _budget(setup)), is_current, config["ok"]

        return max((config for _, config in found.iterrows()), key=merit)

    def runs(self, config: pd.Series) -> pd.DataFrame:
        outcomes = self.results.outcomes
        return outcomes[(outcomes["config_id"] == config["config_id"]) & (outcomes["status"] == "ok")]

    def sample(self, setup: Setup, measure: Measure, at_least: int) -> tuple[Sample, pd.Series]:
        """The values and their configuration, if the experiment was run in full."""
        config, budget = self.find(setup, measure), _budget(setup)
        if not _has_budget(config, budget):
            length = f"budget.episodes={budget.episodes}" if budget.episodes else f"budget.steps={budget.steps}"
            raise NotTested(f"It needs {length}, with no other limit below its default.")
        if config["failed"] or config["missing"]:
            raise NotTested(f"Of its runs, {config['failed']} failed and {config['missing']} are missing.")
        if config["ok"] < at_least:
            raise NotTested(f"It needs {at_least} seeds, and the folder has {config['ok']}.")
        runs = self.runs(config)
        values = measure.read(self.results, runs).reindex(runs["seed"]).to_numpy(float)
        if undefined := np.count_nonzero(~np.isfinite(values)):
            raise NotTested(f"Of its runs, {undefined} have no value.")
        return Sample(runs["seed"].to_numpy(), values), config


@functools.cache
def _budget(setup: Setup) -> Budget:
    return Budget().for_algorithm(setup.algorithm)


def _has_budget(config: pd.Series, budget: Budget) -> bool:
    lengths = all(text_of(config[f"budget.{name}"]) == text_of(getattr(budget, name)) for name in ("episodes", "steps"))
    return lengths and config["budget.max_episode_steps"] >= budget.max_episode_steps
