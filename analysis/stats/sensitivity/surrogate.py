"""A model of a metric as a sum of one term for each parameter and one for each pair, fitted to any design.

Each term has a basis that is orthonormal over the values that were tried. So its variance is the sum of its squared
coefficients, which is Sobol's decomposition. The fit is Bayesian regression with a prior variance for each term, set by
MacKay's evidence updates, so that terms without effect drop out and there may be more columns than configurations.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lcs_core.arrays import Floats, Ints

from ...frames.settings import is_number, levels

_FEW_LEVELS = 12
_DEGREE = 8
_MAX_PAIR_COLUMNS = 450
_UPDATES = 20
_FOLDS = 5


class Design(NamedTuple):
    """A row per configuration and a column per basis function."""

    terms: list[tuple[str, ...]]
    columns: Floats
    term_of: Ints
    weights: Floats  # each column's part of its term's prior variance: less for a wavier one


class Fit(NamedTuple):
    variances: Floats  # the prior's, by term
    residual: float
    coefficients: Floats


def design_of(axes: pd.DataFrame) -> Design:
    bases = {name: _basis(axes, name) for name in axes}
    blocks: dict[tuple[str, ...], tuple[Floats, Floats]] = {(name,): basis for name, basis in bases.items()}
    # A parameter that has a value under only one setting of another cannot be seen to interact with it.
    pairs = [pair for pair in itertools.combinations(axes, 2) if (axes[list(pair)].dropna().nunique() > 1).all()]
    for first, second in pairs:
        (left, left_degrees), (right, right_degrees) = bases[first], bases[second]
        degrees = np.outer(left_degrees, right_degrees).ravel()
        kept = np.argsort(degrees, kind="stable")[: np.clip(_MAX_PAIR_COLUMNS // len(pairs), 1, 30)]
        i, j = np.divmod(kept, len(right_degrees))
        blocks[first, second] = left[:, i] * right[:, j], degrees[kept]
    columns, of_columns = zip(*blocks.values(), strict=True)
    term_of = np.repeat(np.arange(len(blocks)), [len(each) for each in of_columns])
    return Design(list(blocks), np.hstack(columns), term_of, np.concatenate(of_columns) ** -2.0)


def _basis(axes: pd.DataFrame, name: str) -> tuple[Floats, Floats]:
    """Functions of one parameter with mean 0 and variance 1, and their degrees. They are 0 where it has no value."""
    column, values = axes[name], levels(axes[name])
    is_set, is_numeric = column.notna().to_numpy(), all(map(is_number, values))
    if is_numeric:
        places = _places(column[is_set].to_numpy(float))
        raw = np.polynomial.legendre.legvander(places, min(len(values) - 1, _DEGREE))
    else:
        raw = np.eye(len(values))[pd.Index(values, dtype=object).get_indexer(column[is_set])]
        raw[:, 0] = 1
    basis = np.zeros((len(axes), raw.shape[1] - 1))
    basis[is_set] = np.linalg.qr(raw)[0][:, 1:] * np.sqrt(len(axes))
    degrees = np.arange(1.0, raw.shape[1]) if is_numeric else np.ones(raw.shape[1] - 1)
    if not is_set.all() and not another_switches(axes, name):  # having none is then a value of its own
        basis, degrees = np.column_stack([(is_set - is_set.mean()) / is_set.std(), basis]), np.append(1, degrees)
    return basis, degrees


def another_switches(axes: pd.DataFrame, name: str) -> bool:
    """Whether some other setting decides if this one has a value."""
    others = [other for _, other in axes.drop(columns=name).items() if 1 < other.nunique() <= _FEW_LEVELS]
    return any((axes[name].isna().groupby(other, dropna=False).nunique() == 1).all() for other in others)


def _places(values: Floats) -> Floats:
    """From -1 to 1: to scale or logarithmic if that spreads the values evenly, and otherwise by rank."""

    def scaled(points: Floats) -> Floats:
        return np.asarray(2 * (points - points.min()) / (np.ptp(points) or 1) - 1)

    by_rank = scaled(pd.Series(values).rank().to_numpy())
    if not np.isfinite(values).all():
        return by_rank
    scales = [scaled(values), *([scaled(np.log(values))] if values.min() > 0 else [])]
    best = min(scales, key=lambda places: np.abs(places - by_rank).max())
    return best if np.abs(best - by_rank).max() < 0.4 else by_rank


def fit(design: Design, y: Floats, noise: float, rows: Any = slice(None)) -> Fit:
    """`y` has variance 1, and `noise` is the part of it that no model can explain."""
    x, y = design.columns[rows] - design.columns[rows].mean(axis=0), y[rows] - y[rows].mean()
    gram, moment, size = x.T @ x, x.T @ y, len(design.terms)
    variances = np.array([0.1 if len(term) == 1 else 0.1 / size for term in design.terms])
    residual, least = max(noise, 0.2), max(noise / 2, 1e-6)
    for _ in range(_UPDATES):
        active = np.flatnonzero(variances[design.term_of] > 1e-3 * residual / len(y))
        prior = variances[design.term_of[active]] * design.weights[active]
        covariance = np.linalg.inv(gram[np.ix_(active, active)] / residual + np.diag(1 / prior))
        coefficients = np.zeros(len(design.weights))
        coefficients[active] = covariance @ moment[active] / residual
        determined = np.bincount(design.term_of[active], 1 - np.diag(covariance) / prior, size)
        # The added half is a cost for each term, without which few configurations are fitted by chance.
        variances = np.bincount(design.term_of, coefficients**2 / design.weights, size) / (determined + 0.5)
        residual = max(((y - x @ coefficients) ** 2).sum() / max(len(y) - 1 - determined.sum(), 1), least)
    return Fit(variances, residual, coefficients)


def held_out_error(design: Design, y: Floats, noise: float, rng: np.random.Generator) -> float:
    """The mean squared error at configurations that the fit did not see."""
    fold, errors = rng.permutation(len(y)) % _FOLDS, np.zeros(len(y))
    for held in (fold == each for each in np.unique(fold)):
        centred = design.columns[held] - design.columns[~held].mean(axis=0)
        errors[held] = y[held] - y[~held].mean() - centred @ fit(design, y, noise, ~held).coefficients
    return float((errors**2).mean())


def term_variances(design: Design, y: Floats, found: Fit, draws: int, rng: np.random.Generator) -> Floats:
    """Draws from the posterior, as (draws, terms). A term that dropped out may be as large as the fit would miss."""
    x, width = design.columns - design.columns.mean(axis=0), np.bincount(design.term_of, design.weights)
    floor = found.residual / len(y) / width
    prior = np.maximum(found.variances, floor)[design.term_of] * design.weights
    covariance = np.linalg.inv(x.T @ x / found.residual + np.diag(1 / prior))
    centre = covariance @ x.T @ y / found.residual
    drawn = centre + rng.standard_normal((draws, len(prior))) @ np.linalg.cholesky(covariance).T
    variances: Floats = drawn**2 @ np.eye(len(design.terms))[design.term_of]
    return variances
