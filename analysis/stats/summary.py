"""A row per configuration: its mean with an interval, and every run that the mean does not show."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..frames import swept_settings as sweep
from ..frames.metrics import (
    REFERENCES,
    bounds_of,
    check_metric,
    is_setting,
    own_metrics,
    references_shown,
    summary_metrics,
)
from ..frames.reading import number, rounded_texts, span
from ..frames.results import Results
from ..numerics.intervals import moments_by, with_interval, with_reasons
from .ranking import configuration_means, judge, ranked
from .references import under_the_limit
from .remarks import warn_about_the_metric
from .truncation import CAP, was_truncated

PROBLEMS = ("failed", "missing", "undefined", "truncated", "cut_short")

TERMINAL_COLUMNS = 100
_GAP = 2


def summarize(results: Results, metric: str | None = None, *, lower_is_better: bool | None = None) -> pd.DataFrame:
    """Each configuration's swept settings, n, mean, sd and 95% interval, best first in each environment.

    Args:
        results: An open folder.
        metric: The column to summarize. By default, each environment's own.
        lower_is_better: By default, the metric's declared direction. A warning says if it has none.

    Returns:
        A row per configuration, with its `rank` and the count of others that it is `tied` with. Runs that `failed`,
        are `missing` or left the metric `undefined` are not in n. Those with a `truncated` episode are, and count as
        `cut_short` where that flatters them. `no_interval` says why `low` and `high` are empty.

    Raises:
        InputError: The runs have no such metric.
    """
    if metric is not None:
        check_metric(results.outcomes, metric)
    summary = summary_of(results.configs, results.outcomes, metric, results.cells, lower_is_better)
    for name, rows in summary.groupby("metric"):
        warn_about_the_metric(rows, name, rows["mean"], lower_is_better is not None)
    return summary


def summary_of(
    configs: pd.DataFrame,
    outcomes: pd.DataFrame,
    metric: str | None,
    cells_of: Callable[[str], str | None] = lambda config_id: None,
    lower_is_better: bool | None = None,
) -> pd.DataFrame:
    """`cells_of` gives a configuration's map, from which references are computed under its limit on steps."""
    axes = sweep.swept(configs)
    metrics = np.full(len(configs), metric, object) if metric else own_metrics(configs).to_numpy(object)
    position = axes.index.get_indexer(outcomes["config_id"])

    def count(marks: Any) -> Any:
        return np.bincount(position[np.asarray(marks)], minlength=len(axes))

    values, bounds = np.full(len(outcomes), np.nan), np.full((2, len(axes)), np.nan)
    for name in set(metrics) & set(outcomes):
        is_its = (metrics == name)[position]
        values = np.where(is_its, outcomes[name].to_numpy(float), values)
        bounds[:, metrics == name] = np.reshape(bounds_of(configs[metrics == name], name, values[is_its]), (2, 1))
    ok = (outcomes["status"] == "ok").to_numpy()
    defined = ok & np.isfinite(values)
    moments = moments_by(values[defined], position[defined], len(axes))

    table = axes.reset_index().assign(metric=pd.Series(metrics, dtype="str")).join(moments)
    table = with_interval(table, bounds=(bounds[0], bounds[1])).assign(
        failed=count(~ok),
        missing=configs["planned"].to_numpy() - count(ok) - count(~ok),
        undefined=count(ok & ~defined),
        truncated=count(was_truncated(outcomes)),
    )
    # Algorithms explore in different ways, and their greedy policies are on an equal footing.
    wanted = summary_metrics(outcomes)
    with_greedy = bool(set(wanted) & set(metrics)) or configs["algorithm"].nunique() > 1
    wanted += [*["greedy_steps"] * with_greedy, *REFERENCES]
    # greedy_steps leaves out the starts from which the policy loops, and would mislead without their share.
    if "greedy_steps" in {*wanted, *metrics} and "greedy_loops" in outcomes and outcomes["greedy_loops"].any():
        wanted.append("greedy_loops")
    extras = [name for name in wanted if name in outcomes and set(metrics) != {name}]
    beside = outcomes[extras].groupby(position)
    # A reference is the same in every run, and a mean of it would differ in the last bit from one n to another.
    exact = {name: beside[name].first() for name in extras if name in REFERENCES}
    table = table.join(beside.mean().assign(**exact).dropna(axis="columns", how="all"))
    if metric != "greedy_steps":  # which no limit cuts off
        table = under_the_limit(table, configs, cells_of)
    order = ranked(_standings(configs, outcomes, table, lower_is_better), axes)
    table = table.take(axes.index.get_indexer(order.index)).reset_index(drop=True)
    return with_reasons(table.assign(**{name: order[name].to_numpy() for name in ("cut_short", "rank", "tied")}))


