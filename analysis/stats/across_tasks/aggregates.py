"""Methods over a suite of tasks, with stratified bootstrap intervals (Agarwal et al. 2021).

Every task weighs the same, however many runs it has. A resample draws n - 1 of each task's n runs, which makes the
bootstrap's variance unbiased (McCarthy and Snowden 1985), or fewer where runs overlap. The percentiles are widened as
Student's interval is.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from lcs_core.arrays import Floats
from lcs_core.errors import InputError, suggest

from ...numerics.intervals import LEVEL, t_quantile

_FEWEST_RUNS = 5
_FEWEST_IN_ALL = 10
_THRESHOLDS = 101
_DEFAULTS = {"sound": True, "shortfall": 0.0, "missing": 0, "overlap": 0.0}


class _Stratum(NamedTuple):
    """One method's runs of one task."""

    values: Floats  # sorted, so that nothing depends on the order of the rows
    overlap: float


def aggregate_scores(
    scores: pd.DataFrame, statistic: str = "iqm", *, level: float = LEVEL, resamples: int = 2000, seed: int = 0
) -> pd.DataFrame:
    """A row per method, best first: the "iqm" or "mean" of its scores over all tasks, from `low` to `high`.

    Args:
        scores: From `normalized_scores`, or any frame of task, method and score. Only `tasks` that all methods have
            scores in take part, and `left_out` names the others.
        statistic: "iqm", the mean of the middle half of all runs, or "mean".
        level: The share of intervals that hold the true value. They are about these tasks, not about others.
        resamples: How many the bootstrap draws.
        seed: The seed of the bootstrap.
    """
    if statistic not in ("iqm", "mean"):
        raise InputError(f"There is no statistic '{statistic}'; {suggest(statistic, ['iqm', 'mean'])}")
    rows = []
    for method, strata in _by_method(scores, "score").items():
        values, weights = _pooled(strata, resamples, seed)
        dropped = len(values) // 4 / len(values) if statistic == "iqm" else 0
        middle = np.diff(np.clip(weights.cumsum(axis=1), dropped, 1 - dropped), prepend=dropped)
        found = middle @ values / (1 - 2 * dropped)
        rows.append((method, len(strata), len(values), found[0], *_interval(found[1:], [strata], level)))
    table = pd.DataFrame(rows, columns=["method", "tasks", "n", statistic, "low", "high", "no_interval"])
    table = table.assign(level=level, left_out=left_out(scores, "score"))
    return table.sort_values(statistic, ascending=False, kind="stable", ignore_index=True)


def performance_profiles(
    scores: pd.DataFrame, thresholds: Sequence[float] | None = None, *, level: float = LEVEL
) -> pd.DataFrame:
    """A row per method and threshold: the `share` of its runs that score above it, from `low` to `high`.

    A bootstrap of shares is too narrow where a task's few runs all fall on one side. So the interval is Price and
    Bonett's (2004) for a mean of proportions, which adds two successes and two failures, spread over the tasks.

    Args:
        scores: As for `aggregate_scores`.
        thresholds: By default, 101 that span the scores from 0 up.
        level: The share of intervals that hold the true value, at each threshold by itself.
    """
    methods, tables = _by_method(scores, "score"), []
    places = np.linspace(*_span(scores["score"]), _THRESHOLDS) if thresholds is None else np.array(thresholds)
    for method, strata in methods.items():
        tasks, n = len(strata), np.array([[len(values)] for values, _ in strata])
        above = np.array([(values[:, None] > places).sum(axis=0) for values, _ in strata])
        share, adjusted = (above / n).mean(axis=0), (above + 2 / tasks) / (n + 4 / tasks)
        of_a_mean = 1 / (n + 4 / tasks - 1).clip(min=1) + np.array([[overlap] for _, overlap in strata])
        error = np.sqrt((adjusted * (1 - adjusted) * of_a_mean).sum(axis=0)) / tasks
        centre, half = adjusted.mean(axis=0), t_quantile(np.inf, level) * error
        ends = {"low": np.clip(centre - half, 0, share), "high": np.clip(centre + half, share, 1)}
        tables.append(pd.DataFrame({"method": method, "threshold": places, "share": share} | ends))
    return pd.concat(tables, ignore_index=True).assign(level=level, left_out=left_out(scores, "score"))


