"""The one definition of "better", for summaries, searches, the statistics across tasks, exports and the report.

Within a task, the order is that of the mean that is shown, after that of any metric which this one needs. A candidate
with failed, undefined or missing runs has no rank, and is listed after those that have one. One that was mostly cut
short, or falls short in most of what its metric needs, has not solved its task, and is never called the best.
"""

from typing import Any

import numpy as np
import pandas as pd

BEST, CLOSE, BEHIND, UNSOLVED, UNRANKED = "best", "not distinguishable", "behind", "unsolved", "unsound"

_MOSTLY = 0.5
_DIGITS = 12  # means that agree this far are tied: the rest is rounding


def tally(judged: pd.DataFrame, candidates: Any, size: int, missing: Any = 0) -> pd.DataFrame:
    """A row for each of the candidates 0 to `size` - 1, with what it is ranked by.

    Args:
        judged: From `judge`. It needs `loss`, `shortfall`, `cut` and `lost`.
        candidates: Each run's.
        size: How many there are.
        missing: The count of each one's planned runs that are not stored.
    """

    def mean(name: str) -> Any:
        values = judged[name].to_numpy(float)
        # Sums are taken in the order of the values, so that no bit depends on the order of the rows.
        order = np.argsort(values)
        order = order[np.isfinite(values[order])]
        n = np.bincount(candidates[order], minlength=size)
        return np.bincount(candidates[order], values[order], size) / np.where(n > 0, n, np.nan)

    means = {name: mean(name) for name in ("lost", "shortfall", "loss", "cut")}
    is_ranked = (means["lost"] == 0) & (np.asarray(missing) == 0) & ~np.isnan(means["loss"])
    is_solved = ~((means["cut"] > _MOSTLY) | (means["shortfall"] > _MOSTLY))
    return pd.DataFrame(means | {"is_ranked": is_ranked, "is_solved": is_solved})


def places(table: pd.DataFrame, tasks: Any = 0) -> pd.DataFrame:
    """Add to a `tally` each row's `place` in its task, from 1, and how many it is `tied` with.

    `rank` is the place of those that have one. Of the others, those that lost fewer of their runs come first.
    """
    is_ranked = table["is_ranked"].to_numpy()
    place, equals = places_and_equals(table, tasks)
    rank = pd.arrays.IntegerArray(place.astype(np.int64), ~is_ranked)
    return table.assign(place=place, rank=rank, tied=np.where(is_ranked, equals, 0))


def places_and_equals(table: pd.DataFrame, tasks: Any = 0) -> tuple[Any, Any]:
    """For each row of a `tally`, its place in its task, and the count of the others that share it."""
    task = np.broadcast_to(np.unique(tasks, return_inverse=True)[1], len(table))
    lost, shortfall, loss = (table[name].to_numpy() for name in ("lost", "shortfall", "loss"))
    keys = [
        [float(f"{value:.{_DIGITS}g}") for value in np.where(np.isnan(values), np.inf, values).tolist()]
        for values in (lost, shortfall, loss)
    ]
    rows = np.column_stack([task, ~table["is_ranked"].to_numpy(), np.isnan(loss), *keys])
    _, level, sizes = np.unique(rows, axis=0, return_inverse=True, return_counts=True)
    place = (np.cumsum(sizes) - sizes)[level.ravel()] - np.searchsorted(np.sort(task), task) + 1
    return place, sizes[level.ravel()] - 1


def corrected_for_the_best(p: Any) -> Any:
    """Of tests of each other candidate against the one that came first.

    Any of them might have come first, so the least p is multiplied by the count of all pairs. As in Holm's method, the
    next is multiplied by the count of pairs that are left, and none falls below an earlier one.
    """
    left = np.arange(len(p), 0, -1)
    return step_down(p, left * (left + 1) / 2)


def step_down(p: Any, factors: Any) -> Any:
    """The least p times the first factor, and so on."""
    order, corrected = np.argsort(p), np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * factors)
    return corrected.clip(max=1)
