"""A search as its stages record it. The terminal, the report and best.yaml all take its winner and scores from here."""

import json
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lcs_core.errors import count
from lcs_core.parameters import fields_of, with_neutral_values
from lcs_core.store.reader import StoredStage
from lcs_core.store.schema import Planned, built_in_classes
from lcs_core.store.seeds import Seeds
from lcs_core.store.stages import Role

from ..frames.labels import task_names
from ..frames.metrics import is_cost
from ..frames.results import Results
from .samples import Samples
from .summary import samples_of

_TROUBLES = {"failed": "failed", "undefined": "gave no value", "cut_short": "had truncated episodes that flatter"}


class Task(NamedTuple):
    """One of a search's environments, and what its runs were judged by."""

    name: str
    env: str
    metric: str
    lower_is_better: bool


def searches_in(results: Results) -> list["Search"]:
    """Oldest first."""
    return [Search(name, stages, results.of_stages(stages)) for name, stages in results.store.searches().items()]


def sweeps_in(results: Results) -> Results | None:
    """What sweeps asked for and what studies scored, as one sweep that has grown. None if there were only searches."""
    stages = results.store.stages()
    own = [stored for stored in stages if not stored.stage.search and stored.stage.role in ("sweep", "scoring")]
    if not any(stored.stage.search or stored.stage.study for stored in stages):
        return results
    return results.of_stages(own) if own else None


def against_the_defaults(samples: Samples, winner: str, defaults: str) -> str:
    """What is to be said of a winner, as the end of a sentence. Empty if there are too few runs for a test."""
    gap = samples.difference(winner, defaults)
    if not samples.places.at[winner, "is_solved"]:
        return "has not solved the task"
    if gap.p < 1 - samples.level:
        return f"is {'better' if gap.difference * samples.signs[winner] < 0 else 'worse'} than the defaults"
    return "" if np.isnan(gap.p) else "cannot be told from the defaults"


