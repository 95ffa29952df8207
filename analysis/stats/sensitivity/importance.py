"""Which parameters matter. It needs only NumPy and scipy.special, so the summary in the terminal can afford it."""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy

from lcs_core import InputError
from lcs_core.arrays import Floats

from ...frames.labels import short_name
from ...frames.reading import percent
from ...frames.settings import level_numbers
from ...numerics.intervals import LEVEL, check_level
from ..samples import Samples
from . import surrogate

REST = "unexplained"

_COLUMNS = ["env", "term", "kind", "setting", "other", "share", "low", "high", "seed_noise", "fit", "left_out", "note"]
_DRAWS = 1000
_LEAST_FIT = 0.5
_ALPHA = 0.01
_FEWEST_CONFIGURATIONS = 8
_WIDE_RANGE = 5


class _Noise(NamedTuple):
    of_a_run: float  # the variance between the runs of one configuration
    of_a_mean: float  # what it adds to the variance between the configurations' means
    degrees: int


class _Shares(NamedTuple):
    terms: list[tuple[str, ...]]
    variances: Any = None  # by term, and then the rest
    draws: Any = None  # of the same, a row each
    fit: float = math.nan
    note: str = ""
    predicts: bool = False  # a model did so clearly that the differences cannot be noise


def importance(
    runs: pd.DataFrame, metric: str | None = None, *, log: bool = False, level: float = LEVEL, seed: int = 0
) -> pd.DataFrame:
    """Each parameter's and each pair's share of the variation between configurations, in each environment.

    The shares are Sobol's indices over the values that were tried, with the noise between seeds taken out. A full grid
    is decomposed exactly. Any other design, such as a sample or a search, is decomposed through a fitted model.

    Args:
        runs: Rows of `Results.runs`, or a frame like it.
        metric: The column to explain. By default, each task's own.
        log: Explain its logarithm, so that a few very bad settings do not decide everything.
        level: The share of intervals that hold the true value.
        seed: The seed of the draws behind the intervals.

    Returns:
        A row per `term`, the largest first, of the `kind` "parameter", "pair" or "unexplained", with its columns'
        names as `setting` and `other`. Their `share`s add up to 1, and have intervals `low` to `high`. Repeated on
        each row of an environment: `seed_noise`, the share of the variance between all runs that seeds cause; `fit`,
        the share that the model predicts at configurations that it did not see; the runs `left_out` for lack of a
        value; and a `note`. Where nothing can be said the shares are empty, and the note says why.
    """
    check_level(level)
    return _importance(Samples.of(runs, metric, level=level), log, seed)


def what_matters(samples: Samples) -> pd.DataFrame:
    """What a summary and the report show: on a log scale where an environment's means are far apart.

    Environments in which fewer than two settings vary are left out, and so are small designs of which nothing is known.
    """
    table = _importance(samples, None, 0)
    has_two = table["setting"].groupby(table["env"]).transform("nunique") > 1
    return table[has_two & (table["configurations"] >= np.where(table["share"].isna(), _FEWEST_CONFIGURATIONS, 0))]


def sentence(table: pd.DataFrame) -> str:
    """What matters, from one environment's rows of `importance`."""
    first, terms = table.iloc[0], table[(table["kind"] != REST) & (table["share"] >= 0.03)][:4]
    if terms.empty:
        return str(first["note"])
    parts = [
        f"{row.term} {row.share:.0%}" + (f" ({row.low:.0%} to {row.high:.0%})" if pd.notna(row.low) else "")
        for row in terms.itertuples()
    ]
    about = ", on a log scale" if first["log"] else ""
    about += f", with {percent(first['level'])} intervals" if terms["low"].notna().any() else ""
    noise = (
        f" Seeds cause {first['seed_noise']:.0%} of the variance of single runs." if first["seed_noise"] >= 0 else ""
    )
    return f"Shares of the variation between settings{about}: {', '.join(parts)}.{noise} {first['note']}".strip()


