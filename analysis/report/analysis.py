"""Some runs under their metric, with each statistic computed once, when it is first asked for."""

from collections.abc import Mapping
from functools import cached_property

import pandas as pd

from lcs_core.store.schema import Planned

from ..figures.style import MAX_SERIES
from ..frames.labels import labels
from ..frames.metrics import metric_of
from ..frames.results import Results
from ..frames.settings import group_numbers
from ..stats import ranking
from ..stats.comparisons import comparison_of
from ..stats.searches import Search
from ..stats.sensitivity.importance import what_matters
from ..stats.summary import samples_of, summary_of
from .parts import MAX_ROWS


class Analysis:
    """Of a sweep, or of some stages of a `search`. Its series are indexed by config_id."""

    def __init__(
        self, results: Results, metric: str | None, baseline: Mapping[str, str], search: Search | None = None
    ) -> None:
        self.results, self.samples = samples_of(results, metric)
        self.design, self.metric, self.baseline, self.search = self.samples.design, metric, baseline, search

    @cached_property
    def summary(self) -> pd.DataFrame:
        """What a search tried ran on unlike seeds, and is not tested. Its winner stands in the place of the best."""
        summary = summary_of(self.results, self.samples)
        if not self.search:
            return summary.join(self.samples.standings, on="config_id")
        standing = pd.Series(ranking.BEST, self._winners, "str")
        return summary.assign(standing=summary["config_id"].map(standing), p_holm=float("nan"))

    @cached_property
    def is_numbered(self) -> bool:
        """Whether labels would be too long to name its configurations."""
        return bool(self.search) or self.design.is_sampled

    @cached_property
    def _winners(self) -> pd.Index:
        return self._like(self.search.winner if self.search else [])

    def _like(self, configs: list[Planned]) -> pd.Index:
        """A search may try a setting under a limit on steps, and then under another id than that of its scoring."""
        planned, wanted = self.results.store.planned(), {config.algorithm for config in configs}
        return self.design.ids[[planned[name].algorithm in wanted for name in self.design.ids]]

    @cached_property
    def names(self) -> pd.Series:
        """What each configuration is called wherever it is named."""
        if not self.is_numbered:
            return labels(self.design)
        factors = self.design.factors
        names = "#" + (group_numbers(factors, factors.columns) + 1).astype("str")
        if self.search:
            names[self._winners] = "winner"
            names[self._like(self.search.defaults)] = "defaults"
        return names

    def places(self) -> dict[str, int]:
        """Each name's place among the styles of lines, if there is a colour for all. Else figures hand them out."""
        names = self.names.unique()
        return {name: place for place, name in enumerate(names) if len(names) <= MAX_SERIES}

    @cached_property
    def comparison(self) -> pd.DataFrame:
        table = comparison_of(self.samples, self.baseline)
        if not self.is_numbered:
            return table
        return table.assign(label=table["config_id"].map(self.names), baseline=table["baseline_id"].map(self.names))

    @cached_property
    def importance(self) -> pd.DataFrame:
        return what_matters(self.samples)

    @cached_property
    def listed(self) -> pd.DataFrame:
        """The rows of the summary that a page has room for: the first of each environment, and a search's winner."""
        is_near_the_top = self.summary.groupby("env").cumcount() < max(MAX_ROWS // self.design.envs.nunique(), 1)
        return self.summary[is_near_the_top | (self.summary["standing"] == ranking.BEST) & bool(self.search)]

    @cached_property
    def _listed_curves(self) -> pd.DataFrame:
        return self.results.mean_curves(self.listed).query("n > 0")

    def curves(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The mean curves of these rows of the summary."""
        if not rows["config_id"].isin(self.listed["config_id"]).all():
            return self.results.mean_curves(rows).query("n > 0")
        return self._listed_curves[self._listed_curves["config_id"].isin(rows["config_id"])]

    def main_curves(self, rows: pd.DataFrame) -> list[str]:
        """Those that lead up to the metric, after what it needs; or else those of the task's own metric."""
        recorded = set(self.curves(rows)["curve"].unique())
        for name in (rows["metric"].iloc[0], self.design.own_metrics[rows["config_id"].iloc[0]]):
            metric = metric_of(rows, name)
            if found := [curve for curve in (metric.needs or "", metric.curve or name) if curve in recorded]:
                return found
        return sorted(recorded)[:1]
