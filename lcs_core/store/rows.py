"""Rows of the store's tables, and the results that they hold."""

import dataclasses
import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from ..result import Curve, Result, Rule
from .reader import StoredFile

Key: TypeAlias = tuple[str, int]

SOLVED = ("optimal_steps", "random_steps", "attainable_steps")
"""These describe the environment, and come from solvers whose last bits depend on the CPU."""

MAY_BE_MISSING = ("attainable_steps",)
"""Release 0.1.0 did not store these, and the limit on their search may be raised."""


class Rows(NamedTuple):
    runs: pa.Table
    curves: pa.Table
    populations: pa.Table

    @property
    def nbytes(self) -> int:
        return sum(table.get_total_buffer_size() for table in self)


def digest(result: Result) -> str:
    """A hash of all that is stored of a run, but for its CPU time and the solved figures."""
    stored = {name: value for name, value in stored_metrics(result).items() if name not in SOLVED}
    return dataclasses.replace(result, metrics=stored).digest()


def stored_metrics(result: Result) -> dict[str, float]:
    """What the column `metrics` holds."""
    return {"unfinished_steps": float(result.unfinished_steps)} | result.references | result.metrics


def results_in(rows: Rows) -> Iterator[tuple[Key, Result]]:
    """The successful runs as they were stored. The references are among their metrics."""
    curves: dict[Key, dict[str, Curve]] = defaultdict(dict)
    rules: dict[Key, list[Rule]] = defaultdict(list)
    heads = _tuples(rows.curves.drop_columns("values"))
    for (config_id, seed, name, axis, every, end), values in zip(heads, rows.curves["values"], strict=True):
        curves[config_id, seed][name] = Curve(axis, every, end, np.asarray(values.values, np.float64))
    for config_id, seed, condition, action, effect, strength, details in _tuples(rows.populations):
        rule = Rule(condition, action, strength, effect)
        rules[config_id, seed].append(rule.with_details(**json.loads(details)) if details else rule)
    columns = ["config_id", "seed", "status", "metrics", "episodes", "total_steps", "truncated_episodes"]
    for config_id, seed, status, metrics, episodes, steps, truncated in _tuples(rows.runs.select(columns)):
        if status == "ok":
            key = (config_id, seed)
            yield key, Result(episodes, steps, truncated, dict(metrics), {}, curves[key], tuple(rules[key]))


def rows_of(shard: StoredFile) -> Rows:
    return Rows(*(shard.read(table) for table in Rows._fields))


def keys_of(table: pa.Table) -> list[Key]:
    return list(zip(table["config_id"].to_pylist(), table["seed"].to_pylist(), strict=True))


def only(rows: Rows, keys: set[Key]) -> Rows:
    return Rows(*(table.filter(pa.array([key in keys for key in keys_of(table)], pa.bool_())) for table in rows))


def _tuples(table: pa.Table) -> Iterator[tuple[Any, ...]]:
    return zip(*table.to_pydict().values(), strict=True)
