"""The one definition of "better", for summaries, statistics, reports and searches.

A run is *sound* if it finished, has a value, and was not cut short in a way that flatters that value. Configurations
are ordered by the following, each of which decides only where those before it are equal:

1. the share of their runs that are not sound;
2. whether planned runs are missing;
3. how far they fall short in what the metric `needs`;
4. the mean of their sound runs or, where there is none, their worst run.

So a further run that failed or was cut short never moves a configuration up.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..frames import swept_settings as sweep
from ..frames.metrics import is_cost, metric_of
from .truncation import TOLERATED, column_of, flattering_share

_KEYS = ["unsound", "incomplete", "shortfall", "loss"]
_DIGITS = 12  # means that agree this far are tied: the rest is rounding


def judge(runs: pd.DataFrame, metric: str, lower_is_better: bool | None = None) -> pd.DataFrame:
    """What each run counts for in a ranking, with the index of `runs`.

    Args:
        runs: Rows of `Results.runs`, or a frame like it.
        metric: The column to rank by. Runs that lack it are undefined.
        lower_is_better: By default, the metric's declared direction.

    Returns:
        `sound`, or else one of `failed`, `undefined` and `cut_short`; the `shortfall` in what the metric needs; and
        the `loss`, of which less is better. That is the value or its negative, and infinite where there is no value.
        For a run that was cut short it is the cost per episode that did arrive.
    """
    values = column_of(runs, metric)
    failed = (runs["status"] != "ok").to_numpy(bool) if "status" in runs else np.zeros(len(runs), bool)
    has_value = ~failed & np.isfinite(values)
    is_less = is_cost(runs, metric) if lower_is_better is None else lower_is_better
    loss = np.where(has_value, values if is_less else -values, np.inf)
    share = flattering_share(runs, metric, is_less)
    cut_short = has_value & (share >= TOLERATED)
    loss[cut_short] /= np.maximum(1 - share[cut_short], 1e-6)
    marks = {"sound": has_value & ~cut_short, "failed": failed, "undefined": ~failed & ~has_value}
    return pd.DataFrame(
        marks | {"cut_short": cut_short, "shortfall": _shortfall(runs, metric), "loss": loss}, runs.index
    )


def configuration_means(
    judged: pd.DataFrame, by: Any, *, missing: Mapping[Any, int] | pd.Series | None = None, scoring: Any = None
) -> pd.DataFrame:
    """A row per candidate, with what it is ranked by. `places` turns that into ranks.

    Args:
        judged: From `judge`. Its `loss` may first be put on another scale, as when tasks are pooled.
        by: Each run's candidate, such as its config_id.
        missing: The count of planned runs that are not stored, by candidate. It may name some that have no run.
        scoring: Whether each run's value may count. A run that is not sound counts against its candidate regardless.
    """
    absent = pd.Series(missing, dtype="int64")
    candidates = pd.Index(np.asarray(by)).unique().union(absent.index).sort_values()
    number, size = candidates.get_indexer(np.asarray(by)), len(candidates)
    marks = ("sound", "failed", "undefined", "cut_short")
    table: dict[str, Any] = {name: np.bincount(number[judged[name].to_numpy(bool)], minlength=size) for name in marks}
    table["unsound"] = 1 - table["sound"] / np.maximum(np.bincount(number, minlength=size), 1)
    counts = judged["sound"].to_numpy(bool) & (True if scoring is None else np.asarray(scoring, bool))
    for name in ("shortfall", "loss"):
        table[name] = _mean_or_worst(judged[name].to_numpy(float), counts, number, size)
    table["shortfall"][table["loss"] == np.inf] = np.inf
    table["incomplete"] = candidates.isin(absent.index[absent.to_numpy() > 0]) & (table["sound"] > 0)
    return pd.DataFrame(table, candidates)


def _mean_or_worst(values: Any, counts: Any, number: Any, size: int) -> Any:
    """By candidate: the mean of the values that count, or else the greatest of all. Infinite where there is none."""
    worst = np.full(size, np.nan)
    np.fmax.at(worst, number, values)
    # Sums are taken in the order of the values, so that no bit depends on the order of the rows.
    order = np.flatnonzero(counts)[np.argsort(values[counts])]
    total, n = np.bincount(number[order], values[order], size), np.bincount(number[order], minlength=size)
    found = np.where(n > 0, total / np.maximum(n, 1), worst)
    return np.where(np.isnan(found), np.inf, found)


def places(table: pd.DataFrame, tasks: Any = 0) -> pd.DataFrame:
    """Add to `configuration_means` each row's `rank` in its task, from 1, and how many it is `tied` with."""
    task = np.broadcast_to(np.unique(tasks, return_inverse=True)[1], len(table))
    keys = [[float(f"{value:.{_DIGITS}g}") for value in table[name].tolist()] for name in _KEYS]
    _, level, sizes = np.unique(np.column_stack([task, *keys]), axis=0, return_inverse=True, return_counts=True)
    ahead = (np.cumsum(sizes) - sizes)[level.ravel()] - np.searchsorted(np.sort(task), task)
    return table.assign(rank=ahead + 1, tied=sizes[level.ravel()] - 1)


def ranked(table: pd.DataFrame, axes: pd.DataFrame) -> pd.DataFrame:
    """The `places` of configurations, task by task and best first. Of tied ones, that nearest the defaults leads.

    Args:
        table: The `configuration_means` by config_id.
        axes: From `swept`. Only its configurations are ranked.
    """
    tasks = sweep.group_numbers(axes, sweep.task_columns(axes))
    table = places(table.loc[axes.index], tasks).assign(task=tasks)
    among_equals = sweep.precedence(axes) if table["tied"].any() else tasks
    return table.take(np.lexsort((among_equals, table["rank"], tasks)))


def _shortfall(runs: pd.DataFrame, metric: str) -> Any:
    """Where others have a value of what the metric needs, a run without one falls short without limit."""
    needed = metric_of(runs, metric).needs
    if needed not in runs or runs[needed].isna().all() or (best := metric_of(runs, str(needed)).best) is None:
        return np.zeros(len(runs))
    gaps = np.abs(column_of(runs, str(needed)) - best)
    return np.where(np.isnan(gaps), np.inf, gaps)
