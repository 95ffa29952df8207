"""Choosing the figures that fit a sweep. No figure averages over a setting: each shows a slice, and says which."""

import itertools
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..figures import look
from ..figures.drawing import Drawing, file_name
from ..figures.style import MAX_SERIES, STANDINGS
from ..frames.design import Design
from ..frames.labels import short_name
from ..frames.reading import rounded_texts
from ..frames.settings import in_order, is_number, levels
from ..stats import ranking
from .analysis import Analysis
from .catalog import KINDS

_MAX_HEAT_MAPS = 3
_MAX_SETTINGS = 8
_MAX_CURVE_SLICES = 3
_MAX_OTHER_CURVES = 8
_MAX_RANKED_ROWS = 12
_MAX_FOREST_ROWS = 40


class Choice(NamedTuple):
    kind: str
    ids: pd.Index
    of: list[str]
    caption: str
    name: str = ""  # what tells its file from others of its kind and its settings


class FigureChoice:
    """The figures of one environment in which some run has a value. Slices pass through its first in rank, or near."""

    def __init__(self, analysis: Analysis, env: str) -> None:
        self._analysis, self.env = analysis, env
        self._rows = analysis.summary[analysis.summary["env"] == env]
        self._design = Design(self._rows)
        self._factors = self._design.factors
        rows = self._rows[self._rows["n"] > 0]
        self._ranked = pd.Index(
            rows.sort_values("standing", key=lambda each: each != ranking.BEST, kind="stable").config_id
        )
        counts = self._factors.nunique()
        self._axes = list(counts[counts > 1].sort_values(ascending=False, kind="stable").index[:_MAX_SETTINGS])

    def drawing(self, choice: Choice) -> Drawing:
        analysis, rows = self._analysis, self._rows[self._rows["config_id"].isin(choice.ids)]
        with look.changed(labels={STANDINGS[ranking.BEST]: "the winner"} if analysis.search else {}):
            figure = KINDS[choice.kind](analysis, rows, choice.of)
        owner = [f"search_{analysis.search.id[:8]}"] if analysis.search else []
        name = file_name(
            *owner, self.env, rows["metric"].iloc[0], choice.kind, *choice.of, *filter(None, [choice.name])
        )
        return Drawing(name, f"{self.env}: {choice.caption}", figure)

    @cached_property
    def answer(self) -> Choice:
        """The one picture that shows best how the configurations compare."""
        if len(self._rows) == 1:
            return next(self.curves(), self._ranking())
        if self._analysis.is_numbered:
            return next(self._scatters(), self._ranking())
        for choice in self._heat_maps[:1]:
            if self._ranked[0] in choice.ids:
                return choice
        is_one_line = len(self._factors.columns) == 1 and self._factors.notna().all(axis=None)
        if is_one_line and all(map(is_number, levels(self._factors.iloc[:, 0]))):
            return next(self._sensitivities(), self._ranking())
        return self._ranking()

    def settings(self) -> Iterator[Choice]:
        """What each setting does."""
        terms = self._analysis.importance[self._analysis.importance["env"] == self.env]
        if len(self._axes) > 2 and terms["share"].notna().any():
            yield Choice("importance", self._design.ids, [], "which settings matter.")
        if self._analysis.is_numbered:
            yield from self._scatters()
        else:
            yield from self._heat_maps
            if not any(len(choice.ids) == len(self._rows) for choice in self._heat_maps):  # which has shown it all
                yield from self._sensitivities()

    def _ranking(self) -> Choice:
        shown = (
            f"the first {_MAX_RANKED_ROWS} of {len(self._ranked):,}" if len(self._ranked) > _MAX_RANKED_ROWS else "the"
        )
        return Choice("ranking", self._ranked[:_MAX_RANKED_ROWS], [], f"{shown} configurations, in their order.")

    def _slices(self, *along: str) -> list[pd.Index]:
        """Those that have a value: the largest first, then the nearest to the first in rank."""
        held = self._factors.drop(columns=list(along))
        first = held.loc[self._ranked[0]]
        about = {"distance": (held.ne(first) & held.notna() & first.notna()).sum(axis="columns")}
        about |= {"n": self._design.configs["n"], "place": pd.Series(range(len(self._ranked)), self._ranked)}
        members = self._design.slices(along).join(pd.DataFrame(about), on="config_id")
        slices = members.groupby("slice").agg({"config_id": "size", "distance": "max", "place": "min", "n": "max"})
        slices = slices[(slices["config_id"] > 1) & (slices["n"] > 0)]
        order = slices.sort_values(["config_id", "distance", "place"], ascending=[False, True, True]).index
        return [pd.Index(members.loc[members["slice"] == at, "config_id"]) for at in order[: MAX_SERIES + 1]]

    def _name(self, axis: str) -> str:
        return short_name(self._rows, axis)

    def _held(self, ids: pd.Index) -> str:
        """The swept settings that are the same throughout a slice, as the end of a sentence."""
        values = [
            f"{self._name(name)}={rounded_texts(self._factors[name])[column.dropna().index[0]]}"
            for name, column in self._factors.loc[ids].items()
            if column.nunique() == 1
        ]
        return f", at {', '.join(values)}." if values else "."

    @cached_property
    def _heat_maps(self) -> list[Choice]:
        found = []
        for x, y in itertools.combinations(self._axes, 2):
            for cells in self._slices(x, y)[:1]:
                places = self._factors.loc[cells, [x, y]]
                shape = places.nunique()
                is_grid = shape.min() > 1 and shape.max() > 2 and len(cells) >= 0.75 * shape.prod()
                if is_grid and not places.duplicated().any():
                    found.append(
                        Choice("heat-map", cells, [x, y], f"{self._name(x)} × {self._name(y)}{self._held(cells)}")
                    )
        return sorted(found, key=lambda choice: -len(choice.ids))[:_MAX_HEAT_MAPS]

    def _sensitivities(self) -> Iterator[Choice]:
        for axis in self._axes:
            lines = self._slices(axis)
            if len(shown := pd.Index(np.concatenate([[], *lines[:MAX_SERIES]])).unique()) > 2:
                caption = f"sensitivity to {self._name(axis)}{self._held(shown)}"
                if len(lines) > MAX_SERIES:
                    caption += f" Of the other settings, only the {MAX_SERIES} nearest the first in rank are drawn."
                yield Choice("sensitivity", shown, [axis], caption)

    def _scatters(self) -> Iterator[Choice]:
        """The settings that matter most come first."""
        terms = self._analysis.importance.query("env == @self.env and kind == 'parameter'")
        for axis in [*dict.fromkeys([*terms["setting"], *self._axes])][:_MAX_SETTINGS]:
            if self._factors.loc[self._ranked, axis].notna().any():
                yield Choice("scatter", self._ranked, [axis], f"each configuration by its {self._name(axis)}.")

    def curves(self) -> Iterator[Choice]:
        """Of every configuration if there are few. Else of a slice along each main axis, or some from best to worst."""
        chosen, ending = self._ranked[_spread(len(self._ranked), MAX_SERIES)], "."
        means = self._analysis.curves(rows := self._rows[self._rows["config_id"].isin(chosen)])
        if not (main := self._analysis.main_curves(rows)):
            return
        lines: dict[str, pd.Index] = {}
        if len(chosen) < len(self._ranked):
            ending = f" of {len(chosen)} configurations, from the first in rank to the last."
            axes = [] if self._analysis.is_numbered else self._axes[: min(_MAX_CURVE_SLICES, len(self._axes) - 1)]
            lines = {axis: in_order(self._factors.loc[line]) for axis in axes for line in self._slices(axis)[:1]}
        for axis, line in lines.items():
            caption = f"learning curves by {self._name(axis)}{self._held(line)}"
            yield Choice("curves", line[_spread(len(line), MAX_SERIES)], main, caption, axis)
        if not lines:
            yield Choice("curves", chosen, main, f"learning curves{ending}")
        others = [name for name in means.loc[means["mean"] != 0, "curve"].unique() if name not in main]
        for name in others[:_MAX_OTHER_CURVES]:
            yield Choice("curves", chosen, [name], f"the {name} curves{ending}")

    def forest(self) -> Iterator[Choice]:
        rows = self._analysis.comparison.query("env == @self.env").dropna(subset="difference").sort_values("difference")
        caption = "differences from the baseline."
        if len(rows) > _MAX_FOREST_ROWS:
            caption += f" {_MAX_FOREST_ROWS} of {len(rows):,} are drawn, evenly spaced from the lowest to the highest."
        if len(rows) > 1:
            yield Choice("forest", pd.Index(rows["config_id"])[_spread(len(rows), _MAX_FOREST_ROWS)], [], caption)


def _spread(size: int, count: int) -> Any:
    """At most `count` of so many places, evenly spaced, with both ends."""
    return np.linspace(0, size - 1, min(count, size)).round().astype(int)
