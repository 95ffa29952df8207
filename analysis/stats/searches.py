"""A search as its stages record it. The terminal, the report and best.yaml all take its winner and scores from here."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lcs_core.errors import count
from lcs_core.store.reader import StoredStage
from lcs_core.store.schema import Planned
from lcs_core.store.stages import Role

from ..frames import swept_settings as sweep
from ..frames.metrics import is_cost, own_metrics
from ..frames.reading import text_of
from ..frames.results import Results
from .comparisons import difference
from .ranking import configuration_means, judge
from .samples import Samples
from .summary import summary_of

_TROUBLES = {"failed": "failed", "undefined": "gave no value", "cut_short": "had truncated episodes that flatter"}


class Task(NamedTuple):
    """One of a search's environments, and what its runs were judged by."""

    name: str
    env: str
    metric: str
    lower_is_better: bool


def searches_in(results: Results) -> list["Search"]:
    """Oldest first."""
    return [Search(name, stages, _runs_of(results, stages)) for name, stages in results.store.searches().items()]


def sweeps_in(results: Results) -> Results | None:
    """The runs that sweeps asked for, as one sweep that has grown. None if there were only searches."""
    stages = results.store.stages()
    if not any(stored.stage.search for stored in stages):
        return results
    sweeps = [stored for stored in stages if stored.stage.role == "sweep"]
    return _runs_of(results, sweeps) if sweeps else None


def _runs_of(results: Results, stages: list[StoredStage]) -> Results:
    return results.only(config for stored in stages for config in stored.configs)


@dataclass(frozen=True)
class Search:
    """`results` has the runs of its stages, and no others."""

    id: str
    stages: list[StoredStage]
    results: Results

    def with_role(self, *roles: Role) -> list[StoredStage]:
        return [stored for stored in self.stages if stored.stage.role in roles]

    @property
    def defaults(self) -> list[Planned]:
        """The pilot's configurations, task by task."""
        return self.stages[0].configs

    @cached_property
    def tasks(self) -> list[Task]:
        ids, goals = [config.config_id for config in self.defaults], self.stages[-1].stage.goals
        configs = self.results.configs.set_index("config_id", drop=False).loc[ids].reset_index(drop=True)
        varying = [name for name in sweep.swept(configs) if name.startswith("env.")]
        found = []
        for number, (row, own) in enumerate(zip(configs.to_dict("records"), own_metrics(configs), strict=True)):
            metric, better = goals[number % len(goals)]
            metric = metric or own
            settings = [f"{name.removeprefix('env.')}={text_of(row[name])}" for name in varying if pd.notna(row[name])]
            is_less = better == "less" if better else is_cost(configs, metric)
            found.append(Task(" ".join([row["env"], *settings]), row["env"], metric, is_less))
        return found

    @cached_property
    def scoring(self) -> StoredStage | None:
        """The latest stage that has scored a winner and lacks no run. None if the search has not come so far."""
        latest_first = reversed(self.with_role("scoring"))
        return next((each for each in latest_first if not self.runs_of(each).configs["missing"].any()), None)

    @property
    def has_ended(self) -> bool:
        return self.scoring is self.stages[-1]

    @property
    def winner(self) -> list[Planned]:
        """Task by task. The scoring lists it before the defaults, unless it is the defaults."""
        return self.scoring.configs[: len(self.defaults)] if self.scoring else []

    @property
    def best(self) -> dict[str, Any]:
        """The winner's searched parameters."""
        return dict(self.scoring.stage.details["settings"][0]) if self.scoring else {}

    @cached_property
    def limit_keys(self) -> list[str]:
        """The settings that the search added to stop slow runs. They are no settings of a candidate."""
        return ["budget.steps"] if any(stored.stage.details["budget"] for stored in self.stages) else []

    def runs_of(self, *stages: StoredStage) -> Results:
        return _runs_of(self.results, list(stages))

    @cached_property
    def fresh(self) -> Results:
        """The runs of the winner and the defaults on the seeds that chose nothing."""
        return self.runs_of(*filter(None, [self.scoring]))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """For each task, a row of the winner, of the defaults, and of the winner less the defaults, seed by seed."""
        rows, fresh = [], self.fresh
        for task, *pair in zip(self.tasks, self.winner, self.defaults, strict=False):
            ids, runs = [config.config_id for config in pair], _with_column(fresh.runs, task.metric)
            summary = summary_of(fresh.configs, runs, task.metric).set_index("config_id").loc[ids]
            for name, row in zip(("winner", "defaults"), summary.itertuples(), strict=True):
                rows.append((task.name, name, task.metric, row.n, row.mean, row.low, row.high))
            samples = Samples.of(runs, task.metric)
            winner, defaults = (samples.each[position] for position in samples.axes.index.get_indexer(ids))
            gap, pairs = difference(winner, defaults), len(np.intersect1d(winner.seeds, defaults.seeds))
            ends = (gap.low, gap.high) if gap.low < gap.high else (np.nan, np.nan)
            rows.append((task.name, "difference", task.metric, pairs, gap.difference, *ends))
        return pd.DataFrame(rows, columns=["env", "of", "metric", "n", "mean", "low", "high"])

    def progress(self, metric: str, lower_is_better: bool) -> pd.DataFrame:
        """A row per round and environment, with the best and the median of its settings, for `plot_progress`."""
        rows, spent, sign = [], dict.fromkeys(self.results.configs["env"], 0), 1 if lower_is_better else -1
        for stored in self.stages:
            for env, runs in self.runs_of(stored).runs.groupby("env", sort=False):
                spent[env] += len(runs)
                if stored.stage.role == "round":
                    table = configuration_means(judge(runs, metric, lower_is_better), runs["config_id"])
                    losses = table["loss"].where(table["unsound"] == 0, np.inf)
                    figures = (sign * losses.min(), sign * losses.quantile(0.5, "lower"))
                    rows.append((runs["config_id"].iloc[0], env, metric, spent[env], *figures))
        found = pd.DataFrame(rows, columns=["config_id", "env", "metric", "runs", "best", "median"])
        return found.replace([np.inf, -np.inf], np.nan).dropna(subset="best")

    @property
    def stopped_runs(self) -> int:
        """Those that the search's limit on steps ended early."""
        limited = [stored for stored in self.stages if stored.stage.details["budget"]]
        runs = self.runs_of(*limited).runs
        return int((runs["episodes"] < runs["budget.episodes"]).sum())

    def cautions(self) -> Iterator[str]:
        """What a reader of the winner's scores must be told."""
        if not self.scoring:
            return
        yield from self.scoring.stage.details.get("cautions", ())
        if failed := int(self.runs_of(*self.with_role("pilot", "round", "race")).configs["failed"].sum()):
            yield f"{count(failed, 'run')} of the search failed, which counted against their settings"
        runs = self.fresh.runs
        for name, configs in (("winner", self.winner), ("defaults", self.defaults)):
            judged = pd.concat(
                judge(runs[runs["config_id"] == config.config_id], task.metric, task.lower_is_better)
                for task, config in zip(self.tasks, configs, strict=True)
            )
            for column, trouble in _TROUBLES.items():
                if troubled := int(judged[column].sum()):
                    yield f"{troubled:,} of the {len(judged):,} runs that score the {name} {trouble}"


def _with_column(runs: pd.DataFrame, metric: str) -> pd.DataFrame:
    return runs if metric in runs else runs.assign(**{metric: np.nan})