def _standings(
    configs: pd.DataFrame, outcomes: pd.DataFrame, table: pd.DataFrame, lower_is_better: bool | None
) -> pd.DataFrame:
    by_id = table.set_index("config_id")
    if CAP in configs:
        outcomes = outcomes.assign(**{CAP: outcomes["config_id"].map(configs.set_index("config_id")[CAP])})
    metrics = outcomes["config_id"].map(by_id["metric"])
    judged = [judge(runs, metric, lower_is_better) for metric, runs in outcomes.groupby(metrics)] or [
        judge(outcomes, "")
    ]
    together = pd.concat(judged)
    return configuration_means(together, outcomes["config_id"][together.index], missing=by_id["missing"])


def beside_the_mean(summary: pd.DataFrame) -> list[str]:
    """The other metrics that a summary has the means of."""
    return [*summary_metrics(summary), *(name for name in ("greedy_steps", "greedy_loops") if name in summary)]


def as_text(summary: pd.DataFrame, width: int | None = None) -> pd.DataFrame:
    """A summary for reading. If a column per axis would pass `width`, the axes share one where that is narrower."""
    axes = summary[[name for name in summary if is_setting(name)]]
    axes = axes.assign(algorithm=sweep.algorithm_names(axes))
    one_metric = summary["metric"].nunique() == 1
    figures = {} if one_metric else {"metric": summary["metric"]}
    figures["n"] = summary["n"].map(str)
    figures[summary["metric"].iloc[0] if one_metric else "mean"] = summary["mean"].map(number)
    figures["95% interval"] = [span(*ends) for ends in zip(summary["low"], summary["high"], strict=True)]
    figures |= {name: summary[name].map(number) for name in beside_the_mean(summary)}
    in_steps = summary["metric"].isin(["final_steps", "greedy_steps"]) | ("greedy_steps" in summary)
    for name, title in references_shown(summary).items():
        if in_steps.any():
            figures[title.split()[0]] = summary[name].where(in_steps).map(number)
    figures |= {
        name.replace("_", " "): summary[name].map(str).replace("0", "") for name in PROBLEMS if summary[name].any()
    }

    shown = [name for name in axes if name != "algorithm_option"]
    if axes["algorithm"].nunique() < 2 and len(shown) > 2 and "algorithm_option" not in axes:
        shown.remove("algorithm")
    names = {name: sweep.short_name(summary, name, symbols=False) for name in shown}
    clash = {name for name in shown if names[name] != name and (names[name] in figures or names[name] in axes)}
    columns = {name if name in clash else names[name]: rounded_texts(axes[name]) for name in shown}
    table = pd.DataFrame(columns | figures, dtype="str")
    if width and len(shown) > 2 and width_of(table) > width:
        task = {name: columns[name] for name in sweep.task_columns(axes)}
        settings = sweep.labels(axes.drop(columns=list(task)).set_axis(summary["config_id"]), symbols=False).array
        narrow = pd.DataFrame(task | {"settings": settings} | figures, dtype="str")
        return min(table, narrow, key=width_of)
    return table


def width_of(table: pd.DataFrame) -> int:
    return int(sum(max(len(name), column.str.len().max()) + _GAP for name, column in table.items()) - _GAP)
