"""What a reader should know of each task: what is best and by how much, what matters, and what to be wary of."""

from collections.abc import Iterator, Mapping
from math import nan
from typing import Any

import pandas as pd

from lcs_core.errors import count

from ..frames.metrics import common_references
from ..frames.reading import number, rounded_texts, span
from ..frames.swept_settings import short_name
from ..stats.across_tasks.scores import BEST, CLOSE, IN_STEPS
from ..stats.remarks import UNSOUND, remarks, some
from ..stats.sensitivity.importance import sentence
from .analysis import Analysis
from .parts import Finding, Sentence

MAX_TASKS = 60
_FEW_SEEDS = 10
_NEAR_RANDOM = 0.75  # of a random walk's steps
_VERDICTS = {
    "unclear": "By a test corrected for all comparisons, that may be chance",
    "flattered": "That flatters the side that looks better, whose runs are not all sound",
}


def findings(analysis: Analysis, anchors: Mapping[str, str]) -> Iterator[Finding]:
    """`anchors` has the place of each of the section's tables, by its slug."""
    told: set[str] = set()
    for task, rows in list(analysis.by_task.groupby("task", sort=False))[:MAX_TASKS]:
        if analysis.search and analysis.search.scoring:
            headline, sentences = _of_search(analysis, rows, anchors)
        else:
            headline, sentences = _of_sweep(analysis, rows, anchors)
        env = rows["env"].iloc[0]
        if (
            env not in told
            and "what-matters" in anchors
            and len(terms := analysis.importance[analysis.importance["env"] == env])
        ):
            sentences.append(Sentence(sentence(terms, analysis.is_logarithmic), anchors["what-matters"]))
        told.add(env)
        yield Finding(task, headline, sentences + _warnings(analysis, rows, anchors["configurations"]))


def _level(row: Any) -> str:
    return number(row.mean) + f" (95% interval {span(row.low, row.high)})" * bool(pd.notna(row.low))


def _of_sweep(analysis: Analysis, rows: pd.DataFrame, anchors: Mapping[str, str]) -> tuple[str, list[Sentence]]:
    names, table = analysis.names, anchors["configurations"]
    if not rows["n"].any():
        return f"No run has a value of {analysis.metric}.", []
    first, *others = rows[rows["n"] > 0].itertuples()
    name, sentences = names[first.config_id], _references(rows[:1], analysis.metric, table)
    if not others:
        return f"{name} has a {analysis.metric} of {_level(first)}, over {count(first.n, 'run')}.", sentences
    if first.standing != BEST:
        return (
            f"None is shown to be best. The first in rank is {name}, with a {analysis.metric} of {_level(first)}.",
            [
                Sentence("Even it has runs that failed, are missing, have no value or were cut short.", table),
                *sentences,
            ],
        )
    close = rows.loc[rows["standing"].isin([BEST, CLOSE]), "config_id"][1:].map(names)
    verb = "is tied for the first place" if first.tied else "leads" if len(close) else "is best"
    headline = f"{name} {verb}, with a {analysis.metric} of {_level(first)}."
    for_scale, sentences = (
        sentences,
        [
            *_settings(analysis, first.config_id, table),
            *_lead(others[0], names, table),
            *[Sentence(f"Not distinguishable from it: {some(close, '; ')}.", table)] * bool(len(close)),
        ],
    )
    for row in analysis.comparison[analysis.comparison["config_id"] == first.config_id].itertuples():
        if row.baseline_id != others[0].config_id:
            sentences.append(
                Sentence(
                    f"Against the baseline, {row.baseline}: {_gap(row)}.", anchors.get("against-the-baseline", table)
                )
            )
    for row in (
        analysis.held_out[analysis.held_out["config_id"].isin(rows["config_id"])].itertuples()
        if len(others) > 1
        else ()
    ):
        chosen = f"Chosen on the even seeds, {names[row.config_id]} scores {_level(row)} on the odd ones."
        text = f"Luck flatters the best of {len(rows):,}. {chosen}"
        sentences.append(Sentence(text, anchors.get("the-best-configuration", table)))
    return headline, sentences + for_scale


