"""Mean ranks over tasks, with Friedman's test and Nemenyi's (Demšar 2006)."""

import itertools
import math

import numpy as np
import pandas as pd
import scipy  # which loads its slow `stats` only when that is first used

from ...numerics.intervals import LEVEL, check_level
from ..ranking import places, tally
from .aggregates import left_out, shared_tasks

FEWEST_TASKS = 6  # the first count at which one method can beat another everywhere with p < 0.05


def mean_ranks(scores: pd.DataFrame, *, level: float = LEVEL) -> pd.DataFrame:
    """A row per method, best first: its `mean_rank` over the tasks that all methods ran. Tied methods share theirs.

    Args:
        scores: From `normalized_scores`, or any frame of task, method and score.
        level: One less the tests' significance level.

    Returns:
        Repeated on each row: the count of `tasks`, Friedman's `statistic` with its correction for ties, its `p`, and
        Nemenyi's `critical_difference` of mean ranks. Two methods get the exact sign test. With fewer than six tasks
        these are empty, and the `note` says so. `test` names the test, and `left_out` the tasks that some method lacks.
    """
    check_level(level)
    ranks = _ranks(scores)
    tasks, methods = ranks.shape
    table = ranks.mean().sort_values(kind="stable").rename("mean_rank").reset_index()
    table = table.assign(tasks=tasks, statistic=math.nan, p=math.nan, critical_difference=math.nan, note="")
    test = "the sign test" if methods == 2 else "Friedman's test"
    table = table.assign(test=test, level=level, left_out=left_out(scores, "loss"))
    if methods < 2:
        return table.assign(note="There is only one method, so nothing is tested.")
    if tasks < FEWEST_TASKS:
        return table.assign(note=f"A test of ranks needs {FEWEST_TASKS} tasks, and there are {tasks}.")
    centred = ranks.to_numpy() - (methods + 1) / 2
    statistic = (methods - 1) * (centred.sum(axis=0) ** 2).sum() / ((centred**2).sum() or 1)
    if methods == 2:
        decided = int((centred[:, 0] != 0).sum())
        p = scipy.stats.binomtest(int((centred[:, 0] < 0).sum()), decided).pvalue if decided else 1.0
        # The least lead in wins over losses that the sign test accepts, as a difference of mean ranks.
        critical = (decided - 2 * (scipy.stats.binom.ppf((1 - level) / 2, decided, 0.5) - 1)) / tasks
    else:
        p = scipy.stats.chi2.sf(statistic, methods - 1)
        critical = scipy.stats.studentized_range.ppf(level, methods, np.inf) * _error(tasks, methods)
    return table.assign(statistic=statistic, p=p, critical_difference=critical)


def rank_differences(scores: pd.DataFrame, *, level: float = LEVEL) -> pd.DataFrame:
    """A row per pair of methods, the better first: the `difference` of their mean ranks, and Nemenyi's `p`.

    That p is corrected for all pairs. A pair `differs` if it and Friedman's test are both significant.

    Args:
        scores: As for `mean_ranks`. With too few tasks for its test, p is empty.
        level: One less the tests' significance level.
    """
    ranks = mean_ranks(scores, level=level)
    first = ranks.iloc[0]
    pairs = [(a.method, b.method, b.mean_rank - a.mean_rank) for a, b in itertools.combinations(ranks.itertuples(), 2)]
    table = pd.DataFrame(pairs, columns=["method", "other", "difference"]).assign(p=first["p"])
    if len(ranks) > 2 and not math.isnan(first["p"]):
        table["p"] = scipy.stats.studentized_range.sf(
            table["difference"] / _error(first["tasks"], len(ranks)), len(ranks), np.inf
        )
    return table.assign(differs=(table["p"] < 1 - level) & (first["p"] < 1 - level))


def _error(tasks: int, methods: int) -> float:
    return math.sqrt(methods * (methods + 1) / (12 * tasks))


def _ranks(scores: pd.DataFrame) -> pd.DataFrame:
    """A row per task and a column per method, in the order that each task has by itself."""
    runs = shared_tasks(scores, "loss")
    cells = runs.groupby(["task", "method"])
    missing = cells["missing"].max()
    table = tally(runs.assign(lost=~runs["sound"], cut=0), cells.ngroup().to_numpy(), len(missing), missing)
    table = places(table.set_axis(missing.index), missing.index.get_level_values("task"))
    return table["place"].groupby("task").rank().unstack()
