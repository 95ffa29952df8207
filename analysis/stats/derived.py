"""Metrics that no run stores, since they follow from its curves or its rules. They go wherever a metric is named."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from lcs_core.errors import InputError, suggest

from ..frames.curves import Points
from ..frames.metrics import FromCurve, check_metric, from_curve, metric_of
from ..frames.results import KEY, Results
from .moves import move_strengths


def with_metric(results: Results, name: str | None) -> Results:
    """The same folder, with the metric among its runs' columns. Without a name, each task's own metric is."""
    for each in [name] if name else results.design.own_metrics.unique():
        if each in results.outcomes:
            continue
        if each == "misled_cells":
            results = results.with_columns(_misled_cells(results))
        elif derived := from_curve(each):
            columns = from_points(results.points(curve=derived.curve), each, results.configs)
            if name and columns.empty:
                known = {curve for piece in results.points() for curve in piece.curves["curve"].unique()}
                raise InputError(f"The runs have no curve '{derived.curve}'; {suggest(derived.curve, sorted(known))}")
            results = results.with_columns(columns.drop(columns=results.outcomes.columns.drop(KEY), errors="ignore"))
    if name:
        check_metric(results.outcomes, name)
    return results


def from_points(pieces: Iterable[Points], name: str, configs: pd.DataFrame) -> pd.DataFrame:
    """config_id, seed and the metric, from the points of its curve. `configs` carry the declarations.

    A run that never gets to a threshold counts with its whole length, and the column reached_CURVE@THRESHOLD says so.
    """
    derived = from_curve(name)
    assert derived
    better = metric_of(configs, derived.curve).better
    if derived.kind in ("time_to", "reached") and not better:
        raise InputError(f"{name} needs to know whether less or more {derived.curve} is better, which is not declared")
    if derived.kind in ("value", "area") and derived.at is not None and not derived.at > 0:
        raise InputError(f"In {name}, the episode or step must be above 0")
    tables = [piece.curves[KEY].assign(**_columns(piece, name, derived, better == "less")) for piece in pieces]
    return pd.concat(tables, ignore_index=True)


def _columns(points: Points, name: str, derived: FromCurve, falls: bool) -> dict[str, np.ndarray]:
    if derived.kind == "area":
        return {name: areas(points, ends(points) if derived.at is None else derived.at)}
    if derived.kind == "value":  # that of the bin which holds it
        holds = (_before(points) < derived.at) & (derived.at <= points.x)
        return {name: pd.Series(points.value[holds], points.row[holds]).reindex(points.curves.index).to_numpy()}
    time, rest = times(points, derived.at or 0, falls, derived.stays), name.removeprefix(derived.kind)
    return {f"time_to{rest}": np.minimum(time, ends(points)), f"reached{rest}": np.isfinite(time).astype(float)}


def ends(points: Points) -> np.ndarray:
    """The x of each curve's last point, or NaN if it has none."""
    found = np.full(len(points.lengths), np.nan)
    np.fmax.at(found, points.row, points.x)
    return found


def areas(points: Points, until: float | np.ndarray) -> np.ndarray:
    """Each curve's mean height up to its `until`, or NaN if it ends before that."""
    limit = np.broadcast_to(until, len(points.lengths))
    width = np.minimum(points.x, limit[points.row]) - np.minimum(_before(points), limit[points.row])
    totals = np.bincount(points.row, np.where(width > 0, points.value * width, 0), len(limit))
    return np.where(ends(points) >= limit, totals / limit, np.nan)


def times(points: Points, threshold: float, falls: bool, stays: bool) -> np.ndarray:
    """The x at which each curve is first at the threshold, or from which it `stays` there. Or infinity."""
    row, is_there = points.row, points.value <= threshold if falls else points.value >= threshold
    if stays:
        last_miss = np.full(len(points.lengths), -np.inf)
        np.maximum.at(last_miss, row[~is_there], points.x[~is_there])
        is_there = points.x > last_miss[row]
    found = np.full(len(points.lengths), np.inf)
    np.minimum.at(found, row[is_there], points.x[is_there])
    return found


def _before(points: Points) -> np.ndarray:
    """Where each point's bin begins."""
    return np.where(points.place == 0, 0, np.roll(points.x, 1))


def _misled_cells(results: Results) -> pd.DataFrame:
    rows = []
    for (config_id, seed), rules in results.populations().groupby(KEY):
        try:
            moves = move_strengths(rules, results.cells(config_id) or "")
        except InputError:  # these rules, or this task, have no moves
            continue
        rows.append((config_id, seed, float((moves["dominant"] & ~moves["shortest"]).sum())))
    if not rows:
        raise InputError("misled_cells needs a map, and rules with moves from record.population=true")
    return pd.DataFrame(rows, columns=[*KEY, "misled_cells"])