def _importance(samples: Samples, log: bool | None, seed: int) -> pd.DataFrame:
    design, judged, rows = samples.design, samples.judged, []
    ids = design.ids[judged["position"]]
    scored = judged.assign(config_id=ids, value=judged["value"].where(np.isfinite(judged["value"])))
    for env, runs in scored.groupby(design.envs[ids].to_numpy(), sort=False):
        means, least = runs.groupby("config_id")["value"].mean().dropna(), runs["value"].min()
        is_log = bool(least > 0 and means.max() > _WIDE_RANGE * means.min()) if log is None else log
        if is_log and least <= 0:
            raise InputError(f"log=True needs values above 0, and the least value is {least:g}")
        if samples.metrics[means.index].nunique() == 1:
            runs = runs.assign(value=np.log(runs["value"])) if is_log else runs
            found = _rows(samples, runs.sort_values(["config_id", "seed"]), np.random.default_rng(seed))
            rows += [(env, *row, len(means), is_log, samples.level) for row in found]
    return pd.DataFrame(rows, columns=[*_COLUMNS, "configurations", "log", "level"])


def _rows(samples: Samples, runs: pd.DataFrame, rng: np.random.Generator) -> list[tuple[Any, ...]]:
    left_out, runs = int(runs["value"].isna().sum()), runs.dropna(subset="value")
    means, level = runs.groupby("config_id")["value"].mean(), samples.level
    axes, together = _distinct_factors(samples.design.factors.loc[means.index])
    if axes.columns.empty:
        return []
    names = {name: short_name(samples.design.configs, name) for name in samples.design.factors}
    noise, y = _noise(runs, samples.overlap(means.index[0])), means.to_numpy(float)
    found = _shares(axes, y, noise, rng)
    notes = [found.note, *(f"{names[a]} varies with {names[b]}, and stands for both." for a, b in together)]
    if not noise.degrees:
        notes.append("With one run of each configuration, the noise between seeds counts as unexplained.")
    if left_out:
        notes.append("Runs that failed or have no value are left out, which can hide a harmful setting.")

    figures = np.full((len(found.terms) + 1, 3), np.nan)
    if found.variances is not None:
        shares = found.variances / found.variances.sum()
        # A draw of a small term may be negative. Cutting it off before the sum would shrink all other shares.
        drawn = np.clip(found.draws / np.maximum(found.draws.sum(axis=1, keepdims=True), 1e-9 * y.var()), 0, 1)
        low, high = np.quantile(drawn, [(1 - level) / 2, (1 + level) / 2], axis=0)
        figures = np.column_stack([shares, np.minimum(low, shares), np.maximum(high, shares)])
        if not noise.degrees and math.isnan(found.fit):  # a grid of single runs shows nothing of their spread
            figures[:, 1:] = np.nan
    total = noise.of_a_run + max(y.var() - noise.of_a_mean, 0)
    of_seeds = noise.of_a_run / total if noise.degrees and total else math.nan
    about, rows = (of_seeds, found.fit, left_out, " ".join(filter(None, notes))), []
    for place in np.argsort(-figures[:-1, 0].round(12), kind="stable"):
        term = found.terms[place]
        kind, other = ("parameter", None) if len(term) == 1 else ("pair", term[1])
        rows.append((" × ".join(names[name] for name in term), kind, term[0], other, *figures[place], *about))
    return [*rows, (REST, REST, None, None, *figures[-1], *about)]


def _distinct_factors(axes: pd.DataFrame) -> tuple[pd.DataFrame, list[tuple[str, str]]]:
    """The settings that vary, without those that only repeat another. The pairs are of kept and repeating."""
    ranks = {
        name: level_numbers(column)
        for name, column in axes.items()
        if column.nunique() > 1 or (column.nunique(dropna=False) > 1 and not surrogate.another_switches(axes, name))
    }
    kept, together = list[str](), []
    for name in ranks:
        if twin := next((other for other in kept if _are_alike(ranks[name], ranks[other])), None):
            together.append((twin, name))
        else:
            kept.append(name)
    return axes[kept], together


def _are_alike(first: Any, second: Any) -> bool:
    sizes = {len(np.unique(each)) for each in (first, second, first * (second.max() + 2) + second)}
    if len(sizes) == 1 and sizes.pop() <= len(first) / 2:
        return True
    return bool(abs(np.corrcoef(first, second)[0, 1]) > 0.999)


def _noise(runs: pd.DataFrame, overlap: float) -> _Noise:
    by_config = runs.groupby("config_id")["value"]
    within, sizes = runs["value"] - by_config.transform("mean"), by_config.size()
    if not (degrees := int((sizes - 1).sum())):
        return _Noise(0, 0, 0)
    of_a_run = apart = float((within**2).sum()) / degrees
    if (sizes == runs["seed"].nunique()).all():  # what a seed does to all configurations moves none against another
        degrees -= int(sizes.iloc[0]) - 1
        apart = float(((within - within.groupby(runs["seed"]).transform("mean")) ** 2).sum()) / degrees
    return _Noise(of_a_run, apart * float((1 / sizes).mean() + overlap), degrees)


