"""Differences between configurations: from a baseline, the best of a sweep, and the seeds that it takes to see one."""

import bisect
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from lcs_core import InputError
from lcs_core.arrays import Floats

from ..frames import swept_settings as sweep
from ..frames.declarations import plan_order
from ..frames.metrics import is_cost, is_directed
from ..frames.reading import text_of
from ..numerics.intervals import LEVEL, t_quantile, with_interval, with_reasons
from .ranking import configuration_means, judge, ranked
from .remarks import warn_about_the_metric
from .samples import Sample, Samples, moments

_MAX_SEEDS = 10**9


class Difference(NamedTuple):
    """One mean minus another, with Student's interval, Hedges' g and the two-sided p."""

    paired: bool
    difference: float
    low: float = math.nan
    high: float = math.nan
    effect_size: float = math.nan
    p: float = math.nan


def difference(sample: Sample, baseline: Sample, level: float = LEVEL) -> Difference:
    """Paired by seed if both have the same seeds, whose runs share random numbers. Otherwise Welch's test."""
    (n, mean, sd), (m, base_mean, base_sd) = moments(sample.values), moments(baseline.values)
    paired, gap = n > 0 and np.array_equal(sample.seeds, baseline.seeds), mean - base_mean
    if min(n, m) < 2:
        return Difference(paired, gap)
    shares = sd**2 / n, base_sd**2 / m
    error = moments(sample.values - baseline.values)[2] / math.sqrt(n) if paired else math.sqrt(sum(shares))
    spread = math.sqrt(((n - 1) * sd**2 + (m - 1) * base_sd**2) / (n + m - 2))
    # The pooled variance of paired runs has fewer degrees of freedom, by their correlation r: 2 (n - 1) / (1 + r²).
    r = (sum(shares) - error**2) * n / (2 * sd * base_sd) if paired and sd * base_sd else 0.0
    pooled = (n + m - 2) / (1 + r**2)
    size = gap / spread * (1 - 3 / (4 * pooled - 1)) if spread and pooled > 1.001 else math.nan
    if error == 0:
        return Difference(paired, gap, gap, gap, size, float(gap == 0))
    degrees = n - 1 if paired else sum(shares) ** 2 / (shares[0] ** 2 / (n - 1) + shares[1] ** 2 / (m - 1))
    half = t_quantile(degrees, level) * error
    return Difference(paired, gap, gap - half, gap + half, size, 2 * special.stdtr(degrees, -abs(gap) / error))


def holm(p: Floats) -> Floats:
    """Holm's correction: the least of n is multiplied by n, the next by n - 1, and none falls below an earlier one."""
    order, corrected = np.argsort(p), np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return corrected.clip(max=1)


