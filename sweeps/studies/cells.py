"""Finding the arms and tasks that a claim, a path or an output names."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import pandas as pd

from lcs_analysis.claims.record import Cell, Side
from lcs_analysis.frames.configs import settings_of
from lcs_analysis.frames.declarations import declared_in
from lcs_analysis.frames.design import Design
from lcs_analysis.frames.metrics import from_curve, metric_of
from lcs_analysis.frames.reading import text_of
from lcs_core import InputError, Metric
from lcs_core.declarations import ENGINE_METRICS
from lcs_core.envs.task import exact_figures
from lcs_core.errors import suggest

from ..components.instances import as_planned, build
from ..config.values import Settings
from ..planning.options import SECTIONS
from ..searching.judging import ENGINE_CURVES
from .arms import ArmOnTask
from .study_file import StudyFile


def is_selection(key: str) -> bool:
    return key.partition(".")[0] in SECTIONS


class NoSuchTask(InputError):
    """It is no mistake in the file if the command has set one of the `keys`."""

    def __init__(self, message: str, keys: Collection[str]) -> None:
        super().__init__(message)
        self.keys = set(keys)


class Cells:
    """Those of one file. They are numbered from `first`, since a study may join several files."""

    def __init__(self, file: StudyFile, planned: Sequence[ArmOnTask], first: int) -> None:
        self.file, self.planned = file, dict(enumerate(planned, first))
        self.arms = list(dict.fromkeys(each.arm for each in planned))
        self._heading = file.heading

    @cached_property
    def _configs(self) -> pd.DataFrame:
        return settings_of({each.config.config_id: each.config for each in self.planned.values()}.values())

    @cached_property
    def _own_metrics(self) -> pd.Series:
        return Design(self._configs).own_metrics

    def own_metric(self, cell: int) -> str:
        return self._heading.metric or str(self._own_metrics[self.planned[cell].config.config_id])

    def metric(self, side: Side, may_be_curve: bool = False) -> Metric:
        """Raises InputError if its runs will not have it."""
        config = self._configs[self._configs["config_id"] == self.planned[side.cell].config.config_id]
        better = self._heading.better if side.metric == self.own_metric(side.cell) else None
        (declared,) = declared_in(config)
        known = [*ENGINE_METRICS, *declared.algorithm.metrics, *declared.env.metrics, "misled_cells"]
        name = derived.curve if (derived := from_curve(side.metric)) else side.metric
        # A plug-in may report what it does not declare.
        if name not in known and all(part.is_built_in for part in self.planned[side.cell].config.components):
            raise InputError(f"the arm {self.planned[side.cell].arm} has no metric '{name}'; {suggest(name, known)}")
        if name in ENGINE_CURVES and not (derived or may_be_curve):
            raise InputError(f"{name} is a curve. Write final_{name}, or add one of at, area and time_to")
        episodes = self.planned[side.cell].settings.get("budget.episodes", math.inf)
        if derived and name in ENGINE_CURVES and derived.kind in ("value", "area") and (derived.at or 0) > episodes:
            raise NoSuchTask(f"a run of {episodes:,.0f} episodes has no {side.metric}", ["budget.episodes"])
        metric = metric_of(config, side.metric)
        return replace(metric, better=better or metric.better)

    def recorded(self, cell: int) -> Cell:
        """Without its runs."""
        planned, metric = self.planned[cell], self.own_metric(cell)
        axes = {key: planned.settings[key] for key in planned.axes}
        found = Cell(planned.arm, planned.settings["env"], axes, metric, self.metric(Side(cell, metric)).better)
        if not planned.problem:
            return found
        tuning = self.file.tuning
        return replace(found, repeats=tuning.repeats, space=planned.problem.space.as_text, method=tuning.method)

    def task(self, cell: int, apart_from: Collection[str] = ()) -> tuple[Any, ...]:
        planned = self.planned[cell]
        return tuple((key, planned.settings[key]) for key in ("env", *planned.axes) if key not in apart_from)

    def select(self, arm: Any, selection: Settings) -> list[int]:
        """The cells of this arm, or of all, that have these settings."""
        if arm is not None and str(arm) not in self.arms:
            raise InputError(f"there is no arm '{arm}'; {suggest(str(arm), self.arms)}")
        found = [cell for cell, planned in self.planned.items() if arm is None or planned.arm == str(arm)]
        for key, wanted in selection.items():
            values = wanted if isinstance(wanted, list) and wanted else [wanted]
            for value in (each for each in values if not any(self.planned[cell].has(key, each) for cell in found)):
                settings = [self.planned[cell].settings for cell in found]
                known = dict.fromkeys(text_of(each[key]) for each in settings if key in each)
                hint = suggest(str(value), known) if known else suggest(key, settings[0])
                subject = "the study" if arm is None else f"the arm {arm}"
                raise NoSuchTask(f"{subject} has no {key}={value}; {hint}", selection)
            found = [cell for cell in found if any(self.planned[cell].has(key, each) for each in values)]
        return found

    def exact_figure(self, cells: Sequence[int], name: str) -> float:
        if len({self.planned[cell].config.env for cell in cells}) > 1:
            raise InputError("an exact figure is that of one task. Choose it, as with env: NAME")
        planned = self.planned[cells[0]]
        env = planned.config.components[1]
        with as_planned([env], planned.plan.assets):
            if name not in (figures := exact_figures(build(env, planned.plan.assets))):
                raise InputError(f"env={env.label} has no exact figure '{name}'; {suggest(name, figures)}")
            return float(figures[name]())

    def changed_by_the_command(self, cells: Iterable[int], selection: Collection[str]) -> list[str]:
        """The typed keys that make these cells other experiments than the file's."""
        changed: list[str] = []
        for planned in (self.planned[cell] for cell in cells):
            places = planned.request.grids[0].places
            typed = [
                key.lstrip("+")
                for key in self.file.typed
                if places.get(key.lstrip("+")) != self.file.place("arms", planned.arm)
            ]
            changed += [key for key in typed if key in planned.settings and key not in selection]
            own = ("metric", "better", f"arms.{planned.arm}.", *(["tuning"] if planned.problem else []))
            changed += [key for key in self.file.typed_own if key.startswith(own) and not key.endswith(".seeds")]
        return [key for key in dict.fromkeys(changed) if "record." not in key]