def _shares(axes: pd.DataFrame, y: Floats, noise: _Noise, rng: np.random.Generator) -> _Shares:
    terms = [term for size in (1, 2) for term in itertools.combinations(axes, size)]
    codes = [level_numbers(column) for _, column in axes.items()]
    shape = [len(np.unique(each)) for each in codes]
    if np.ptp(y) <= 1e-12 * np.abs(y).max():
        return _Shares(terms, note="All configurations have the same mean, so no setting matters here.")
    if math.prod(shape) == len(y) and not axes.duplicated().any():
        found = _of_grid(terms, y[np.lexsort(codes[::-1])].reshape(shape), noise, rng)
    elif len(y) < max(_FEWEST_CONFIGURATIONS, 2 * len(shape)):
        return _Shares(terms, note=f"{len(y)} configurations that are no full grid are too few to say what matters.")
    else:
        found = _of_model(axes, y, noise, rng)
    if noise.of_a_mean and not found.predicts and _noise_explains(y, noise):
        return _Shares(terms, note="The configurations differ no more than the noise between seeds would explain.")
    return found


def _noise_explains(means: Floats, noise: _Noise) -> bool:
    return bool(scipy.special.fdtrc(len(means) - 1, noise.degrees, means.var(ddof=1) / noise.of_a_mean) > _ALPHA)


def _of_grid(terms: list[tuple[str, ...]], means: Floats, noise: _Noise, rng: np.random.Generator) -> _Shares:
    """Each term's sum of squares, less what noise adds to it."""
    squares, degrees = [], []
    for term in (term for size in (1, 2) for term in itertools.combinations(range(means.ndim), size)):
        effect = means.mean(axis=tuple(axis for axis in range(means.ndim) if axis not in term))
        for axis in range(effect.ndim):
            effect = effect - effect.mean(axis=axis, keepdims=True)
        squares.append((effect**2).mean())
        degrees.append(math.prod(size - 1 for size in effect.shape))
    counts = np.array([*degrees, means.size - 1 - sum(degrees)])
    raw = np.array([*squares, max(means.var() - sum(squares), 0) if counts[-1] else 0])
    unit = noise.of_a_mean / means.size
    variances = np.maximum(raw - counts * unit, 0)
    # A sum of k squares with noise v in each, and the true sum Q, has the variance 4 Q v + 2 k v².
    units = unit * max(noise.degrees, 1) / rng.chisquare(max(noise.degrees, 1), (_DRAWS, 1))
    errors = np.sqrt(4 * variances * units + 2 * counts * units**2) * rng.standard_normal((_DRAWS, len(raw)))
    return _Shares(terms, variances, raw - counts * units + errors)


def _of_model(axes: pd.DataFrame, y: Floats, noise: _Noise, rng: np.random.Generator) -> _Shares:
    design, floor = surrogate.design_of(axes), min(noise.of_a_mean / y.var(ddof=1), 0.99)
    scale, y = y.var(ddof=1), (y - y.mean()) / y.std(ddof=1)
    predicted = 1 - surrogate.held_out_error(design, y, floor, rng)
    fit = float(np.clip(predicted / (1 - floor), 0, 1))
    if fit < _LEAST_FIT:
        note = (
            f"A model of single parameters and pairs predicts only {fit:.0%} of the variation, which is too little to "
            "say what matters. More configurations, more seeds or narrower ranges may help."
        )
        return _Shares(design.terms, fit=fit, note=note)
    found = surrogate.fit(design, y, floor)
    residuals = found.residual * len(y) / rng.chisquare(len(y), _DRAWS)
    floors = floor * max(noise.degrees, 1) / rng.chisquare(max(noise.degrees, 1), _DRAWS)
    draws = np.column_stack([surrogate.term_variances(design, y, found, _DRAWS, rng), residuals - floors])
    return _Shares(
        design.terms,
        np.maximum(np.median(draws, axis=0), 0) * scale,
        draws * scale,
        fit,
        predicts=predicted > max(0.1, 10 / len(y)),
    )
