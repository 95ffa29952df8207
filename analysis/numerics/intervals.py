"""The one interval of a mean, and the one of a difference. They need only scipy.special, which loads quickly.

Both are Student's, with two changes. Where runs are skewed, Student's misses on the side of the long tail, so that side
is stretched. And they are cut off at the metric's bounds, which loses no coverage.

Runs that share data, as the folds of a cross-validation do, have an `overlap`: the variance of a mean of n of them is
s² (1 / n + overlap) (Nadeau and Bengio 2003). Repeating k folds brings no new data, so s² has at most k - 1 degrees of
freedom, which is 1 / overlap. And such a run is itself a mean over many rows, so it has no long tail to allow for.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import scipy  # which loads a submodule only when that is first used
from numpy.typing import ArrayLike

from lcs_core import InputError

from .moments import Moments

LEVEL = 0.95
UNBOUNDED = (-math.inf, math.inf)
TOO_FEW, ALL_EQUAL, INFINITE = "fewer than 2 runs", "all runs are equal", "a run is infinite"

_MAX_STRETCH, _MAX_STRETCH_OF_FOLDS = 4, 1.5
_LEAST_DEGREES_OF_FOLDS = 4


class Mean(NamedTuple):
    """`no_interval` says why `low` and `high` are NaN, and is empty if they are not."""

    n: Any
    mean: Any
    sd: Any
    low: Any
    high: Any
    no_interval: Any


class Difference(NamedTuple):
    """One mean less another, with Hedges' g. The two-sided `p` is under 1 - level only if the interval lacks 0."""

    difference: float
    low: float = math.nan
    high: float = math.nan
    p: float = math.nan
    effect_size: float = math.nan
    no_interval: str = ""


def t_quantile(degrees: Any, level: float = LEVEL) -> Any:
    """How many standard errors Student's interval reaches to each side. NaN without a degree of freedom."""
    check_level(level)
    if not np.any(degrees):
        return degrees * np.nan
    return scipy.special.stdtrit(degrees, (1 + level) / 2)


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise InputError(f"level must be between 0 and 1, such as 0.95, not {level}")


def mean_interval(
    values: ArrayLike, *, bounds: tuple[float, float] = UNBOUNDED, level: float = LEVEL, overlap: float = 0
) -> Mean:
    """The mean of a sample, as plain numbers. `bounds` are the least and the greatest value that a run can have."""
    return Mean._make(column.tolist()[0] for column in mean_intervals(_moments(values), bounds, level, overlap))


def mean_intervals(moments: Moments, bounds: Any = UNBOUNDED, level: float = LEVEL, overlap: Any = 0) -> Mean:
    """An array for each field. Runs that all agree get no interval, since the next may differ by any amount."""
    n, mean, sd = np.maximum(moments.n, 1), moments.mean, moments.sd
    t, below, above = _reach(moments, bounds, level, overlap)
    half = np.where(sd > 0, t * sd * np.sqrt(1 / n + overlap), np.nan)
    low, high = np.maximum(mean - half * below, bounds[0]), np.minimum(mean + half * above, bounds[1])
    reasons = np.array(["", TOO_FEW, ALL_EQUAL, INFINITE], object)[np.select([n < 2, sd == 0, np.isnan(sd)], [1, 2, 3])]
    return Mean(moments.n, mean, sd, low, high, reasons)


