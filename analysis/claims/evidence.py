"""What a study's runs say of each arm, and of the difference between two.

An arm that is not tuned has its runs as units. A tuned one has its searches, each with the mean of its winner's runs,
since another search would have found another winner.
"""

import functools
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lcs_core import InputError, Metric
from lcs_core.arrays import Floats
from lcs_core.errors import count
from lcs_core.store.schema import Planned
from lcs_core.store.seeds import Seeds

from ..frames.metrics import metric_of, references_beside
from ..frames.results import Results
from ..numerics.intervals import ALL_EQUAL, LEVEL, difference_interval, mean_interval
from ..stats import ranking
from ..stats.samples import Samples
from ..stats.summary import samples_of, summary_of
from .record import Scored, Side, StudyRecord, recording_stages
from .verdicts import Estimate

_RUNS_THAT_SHOW_A_CONSTANT = 10
_MARKS = {
    "†": "Some runs were cut short, which flatters a mean.",
    "‡": "An arm mostly did not solve its task.",
    "§": "Runs failed, are missing, or lack the metric.",
}


@dataclass(frozen=True)
class Units:
    """The values of one arm on one task.

    Attributes:
        values: One for each unit.
        pairing: The seeds, if the units are runs. Two arms with the same are compared seed by seed.
        bounds: Those of a run.
        overlap: Of the units, where their runs share data.
        spread: The standard deviation of single runs.
        runs: How many are stored.
        truncated: Those that had an episode truncated.
        cut_short: Those that look better than they are for it.
        shortfall: In what the metric needs.
        is_solved: Whether most of what the metric counts was neither cut short nor fell short.
        lack: What is wrong with the runs, if anything is. There is no verdict then.
    """

    values: Floats
    pairing: str | None = None
    bounds: tuple[float, float] = (-math.inf, math.inf)
    overlap: float = 0.0
    spread: float = math.nan
    runs: int = 0
    truncated: int = 0
    cut_short: int = 0
    shortfall: float = 0.0
    is_solved: bool = True
    lack: str = ""


def marks_of(*sides: Units) -> str:
    """The signs that stand beside a mean, or a difference of means."""
    applies = {
        "†": any(side.cut_short and side.is_solved for side in sides),
        "‡": not all(side.is_solved for side in sides),
        "§": any(side.lack for side in sides),
    }
    return "".join(mark for mark in _MARKS if applies[mark])


def about_marks(marks: Iterable[str]) -> list[str]:
    """A sentence for each sign that is among them."""
    used = "".join(marks)
    return [f"{mark}\N{NO-BREAK SPACE}{meaning}" for mark, meaning in _MARKS.items() if mark in used]


def estimate(units: Units, less: Units | None = None) -> Estimate:
    """The mean, or the difference of two means."""
    sides = [units, less] if less else [units]
    n, spread = min(len(side.values) for side in sides), math.hypot(*(side.spread for side in sides))
    bounds = min(side.bounds[0] for side in sides), max(side.bounds[1] for side in sides)
    overlap = np.array([side.overlap for side in sides])

    @functools.cache
    def found(level: float) -> tuple[float, float, float]:
        if less:
            paired = units.pairing is not None and units.pairing == less.pairing
            gap = difference_interval(
                units.values, less.values, paired=paired, bounds=bounds, level=level, overlap=overlap
            )
            value, low, high, reason = gap.difference, gap.low, gap.high, gap.no_interval
        else:
            _, value, _, low, high, reason = mean_interval(
                units.values, bounds=bounds, level=level, overlap=units.overlap
            )
        if reason == ALL_EQUAL and (n >= _RUNS_THAT_SHOW_A_CONSTANT or not (spread or units.pairing)):
            return value, value, value
        return value, low, high

    if not n:
        return Estimate(math.nan, lambda _: (math.nan, math.nan), 0, math.nan)
    return Estimate(found(LEVEL)[0], lambda level: found(level)[1:], n, spread)


def over_tasks(tasks: Sequence[Sequence[Units]]) -> Estimate:
    """The mean over tasks, each with one side or two. It holds for other tasks that are drawn as these were.

    Tasks share their seeds, and may share their searches, so the luck of those does not average out over tasks. The
    interval joins that of the tasks with that of the seeds or searches, each of which has its mean over the tasks.
    """
    values = np.array([estimate(*sides).value for sides in tasks])
    across = estimate(Units(values, spread=float(values.std(ddof=1)) if len(values) > 1 else math.nan))
    within = estimate(*map(_mean_over_tasks, zip(*tasks, strict=True)))

    def interval(level: float) -> tuple[float, float]:
        below, above = np.hypot(*(np.subtract(each.interval(level), each.value) for each in (across, within)))
        return across.value - below, across.value + above

    return across._replace(interval=interval)


def _mean_over_tasks(side: Sequence[Units]) -> Units:
    n = min(len(units.values) for units in side)
    pairings = {units.pairing for units in side}
    values = np.mean([units.values[:n] for units in side], axis=0)
    return Units(values, pairings.pop() if len(pairings) == 1 else None, spread=max(units.spread for units in side))


