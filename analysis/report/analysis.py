"""Some environments of a folder under one metric, with each statistic computed once, when it is first asked for."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from lcs_core import InputError

from .. import stats
from ..frames import swept_settings as sweep
from ..frames.metrics import OPTIONS, is_cost, is_setting, metric_of
from ..frames.results import Results
from ..stats.across_tasks.scores import against_the_best
from ..stats.comparisons import baselines
from ..stats.searches import Search
from ..stats.sensitivity.importance import spans_magnitudes
from ..stats.summary import summary_of
from ..stats.truncation import CAP


@dataclass(frozen=True)
class Analysis:
    results: Results
    configs: pd.DataFrame
    metric: str
    wanted_baseline: Mapping[str, str]
    search: Search | None
    names: pd.Series  # what each configuration is called throughout, by config_id

    @property
    def _limit_keys(self) -> list[str]:
        return self.search.limit_keys if self.search else []

    @cached_property
    def runs(self) -> pd.DataFrame:
        """Without the settings that all of them share, which are most of a large frame."""
        configs, outcomes = self.configs, self.results.outcomes
        needed = {"env", "algorithm", *OPTIONS, CAP, *self._limit_keys, *self.wanted_baseline}
        kept = [
            name for name in filter(is_setting, configs) if name in needed or configs[name].nunique(dropna=False) > 1
        ]
        if len(configs) < len(self.results.configs):
            outcomes = outcomes[outcomes["config_id"].isin(configs["config_id"])]
        return outcomes.join(configs.set_index("config_id")[kept], on="config_id")

    @cached_property
    def summary(self) -> pd.DataFrame:
        return summary_of(self.configs, self.runs, self.metric, self.results.cells)

    @cached_property
    def is_sampled(self) -> bool:
        return bool(self.search) or sweep.is_sampled(self.configs)

    @cached_property
    def axes(self) -> pd.DataFrame:
        axes = sweep.swept(self.configs)
        return axes.drop(columns=self._limit_keys, errors="ignore")

    @cached_property
    def caveat(self) -> str:
        needed = metric_of(self.summary, self.metric).needs
        if needed not in self.summary:
            return ""
        is_short = (self.summary[needed].dropna() != metric_of(self.summary, str(needed)).best).any()
        words = f"Some configurations fall short in {needed}, which flatters {self.metric}."
        return f"{words} Rankings go by {needed} first." if is_short else ""

    @cached_property
    def baseline(self) -> tuple[Mapping[str, str], pd.Index, str]:
        """The settings that choose the baselines, their config_ids, and why those asked for do not, if so."""
        scored = self.configs[self.configs["config_id"].isin(self.summary.loc[self.summary["n"] > 0, "config_id"])]
        try:
            wanted, found, excuse = self.wanted_baseline, baselines(scored, self.wanted_baseline), ""
        except InputError as error:
            excuse = f"The baseline has no runs here, so the one nearest the defaults stands in. {error}."
            wanted, found = {}, baselines(scored, None)
        return wanted, found.index[found], excuse

    @cached_property
    def comparison(self) -> pd.DataFrame:
        """Of a search, only its winner with the defaults, on the seeds that chose nothing."""
        if self.search:
            runs = self.runs.merge(self.search.fresh.outcomes[["config_id", "seed"]])
            wanted: Mapping[str, str] = {}
        else:
            empty = self.summary.loc[self.summary["n"] == 0, "config_id"]
            runs, wanted = self.runs[~self.runs["config_id"].isin(empty)] if len(empty) else self.runs, self.baseline[0]
        if runs.empty:
            return pd.DataFrame(columns=["config_id", "difference", "label"])
        table = self._with_missing(stats.compare(runs, wanted, self.metric))
        of_baselines = self.axes["env"] + ", " + self.names if "env" in wanted else self.names
        return table.assign(label=table["config_id"].map(self.names), baseline=table["baseline_id"].map(of_baselines))

    @cached_property
    def by_task(self) -> pd.DataFrame:
        return against_the_best(self.summary, self.runs)

    @cached_property
    def held_out(self) -> pd.DataFrame:
        best = stats.best_configuration(self.runs, self.metric, lower_is_better=is_cost(self.configs, self.metric))
        return self._with_missing(best.query("candidates > 1 and n > 0"))

    @cached_property
    def fresh(self) -> pd.DataFrame:
        """The summary of a search's winner and defaults on the seeds that chose nothing."""
        assert self.search
        fresh = self.search.fresh
        configs = fresh.configs[fresh.configs["config_id"].isin(self.configs["config_id"])]
        return summary_of(
            configs, fresh.runs[fresh.runs["config_id"].isin(configs["config_id"])], self.metric, fresh.cells
        )

    @cached_property
    def is_logarithmic(self) -> bool:
        return spans_magnitudes(self.summary["mean"], self.runs[self.metric])

    @cached_property
    def importance(self) -> pd.DataFrame:
        """Empty where fewer than two settings vary, or there are few configurations and nothing can be said."""
        runs = self.runs.drop(columns=self._limit_keys)
        table = stats.importance(runs, self.metric, log=self.is_logarithmic)
        has_two = table["setting"].groupby(table["env"]).transform("nunique") > 1
        return table[has_two & (self.is_sampled | ~table["note"].str.contains("too few"))]

    @cached_property
    def progress(self) -> pd.DataFrame:
        assert self.search
        progress = self.search.progress(self.metric, is_cost(self.configs, self.metric))
        return progress[progress["env"].isin(self.configs["env"])]

    def _with_missing(self, table: pd.DataFrame) -> pd.DataFrame:
        """A frame of runs cannot know what else was planned."""
        return table.assign(missing=table["config_id"].map(self.summary.set_index("config_id")["missing"]))
