"""Methods over a suite of tasks, with stratified bootstrap intervals (Agarwal et al. 2021).

Every task weighs the same, however many runs it has. A resample draws n - 1 of each task's n runs, which makes the
bootstrap's variance unbiased (McCarthy and Snowden 1985), and the percentiles are widened as Student's interval is.
"""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import special

from lcs_core.arrays import Floats
from lcs_core.errors import InputError, suggest

from ...numerics.intervals import LEVEL, t_quantile

_FEWEST_RUNS = 5
_FEWEST_IN_ALL = 10
_THRESHOLDS = 101


def aggregate_scores(
    scores: pd.DataFrame, statistic: str = "iqm", *, level: float = LEVEL, resamples: int = 2000, seed: int = 0
) -> pd.DataFrame:
    """A row per method, best first: the "iqm" or "mean" of its scores over all tasks, from `low` to `high`.

    Args:
        scores: From `normalized_scores`, or any frame of task, method and score. Only `tasks` that all methods have
            scores in take part.
        statistic: "iqm", the mean of the middle half of all runs, or "mean".
        level: The share of intervals that hold the true value. They are about these tasks, not about others.
        resamples: How many the bootstrap draws.
        seed: The seed of the bootstrap.

    Raises:
        InputError: No task has a score of every method, or an argument is out of range.
    """
    if statistic not in ("iqm", "mean"):
        raise InputError(f"There is no statistic '{statistic}'; {suggest(statistic, ['iqm', 'mean'])}")
    rows = []
    for method, strata in by_method(scores, "score").items():
        values, weights = _pooled(strata, resamples, seed)
        dropped = len(values) // 4 / len(values) if statistic == "iqm" else 0
        middle = np.diff(np.clip(weights.cumsum(axis=1), dropped, 1 - dropped), prepend=dropped)
        found = middle @ values / (1 - 2 * dropped)
        rows.append((method, len(strata), len(values), found[0], *_interval(found[1:], [strata], level)))
    table = pd.DataFrame(rows, columns=["method", "tasks", "n", statistic, "low", "high", "no_interval"])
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

    Raises:
        InputError: No task has a score of every method, or `level` is out of range.
    """
    methods, tables = by_method(scores, "score"), []
    places = np.linspace(*_span(scores["score"]), _THRESHOLDS) if thresholds is None else np.array(thresholds)
    for method, strata in methods.items():
        tasks, n = len(strata), np.array([[len(values)] for values in strata])
        above = np.array([(values[:, None] > places).sum(axis=0) for values in strata])
        share, adjusted = (above / n).mean(axis=0), (above + 2 / tasks) / (n + 4 / tasks)
        error = np.sqrt((adjusted * (1 - adjusted) / (n + 4 / tasks - 1).clip(min=1)).sum(axis=0)) / tasks
        centre, half = adjusted.mean(axis=0), t_quantile(np.inf, level) * error
        ends = {"low": np.clip(centre - half, 0, share), "high": np.clip(centre + half, share, 1)}
        tables.append(pd.DataFrame({"method": method, "threshold": places, "share": share} | ends))
    return pd.concat(tables, ignore_index=True)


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

    Raises:
        InputError: No task has a run of every method, or an argument is out of range.
    """
    keys = pd.DataFrame({"unsound": ~scores.get("sound", pd.Series(True, scores.index)), "loss": losses(scores)})
    order = keys.groupby(["unsound", "loss"]).ngroup().where(keys["loss"].notna())
    methods, rng = by_method(scores.assign(merit=-order), "merit"), np.random.default_rng(seed)
    weights = {method: list(_weights(strata, resamples, rng)) for method, strata in methods.items()}
    rows = []
    for first, second in itertools.combinations(methods, 2):
        by_task = [
            ((left @ ((np.sign(x[:, None] - y) + 1) / 2)) * right).sum(axis=1)
            for x, y, left, right in zip(methods[first], methods[second], weights[first], weights[second], strict=True)
        ]
        found = np.clip(np.mean(by_task, axis=0), 0, 1)
        low, high, reason = _interval(found[1:], [methods[first], methods[second]], level)
        rows.append((first, second, len(by_task), found[0], low, high, reason))
        rows.append((second, first, len(by_task), 1 - found[0], 1 - high, 1 - low, reason))
    table = pd.DataFrame(rows, columns=["method", "other", "tasks", "probability", "low", "high", "no_interval"])
    return table.sort_values(["method", "other"], ignore_index=True)


def losses(scores: pd.DataFrame) -> pd.Series:
    """What orders the runs of a task. Less is better."""
    if not {"task", "method"} <= set(scores) or not {"loss", "score"} & set(scores):
        raise InputError("The frame needs the columns task, method and score, as `normalized_scores` gives them")
    return scores["loss"] if "loss" in scores else -scores["score"]


def shared_tasks(scores: pd.DataFrame, column: str) -> pd.DataFrame:
    """The rows with a value in `column`, of the tasks in which every method has one."""
    if not {"task", "method", column} <= set(scores):
        raise InputError("The frame needs the columns task, method and score, as `normalized_scores` gives them")
    rows = scores.dropna(subset=column)
    rows = rows[rows.groupby("task")["method"].transform("nunique") == scores["method"].nunique()]
    if rows.empty:
        raise InputError(
            "No task has a score of every method. Select methods that ran the same tasks, and give `references` for "
            "tasks that are no maps"
        )
    return rows


def by_method(scores: pd.DataFrame, column: str) -> dict[str, list[Floats]]:
    """Sorted values by task, so that nothing depends on the order of the rows."""
    return {
        method: [np.sort(values.to_numpy(float)) for _, values in rows.groupby("task")[column]]
        for method, rows in shared_tasks(scores, column).groupby("method")
    }


def _span(scores: pd.Series) -> tuple[float, float]:
    return max(0, math.floor(10 * scores.min() - 0.5) / 10), max(1, scores.max())


def _weights(strata: list[Floats], resamples: int, rng: np.random.Generator) -> Iterator[Floats]:
    """For each task, (1 + resamples, runs). The first row is the sample itself, and each row sums to 1."""
    if not 100 <= resamples <= 100_000:
        raise InputError(f"resamples must be from 100 to 100,000, not {resamples:,}")
    for values in strata:
        even, drawn = np.full(len(values), 1 / len(values)), max(len(values) - 1, 1)
        yield np.vstack([even, rng.multinomial(drawn, even, resamples) / drawn])


def _pooled(strata: list[Floats], resamples: int, seed: int) -> tuple[Floats, Floats]:
    values = np.concatenate(strata)
    order = np.argsort(values, kind="stable")
    return values[order], np.hstack([*_weights(strata, resamples, np.random.default_rng(seed))])[:, order] / len(strata)


def _interval(drawn: Floats, sides: list[list[Floats]], level: float) -> tuple[float, float, str]:
    sizes = np.array([[len(values) for values in strata] for strata in sides])
    # One task of wide spread can decide the variance, so only half of the degrees of freedom are counted on.
    tail = special.ndtr(-t_quantile(max((sizes - 1).sum(axis=1).min() / 2, 1), level))
    if sizes.min() < _FEWEST_RUNS or sizes.sum(axis=1).min() < _FEWEST_IN_ALL:
        return math.nan, math.nan, f"fewer than {_FEWEST_RUNS} runs in a task, or {_FEWEST_IN_ALL} in all"
    low, high = np.quantile(drawn, [tail, 1 - tail])
    return (math.nan, math.nan, "all resamples are equal") if high - low < 1e-12 else (low, high, "")
