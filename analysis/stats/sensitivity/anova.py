"""Main effects and interactions of a factorial sweep.

Every configuration runs the same seeds, so a seed is a block, and this is a repeated-measures analysis of variance.
It works on the table of cells by seeds, because a regression's design matrix grows with the square of the sweep.
"""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy

from lcs_core import InputError
from lcs_core.arrays import Floats

from ...frames.labels import short_name
from ...numerics.intervals import LEVEL, Mean, mean_interval
from ..samples import Samples


class _Factorial(NamedTuple):
    env: str
    levels: dict[str, Any]
    values: Floats  # an axis per factor, and then one for the seeds
    left_out: int  # runs that have no value, or whose seed has none in some configuration
    bounds: tuple[float, float]
    overlap: float


def effects(runs: pd.DataFrame, metric: str | None = None, *, order: int = 2) -> pd.DataFrame:
    """A row per environment and term of up to `order` factors: df, its `share` of the variance, F and p.

    p has the Greenhouse-Geisser correction, since runs usually spread more in some configurations than in others.
    The sweep must have every combination of its values, and two seeds that all of them share.

    Args:
        runs: Rows of `Results.runs`, or a frame like it.
        metric: The column to describe. By default, each task's own.
        order: 1 for main effects alone, 2 for pairs too, and so on.
    """
    return effects_of(Samples.of(runs, metric), order)


def effects_of(samples: Samples, order: int = 2) -> pd.DataFrame:
    rows = []
    for env, levels, values, left_out, _, overlap in _factorials(samples):
        n, total = values.shape[-1], float(((values - values.mean()) ** 2).sum())
        for size in range(1, order + 1):
            for term in itertools.combinations(range(len(levels)), size):
                name = " × ".join(short_name(samples.design.configs, list(levels)[axis]) for axis in term)
                degrees, squares, f, p = _test(values, term, overlap)
                rows.append((env, name, degrees, squares / total if total else math.nan, f, p, n, left_out))
    return pd.DataFrame(rows, columns=["env", "term", "df", "share", "F", "p", "seeds", "left_out"])


def marginal_means(runs: pd.DataFrame, metric: str | None = None, *, level: float = LEVEL) -> pd.DataFrame:
    """A row per environment, factor and value: the mean over the other factors, with an interval over the n seeds.

    `effect` is that mean less the environment's grand mean. The sweep must be as for `effects`.

    Args:
        runs: Rows of `Results.runs`, or a frame like it.
        metric: The column to describe. By default, each task's own.
        level: The share of intervals that hold the true value.
    """
    rows = []
    for env, levels, values, left_out, bounds, overlap in _factorials(Samples.of(runs, metric)):
        for axis, (factor, settings) in enumerate(levels.items()):
            for setting, by_seed in zip(settings, _margin(values, (axis,)), strict=True):
                found = mean_interval(by_seed, bounds=bounds, level=level, overlap=overlap)
                rows.append((env, factor, setting, found.mean - values.mean(), left_out, *found))
    return pd.DataFrame(rows, columns=["env", "factor", "value", "effect", "left_out", *Mean._fields])


def _margin(values: Floats, term: tuple[int, ...]) -> Floats:
    means: Floats = values.mean(axis=tuple(axis for axis in range(values.ndim - 1) if axis not in term))
    return means


def _test(values: Floats, term: tuple[int, ...], overlap: float) -> tuple[int, float, float, float]:
    """Degrees of freedom, sum of squares, F and p. The error is how the term's effect differs from seed to seed."""
    effect = _margin(values, term)
    for axis in range(len(term)):
        effect = effect - effect.mean(axis=axis, keepdims=True)
    n, degrees = values.shape[-1], math.prod(size - 1 for size in effect.shape[:-1])
    effect = effect.reshape(-1, n)
    residual = effect - effect.mean(axis=1, keepdims=True)
    squares, error = n * float((effect.mean(axis=1) ** 2).sum()), float((residual**2).sum())
    weighted = squares * values.size / effect.size
    rounding = effect.size * (1e-12 * float(np.abs(values).max())) ** 2
    if error <= rounding:
        return (degrees, weighted, math.inf, 0.0) if squares > rounding else (degrees, 0.0, math.nan, math.nan)
    gram = residual @ residual.T if len(residual) < n else residual.T @ residual
    corrected, f = error**2 / float((gram**2).sum()), squares / error * (n - 1) / (1 + n * overlap)
    return degrees, weighted, f, float(scipy.special.fdtrc(corrected, corrected * (n - 1), f))


def _factorials(samples: Samples) -> Iterator[_Factorial]:
    for env, axes in samples.design.factors.groupby(samples.design.envs, sort=False):
        rows, where = axes.index, f" in {env}" if env else ""
        coded = {name: column.factorize(use_na_sentinel=False) for name, column in axes.items()}
        coded = {name: (codes, levels) for name, (codes, levels) in coded.items() if len(levels) > 1}
        shape = [len(levels) for _, levels in coded.values()]
        if not coded or math.prod(shape) != len(rows) or axes.duplicated().any():
            raise InputError(
                f"Effects need every combination of the swept values, but there are {len(rows):,} configurations"
                f"{where} for the {math.prod(shape):,} combinations of: {', '.join(coded) or 'nothing'}"
            )
        ordered = [samples.sample(row) for row in rows[np.lexsort([codes for codes, _ in coded.values()][::-1])]]
        seeds = functools.reduce(np.intersect1d, (sample.seeds for sample in ordered))
        if len(seeds) < 2:
            raise InputError(f"Effects need two seeds that have a value in every configuration{where}")
        values = np.array([sample.values[np.searchsorted(sample.seeds, seeds)] for sample in ordered])
        left_out = int(samples.judged["position"].isin(samples.design.ids.get_indexer(rows)).sum()) - values.size
        lows, highs = zip(*map(samples.bounds, rows), strict=True)
        levels, bounds = {name: levels for name, (_, levels) in coded.items()}, (min(lows), max(highs))
        yield _Factorial(env, levels, values.reshape(*shape, -1), left_out, bounds, samples.overlap(rows[0]))