def probability_of_improvement(
    scores: pd.DataFrame, *, level: float = LEVEL, resamples: int = 2000, seed: int = 0
) -> pd.DataFrame:
    """A row per ordered pair of methods: the `probability` that a run of `method` beats one of `other`.

    That is on a task drawn at random, and a tie counts half. A sound run beats one that is not. No references are
    needed, since only the order within a task matters.

    Args:
        scores: As for `aggregate_scores`.
        level: The share of intervals that hold the true value.
        resamples: How many the bootstrap draws.
        seed: The seed of the bootstrap.
    """
    runs = completed(scores)
    keys = runs[["shortfall", "loss"]].assign(lost=~runs["sound"])
    order = keys.groupby(["lost", "shortfall", "loss"], dropna=False).ngroup().where(keys["loss"].notna())
    methods, rng = _by_method(scores.assign(merit=-order), "merit"), np.random.default_rng(seed)
    weights = {method: list(_weights(strata, resamples, rng)) for method, strata in methods.items()}
    rows = []
    for first, second in itertools.combinations(methods, 2):
        by_task = [
            ((left @ ((np.sign(x.values[:, None] - y.values) + 1) / 2)) * right).sum(axis=1)
            for x, y, left, right in zip(methods[first], methods[second], weights[first], weights[second], strict=True)
        ]
        found = np.clip(np.mean(by_task, axis=0), 0, 1)
        low, high, reason = _interval(found[1:], [methods[first], methods[second]], level)
        rows.append((first, second, len(by_task), found[0], low, high, reason))
        rows.append((second, first, len(by_task), 1 - found[0], 1 - high, 1 - low, reason))
    table = pd.DataFrame(rows, columns=["method", "other", "tasks", "probability", "low", "high", "no_interval"])
    table = table.assign(level=level, left_out=left_out(scores, "loss"))
    return table.sort_values(["method", "other"], ignore_index=True)


def completed(scores: pd.DataFrame) -> pd.DataFrame:
    """With the columns of `normalized_scores` that a frame of the user's own may lack."""
    if not {"task", "method"} <= set(scores) or not {"loss", "score"} & set(scores):
        raise InputError("The frame needs the columns task, method and score, as `normalized_scores` gives them")
    lacking = _DEFAULTS | {"score": math.nan, "loss": -scores.get("score", math.nan)}
    return scores.assign(**{name: value for name, value in lacking.items() if name not in scores})


def left_out(scores: pd.DataFrame, column: str) -> str:
    """The tasks that are not among the `shared_tasks`."""
    return "; ".join(sorted(map(str, set(scores["task"]) - set(shared_tasks(scores, column)["task"]))))


def shared_tasks(scores: pd.DataFrame, column: str) -> pd.DataFrame:
    """The rows with a value in `column`, of the tasks in which every method has one."""
    rows = completed(scores).dropna(subset=column)
    rows = rows[rows.groupby("task")["method"].transform("nunique") == scores["method"].nunique()]
    if rows.empty:
        raise InputError(
            "No task has a score of every method. Select methods that ran the same tasks, and give `references` for "
            "tasks that have none"
        )
    return rows


def _by_method(scores: pd.DataFrame, column: str) -> dict[str, list[_Stratum]]:
    found: dict[str, list[_Stratum]] = {}
    for (method, _), rows in shared_tasks(scores, column).groupby(["method", "task"]):
        found.setdefault(method, []).append(_Stratum(np.sort(rows[column].to_numpy(float)), rows["overlap"].max()))
    return found


def _span(scores: pd.Series) -> tuple[float, float]:
    return max(0, math.floor(10 * scores.min() - 0.5) / 10), max(1, scores.max())


def _weights(strata: list[_Stratum], resamples: int, rng: np.random.Generator) -> Iterator[Floats]:
    """For each task, (1 + resamples, runs). The first row is the sample itself, and each row sums to 1."""
    if not 100 <= resamples <= 100_000:
        raise InputError(f"resamples must be from 100 to 100,000, not {resamples:,}")
    for values, overlap in strata:
        n = len(values)
        even, drawn = np.full(n, 1 / n), max(int((n - 1) / (1 + n * overlap)), 1)
        yield np.vstack([even, rng.multinomial(drawn, even, resamples) / drawn])


def _pooled(strata: list[_Stratum], resamples: int, seed: int) -> tuple[Floats, Floats]:
    values = np.concatenate([values for values, _ in strata])
    order = np.argsort(values, kind="stable")
    return values[order], np.hstack([*_weights(strata, resamples, np.random.default_rng(seed))])[:, order] / len(strata)


def _interval(drawn: Floats, sides: list[list[_Stratum]], level: float) -> tuple[float, float, str]:
    sizes = np.array([[len(values) for values, _ in strata] for strata in sides])
    # One task of wide spread can decide the variance, so only half of the degrees of freedom are counted on.
    tail = scipy.special.ndtr(-t_quantile(max((sizes - 1).sum(axis=1).min() / 2, 1), level))
    if sizes.min() < _FEWEST_RUNS or sizes.sum(axis=1).min() < _FEWEST_IN_ALL:
        return math.nan, math.nan, f"fewer than {_FEWEST_RUNS} runs in a task, or {_FEWEST_IN_ALL} in all"
    low, high = np.quantile(drawn, [tail, 1 - tail])
    return (math.nan, math.nan, "all resamples are equal") if high - low < 1e-12 else (low, high, "")
