"""What each metric is called, which way it is better, what bounds it, and which references stand beside it."""

import math
import re
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lcs_core import Metric
from lcs_core.declarations import ENGINE_METRICS, ENGINE_REFERENCES, Reference, confused_classes
from lcs_core.errors import InputError, suggest
from lcs_core.store.earlier_formats import undeclared_metric

from .declarations import PLAN_ORDER, Declared, by_row, declared_in
from .settings import is_setting

_SPELLING = re.compile(r"(?:(area)_|(time_to|reached)_(stay_)?)?([^@]+)(?:@([-+]?\d*\.?\d+(?:e[-+]?\d+)?))?")
_COMPUTED = {
    "time": Metric("Time to the threshold", "less", low=0, cumulative=True),
    "misled_cells": Metric("Cells whose dominant move begins no shortest path", "less", low=0),
}


class FromCurve(NamedTuple):
    """A metric that is derived from a curve, as its name spells it."""

    kind: str  # "value", "area", "time_to" or "reached"
    curve: str
    at: float | None  # an episode or a step; for a time, the threshold
    stays: bool


def from_curve(name: str) -> FromCurve | None:
    """CURVE@X, area_CURVE[@X], time_to_[stay_]CURVE@THRESHOLD or reached_[stay_]CURVE@THRESHOLD."""
    if not (found := _SPELLING.fullmatch(name)) or not (found[1] or found[5]):
        return None
    return FromCurve(found[1] or found[2] or "value", found[4], float(found[5]) if found[5] else None, bool(found[3]))


def metric_of(frame: pd.DataFrame, name: str) -> Metric:
    """What is declared of a column or a curve. The direction of a goal goes before that of a component."""
    declared = declared_in(frame)
    goals = {each.goal.better for each in declared if (each.goal.metric or each.preferred_metric) == name} - {None}
    found = _candidates(declared, name)
    if len(directions := goals or {metric.better for metric in found} - {None}) > 1:
        raise InputError(f"Less '{name}' is better for some configurations here, and more for others. Select one kind")
    return replace(found[0], better=directions.pop()) if directions else found[0]


def _candidates(declared: list[Declared], name: str) -> list[Metric]:
    if name in ENGINE_METRICS:
        return [ENGINE_METRICS[name]]
    own, parts = name.removeprefix("metric."), [part for each in declared for part in (each.algorithm, each.env)]
    if found := sorted({part.metrics[own] for part in parts if own in part.metrics}, key=repr):
        return found
    if name in _COMPUTED:
        return [_COMPUTED[name]]
    if derived := from_curve(name):
        return [_of_curve(name, derived, curve) for curve in _candidates(declared, derived.curve)]
    return [undeclared_metric(name) if any(each.is_format_1 for each in declared) else Metric(name, None)]


def _of_curve(name: str, derived: FromCurve, curve: Metric) -> Metric:
    kind, at = derived.kind, f"{derived.at or 0:g}"
    goal = f"{curve.title.lower()} {'stays at' if derived.stays else 'reaches'} {at}"
    if kind == "time_to":
        needs = "reached" + name.removeprefix(kind)
        return Metric(f"Time until {goal}", "less", low=0, needs=needs, curve=derived.curve, cumulative=True)
    if kind == "reached":
        return Metric(f"Share of runs whose {goal}", "more", low=0, high=1, curve=derived.curve)
    ending = f"at {at}" if kind == "value" else "over the whole run" if derived.at is None else f"up to {at}"
    return replace(curve, title=f"{curve.title} {ending}", needs=None, in_summary=False, curve=derived.curve)


def title_of(frame: pd.DataFrame, name: str) -> str:
    return metric_of(frame, name).title


def is_cost(frame: pd.DataFrame, name: str) -> bool:
    """Whether less is better."""
    return metric_of(frame, name).better == "less"


def bounds_of(frame: pd.DataFrame, name: str, values: Any) -> tuple[Any, Any]:
    """Two arrays, for each row. A bound that a row's value breaks is none: the column is then on the user's scale."""
    metric, values = metric_of(frame, name), np.asarray(values, float)
    low = np.full(len(frame), -math.inf if metric.low is None else metric.low, float)
    high = np.full(len(frame), math.inf if metric.high is None else metric.high, float)
    if metric.in_steps and metric.cumulative:
        high = np.minimum(high, by_row(frame, lambda declared: declared.cap))
    return np.where(values < low, -math.inf, low), np.where(values > high * (1 + 1e-12), math.inf, high)


def overlap_of(frame: pd.DataFrame) -> Any:
    return by_row(frame, lambda declared: declared.env.overlap)


def metrics_beside(frame: pd.DataFrame, names: Any) -> list[str]:
    """The frame's metrics that a table of these shows too: those that they need, and those declared for a summary."""
    parts = [part for each in declared_in(frame) for part in (each.algorithm, each.env)]
    shown = {name: metric for part in parts for name, metric in part.metrics.items() if metric.in_summary}
    found = sorted(shown, key=lambda name: (shown[name].needs is not None, name))
    # Algorithms explore in different ways, and only their greedy policies are on an equal footing.
    if set(found) & set(names) or len(set(frame.get("algorithm", ()))) > 1:
        found.append("greedy_steps")
    found += [metric_of(frame, name).needs or "" for name in (*names, *found)]
    return [name for name in dict.fromkeys(found) if name and {name} != set(names)]


def references_in(frame: pd.DataFrame) -> dict[str, Reference]:
    """By column name, whether or not the frame has that column."""
    own = {name: reference for each in declared_in(frame) for name, reference in each.env.references.items()}
    return ENGINE_REFERENCES | own


def references_beside(table: pd.DataFrame, name: str) -> dict[str, Reference]:
    """The table's columns that give scale to a metric or a curve. One that only repeats a later one is left out."""
    derived = from_curve(name)
    name = derived.curve if derived and derived.kind in ("value", "area") else name
    found = {column: each for column, each in references_in(table).items() if name in each.of and column in table}
    columns = list(found)
    return {
        column: found[column]
        for place, column in enumerate(columns, 1)
        if (is_known := table[column].notna().to_numpy()).any()
        and not any(table[column][is_known].equals(table[later][is_known]) for later in columns[place:])
    }


def common_references(summary: pd.DataFrame, name: str) -> dict[str, float]:
    """By their titles, those that hold for every row that has runs."""
    rows = summary[summary["n"] > 0]
    found = {each.title: rows[column] for column, each in references_beside(rows, name).items()}
    return {title: float(values.iloc[0]) for title, values in found.items() if values.nunique(dropna=False) == 1}


def metrics_in(runs: pd.DataFrame) -> list[str]:
    numbers = [name for name in runs.select_dtypes("number") if name not in ("seed", PLAN_ORDER)]
    return [name for name in numbers if not is_setting(name) and not confused_classes(name)]


def check_metric(runs: pd.DataFrame, metric: str) -> None:
    if metric not in (known := metrics_in(runs)):
        raise InputError(f"The runs have no metric '{metric}'; {suggest(metric, known)}")
