"""The mean, median or interquartile mean of each configuration, with an interval that holds its level."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import special

from lcs_core.arrays import Floats
from lcs_core.errors import InputError, suggest

from ..numerics.intervals import LEVEL, assumed_skewness, t_quantile, with_interval, with_reasons
from .samples import Samples

# All three are means of the middle of the sorted values. This is how many of n each drops from either end.
_DROPPED: dict[str, Callable[[int], int]] = {
    "mean": lambda n: 0,
    "iqm": lambda n: n // 4,
    "median": lambda n: (n - 1) // 2,
}
_MAX_RESAMPLES = 1_000_000
_VALUES_AT_ONCE = 4_000_000


def estimate(
    runs: pd.DataFrame,
    metric: str = "final_steps",
    statistic: str = "mean",
    *,
    level: float = LEVEL,
    resamples: int = 2000,
    seed: int = 0,
) -> pd.DataFrame:
    """A row per configuration: n, the "mean", "median" or "iqm" under that name, and its interval `low` to `high`.

    A median's interval lies between two of the runs, and holds for any distribution. The others are percentile
    bootstraps, at the percentiles at which a normal interval is as wide as Student's. Such intervals stay within the
    runs, so at 95% they need six; `no_interval` says so. A mean of fewer runs, or of skewed ones, gets the interval
    of `summarize`. A row depends on its own values and on `seed`, and not on the other rows or their order.
    Infinite values, such as the times of runs that never reached a threshold, take part.

    Args:
        runs: Rows of `Results.runs`, or a frame like it.
        metric: The column to describe.
        statistic: "mean", "median" or "iqm", the mean of the middle half.
        level: The share of intervals that hold the true value.
        resamples: How many the bootstrap draws, from 100 to a million.
        seed: The seed of the bootstrap.

    Raises:
        InputError: The frame has no such metric, or holds a run twice, or an argument is out of range.
    """
    if statistic not in _DROPPED:
        raise InputError(f"There is no statistic '{statistic}'; {suggest(statistic, _DROPPED)}")
    if not 100 <= resamples <= _MAX_RESAMPLES:
        raise InputError(f"resamples must be from 100 to {_MAX_RESAMPLES:,}, not {resamples:,}")
    samples = Samples.of(runs, metric, keep_infinite=True)
    moments = samples.moments()
    of_mean = with_reasons(with_interval(moments, level, samples.bounds))
    fewest = 1 + math.ceil(-math.log2(1 - level))  # all n runs are on one side of the median with chance 2^(1 - n)
    found = np.full((len(samples.each), 3), np.nan)
    for n, rows in samples.counts.groupby("n").indices.items():
        if n == 0:
            continue
        dropped = _DROPPED[statistic](n)
        middle, at_once = slice(dropped, n - dropped), max(1, _VALUES_AT_ONCE // (resamples * n))
        for chunk in np.array_split(rows, math.ceil(len(rows) / at_once)):
            values = np.sort([samples.each[row].values for row in chunk])
            found[chunk, 0] = values[:, middle].mean(axis=1)
            if n >= fewest and statistic == "median":
                found[chunk, 1:] = _order_statistics(values, level)
            elif n >= fewest:
                found[chunk, 1:] = _percentiles(_resample(values, middle, resamples, seed), n, level)
    table = pd.DataFrame(found, columns=[statistic, "low", "high"])
    table["no_interval"] = np.where(moments["n"] < fewest, f"fewer than {fewest} runs", "")
    replaced = (of_mean["no_interval"] == "all runs are equal") & (statistic != "median")
    if statistic == "mean":
        replaced |= (moments["n"] < fewest) | (assumed_skewness(moments, samples.bounds) != 0)
    for name in ("low", "high", "no_interval"):
        table[name] = table[name].mask(replaced, of_mean[name])
    return samples.table(table)


def _order_statistics(values: Floats, level: float) -> Floats:
    """The innermost pair of sorted values that holds the median at this level. The count below it is binomial."""
    n = values.shape[1]
    outside = int((2 * special.bdtr(np.arange(n // 2), n, 0.5) <= 1 - level + 1e-12).sum()) - 1
    return values[:, [outside, -1 - outside]]


def _resample(values: Floats, middle: slice, resamples: int, seed: int) -> Floats:
    """From sorted rows (configurations, n) to their statistics (configurations, resamples)."""
    n, rng = values.shape[1], np.random.default_rng(seed)
    batch = max(1, _VALUES_AT_ONCE // n)
    statistics = []
    for done in range(0, resamples, batch):
        # Sorted positions in sorted values give sorted resamples, so one sort serves every configuration.
        drawn = np.sort(rng.integers(n, size=(min(batch, resamples - done), n), dtype=np.int32))
        statistics.append(values.take(drawn[:, middle], axis=1).mean(axis=2))
    return np.concatenate(statistics, axis=1)


def _percentiles(statistics: Floats, n: int, level: float) -> Floats:
    tail = special.ndtr(-math.sqrt(n / (n - 1)) * t_quantile(n - 1, level))
    rank = int(tail * (statistics.shape[1] - 1))
    return np.sort(statistics)[:, [rank, -1 - rank]]
