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
from scipy import special

from lcs_core import InputError
from lcs_core.arrays import Floats

from ...frames import swept_settings as sweep
from ...frames.metrics import bounds_of
from ...numerics.intervals import LEVEL, with_interval
from ..samples import Samples, moments


class _Factorial(NamedTuple):
    env: str
    levels: dict[str, Any]
    values: Floats  # an axis per factor, and then one for the seeds
    left_out: int  # runs that have no value, or whose seed has none in some configuration


def effects(runs: pd.DataFrame, metric: str = "final_steps", *, order: int = 2) -> pd.DataFrame:
    """A row per environment and term of up to `order` factors: df, its `share` of the variance, F and p.

    p has the Greenhouse-Geisser correction, since runs usually spread more in some configurations than in others.

    Args:
        runs: Rows of `Results.runs`, or a frame like it.
        metric: The column to describe.
        order: 1 for main effects alone, 2 for pairs too, and so on.

    Raises:
        InputError: The frame has no such metric, or holds a run twice, or the sweep lacks a combination of its values
            or two seeds that all of them share.
    """
    rows = []
    for env, levels, values, left_out in _factorials(runs, metric):
        n, total = values.shape[-1], float(((values - values.mean()) ** 2).sum())
        for size in range(1, order + 1):
            for term in itertools.combinations(range(len(levels)), size):
                name = " × ".join(sweep.short_name(runs, list(levels)[axis]) for axis in term)
                degrees, squares, f, p = _test(values, term)
                rows.append((env, name, degrees, squares / total if total else math.nan, f, p, n, left_out))
    return pd.DataFrame(rows, columns=["env", "term", "df", "share", "F", "p", "seeds", "left_out"])


def marginal_means(runs: pd.DataFrame, metric: str = "final_steps", *, level: float = LEVEL) -> pd.DataFrame:
    """A row per environment, factor and value: the mean over the other factors, with an interval over the n seeds.

    `effect` is that mean less the environment's grand mean.

    Args:
        runs: Rows of `Results.runs`, or a frame like it.
        metric: The column to describe.
        level: The share of intervals that hold the true value.

    Raises:
        InputError: The frame has no such metric, or holds a run twice, or the sweep lacks a combination of its values
            or two seeds that all of them share.
    """
    rows = []
    for env, levels, values, left_out in _factorials(runs, metric):
        for axis, (factor, settings) in enumerate(levels.items()):
            for setting, by_seed in zip(settings, _margin(values, (axis,)), strict=True):
                rows.append((env, factor, setting, by_seed.mean() - values.mean(), left_out, *moments(by_seed)))
    columns = ["env", "factor", "value", "effect", "left_out", "n", "mean", "sd"]
    return with_interval(pd.DataFrame(rows, columns=columns), level, bounds_of(runs, metric, runs[metric]))


def _margin(values: Floats, term: tuple[int, ...]) -> Floats:
    means: Floats = values.mean(axis=tuple(axis for axis in range(values.ndim - 1) if axis not in term))
    return means


def _test(values: Floats, term: tuple[int, ...]) -> tuple[int, float, float, float]:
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
    corrected, f = error**2 / float((gram**2).sum()), squares / error * (n - 1)
    return degrees, weighted, f, float(special.fdtrc(corrected, corrected * (n - 1), f))


def _factorials(runs: pd.DataFrame, metric: str) -> Iterator[_Factorial]:
    samples = Samples.of(runs, metric)
    envs = samples.axes["env"].to_numpy() if "env" in samples.axes else np.full(len(samples.axes), "")
    for env in pd.unique(envs):
        rows = np.flatnonzero(envs == env)
        axes, where = samples.axes.iloc[rows], f" in {env}" if env else ""
        coded = {name: column.factorize(use_na_sentinel=False) for name, column in sweep.factors(axes).items()}
        coded = {name: (codes, levels) for name, (codes, levels) in coded.items() if len(levels) > 1}
        shape = [len(levels) for _, levels in coded.values()]
        if not coded or math.prod(shape) != len(rows) or axes.duplicated().any():
            raise InputError(
                f"Effects need every combination of the swept values, but there are {len(rows):,} configurations"
                f"{where} for the {math.prod(shape):,} combinations of: {', '.join(coded) or 'nothing'}"
            )
        ordered = [samples.each[row] for row in rows[np.lexsort([codes for codes, _ in coded.values()][::-1])]]
        seeds = functools.reduce(np.intersect1d, (sample.seeds for sample in ordered))
        if len(seeds) < 2:
            raise InputError(f"Effects need two seeds that have a value in every configuration{where}")
        values = np.array([sample.values[np.searchsorted(sample.seeds, seeds)] for sample in ordered])
        stored = int(samples.counts.iloc[rows][["n", "failed", "undefined"]].to_numpy().sum())
        levels = {name: levels for name, (_, levels) in coded.items()}
        yield _Factorial(env, levels, values.reshape(*shape, -1), stored - values.size)
