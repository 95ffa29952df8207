"""A row per configuration: its mean with an interval, its rank, and every run that the mean does not show."""

import pandas as pd

from ..frames.design import Design
from ..frames.labels import labels, method_names, short_name, task_names
from ..frames.metrics import metric_of, metrics_beside, references_beside
from ..frames.reading import number, percent, rounded_texts, span
from ..frames.results import Results
from ..numerics.intervals import LEVEL
from .derived import with_metric
from .references import reference_columns
from .remarks import mean_texts, warn_if_undirected
from .samples import PROBLEMS, Samples

TERMINAL_COLUMNS = 100
_GAP = 2


def summarize(results: Results, metric: str | None = None, *, lower_is_better: bool | None = None) -> pd.DataFrame:
    """Each configuration's swept settings, n, mean, sd and 95% interval, best first in each task.

    Args:
        results: An open folder.
        metric: The column to summarize, or a metric derived from a curve. By default, each task's own.
        lower_is_better: By default, the metric's declared direction. A warning says if it has none.

    Returns:
        A row per configuration. Runs that `failed`, are `missing` or left the metric `undefined` are not in n, and
        leave it without a `rank`. Those with a `truncated` episode are in n, and count as `cut_short` where that makes
        the mean a bound. `no_interval` says why `low` and `high` are empty. Of its `rivals`, it is `tied` with some.
        `standing` is "best", "not distinguishable" from the best, "behind" it, "unsolved", or "unsound" without a rank.
        `gap`, from `gap_low` to `gap_high`, is its mean less the best's, and `p_holm` the corrected p of that.
    """
    results, samples = samples_of(results, metric, lower_is_better)
    warn_if_undirected(samples.design.configs, samples.metrics)
    return summary_of(results, samples).join(samples.standings, on="config_id")


def task_table(results: Results, metric: str | None = None, *, runs: pd.DataFrame | None = None) -> pd.DataFrame:
    """`summarize`, with the names of each configuration's `task` and `method`.

    Args:
        results: An open folder.
        metric: The column to judge by. By default, each task's own.
        runs: Rows of `results.runs` or `results.configs`, whose configurations take part. By default, all.
    """
    results = results if runs is None else results.selected(runs)
    names = pd.DataFrame({"task": task_names(results.design), "method": method_names(results.design)})
    return summarize(results, metric).join(names, on="config_id")


def samples_of(
    results: Results, metric: str | None = None, lower_is_better: bool | None = None
) -> tuple[Results, Samples]:
    """The folder with the metric among its columns, and its samples."""
    results = with_metric(results, metric)
    return results, Samples.of(results.outcomes, metric, configs=results.configs, lower_is_better=lower_is_better)


def summary_of(results: Results, samples: Samples) -> pd.DataFrame:
    """The samples' summary, with the means of the metrics that belong beside it, and the tasks' references."""
    outcomes, configs, metrics = results.outcomes, results.configs, samples.metrics.unique()
    beside = [name for name in metrics_beside(configs, metrics) if name in outcomes]
    # No cap cuts off the steps of a policy that is evaluated apart from the episodes.
    is_apart = [each.in_steps and not each.cumulative for each in (metric_of(configs, name) for name in metrics)]
    references = reference_columns(results, configs, outcomes, limited=not all(is_apart))
    extras = outcomes[beside].groupby(outcomes["config_id"]).mean().join(references, how="outer")
    return samples.summary.join(extras.dropna(axis="columns", how="all"), on="config_id")


def beside_the_mean(summary: pd.DataFrame) -> dict[str, pd.Series]:
    """The other metrics that a summary has the means of, and then the references of those or of its own, by heading."""
    metrics = summary["metric"].unique()
    others = [name for name in metrics_beside(summary, metrics) if name in summary]
    # What another metric needs says nothing where every configuration has all of it.
    found = {
        name: summary[name]
        for name in others
        if (metric := metric_of(summary, name)).in_summary or (summary[name].dropna() != metric.best).any()
    }
    for name in (*metrics, *others):
        applies = (summary["metric"] == name) | (name in others)
        for column, reference in references_beside(summary[applies], name).items():
            heading, values = reference.title.split()[0], summary[column].where(applies)
            found[heading] = found[heading].fillna(values) if heading in found else values
    return found


def as_text(summary: pd.DataFrame, width: int | None = None) -> pd.DataFrame:
    """A summary for reading. If a column per axis would pass `width`, the axes share one where that is narrower."""
    design, metrics = Design(summary), summary["metric"].unique()
    figures = {} if len(metrics) == 1 else {"metric": summary["metric"]}
    figures |= {"n": summary["n"].map(str), metrics[0] if len(metrics) == 1 else "mean": mean_texts(summary)}
    figures[f"{percent(LEVEL)} interval"] = [*map(span, summary["low"], summary["high"])]
    figures |= {name: values.map(number) for name, values in beside_the_mean(summary).items()}
    for name in (name for name in PROBLEMS if summary[name].any()):
        figures[name.replace("_", " ")] = summary[name].map(str).replace("0", "")

    axes = design.settings.assign(algorithm=design.algorithms).drop(columns="algorithm_option", errors="ignore")
    if axes["algorithm"].nunique() < 2 and len(axes.columns) > 2 and "algorithm_option" not in summary:
        axes = axes.drop(columns="algorithm")
    columns = {}
    for name, values in axes.items():
        short = short_name(summary, name, symbols=False)
        columns[name if short in figures or short in axes else short] = rounded_texts(values).array
    table = pd.DataFrame(columns | figures, summary.index, dtype="str")
    if width and len(columns) > 2 and width_of(table) > width:
        task = {name: columns[name] for name in design.task_columns}
        settings = labels(design, symbols=False, without=design.task_columns).array
        table = min(
            table, pd.DataFrame(task | {"settings": settings} | figures, summary.index, dtype="str"), key=width_of
        )
    return table


def width_of(table: pd.DataFrame) -> int:
    return int(sum(max(len(name), column.str.len().max()) + _GAP for name, column in table.items()) - _GAP)