def compare(
    runs: pd.DataFrame, baseline: Mapping[str, Any] | None = None, metric: str = "final_steps", *, level: float = LEVEL
) -> pd.DataFrame:
    """Compare each configuration with its baseline, in a row of its own.

    The baselines are the configurations with the settings in `baseline`, such as {"algorithm.tau": 0.1}, or else
    the one in each environment that is nearest the defaults of its most swept algorithm. Each other configuration is
    compared with the baseline in its environment that differs from it in the fewest settings, which `baseline` and
    `baseline_id` name. A configuration without a value of the metric is a baseline only if no other can be.

    Args:
        runs: Rows of `Results.runs`, or a frame like it.
        baseline: Settings that the baselines have, by column name.
        metric: The column to describe.
        level: The share of intervals that hold the true value.

    Returns:
        The swept settings, `difference` with its interval `low` to `high`, Hedges' g as `effect_size`, `p`, `p_holm`,
        whether the test was `paired` by seed, and a `verdict`. That is "better" or "worse" ("lower" or "higher" for
        a metric without a direction), "unclear", or "flattered" if the side that looks better has runs that failed,
        have no value or were cut short, or falls short in what the metric needs. Where protocols differ,
        `same_protocol` says whether the two sides were scored alike.

    Raises:
        InputError: The frame has no such metric, or holds a run twice, or no configuration has the baseline's
            settings.
    """
    samples = Samples.of(runs, metric)
    has_values = pd.Series(samples.counts["n"].to_numpy() > 0, samples.axes.index)
    is_baseline = baselines(runs, baseline, has_values).to_numpy()
    partners = _partners(samples.axes, is_baseline, list(baseline or ()), has_values.to_numpy())
    found = [difference(samples.each[row], samples.each[other], level) for row, other in partners.items()]
    figures = pd.DataFrame(found, index=list(partners), columns=Difference._fields).astype(float)
    figures["paired"] = figures["paired"].astype(bool)
    widest = samples.bounds[1] - samples.bounds[0]
    figures[["low", "high"]] = figures[["low", "high"]].clip(-widest, widest)
    names, theirs = sweep.labels(samples.axes), list(partners.values())
    if "env" in (baseline or ()):
        names = samples.axes["env"] + ", " + names
    about = {
        "metric": metric,
        "label": names.to_numpy()[list(partners)],
        "baseline": names.to_numpy()[theirs],
        "baseline_id": names.index[theirs],
        "baseline_n": samples.counts["n"].to_numpy()[theirs],
    }
    figures = pd.DataFrame(about, index=figures.index).join(figures)
    figures["p_holm"] = np.nan
    if (tested := figures["p"].notna()).any():
        figures.loc[tested, "p_holm"] = holm(figures.loc[tested, "p"].to_numpy())
    figures["verdict"] = _verdicts(runs, metric, samples, figures, theirs, level)
    if "protocol" in samples.axes:
        protocols = samples.axes["protocol"].to_numpy()
        figures["same_protocol"] = protocols[list(partners)] == protocols[theirs]
    return samples.table(figures)


def _verdicts(
    runs: pd.DataFrame, metric: str, samples: Samples, figures: pd.DataFrame, theirs: list[int], level: float
) -> Any:
    table = configuration_means(judge(runs, metric), runs["config_id"]).loc[samples.axes.index]
    is_ahead = ((figures["difference"] < 0) == is_cost(runs, metric)).to_numpy()
    leader, other = np.where(is_ahead, [figures.index, theirs], [theirs, figures.index]).astype(int)
    short = table["shortfall"].to_numpy()
    is_flattered = ~samples.is_sound[leader] | (short[leader] > short[other])
    words = np.where(figures["difference"] < 0, "lower", "higher")
    if is_directed(runs, metric):
        words = np.where(is_ahead, "better", "worse")
    is_unclear = ~(figures["p_holm"] < 1 - level)
    return np.select([figures["difference"].isna(), is_flattered, is_unclear], ["", "flattered", "unclear"], words)


def baselines(
    frame: pd.DataFrame, baseline: Mapping[str, Any] | None, has_values: pd.Series | None = None
) -> pd.Series:
    """Whether each configuration is a baseline, by config_id. By default, one that `has_values` is chosen."""
    if baseline:
        found = sweep.matching(sweep.settings_of(frame), baseline)
        if not found.any():
            wanted = " and ".join(f"{name}={text_of(value)}" for name, value in baseline.items())
            raise InputError(f"No configuration has {wanted} together")
        return found
    axes = sweep.swept(frame)
    tasks = sweep.group_numbers(axes, sweep.task_columns(axes))
    usable = pd.Series(True, axes.index) if has_values is None else has_values[axes.index]
    # An algorithm without parameters would always be the nearest, so the most swept one goes first.
    algorithms = axes.get("algorithm", tasks)
    sizes = usable.groupby([tasks, algorithms]).transform("sum")
    asked = plan_order(axes).groupby([tasks, algorithms]).transform("min")
    order = np.lexsort((sweep.precedence(axes), asked, -sizes, ~usable))
    return pd.Series(axes.index.isin(tasks.take(order).drop_duplicates().index), index=axes.index)


