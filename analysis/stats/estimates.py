"""The mean, median or interquartile mean of each configuration, with an interval that holds its level."""

import math

import numpy as np
import pandas as pd
import scipy

from lcs_core.arrays import Floats
from lcs_core.errors import InputError, suggest

from ..frames.metrics import overlap_of
from ..numerics.intervals import ALL_EQUAL, INFINITE, LEVEL, t_quantile
from .samples import Samples

_STATISTICS = ("mean", "median", "iqm")
_MAX_RESAMPLES = 1_000_000
_VALUES_AT_ONCE = 4_000_000


def estimate(
    runs: pd.DataFrame,
    metric: str | None = None,
    statistic: str = "mean",
    *,
    level: float = LEVEL,
    resamples: int = 2000,
    seed: int = 0,
) -> pd.DataFrame:
    """A row per configuration: n, the "mean", "median" or "iqm" under that name, and its interval `low` to `high`.

    A mean has the interval of `summarize`. A median's lies between two of the runs, and holds for any distribution.
    An IQM's is a percentile bootstrap, widened as Student's interval is. Those two stay within the runs, so at 95% they
    need six, and `no_interval` says so. Infinite values, such as the times of runs that never reached a threshold, take
    part. A row depends only on its own values and on `seed`.

    Args:
        runs: Rows of `Results.runs`, or a frame like it.
        metric: The column to describe. By default, each task's own.
        statistic: "mean", "median" or "iqm", the mean of the middle half.
        level: The share of intervals that hold the true value.
        resamples: How many the bootstrap draws, from 100 to a million.
        seed: The seed of the bootstrap.
    """
    if statistic not in _STATISTICS:
        raise InputError(f"There is no statistic '{statistic}'; {suggest(statistic, _STATISTICS)}")
    if not 100 <= resamples <= _MAX_RESAMPLES:
        raise InputError(f"resamples must be from 100 to {_MAX_RESAMPLES:,}, not {resamples:,}")
    samples = Samples.of(runs, metric, level=level)
    is_infinite = np.isinf(samples.judged["value"])
    table = (
        samples.means.drop(columns="sd") if statistic == "mean" else middle_means(samples, statistic, resamples, seed)
    )
    if statistic == "mean":
        for position, values in samples.judged[is_infinite].groupby("position")["value"]:
            table.iloc[position] = table["n"].iloc[position] + len(values), values.sum(), np.nan, np.nan, INFINITE
    return samples.where(~is_infinite).table(table.assign(level=level))


def middle_means(samples: Samples, statistic: str, resamples: int = 2000, seed: int = 0) -> pd.DataFrame:
    """Medians or IQMs by config_id. Both are means of the middle of the sorted values."""
    runs, level = samples.judged.dropna(subset="value").sort_values(["position", "value"]), samples.level
    sizes = np.bincount(runs["position"], minlength=len(samples.design.ids))
    fewest = 1 + math.ceil(-math.log2(1 - level))  # all n runs are on one side of the median with chance 2^(1 - n)
    found = np.full((len(sizes), 3), np.nan)
    for n in np.unique(sizes[sizes > 0]):
        values = runs["value"].to_numpy()[sizes[runs["position"]] == n].reshape(-1, n)
        dropped = n // 4 if statistic == "iqm" else (n - 1) // 2
        found[sizes == n, 0] = values[:, dropped : n - dropped].mean(axis=1)
        if n >= fewest:
            is_iqm = statistic == "iqm"
            found[sizes == n, 1:] = _bootstrap(values, level, resamples, seed) if is_iqm else _sign_test(values, level)
    causes = [
        sizes < fewest,
        overlap_of(samples.design.configs) > 0,
        (found[:, 1] == found[:, 2]) & (statistic == "iqm"),
    ]
    reasons = np.select(causes, [f"fewer than {fewest} runs", "the runs share data", ALL_EQUAL], "")
    found[reasons != "", 1:] = np.nan
    table = pd.DataFrame(found, samples.design.ids, [statistic, "low", "high"]).assign(no_interval=reasons)
    table.insert(0, "n", sizes)
    return table


def _sign_test(values: Floats, level: float) -> Floats:
    """The innermost pair of sorted values that holds the median at this level. The count below it is binomial."""
    n = values.shape[1]
    outside = int((2 * scipy.special.bdtr(np.arange(n // 2), n, 0.5) <= 1 - level + 1e-12).sum()) - 1
    return values[:, [outside, -1 - outside]]


def _bootstrap(values: Floats, level: float, resamples: int, seed: int) -> Floats:
    """Sorted positions in sorted values give sorted resamples, so one sort serves every configuration."""
    n, rng = values.shape[1], np.random.default_rng(seed)
    batch, drawn = max(1, _VALUES_AT_ONCE // n), np.empty((len(values), resamples))
    for done in range(0, resamples, batch):
        places = np.sort(rng.integers(n, size=(min(batch, resamples - done), n)))[:, n // 4 : n - n // 4]
        for row, own in enumerate(values):
            drawn[row, done : done + batch] = own[places].mean(axis=1)
    rank = int(scipy.special.ndtr(-math.sqrt(n / (n - 1)) * t_quantile(n - 1, level)) * (resamples - 1))
    return np.sort(drawn)[:, [rank, -1 - rank]]