@dataclass(frozen=True)
class Search:
    """`results` has the runs of its stages, and no others."""

    id: str
    stages: list[StoredStage]
    results: Results

    def with_role(self, *roles: Role) -> list[StoredStage]:
        return [stored for stored in self.stages if stored.stage.role in roles]

    def runs_of(self, *stages: StoredStage) -> Results:
        return self.results.of_stages(stages)

    @property
    def defaults(self) -> list[Planned]:
        """The pilot's configurations, task by task."""
        return self.stages[0].configs

    @cached_property
    def tasks(self) -> list[Task]:
        design = self.results.only(self.defaults).design
        names, metrics = task_names(design), design.own_metrics
        return [
            Task(names[name], design.envs[name], metrics[name], is_cost(design.configs.loc[[name]], metrics[name]))
            for name in (config.config_id for config in self.defaults)
        ]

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
    def pairs(self) -> list[tuple[Task, str, str]]:
        """Each task, with the config_ids of the winner and of the defaults."""
        sides = zip(self.tasks, self.winner, self.defaults, strict=False)
        return [(task, winner.config_id, defaults.config_id) for task, winner, defaults in sides]

    @property
    def best(self) -> dict[str, Any]:
        """The winner's searched parameters."""
        return dict(self.scoring.stage.details["settings"][0]) if self.scoring else {}

    @property
    def space(self) -> dict[str, str]:
        """What was searched, by key. A search that has no winner has not recorded it."""
        return dict((self.scoring and self.scoring.stage.details.get("space")) or dict.fromkeys(self.best, ""))

    @property
    def command(self) -> str:
        """The `lcs run` that scores the winner: the search's own overrides, with a value for each searched key."""
        assert self.scoring
        details, winner = self.scoring.stage.details, self.winner[0]
        algorithm = winner.components[0]
        fields = fields_of(built_in_classes()[algorithm.target]) if algorithm.is_built_in else {}
        # A search that is older than a corrected default ran under the earlier value.
        earlier = {
            name: each for name, each in fields.items() if each.is_corrected and name not in algorithm.parameters
        }
        values = {f"algorithm.{name}": value for name, value in with_neutral_values(earlier, {}).items()}
        values |= {key: value_in(winner, key) for key in self.space} | self.best
        typed = {text.lstrip("+~").partition("=")[0]: text for text in details["overrides"]}
        kept = [
            text
            for key, text in typed.items()
            if key not in values and not re.match(r"search\b|cluster\b|out$|seeds$", key)
        ]
        kept += [f"{key}={_typed(value)}" for key, value in values.items()]
        kept.append(f"seeds={_typed_seeds(winner.seeds)}")
        folder = ["--config-dir", details["config_dir"]] if details.get("config_dir") else []
        return shlex.join(["lcs", "run", *folder, *kept])

    @cached_property
    def tried(self) -> Results:
        """The runs that chose the winner."""
        return self.runs_of(*(self.with_role("round", "race") or self.stages[:1]))

    @cached_property
    def fresh(self) -> Results:
        """The runs of the winner and the defaults on the seeds that chose nothing."""
        return self.runs_of(*filter(None, [self.scoring]))

    @cached_property
    def samples(self) -> Samples:
        """Those of `fresh`."""
        return samples_of(self.fresh)[1]

    @cached_property
    def scores(self) -> pd.DataFrame:
        """For each task, a row of the winner, of the defaults, and of the winner less the defaults, seed by seed."""
        rows = []
        for task, *ids in self.pairs:
            means, gap = self.samples.means.loc[ids], self.samples.difference(*ids)
            for name, row in zip(("winner", "defaults"), means.itertuples(), strict=True):
                rows.append((task.name, name, task.metric, row.n, row.mean, row.low, row.high))
            rows.append((task.name, "difference", task.metric, means["n"].min(), *gap[:3]))
        return pd.DataFrame(rows, columns=["env", "of", "metric", "n", "mean", "low", "high"])

    def progress(self, samples: Samples) -> pd.DataFrame:
        """From the samples of `tried`, a row per round and task, with the best and the median of its settings."""
        design, rows, spent = samples.design, [], 0
        for stored in self.stages:
            seeds = stored.configs[0].seeds
            spent += len(stored.configs) * seeds.count
            if stored.stage.role != "round":
                continue
            places = samples.where(seeds.holds(samples.judged["seed"].to_numpy())).places
            for _, ranked in places[places["is_ranked"]].groupby("task"):
                means = (ranked["loss"] * samples.signs[ranked.index]).to_numpy()
                rows.append((ranked.index[0], spent, means[0], means[(len(means) - 1) // 2]))
        about = design.table().assign(metric=samples.metrics, task=task_names(design))
        return pd.DataFrame(rows, columns=["config_id", "runs", "best", "median"]).join(about, on="config_id")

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
        for name, configs in (("winner", self.winner), ("defaults", self.defaults)):
            counts = self.samples.counts.loc[[config.config_id for config in configs]].sum()
            for column, trouble in _TROUBLES.items():
                if counts[column]:
                    runs = len(configs) * self.winner[0].seeds.count
                    yield f"{counts[column]:,} of the {runs:,} runs that score the {name} {trouble}"


def value_in(config: Planned, key: str) -> Any:
    """The value of a key of the algorithm, such as "algorithm.tau", or None if it has none."""
    value: Any = config.components[0].parameters
    for name in key.split(".")[1:]:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _typed_seeds(seeds: Seeds) -> str:
    if len(seeds.stretches) > 1:
        return _typed(list(seeds))
    ((start, stop),) = seeds.stretches
    return f"range({start},{stop})" if start else str(stop)


def _typed(value: Any) -> str:
    """As Hydra's grammar reads it back."""
    if isinstance(value, str) and re.fullmatch(r"(?!(true|false|null|inf|nan)$)[a-z_]\w*", value, re.IGNORECASE):
        return value
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
