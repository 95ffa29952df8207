"""The methods that ran the same tasks, compared over all of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from lcs_core.errors import count

from .. import figures, stats
from ..figures.drawing import Drawing
from ..figures.style import MAX_SERIES
from ..frames.labels import method_names, task_names
from ..frames.metrics import metric_of
from ..frames.reading import number, percent, some
from ..stats import ranking
from ..stats.across_tasks.scores import scores_of
from ..stats.remarks import about_the_marks, mean_texts
from . import parts
from .analysis import Analysis
from .parts import Section, Table, Text, filtered, first_rows, interval, words
from .tables import p_text

_FEWEST_FOR_RANKS = 3
_MAX_COLUMNS = 12


@dataclass(frozen=True)
class Suite:
    """`cells` is the summary with each row's task and method. `chosen` is its largest part without a hole."""

    analysis: Analysis
    cells: pd.DataFrame
    chosen: pd.DataFrame

    @classmethod
    def of(cls, analysis: Analysis) -> "Suite | None":
        """None unless two methods or more have run the same two tasks or more."""
        design = analysis.design
        if design.tasks.nunique() < 2 or analysis.is_numbered:
            return None
        names = pd.DataFrame({"task": task_names(design), "method": method_names(design)})
        cells = analysis.summary.join(names, on="config_id").drop_duplicates(["task", "method"])
        ran = cells[cells[["n", "failed", "undefined"]].any(axis="columns")]
        ran = ran[ran.groupby("task")["n"].transform("max") > 0]
        tasks_of = ran.groupby("method", sort=False)["task"].agg(frozenset)
        options = [first & second for first in tasks_of.unique() for second in tasks_of.unique()[:_MAX_COLUMNS]]
        sizes = {tasks: int(tasks_of.map(tasks.issubset).sum()) for tasks in dict.fromkeys(options) if len(tasks) > 1}
        if not (possible := [tasks for tasks, methods in sizes.items() if methods > 1]):
            return None
        tasks = max(possible, key=lambda each: len(each) * sizes[each])
        return cls(analysis, cells, ran[ran["task"].isin(tasks) & ran["method"].map(tasks_of.map(tasks.issubset))])

    @cached_property
    def scores(self) -> pd.DataFrame:
        scores = scores_of(self.analysis.samples, self.analysis.summary, {})
        return scores[scores["config_id"].isin(self.chosen["config_id"])]

    @cached_property
    def ranks(self) -> pd.DataFrame:
        return stats.mean_ranks(self.scores)

    @property
    def has_ranks(self) -> bool:
        """Whether there are tasks enough for mean ranks to say more than the table does."""
        return bool(self.chosen["task"].nunique() >= _FEWEST_FOR_RANKS)

    @cached_property
    def leading(self) -> pd.DataFrame:
        """The scores of as many methods as a figure can show, by mean rank."""
        return self.scores[self.scores["method"].isin(self.ranks["method"][:MAX_SERIES])]

    @cached_property
    def aggregates(self) -> pd.DataFrame | None:
        """None if fewer than two tasks have a random and a best figure."""
        is_scored = self.leading["score"].notna().groupby(self.leading["task"]).all()
        return stats.aggregate_scores(self.leading) if is_scored.sum() > 1 else None

    def headline(self) -> str:
        first = self.ranks.iloc[0]
        tied = self.ranks.loc[self.ranks["mean_rank"] == first["mean_rank"], "method"]
        who = f"{some(tied, '; ')} {'share' if len(tied) > 1 else 'has'}"
        found = f"Over {first['tasks']:,} tasks, {who} the best mean rank of {len(self.ranks):,} methods"
        found += f", {number(first['mean_rank'])}"
        if first["note"]:
            return f"{found}, but so few tasks allow no test of ranks."
        if first["p"] >= 1 - first["level"]:
            return f"{found}, but by {first['test']} chance would explain the ranks (p {_is(first['p'])})."
        behind = (self.ranks["mean_rank"] - first["mean_rank"] >= first["critical_difference"] - 1e-9).sum()
        return f"{found}, and is told from {behind:,} of the others ({first['test']}, p {_is(first['p'])})."

    def left_out(self) -> Iterator[str]:
        methods = [name for name in self.cells["method"].unique() if name not in set(self.chosen["method"])]
        if methods:
            yield f"Left out of the comparison across tasks, for lack of some task: {some(methods, '; ')}."
        if tasks := [name for name in self.cells["task"].unique() if name not in set(self.chosen["task"])]:
            yield f"Left out of the comparison across tasks, for lack of some method's results: {some(tasks, '; ')}."

    def drawings(self) -> list[Drawing]:
        """The first is the one to open with."""
        ranks = self.ranks[:MAX_SERIES]
        of = f"the {len(ranks)} methods with the best mean ranks" if len(ranks) < len(self.ranks) else "each method"
        found = [Drawing("across-ranks", f"The mean rank of {of}.", figures.plot_critical_difference(ranks))]
        if self.aggregates is not None:
            profiles = figures.plot_profiles(stats.performance_profiles(self.leading))
            found.append(
                Drawing("across-scores", f"The normalized score of {of}.", figures.plot_scores(self.aggregates))
            )
            found.append(Drawing("across-profiles", f"The performance profile of {of}.", profiles))
        return found

    def section(self, drawings: list[Drawing]) -> Section:
        section = Section("Across tasks", [*(Text(text, "warning") for text in self.left_out()), self._tasks_table()])
        if self.has_ranks:
            section.blocks += [*drawings, self._ranks_table(), self._pairs_table()]
            section.methods += self._methods()
        return section

    def _methods(self) -> Iterator[str]:
        first = self.ranks.iloc[0]
        if self.aggregates is not None:
            in_steps = any(metric_of(self.chosen, name).in_steps for name in self.chosen["metric"].unique())
            scale = ", with steps on a log scale" if in_steps else ""
            yield f"Across tasks, scores were normalized between the random and the best figure{scale}."
            yield "They were summed up by their interquartile mean."
        if not first["note"]:
            pairs = ", and pairs of them by Nemenyi's" if len(self.ranks) > 2 else ""
            yield f"Mean ranks were compared by {first['test']}{pairs}, at {percent(1 - first['level'])}."

    def _tasks_table(self) -> Table:
        cells = self.cells.assign(text=[text or "none" for text in mean_texts(self.cells)])
        cells["text"] += cells["standing"].map({ranking.UNRANKED: "†"}).fillna("")
        down, across = ("method", "task") if cells["method"].nunique() > _MAX_COLUMNS else ("task", "method")
        order = {
            "task": list(cells["task"].unique()),
            "method": [*dict.fromkeys([*self.ranks["method"], *cells["method"]])],
        }
        lines, cut = first_rows(pd.Series(order[down]))
        columns = [words(down, lines)]
        for name in order[across][:_MAX_COLUMNS]:
            rows = cells[cells[across] == name].set_index(down).reindex(lines)
            marks = rows["standing"].where(rows["rivals"] > 0).fillna("").tolist()
            columns.append(
                parts.figures(name, rows["mean"])._replace(texts=rows["text"].fillna("").tolist(), marks=marks)
            )
        if len(order[across]) > _MAX_COLUMNS:
            cut += f" These are {_MAX_COLUMNS} of {count(len(order[across]), across)}."
        note = " ".join([f"Means of {' or '.join(cells['metric'].unique())}.", *about_the_marks(cells, "Underlined")])
        return Table("Tasks by methods", note + cut, columns)

    def _ranks_table(self) -> Table:
        rows, cut = first_rows(self.ranks)
        columns = [words("method", rows["method"]), parts.figures("mean rank", rows["mean_rank"])]
        note = "Rank 1 is the best of a task, and a method without a rank there comes last. Every task weighs the same."
        if self.aggregates is not None:
            found = self.aggregates.set_index("method").reindex(rows["method"])
            columns += [parts.figures("IQM score", found["iqm"]), interval(found)]
            note += " A score is 0 at the random figure, and 1 at the best."
            if unscored := self.aggregates["left_out"].iloc[0]:
                note += f" Scores leave out tasks without those figures: {some(unscored.split('; '), '; ')}."
        return Table("Ranks and scores", note + cut, columns)

    def _pairs_table(self) -> Table:
        """Each pair once, with the method of the better mean rank first."""
        chances = stats.probability_of_improvement(self.leading)
        order = chances[["method", "other"]].map(list(self.ranks["method"]).index)
        rows = chances.loc[order[order["method"] < order["other"]].sort_values(["method", "other"]).index]
        columns = [filtered("method", rows["method"]), filtered("other", rows["other"])]
        columns += [parts.figures("probability of improvement", rows["probability"]), interval(rows)]
        # Nemenyi's test of every pair is slow for many methods, and says little then.
        if not self.ranks["note"].iloc[0] and len(self.ranks) <= 2 * MAX_SERIES:
            differences = rows[["method", "other"]].merge(stats.rank_differences(self.scores), "left")
            columns.append(parts.figures("corrected p of the ranks", differences["p"], p_text))
        return Table(
            "Pairs of methods", "The chance that a run of the method beats one of the other, in a random task.", columns
        )


def _is(p: float) -> str:
    return p_text(p) if p_text(p).startswith("<") else f"= {p_text(p)}"
