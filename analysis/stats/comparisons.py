"""Differences between configurations: from a baseline, the best of a sweep, and the seeds that it takes to see one."""

import bisect
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import scipy

from lcs_core import InputError

from ..frames.design import Design
from ..frames.labels import labels
from ..frames.metrics import metric_of, overlap_of
from ..frames.reading import text_of
from ..frames.settings import group_numbers, matching
from ..numerics.intervals import LEVEL, Difference, t_quantile
from .ranking import step_down
from .remarks import warn_if_undirected
from .samples import Samples

_MAX_SEEDS = 10**9


def compare(
    runs: pd.DataFrame, baseline: Mapping[str, Any] | None = None, metric: str | None = None, *, level: float = LEVEL
) -> pd.DataFrame:
    """Compare each configuration with its baseline, in a row of its own.

    The baselines are the configurations with the settings in `baseline`, such as {"algorithm.tau": 0.1}, or else
    the one in each task that is nearest the defaults of its most swept algorithm. Each other configuration is compared
    with the baseline in its task that differs from it in the fewest settings, which `baseline` and `baseline_id` name.
    Tasks are compared only where `baseline` names what tells them apart, as {"env.slip": 0} does.

    Args:
        runs: Rows of `Results.runs`, or a frame like it.
        baseline: Settings that the baselines have, by column name.
        metric: The column to describe. By default, each task's own.
        level: The share of intervals that hold the true value.

    Returns:
        The swept settings, `difference` with its interval `low` to `high`, Hedges' g as `effect_size`, `p`, `p_holm`,
        whether the test was `paired` by seed, and a `verdict`. That is "better" or "worse" ("lower" or "higher" for
        a metric without a direction), "unclear", or "flattered" if the side that looks better has runs that failed or
        have no value, was cut short more often, or falls further short in what the metric needs.
    """
    return comparison_of(Samples.of(runs, metric, level=level), baseline or {})


def comparison_of(samples: Samples, baseline: Mapping[str, Any]) -> pd.DataFrame:
    design, n = samples.design, samples.means["n"]
    partners = _partners(samples, baselines(design, baseline, n > 0), list(baseline))
    names = design.envs + ", " + labels(design) if "env" in baseline else labels(design)
    figures = pd.DataFrame([samples.difference(*pair) for pair in partners.items()], partners.index, Difference._fields)
    figures = figures.astype(dict.fromkeys(Difference._fields, float) | {"no_interval": "str"})
    about = {
        "n": n,
        "label": names,
        "baseline": partners.map(names),
        "baseline_id": partners,
        "baseline_n": partners.map(n),
        "paired": pd.Series([samples.is_paired(*pair) for pair in partners.items()], partners.index, bool),
    }
    table = pd.DataFrame(about, partners.index).join(figures).assign(p_holm=np.nan, level=samples.level)
    p = table["p"].dropna()
    table.loc[p.index, "p_holm"] = step_down(p.to_numpy(), np.arange(len(p), 0, -1))
    return samples.table(table.assign(verdict=_verdicts(samples, table)))


def _verdicts(samples: Samples, table: pd.DataFrame) -> Any:
    is_ahead = (table["difference"] * samples.signs[table.index] < 0).to_numpy()
    sides = np.array([table.index, table["baseline_id"]], object)
    leader, other = (samples.places.loc[ids] for ids in np.where(is_ahead, sides, sides[::-1]))
    is_flattered = (leader[["cut", "shortfall"]].to_numpy() > other[["cut", "shortfall"]].to_numpy()).any(axis=1)
    directed = [name for name in samples.metrics.unique() if metric_of(samples.design.configs, name).better]
    words = np.where(
        samples.metrics[table.index].isin(directed),
        np.where(is_ahead, "better", "worse"),
        np.where(table["difference"] < 0, "lower", "higher"),
    )
    causes = [table["difference"].isna(), ~(table["p_holm"] < 1 - samples.level), is_flattered | (leader["lost"] > 0)]
    return np.select([np.asarray(cause) for cause in causes], ["", "unclear", "flattered"], words)