def _partners(axes: pd.DataFrame, is_baseline: Any, named: list[str], has_values: Any) -> dict[int, int]:
    """By position. An environment's setting that the baseline names, such as env.slip=0, may differ in a pair."""
    named = [*named, *(sweep.task_columns(axes) if "env_option" in named else ())]
    tasks = sweep.group_numbers(axes, [name for name in sweep.task_columns(axes) if name not in named]).to_numpy()
    columns = sweep.factors(axes).items()
    codes = np.column_stack([np.zeros(len(axes), int), *(column.factorize()[0] for _, column in columns)])
    order = np.argsort(sweep.precedence(axes).to_numpy())
    partners = {}
    for task in np.unique(tasks[is_baseline]):
        candidates = order[(is_baseline & (tasks == task))[order]]
        if has_values[candidates].any():
            candidates = candidates[has_values[candidates]]
        theirs = codes[candidates]
        for row in np.flatnonzero(~is_baseline & (tasks == task)):
            partners[int(row)] = int(candidates[(theirs != codes[row]).sum(axis=1).argmin()])
    return dict(sorted(partners.items()))


def best_configuration(
    runs: pd.DataFrame, metric: str = "final_steps", *, lower_is_better: bool | None = None, level: float = LEVEL
) -> pd.DataFrame:
    """A row per environment: the configuration that is best on the even seeds, and its score on the odd ones.

    The best of many means is flattered by luck. `chosen_n` and `chosen_mean` are from the seeds that chose; n,
    mean, sd, low and high are from the others, and are free of that luck. The order is that of `summarize`: a run of
    any seed that failed, has no value or was cut short counts against its configuration first. `tied` counts the
    others that are exactly as good; of those, the one nearest the defaults is given.

    Args:
        runs: Rows of `Results.runs`, or a frame like it.
        metric: The column to rank by.
        lower_is_better: By default, the metric's declared direction. A warning says if it has none.
        level: The share of intervals that hold the true value.

    Raises:
        InputError: The frame has no such metric, or holds a run twice.
    """
    samples = Samples.of(runs, metric)
    warn_about_the_metric(runs, metric, runs[metric], lower_is_better is not None)
    choosing = samples.moments(0)[["n", "mean"]].add_prefix("chosen_")
    halves = choosing.join(samples.moments(1)).set_axis(samples.axes.index)
    table = configuration_means(judge(runs, metric, lower_is_better), runs["config_id"], scoring=runs["seed"] % 2 == 0)
    order = ranked(table, samples.axes[halves["chosen_n"] > 0])
    order.insert(0, "candidates", order.groupby("task")["task"].transform("size"))
    best = order.drop_duplicates("task")[["candidates", "tied"]].join(halves)
    best = with_reasons(with_interval(best.set_axis(samples.axes.index.get_indexer(best.index)), level, samples.bounds))
    return samples.table(best.drop(columns="n")).assign(n=best["n"].to_numpy())


def seeds_needed(difference: float, sd: float, *, paired: bool = False, power: float = 0.8, alpha: float = 0.05) -> int:
    """The fewest seeds per configuration with which a two-sided t test finds a difference.

    Args:
        difference: The true difference between the two means.
        sd: The standard deviation between runs or, if `paired`, that of the differences between runs of one seed.
        paired: Whether the test pairs runs by seed.
        power: The probability of finding the difference.
        alpha: The test's significance level.

    Raises:
        InputError: An argument is out of range, or over a billion seeds would be needed.
    """
    if not (0 < abs(difference) < math.inf and 0 < sd < math.inf and 0 < alpha < power < 1):
        raise InputError("seeds_needed takes a difference other than 0, an sd above 0, and 0 < alpha < power < 1")
    groups = 1 if paired else 2

    def is_enough(n: int) -> bool:
        degrees, shift = groups * (n - 1), abs(difference) / sd * math.sqrt(n / groups)
        critical = t_quantile(degrees, 1 - alpha)
        return not special.nctdtr(degrees, [-shift, shift], -critical).sum() < power

    needed = bisect.bisect_left(range(_MAX_SEEDS + 1), True, lo=2, key=is_enough)
    if needed > _MAX_SEEDS:
        raise InputError(f"A difference of {difference} at an sd of {sd} needs more than {_MAX_SEEDS:,} seeds")
    return needed