class Evidence:
    """A study, and the runs of these configurations.

    Attributes:
        record: What the folder records of it.
        results: The runs that score its arms and its paths, and none that chose anything.
    """

    def __init__(self, results: Results, record: StudyRecord, configs: Sequence[Planned]) -> None:
        self.record = record
        self._planned = {config.config_id: config for config in configs}
        self.results = results.only(self._planned.values())
        self._samples = functools.cache(self._read_samples)
        self._summary = functools.cache(self._read_summary)
        self.units = functools.cache(self._units_of)

    @classmethod
    def of(cls, results: Results) -> "Evidence":
        """Of the folder's latest study. Raises InputError if it has none."""
        if not (stages := recording_stages(results.store)):
            raise InputError(
                f"{results.path} holds no study, so it has no claims. `lcs study NAME out={results.path}` adds one, "
                "and `lcs reproduce` that of the two papers. Both use the runs that are there"
            )
        return cls(results, StudyRecord.from_stored(stages[-1].stage.details["record"]), stages[-1].configs)

    def runs_of(self, scored: Sequence[Scored]) -> Results:
        return self.results.only(
            self._planned[each.config_id]._replace(seeds=Seeds.from_json(each.seeds)) for each in scored
        )

    def metric(self, side: Side) -> Metric:
        """With the direction that the study gives it, if it does."""
        cell = self.record.cells[side.cell]
        configs = self.results.configs
        own = configs[configs["config_id"].isin([each.config_id for each in cell.scored])]
        declared = metric_of(own, side.metric)
        return replace(declared, better=cell.better) if side.metric == cell.metric else declared

    def _runs_by(self, algorithm: str) -> Results:
        configs = self.results.configs
        return self.results.selected(configs[configs["algorithm"] == algorithm])

    def _read_samples(self, metric: str, algorithm: str) -> Samples | InputError:
        """Apart for each algorithm, since two may declare different things of one metric."""
        try:
            return samples_of(self._runs_by(algorithm), metric)[1]
        except InputError as error:
            return error

    def _read_summary(self, metric: str, algorithm: str) -> pd.DataFrame | None:
        if isinstance(samples := self._samples(metric, algorithm), InputError):
            return None
        return summary_of(self._runs_by(algorithm), samples)

    def _algorithm(self, scored: Scored) -> str:
        return self._planned[scored.config_id].components[0].label

    def references(self, side: Side) -> dict[str, float]:
        """The task's figures that give scale to the mean, by their titles."""
        scored = self.record.cells[side.cell].scored
        if not scored or (summary := self._summary(side.metric, self._algorithm(scored[0]))) is None:
            return {}
        rows = summary[summary["config_id"].isin([each.config_id for each in scored])]
        return {each.title: rows[name].mean() for name, each in references_beside(rows, side.metric).items()}

    def values(self, scored: Scored, metric: str) -> pd.DataFrame:
        """The `seed` of each of its stored runs, and the `value` with which it counts."""
        if isinstance(samples := self._samples(metric, self._algorithm(scored)), InputError):
            return self.runs_of([scored]).outcomes[["seed"]].assign(value=math.nan)
        return _rows_of(samples, scored)[["seed", "value"]]

    def _units_of(self, side: Side) -> Units:
        cell = self.record.cells[side.cell]
        units = self.units_of(cell.scored, side.metric, bool(cell.repeats))
        if len(cell.scored) < cell.repeats:
            reason = cell.trouble or "The study has not come so far."
            return replace(units, lack=f"{len(cell.scored)} of its {cell.repeats} searches have a winner. {reason}")
        return units

    def units_of(self, scored: Sequence[Scored], metric: str, is_tuned: bool = False) -> Units:
        if not scored:
            return Units(np.zeros(0))
        samples = self._samples(metric, self._algorithm(scored[0]))
        if isinstance(samples, InputError):
            return Units(np.zeros(0), lack=f"{samples}.")
        parts = [_rows_of(samples, each) for each in scored]
        runs, first = pd.concat(parts), scored[0].config_id
        valued = runs["value"][np.isfinite(runs["value"])]
        values, overlap = valued.to_numpy(), samples.overlap(first)
        if is_tuned:
            values = np.array([part["value"].mean() for part in parts if part["value"].notna().any()])
            # However often it is searched, the data is the same.
            overlap *= valued.var() / values.var(ddof=1) if overlap and len(values) > 1 and values.var() else 0
        tally = ranking.tally(runs, np.zeros(len(runs), int), 1).iloc[0]
        return Units(
            values,
            None if is_tuned or len(valued) < len(runs) else runs["seed"].to_numpy().tobytes().hex(),
            samples.bounds(first),
            overlap,
            valued.std(),
            len(runs),
            int(runs["truncated"].sum()),
            int((runs["cut"] > 0).sum()),
            tally["shortfall"],
            bool(tally["is_solved"]),
            _lack(runs, sum(Seeds.from_json(each.seeds).count for each in scored), metric),
        )


def _rows_of(samples: Samples, scored: Scored) -> pd.DataFrame:
    position = samples.design.ids.get_loc(scored.config_id)
    rows = samples.judged.iloc[slice(*samples.judged["position"].searchsorted([position, position + 1]))]
    return rows[Seeds.from_json(scored.seeds).holds(rows["seed"].to_numpy())]


def _lack(runs: pd.DataFrame, planned: int, metric: str) -> str:
    troubles = {
        "failed": int(runs["failed"].sum()),
        "are missing": planned - len(runs),
        f"have no {metric}": int((runs["lost"] & ~runs["failed"]).sum()),
    }
    found = [f"{number:,} {words}" for words, number in troubles.items() if number]
    return f"Of its {count(planned, 'run')}, {' and '.join(found)}." if found else ""
