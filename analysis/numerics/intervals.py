"""The interval of a mean. It needs only scipy.special, which loads much faster than scipy.stats.

It is Student's, with two changes. Where the runs are skewed, Student's misses mostly on the side of the long tail, so
that side is stretched. And it is cut off at the metric's bounds, which loses no coverage.
"""

from typing import Any

import numpy as np
import pandas as pd

from lcs_core import InputError

LEVEL = 0.95
UNBOUNDED = (-np.inf, np.inf)

_EVIDENT_SKEWNESS = 1
_NEAR_A_BOUND = 0.2  # the sd, over the mean's distance from the bound
_MAX_STRETCH = 4


def t_quantile(degrees: Any, level: float = LEVEL) -> Any:
    """How many standard errors an interval reaches to each side. NaN without a degree of freedom."""
    check_level(level)
    if not np.any(degrees):
        return degrees * np.nan
    from scipy import special

    return special.stdtrit(degrees, (1 + level) / 2)


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise InputError(f"level must be between 0 and 1, such as 0.95, not {level}")


def moments_by(values: Any, groups: Any, size: int) -> pd.DataFrame:
    """`n`, `mean`, `sd` and `skew` of each of the groups 0 to `size` - 1, whatever the order of the values."""
    order = np.lexsort((values, groups))
    each = pd.Series(values[order], dtype=float).groupby(groups[order])
    table = each.agg(n="size", mean="mean", sd="std", skew="skew").reindex(range(size))
    return table.assign(n=table["n"].fillna(0).astype("int64"))


def with_interval(moments: pd.DataFrame, level: float = LEVEL, bounds: tuple[Any, Any] = UNBOUNDED) -> pd.DataFrame:
    """Add `low` and `high` to a frame of `n`, `mean`, `sd` and perhaps `skew`, which is dropped."""
    n, mean = np.maximum(moments["n"].to_numpy(float), 1), moments["mean"]
    sizes, size_of_row = np.unique(n, return_inverse=True)
    t = t_quantile(sizes - 1, level)[size_of_row]
    # The first term of the Edgeworth expansion of Student's t moves its quantile by skewness (2 t² + 1) / (6 √n).
    stretch = np.clip(
        assumed_skewness(moments, bounds) * (2 * t**2 + 1) / (6 * np.sqrt(n)) / t, 1 - _MAX_STRETCH, _MAX_STRETCH - 1
    )
    half = t * moments["sd"] / np.sqrt(n)
    low, high = mean - half * (1 - np.minimum(stretch, 0)), mean + half * (1 + np.maximum(stretch, 0))
    return moments.drop(columns="skew", errors="ignore").assign(
        low=np.maximum(low, bounds[0]), high=np.minimum(high, bounds[1])
    )


def assumed_skewness(moments: pd.DataFrame, bounds: tuple[Any, Any]) -> Any:
    """The skewness to allow for, or 0.

    The samples whose intervals miss are those that lack the tail, so they understate it. This is therefore three times
    the sample's skewness, or twice that of a log-normal spread of the sample's width from the nearer bound.
    """
    mean, sd = moments["mean"].to_numpy(float), moments["sd"].to_numpy(float)
    seen = moments["skew"].to_numpy(float) if "skew" in moments else np.zeros(len(moments))
    with np.errstate(divide="ignore", invalid="ignore"):
        above, below = mean - bounds[0], bounds[1] - mean
        width = sd / np.where(above <= below, above, -below)
    evident = np.where(np.abs(seen) > _EVIDENT_SKEWNESS, 3 * seen, 0)
    implied = np.where(np.abs(width) > _NEAR_A_BOUND, 6 * width, 0)
    return np.where(np.abs(evident) > np.abs(implied), evident, implied)


def with_reasons(table: pd.DataFrame) -> pd.DataFrame:
    """Say in `no_interval` why a mean has none. Runs that all agree have none: the next may differ by any amount."""
    are_equal = table["sd"] <= 1e-12 * table["mean"].abs()
    causes = [table["n"] < 2, are_equal, table["low"].isna()]
    reasons = np.select(causes, ["fewer than 2 runs", "all runs are equal", "a run is infinite"], "")
    ends = {end: table[end].mask(are_equal) for end in ("low", "high")}
    return table.assign(**ends, no_interval=pd.Series(reasons, table.index, dtype="str"))
