"""What a reader of a summary must be told, in the same words in the terminal, in exports and in the report."""

import warnings
from collections.abc import Iterable, Iterator

import pandas as pd

from lcs_core.errors import count

from ..frames.design import Design
from ..frames.labels import task_names
from ..frames.metrics import metric_of
from ..frames.reading import number, percent, some
from ..numerics.intervals import LEVEL
from . import ranking

AT_LEAST, AT_MOST = "≥", "≤"


def mean_texts(summary: pd.DataFrame) -> list[str]:
    """A mean that counts runs which were cut short is only a bound, and is marked as one."""
    signs = (AT_LEAST if mean > 0 else AT_MOST for mean in summary["mean"])
    marks = (sign if cut else "" for sign, cut in zip(signs, summary["cut_short"], strict=True))
    return [mark + number(mean) for mark, mean in zip(marks, summary["mean"], strict=True)]


def undirected(frame: pd.DataFrame, metrics: Iterable[str]) -> list[str]:
    return [
        f"No component declares whether less or more {name} is better, so more is assumed. "
        "Declare it with lcs_core.Metric, or give lower_is_better in Python."
        for name in dict.fromkeys(metrics)
        if not metric_of(frame, name).better
    ]


def warn_if_undirected(frame: pd.DataFrame, metrics: Iterable[str]) -> None:
    for sentence in undirected(frame, metrics):
        warnings.warn(sentence, stacklevel=3)


def remarks(summary: pd.DataFrame) -> list[str]:
    """Whole sentences about a table of `summarize`."""
    rows = summary.assign(task=summary["config_id"].map(task_names(Design(summary))))
    return [*undirected(rows, rows["metric"]), *_about_values(rows), *_about_ranks(rows)]


def _about_values(rows: pd.DataFrame) -> Iterator[str]:
    for name, own in rows.groupby("metric"):
        metric = metric_of(own, name)
        if (
            metric.high is not None
            and metric.low is not None
            and not own["mean"].dropna().between(metric.low, metric.high).all()
        ):
            yield f"{name} is declared to lie from {metric.low:g} to {metric.high:g}, and here it does not."
        if metric.needs in own and (own[metric.needs].dropna() != metric_of(own, str(metric.needs)).best).any():
            yield f"Some configurations fall short in {metric.needs}, which flatters {name} and is ranked first."
    if cut := int(rows["cut_short"].sum()):
        signs = " or ".join(sorted({text[0] for text in mean_texts(rows[rows["cut_short"] > 0])}))
        yield f"{signs} marks a mean that is only a bound, since {count(cut, 'run')} had episodes cut short."
    if reasons := sorted(set(rows.loc[rows["n"] > 0, "no_interval"]) - {""}):
        yield f"No interval is given where {', or '.join(reasons).replace('fewer', 'there are fewer')}."


def _about_ranks(rows: pd.DataFrame) -> Iterator[str]:
    if unranked := int(((rows["rivals"] > 0) & rows["rank"].isna()).sum()):
        verb = "has" if unranked == 1 else "have"
        yield f"{count(unranked, 'configuration')} {verb} no rank, for failed, undefined or missing runs."
    is_unsolved = ~(rows["solved"] & (rows["n"] > 0)).groupby(rows["task"]).transform("any") & ~rows["solved"]
    if is_unsolved.any():
        yield f"Nothing solved {some(rows.loc[is_unsolved, 'task'], '; ')}, so no configuration is the best there."
    tied = rows[rows["rank"].isin([1]) & (rows["tied"] > 0) & rows["solved"]].drop_duplicates("task")
    if len(tied):
        places = (f"{row.task} ({row.tied + 1:,} at {number(row.mean)})" for row in tied.itertuples())
        yield f"Configurations are tied for the first place in {some(places, '; ')}."
    if (split := rows.groupby("env")["task"].transform("nunique") > 1).any():
        yield f"Configurations are ranked only within their task: {some(rows.loc[split, 'task'], '; ')}."


def about_the_marks(table: pd.DataFrame, second_mark: str) -> list[str]:
    """The key to a table of tasks by methods, for the marks that it has."""
    close = f"not distinguishable from the best, by t tests at {percent(1 - LEVEL)} corrected for all pairs of its task"
    meanings = {
        ranking.BEST: "Bold: the best of its task.",
        ranking.CLOSE: f"{second_mark}: {close if table['p_holm'].notna().any() else 'too few runs for a test'}.",
        ranking.UNRANKED: "† Some runs failed, are missing or have no value.",
    }
    return [meaning for standing, meaning in meanings.items() if standing in set(table["standing"])]
