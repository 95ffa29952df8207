"""Runs as one sample per configuration. A sweep's means, differences and ranks all come from here."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lcs_core import InputError
from lcs_core.arrays import Floats, Ints
from lcs_core.store.stages import Goal

from ..frames.declarations import CARRIED, DECLARATIONS, with_goals
from ..frames.design import Design
from ..frames.metrics import bounds_of, check_metric, is_cost, overlap_of
from ..numerics.intervals import LEVEL, Difference, difference_interval, mean_intervals
from ..numerics.moments import Moments
from . import ranking
from .judging import judge

PROBLEMS = ("failed", "missing", "undefined", "truncated", "cut_short")


class Sample(NamedTuple):
    """The runs of one configuration that have a value, in the order of their seeds."""

    seeds: Ints
    values: Floats


@dataclass(frozen=True)
class Samples:
    """Configurations, and so revisions, are never pooled. Its frames and series are indexed by config_id.

    Attributes:
        design: The configurations.
        metrics: What each is judged by.
        judged: From `judge`, with each run's `seed` and the `position` of its configuration, and sorted by those two.
        missing: The count of each one's planned runs that are not stored, if that is known.
        level: That of the intervals.
    """

    design: Design
    metrics: pd.Series
    judged: pd.DataFrame
    missing: Any = 0
    level: float = LEVEL

    @classmethod
    def of(
        cls,
        runs: pd.DataFrame,
        metric: str | None = None,
        *,
        configs: pd.DataFrame | None = None,
        lower_is_better: bool | None = None,
        level: float = LEVEL,
    ) -> "Samples":
        """By default, each task's own metric. With the rows of `Results.configs`, the runs need no settings."""
        design = Design(runs if configs is None else configs)
        if "seed" not in runs or runs.duplicated(["config_id", "seed"]).any():
            raise InputError("The frame needs a seed column, and must hold each run (config_id and seed) only once")
        metrics = pd.Series(metric, design.ids, "str") if metric else design.own_metrics
        for name in metrics.unique() if metric or configs is None else ():
            check_metric(runs, name)
        if lower_is_better is not None:
            goals = [Goal(name, "less" if lower_is_better else "more") for name in metrics]
            design = Design(with_goals(design.configs, goals).reset_index())
        missing = 0 if configs is None else configs["missing"].to_numpy()
        return cls(design, metrics, _judged(runs, design, metrics), missing, level)

    def under(self, runs: pd.DataFrame, metric: str) -> "Samples":
        """The same runs, judged by another of their metrics."""
        metrics = pd.Series(metric, self.design.ids, "str")
        return replace(self, metrics=metrics, judged=_judged(runs, self.design, metrics))

    def where(self, is_kept: Any) -> "Samples":
        """The same configurations, with some of the rows of `judged`."""
        return replace(self, judged=self.judged[np.asarray(is_kept)])

    @cached_property
    def _valued(self) -> pd.DataFrame:
        return self.judged[np.isfinite(self.judged["value"])]

    @cached_property
    def _each(self) -> dict[str, Sample]:
        ends = np.cumsum(np.bincount(self._valued["position"], minlength=len(self.design.ids)))[:-1]
        parts = (np.split(self._valued[name].to_numpy(), ends) for name in ("seed", "value"))
        return dict(zip(self.design.ids, map(Sample, *parts), strict=False))

    def sample(self, config_id: str) -> Sample:
        return self._each[config_id]

    @cached_property
    def _about(self) -> pd.DataFrame:
        """What is declared of each one's metric and task."""
        configs, size = self.design.configs, len(self.design.ids)
        ends = self._valued.groupby("position")["value"].agg(["min", "max"]).reindex(range(size)).to_numpy()
        found = np.zeros((3, size))
        for name, rows in configs.groupby(self.metrics).indices.items():
            own = configs.take(rows)
            found[:2, rows] = bounds_of(own, name, ends[rows, 0])[0], bounds_of(own, name, ends[rows, 1])[1]
            found[2, rows] = 1 if is_cost(own, name) else -1
        about = pd.DataFrame(found.T, self.design.ids, ["low", "high", "sign"])
        return about.assign(overlap=overlap_of(configs))

    @property
    def signs(self) -> pd.Series:
        """1 where less is better, and else -1."""
        return self._about["sign"]

    def bounds(self, config_id: str) -> tuple[float, float]:
        return self._about.at[config_id, "low"], self._about.at[config_id, "high"]

    def overlap(self, config_id: str) -> float:
        return float(self._about.at[config_id, "overlap"])

    def is_paired(self, config_id: str, baseline_id: str) -> bool:
        """Whether both have the same seeds, whose runs share random numbers."""
        seeds = self.sample(config_id).seeds
        return len(seeds) > 0 and np.array_equal(seeds, self.sample(baseline_id).seeds)

    def difference(self, config_id: str, baseline_id: str) -> Difference:
        (low, high), (other_low, other_high) = self.bounds(config_id), self.bounds(baseline_id)
        return difference_interval(
            self.sample(config_id).values,
            self.sample(baseline_id).values,
            paired=self.is_paired(config_id, baseline_id),
            bounds=(min(low, other_low), max(high, other_high)),
            level=self.level,
            overlap=max(self.overlap(config_id), self.overlap(baseline_id)),
        )

    @cached_property
    def means(self) -> pd.DataFrame:
        """n, mean, sd, low, high and no_interval."""
        about, ordered = self._about, self._valued.sort_values("value")
        moments = Moments.of(ordered["value"].to_numpy(), ordered["position"].to_numpy(), len(about))
        found = mean_intervals(moments, about[["low", "high"]].to_numpy().T, self.level, about["overlap"].to_numpy())
        return pd.DataFrame(found._asdict(), about.index).astype({"no_interval": "str"})

    @cached_property
    def counts(self) -> pd.DataFrame:
        """Of the runs that a mean leaves out, and of those in it that had episodes truncated."""
        marks = self.judged[["failed", "undefined", "truncated"]].assign(cut_short=self.judged["cut"] > 0)
        counts = marks.groupby(self.judged["position"]).sum().reindex(range(len(self.design.ids)), fill_value=0)
        return counts.assign(missing=self.missing)[list(PROBLEMS)].astype("int64").set_axis(self.design.ids)

    @cached_property
    def places(self) -> pd.DataFrame:
        """From `ranking.places`: task by task, and best first. Of tied ones, that nearest the defaults leads."""
        design = self.design
        table = ranking.tally(self.judged, self.judged["position"].to_numpy(), len(design.ids), self.missing)
        table = ranking.places(table.set_axis(design.ids), design.tasks).assign(task=design.tasks)
        among_equals = design.precedence if table.duplicated(["task", "place"]).any() else design.tasks
        return table.take(np.lexsort((among_equals, table["place"], design.tasks)))

    @property
    def summary(self) -> pd.DataFrame:
        rivals = self.places.groupby("task")["task"].transform("size") - 1
        ranks = self.places[["rank", "tied"]].assign(rivals=rivals, solved=self.places["is_solved"])
        return self.table(self.means.join(ranks).loc[ranks.index])

    @cached_property
    def standings(self) -> pd.DataFrame:
        """Each one's `standing` against the best of its task, its `gap` from that, and the corrected p of the gap."""
        places = self.places
        standing = np.select(
            [
                places["is_solved"] & places["is_ranked"],
                (places["lost"] == 0) & (self.counts["missing"] == 0)[places.index],
            ],
            [ranking.CLOSE, ranking.UNSOLVED],
            ranking.UNRANKED,
        )
        table = pd.DataFrame(np.nan, places.index, ["gap", "gap_low", "gap_high", "p_holm"])
        table["standing"] = pd.Series(standing, places.index, "str")
        for _, rivals in places[standing == ranking.CLOSE].groupby("task"):
            best, others = rivals.index[0], rivals.index[1:]
            if len(others):
                gaps = [self.difference(other, best) for other in others]
                table.loc[others, ["gap", "gap_low", "gap_high"]] = [gap[:3] for gap in gaps]
                p = pd.Series([self._p_of_being_behind(*each, best) for each in zip(gaps, others, strict=True)], others)
                table.loc[p.dropna().index, "p_holm"] = ranking.corrected_for_the_best(p.dropna().to_numpy())
            table.loc[rivals.index[rivals["place"] == rivals["place"].iloc[0]], "standing"] = ranking.BEST
        return table.assign(standing=table["standing"].mask(table["p_holm"] < 1 - self.level, ranking.BEHIND))

    def _p_of_being_behind(self, gap: Difference, config_id: str, best: str) -> float:
        """In the metric or in what it needs, at the price of two tests."""
        if self.places.at[config_id, "shortfall"] == self.places.at[best, "shortfall"]:
            return gap.p
        is_worse = gap.difference * self.signs[best] > 0
        return float(2 * np.fmin(self._shortfalls.difference(config_id, best).p, gap.p if is_worse else np.nan))

    @cached_property
    def _shortfalls(self) -> "Samples":
        shares = pd.Series("", self.design.ids)
        return replace(self, metrics=shares, judged=self.judged.assign(value=self.judged["shortfall"]))

    def table(self, figures: pd.DataFrame) -> pd.DataFrame:
        """Figures by config_id, after the swept settings and before the counts of problems and the declarations."""
        about = self.design.table()
        carried = [name for name in CARRIED if name in about]
        parts = [about.drop(columns=carried), self.metrics.rename("metric"), figures, self.counts, about[carried]]
        return pd.concat([part.loc[figures.index] for part in parts], axis=1).rename_axis("config_id").reset_index()


def _judged(runs: pd.DataFrame, design: Design, metrics: pd.Series) -> pd.DataFrame:
    position, (kinds, names) = design.ids.get_indexer(runs["config_id"]), metrics.factorize()
    runs = runs.reset_index(drop=True).assign(**{DECLARATIONS: design.configs[DECLARATIONS].array[position]})
    parts = [judge(rows, names[kind]) for kind, rows in runs.groupby(kinds[position])] or [judge(runs, "")]
    return pd.concat(parts).sort_index().assign(position=position, seed=runs["seed"]).sort_values(["position", "seed"])