def _of_search(analysis: Analysis, rows: pd.DataFrame, anchors: Mapping[str, str]) -> tuple[str, list[Sentence]]:
    table = anchors.get("on-fresh-seeds", "")
    fresh = {
        analysis.names[row.config_id]: row
        for row in analysis.fresh.itertuples()
        if row.config_id in set(rows["config_id"])
    }
    if not (best := fresh.get("winner") or fresh.get("defaults")) or not best.n:
        return _of_sweep(analysis, rows, anchors)
    who = "The search's winner has" if "winner" in fresh else "The search found nothing better than the defaults, with"
    sentences = _settings(analysis, best.config_id, table)
    for row in analysis.comparison[analysis.comparison["config_id"] == best.config_id].itertuples():
        sentences.append(Sentence(f"Against the defaults, at {_level(fresh['defaults'])}: {_gap(row)}.", table))
    headline = f"{who} a {analysis.metric} of {_level(best)}, on {count(best.n, 'seed')} that chose nothing."
    if flawed := sum(getattr(best, name) for name in (*UNSOUND, "missing")):
        sentences.append(
            Sentence(f"Of these runs, {flawed:,} failed, are missing, have no value or were cut short.", table, True)
        )
    return headline, sentences + _references(rows[:1], analysis.metric, table)


def _gap(row: Any) -> str:
    return (
        f"a difference of {number(row.difference)}"
        + f" ({span(row.low, row.high)})" * bool(pd.notna(row.low))
        + f". {_VERDICTS.get(row.verdict, 'That is ' + row.verdict)}"
    )


def _lead(second: Any, names: pd.Series, anchor: str) -> list[Sentence]:
    gap = f", a difference of {number(second.gap)}" + f" ({span(second.gap_low, second.gap_high)})" * pd.notna(
        second.gap_low
    )
    is_comparable = not any(getattr(second, name) for name in UNSOUND)
    ending = gap if is_comparable else ", but some of its runs failed, have no value or were cut short"
    return [Sentence(f"Next is {names[second.config_id]}, at {number(second.mean)}{ending}.", anchor)]


def _settings(analysis: Analysis, config_id: str, anchor: str) -> list[Sentence]:
    """Of a configuration whose name does not give them."""
    if not analysis.is_sampled:
        return []
    varying = [name for name, column in analysis.axes.items() if name != "env" and column.nunique() > 1]
    values = {short_name(analysis.axes, name): rounded_texts(analysis.axes[name])[config_id] for name in varying}
    return [Sentence(f"Its settings: {', '.join(f'{name}={text}' for name, text in values.items() if text)}.", anchor)]


def _references(rows: pd.DataFrame, metric: str, anchor: str) -> list[Sentence]:
    known = [f"{title} {number(value)}" for title, value in common_references(rows).items()]
    return [Sentence(f"For scale: {', '.join(known)}.", anchor)] * (bool(known) and metric in IN_STEPS)


def _warnings(analysis: Analysis, rows: pd.DataFrame, anchor: str) -> list[Sentence]:
    failed, missing = int(rows["failed"].sum()), int(rows["missing"].sum())
    found = [Sentence(f"{count(failed, 'run')} failed.", "failures", True)] * bool(failed)
    texts = [f"Planned runs that are not stored: {missing:,}."] * bool(missing)
    if analysis.search and not analysis.search.scoring:
        texts.append("The search has not ended, so no seed here is free of the luck of its choices.")
    elif not analysis.search and 0 < (most := int(rows["n"].max())) < _FEW_SEEDS:
        texts.append(
            f"With only {count(most, 'seed')}, small differences do not show, and rare bad runs may be unseen."
        )
    if (first := rows.iloc[0])["metric"] == "final_steps" and first["mean"] > _NEAR_RANDOM * first.get(
        "random_steps", nan
    ):
        texts.append(
            "Even the first in rank is little or no better than a random walk, so steps say little here. "
            "Judge a learner that only explores by its model, as with --metric classifiers."
        )
    if not analysis.search:
        texts += remarks(rows) + [analysis.caveat] * bool(analysis.caveat)
    return found + [Sentence(text, anchor, True) for text in texts]