def difference_interval(
    values: ArrayLike,
    baseline: ArrayLike,
    *,
    paired: bool,
    bounds: tuple[float, float] = UNBOUNDED,
    level: float = LEVEL,
    overlap: Any = 0,
) -> Difference:
    """The mean of `values` less that of `baseline`: by the paired t test, or by Welch's.

    Each end is stretched as the ends of the two means that bear on it are (Zou and Donner 2008). Where the difference
    has no spread there is no interval, and p is the sign test's. `bounds` are those of a single run. `overlap` may be
    a pair, with each side's own.
    """
    sides = _moments(values, baseline)
    n, variances, gap = sides.n, sides.sd**2, float(sides.mean[0] - sides.mean[1])
    if n.min() < 2 or not math.isfinite(gap):
        return Difference(gap, no_interval=TOO_FEW if n.min() < 2 else INFINITE)
    shares = variances * (1 / n + overlap)
    variance, correlation = float(shares.sum()), 0.0
    if paired:
        of_a_pair = float(_moments(np.asarray(values, float) - np.asarray(baseline, float)).sd[0]) ** 2
        variance = of_a_pair * (1 / n[0] + np.max(overlap))
        if variances.all():
            correlation = (variances.sum() - of_a_pair) / (2 * math.sqrt(variances.prod()))
    size = _hedges_g(gap, n, variances, correlation)
    if variance <= 1e-24 * float(np.abs(sides.mean).max()) ** 2:
        return Difference(gap, p=2.0 ** (1 - int(n.min())) if gap else 1.0, effect_size=size, no_interval=ALL_EQUAL)

    degrees = n[0] - 1 if paired else variance**2 / (shares**2 / (n - 1)).sum()
    degrees = min(degrees, float(np.min(_most_degrees(overlap))))
    error, (_, below, above) = math.sqrt(variance), _reach(sides, bounds, level, overlap)
    down, up = (
        error * math.sqrt(np.average(np.square(stretches), weights=shares))
        for stretches in ([below[0], above[1]], [above[0], below[1]])
    )
    t, widest = float(t_quantile(degrees, level)), bounds[1] - bounds[0]
    low, high = gap - t * down, gap + t * up
    if low <= 0 <= high:
        error = down if gap > 0 else up
    p = 2 * float(scipy.special.stdtr(degrees, -abs(gap) / error))
    return Difference(gap, max(low, -widest), min(high, widest), p, size)


def _moments(*samples: ArrayLike) -> Moments:
    arrays = [np.sort(np.asarray(sample, float)) for sample in samples]
    return Moments.of(np.concatenate(arrays), np.repeat(np.arange(len(arrays)), [*map(len, arrays)]), len(arrays))


def _most_degrees(overlap: Any) -> Any:
    with np.errstate(divide="ignore"):
        return np.maximum(1 / np.asarray(overlap, float), _LEAST_DEGREES_OF_FOLDS)


def _reach(moments: Moments, bounds: Any, level: float, overlap: Any = 0) -> tuple[Any, Any, Any]:
    """Student's t, and by how much the interval is stretched below and above the mean.

    The first term of the Edgeworth expansion moves t by skewness (2 t² + 1) / (6 √n). But the samples whose intervals
    miss are those that lack the tail, and understate it. So the skewness that is allowed for is a multiple of the
    sample's, and more where runs spread widely beside their nearer bound, which leaves them only one side for a tail.
    The factors were set on runs in mazes; benchmarks/coverage.py measures what they give.
    """
    n, mean, skew = np.maximum(moments.n, 1), moments.mean, moments.skew
    degrees, degrees_of_row = np.unique(np.minimum(n - 1, _most_degrees(overlap)), return_inverse=True)
    t = t_quantile(degrees, level)[degrees_of_row]
    with np.errstate(divide="ignore", invalid="ignore"):
        under, over = mean - bounds[0], bounds[1] - mean
        unseen = 90 * np.clip(np.nan_to_num(moments.sd / np.minimum(under, over)) - 0.15, 0, 0.15)
    # A tail toward the nearer bound has little room, and takes more evidence.
    downward = 8 * np.maximum(-skew - np.where(under < over, 1.5, 0.5), 0) + np.where(over < under, unseen, 0)
    upward = 8 * np.maximum(skew - np.where(over < under, 1.5, 0.5), 0) + np.where(over < under, 0, unseen)
    per_skewness = (2 * t**2 + 1) / (6 * np.sqrt(n) * t)
    most = np.where(np.greater(overlap, 0), _MAX_STRETCH_OF_FOLDS, _MAX_STRETCH)
    below, above = (np.minimum(1 + skewness * per_skewness, most) for skewness in (downward, upward))
    return t, below, above


def _hedges_g(gap: float, n: Any, variances: Any, correlation: float) -> float:
    """The pooled variance of paired runs has fewer degrees of freedom, by their correlation r: 2 (n - 1) / (1 + r²)."""
    spread, degrees = math.sqrt(np.average(variances, weights=n - 1)), (n.sum() - 2) / (1 + correlation**2)
    return float(gap / spread * (1 - 3 / (4 * degrees - 1))) if spread and degrees > 1.001 else math.nan
