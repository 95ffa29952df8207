"""The sentences that answer a sweep's or a search's question. Each is made from the rows that its table shows."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from lcs_core.declarations import ENGINE_REFERENCES
from lcs_core.errors import count

from ..frames.labels import short_name, task_names
from ..frames.metrics import metric_of, references_beside
from ..frames.reading import number, percent, rounded_texts, some, span
from ..stats import ranking
from ..stats.remarks import mean_texts
from ..stats.searches import Search, against_the_defaults
from .analysis import Analysis

_NEAR_RANDOM = 0.25  # of the way from the random figure to the best


def about_each_task(analysis: Analysis) -> list[str]:
    tasks = analysis.summary["config_id"].map(task_names(analysis.design))
    return [f"In {task}, {_of_a_task(analysis, rows)}." for task, rows in analysis.summary.groupby(tasks, sort=False)]


def _of_a_task(analysis: Analysis, rows: pd.DataFrame) -> str:
    best, valued, metric = rows[rows["standing"] == ranking.BEST], rows[rows["n"] > 0], rows["metric"].iloc[0]
    if valued.empty:
        return f"no run has a value of {metric}"
    if not valued["solved"].any():
        needs = metric_of(rows, metric).needs
        cause = f"falls far short in {needs}" if needs else "had most of its scored episodes cut short"
        return f"nothing solved the task: {'every' if len(valued) > 1 else 'the'} configuration {cause}"
    if len(rows) == 1:
        return f"{_name(analysis, rows)} has {_score(analysis, rows)} over {count(rows['n'].iloc[0], 'run')}"
    if best.empty:
        first = valued[valued["solved"]][:1]
        if first[["failed", "undefined"]].any(axis=None):
            return "no configuration is the best: each has runs that failed or have no value, or did not solve the task"
        leader = f"{_name(analysis, first)} leads, with {_score(analysis, first)}"
        return f"runs are missing, so nothing is ranked; so far {leader}"
    rivals = rows[rows["standing"].isin([ranking.CLOSE, ranking.BEHIND])]
    name, score, close = _name(analysis, best), _score(analysis, best), rivals[rivals["standing"] == ranking.CLOSE]
    if len(best) > 1:
        return f"{name} is tied for the first place with {count(len(best) - 1, 'other')}, at {score}"
    if rivals.empty:
        return f"{name} alone has all its runs and solved the task, with {score}"
    if rivals["p_holm"].isna().all():
        return f"{name} leads, with {score}, but so few runs allow no test"
    if close.empty:
        return f"{name} is best, with {score}"
    if len(close) == len(rows) - 1 > 1:
        return f"{name} leads, with {score}, but none of the {len(close):,} others can be told from it"
    share = f"{len(close):,} of the {len(rows) - 1:,} others"
    others = analysis.names[close["config_id"].iloc[0]] if len(close) == 1 else share
    return f"{name} leads, with {score}, and {others} cannot be told from it"


def _name(analysis: Analysis, rows: pd.DataFrame) -> str:
    """Of the first row. A number is followed by its settings."""
    config_id, factors = rows["config_id"].iloc[0], analysis.design.factors
    if not analysis.is_numbered:
        return str(analysis.names[config_id])
    texts = {short_name(rows, name): rounded_texts(factors[name])[config_id] for name in factors}
    return f"{analysis.names[config_id]} ({', '.join(f'{name}={text}' for name, text in texts.items() if text)})"


def _score(analysis: Analysis, rows: pd.DataFrame) -> str:
    """Of the first row."""
    row = rows.iloc[0]
    interval = f" ({percent(analysis.samples.level)} interval {span(row['low'], row['high'])})"
    score = f"{row['metric']} {mean_texts(rows[:1])[0]}{interval if pd.notna(row['low']) else ''}"
    for name, reference in references_beside(rows[:1], row["metric"]).items():
        if reference.role == "random" and name not in ENGINE_REFERENCES:  # a task's own, which no reader can guess
            return f"{score} against {number(row[name])} for the {reference.title}"
    return score


def about_the_runs(analysis: Analysis) -> Iterator[str]:
    """What bears on every finding, the gravest first."""
    summary = analysis.summary
    lacking = {"failed": "failed", "missing": "are missing", "undefined": "have no value"}
    if problems := [f"{summary[name].sum():,} {verb}" for name, verb in lacking.items() if summary[name].any()]:
        unranked = analysis.names[summary.loc[summary["rank"].isna(), "config_id"]]
        which = some(unranked, "; ") if len(unranked) <= 2 else count(len(unranked), "configuration")
        ending = f", which leaves {which} without a rank" if len(unranked) else ""
        yield f"Of {count(analysis.results.configs['planned'].sum(), 'run')}, {' and '.join(problems)}{ending}."
    names = task_names(analysis.design)
    best = summary[(summary["standing"] == ranking.BEST) & (summary["rivals"] > 0)]
    if poor := [names[row["config_id"]] for row in best.to_dict("records") if _is_near_random(summary, row)]:
        yield f"In {some(poor, '; ')}, even the best is little or no better than chance."


def _is_near_random(summary: pd.DataFrame, row: dict[str, Any]) -> bool:
    found = reversed(references_beside(summary, row["metric"]).items())
    ends = {reference.role: row[name] for name, reference in found if pd.notna(row[name])}
    if "random" not in ends or ends.get("best", ends["random"]) == ends["random"]:
        return False
    return bool((row["mean"] - ends["random"]) / (ends["best"] - ends["random"]) < _NEAR_RANDOM)


def about_the_winner(search: Search, fresh: Analysis) -> Iterator[str]:
    """A sentence for each task. `fresh` is of the seeds that chose nothing."""
    for task, winner, defaults in search.pairs:
        own, theirs = (fresh.summary[fresh.summary["config_id"] == name] for name in (winner, defaults))
        if not own["n"].any():
            yield f"In {task.name}, no run of the winner has a value of {own['metric'].iloc[0]}."
            continue
        score = f"{_score(fresh, own)} on {count(own['n'].iloc[0], 'seed')} that chose nothing"
        verdict, gap = against_the_defaults(fresh.samples, winner, defaults), fresh.samples.difference(winner, defaults)
        if winner == defaults and own["solved"].all():
            yield f"In {task.name}, the search found nothing better than the defaults, which have {score}."
        elif verdict and own["solved"].all():
            difference = number(gap.difference) + (f", from {span(gap.low, gap.high)}" if pd.notna(gap.low) else "")
            yield (
                f"In {task.name}, the winner has {score}, and {verdict} at {mean_texts(theirs)[0]} "
                f"(a difference of {difference})."
            )
        else:
            yield f"In {task.name}, the winner has {score}{f', and {verdict}' if verdict else ''}."
