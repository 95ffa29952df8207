"""The methods that ran the same tasks, compared over all of them."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from lcs_core import InputError

from .. import figures, stats
from ..figures.drawing import Drawing
from ..figures.style import MAX_SERIES
from ..frames import swept_settings as sweep
from ..frames.reading import number, span
from ..frames.results import Results
from ..stats.across_tasks.aggregates import shared_tasks
from ..stats.across_tasks.scores import against_the_best, scores_of
from ..stats.remarks import protocol_remarks, some
from ..stats.selection import selected_summary
from . import tables
from .parts import Finding, Section, Sentence

_NEAR_RANDOM = 0.25  # as a score


@dataclass(frozen=True)
class Suite:
    summary: pd.DataFrame
    runs: pd.DataFrame
    methods: pd.Series  # their names, by config_id

    @classmethod
    def of(cls, results: Results, configs: pd.DataFrame, metric: str | None, methods: pd.Series) -> "Suite | None":
        """The largest table of tasks by methods that has no hole, if it has two of each."""
        if len(configs.drop_duplicates(sweep.task_columns(configs))) < 2:
            return None
        names = sweep.tasks_and_methods(configs).assign(method=methods)
        names = names[configs["ok"].add(configs["failed"]).gt(0).to_numpy()]
        tasks_of = names.groupby("method", sort=False)["task"].agg(frozenset)
        sizes = {tasks: int(tasks_of.map(tasks.issubset).sum()) for tasks in tasks_of.unique() if len(tasks) > 1}
        if not (possible := [tasks for tasks, methods in sizes.items() if methods > 1]):
            return None
        tasks = max(possible, key=lambda each: len(each) * sizes[each])
        chosen = names[names["task"].isin(tasks) & names["method"].map(tasks_of.map(tasks.issubset))]
        summary = selected_summary(results, metric, configs[configs["config_id"].isin(chosen.index)])
        return cls(summary, results.runs, methods) if summary["n"].any() else None

    @cached_property
    def scores(self) -> pd.DataFrame:
        return self._named(scores_of(self.summary, self.runs, {}))

    @cached_property
    def by_task(self) -> pd.DataFrame:
        return self._named(against_the_best(self.summary, self.runs))

    def _named(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.assign(method=table["config_id"].map(self.methods))

    @cached_property
    def ranks(self) -> pd.DataFrame:
        return stats.mean_ranks(self.scores)

    @cached_property
    def leading(self) -> pd.DataFrame:
        """The scores of as many methods as a figure can show, by mean rank."""
        return self.scores[self.scores["method"].isin(self.ranks["method"][:MAX_SERIES])]

    @cached_property
    def aggregates(self) -> pd.DataFrame | None:
        try:
            is_enough = shared_tasks(self.leading, "score")["task"].nunique() > 1
        except InputError:  # no task has references
            return None
        return stats.aggregate_scores(self.leading) if is_enough else None


def across_tasks(suite: Suite) -> Section:
    section, ranks = Section("Across tasks", "across"), suite.ranks
    leading, tasks = list(ranks["method"][:MAX_SERIES]), ranks["tasks"].iloc[0]
    section.facts.append(f"{len(ranks):,} methods ran the same {tasks:,} tasks. Every task weighs the same.")
    if len(ranks) > len(leading):
        section.facts.append(
            f"Only the {len(leading)} with the best mean ranks are compared in detail. Luck flatters them."
        )
    by_task, of_ranks = tables.task_table(suite.by_task, leading), tables.ranks_table(ranks, suite.aggregates)
    pairs = tables.pairs_table(stats.probability_of_improvement(suite.leading), _differences(suite), leading)
    section.tables += [by_task, of_ranks, pairs]
    if (aggregates := suite.aggregates) is None:
        section.facts.append("Fewer than two tasks have a random and a best figure, so no score is normalized.")
    else:
        profiles = figures.plot_profiles(stats.performance_profiles(suite.leading))
        section.drawings.append(Drawing("across-scores", "Normalized scores.", figures.plot_scores(aggregates)))
        section.drawings.append(Drawing("across-profiles", "Performance profiles.", profiles))
    diagram = figures.plot_critical_difference(ranks[: len(leading)])
    section.drawings.append(Drawing("across-ranks", "Mean ranks.", diagram))

    first, anchor = ranks.iloc[0], section.anchor_of(of_ranks)
    tied = ranks.loc[ranks["mean_rank"] == first["mean_rank"], "method"]
    who = f"{some(tied, '; ')} {'share' if len(tied) > 1 else 'has'}"
    headline = f"{who} the best mean rank over {tasks:,} tasks, {number(first['mean_rank'])}."
    sentences = [Sentence(_test(ranks), anchor)]
    for row in aggregates[:1].itertuples() if aggregates is not None else ():
        level = number(row.iqm) + f" (95% interval {span(row.low, row.high)})" * pd.notna(row.low)
        text = f"{row.method} has the highest interquartile mean score, {level}. Random is 0, and the best 1."
        sentences.append(Sentence(text, anchor))
        if row.iqm < _NEAR_RANDOM:
            sentences.append(Sentence("No method is far from a random walk, so their order says little.", anchor, True))
    if unsound := int((~suite.scores["sound"]).sum()):
        text = f"Runs that failed, have no value or were cut short count against their methods: {unsound:,}."
        sentences.append(Sentence(text, section.anchor_of(by_task), True))
    sentences += [Sentence(text, section.anchor_of(by_task), True) for text in protocol_remarks(suite.summary)]
    section.findings.append(Finding("Across tasks", headline, sentences))
    return section


def _differences(suite: Suite) -> pd.DataFrame | None:
    """Nemenyi's test of every pair is slow for many methods, and says little then."""
    return stats.rank_differences(suite.scores) if len(suite.ranks) <= 2 * MAX_SERIES else None


def _test(ranks: pd.DataFrame) -> str:
    first = ranks.iloc[0]
    if first["note"]:
        return str(first["note"])
    if first["p"] >= 0.05:
        return f"The methods' ranks differ no more than chance would explain (p = {first['p']:.2g})."
    is_behind = ranks["mean_rank"] - first["mean_rank"] >= first["critical_difference"] - 1e-9
    close = f"{is_behind.sum():,} of the others, but not from {some(ranks.loc[~is_behind, 'method'][1:], '; ')}"
    close = close if (~is_behind).sum() > 1 else "all others"
    return f"The ranks differ (p = {first['p']:.2g}). The first is told apart from {close}."