def baselines(design: Design, wanted: Mapping[str, Any], has_values: pd.Series) -> pd.Series:
    """Whether each configuration is a baseline. By default, one that has values is chosen if there is one."""
    if wanted:
        found = matching(design.settings, wanted)
        if not found.any():
            settings = " and ".join(f"{name}={text_of(value)}" for name, value in wanted.items())
            raise InputError(f"No configuration has {settings} together")
        return found
    # An algorithm without parameters would always be the nearest, so the most swept one goes first.
    kinds = [design.tasks, design.axes.get("algorithm", design.tasks)]
    sizes, asked = has_values.groupby(kinds).transform("sum"), design.plan_order.groupby(kinds).transform("min")
    order = np.lexsort((design.precedence, asked, -sizes, ~has_values))
    return pd.Series(design.ids.isin(design.tasks.take(order).drop_duplicates().index), index=design.ids)


def _partners(samples: Samples, is_baseline: pd.Series, named: list[str]) -> pd.Series:
    """Each one's baseline. What follows from a setting that is named, as a protocol's parameters do, may differ too."""
    design, has_values = samples.design, samples.means["n"].to_numpy() > 0
    free = tuple(name.removesuffix("_option") for name in named)
    held = [name for name in design.task_columns if name not in free and name.partition(".")[0] not in free]
    held += [name for name in design.task_columns if name.startswith("env.") and "env" in named and name not in free]
    tasks = group_numbers(design.axes.assign(metric=samples.metrics), [*held, "metric"]).to_numpy()
    codes = np.column_stack([tasks, *(column.factorize()[0] for _, column in design.factors.items())])
    order, partners = np.argsort(design.precedence.to_numpy()), {}
    for task in np.unique(tasks[is_baseline]):
        candidates = order[(is_baseline.to_numpy() & (tasks == task))[order]]
        if has_values[candidates].any():
            candidates = candidates[has_values[candidates]]
        for row in np.flatnonzero(~is_baseline & (tasks == task)):
            partners[row] = candidates[(codes[candidates] != codes[row]).sum(axis=1).argmin()]
    rows = sorted(partners)
    return pd.Series(design.ids[[partners[row] for row in rows]], design.ids[rows])


def best_configuration(
    runs: pd.DataFrame, metric: str | None = None, *, lower_is_better: bool | None = None, level: float = LEVEL
) -> pd.DataFrame:
    """A row per task: the configuration that is best on the even seeds, and its score on the odd ones.

    The best of many means is flattered by luck. `chosen_n` and `chosen_mean` are from the seeds that chose; n,
    mean, sd, low and high are from the others, and are free of that luck. The `candidates` are those that have a rank
    in `summarize` and have solved the task, so a task without one has no row. Nor has one whose seeds share
    data, as folds do, since its odd seeds have that luck too. `tied` counts the others that are exactly as good; of
    those, the one nearest the defaults is given.

    Args:
        runs: Rows of `Results.runs`, or a frame like it.
        metric: The column to rank by. By default, each task's own.
        lower_is_better: By default, the metric's declared direction. A warning says if it has none.
        level: The share of intervals that hold the true value.
    """
    samples = Samples.of(runs, metric, lower_is_better=lower_is_better, level=level)
    warn_if_undirected(samples.design.configs, samples.metrics)
    return held_out(samples)


def held_out(samples: Samples) -> pd.DataFrame:
    may_win = (samples.places["is_ranked"] & samples.places["is_solved"])[samples.design.ids].to_numpy()
    may_win = may_win & (overlap_of(samples.design.configs) == 0)
    is_even = samples.judged["seed"] % 2 == 0
    even = samples.where(is_even & may_win[samples.judged["position"]])
    order = even.places[even.places["is_ranked"]]
    best = order.assign(candidates=order.groupby("task")["task"].transform("size")).drop_duplicates("task")
    halves = even.means[["n", "mean"]].add_prefix("chosen_").join(samples.where(~is_even).means)
    return samples.table(best[["candidates", "tied"]].join(halves))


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
        return not scipy.special.nctdtr(degrees, [-shift, shift], -critical).sum() < power

    needed = bisect.bisect_left(range(_MAX_SEEDS + 1), True, lo=2, key=is_enough)
    if needed > _MAX_SEEDS:
        raise InputError(f"A difference of {difference} at an sd of {sd} needs more than {_MAX_SEEDS:,} seeds")
    return needed
