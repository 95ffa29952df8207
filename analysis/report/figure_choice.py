"""Choosing the figures that fit a sweep. No figure averages over a setting: each shows a slice, and says which."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ..figures import look, plot_curves, plot_forest, plot_heat_map, plot_importance, plot_scatter, plot_sensitivity
from ..figures.drawing import Drawing, file_name
from ..figures.sampled import plot_progress
from ..figures.slices import slices
from ..figures.style import MAX_SERIES
from ..frames import swept_settings as sweep
from ..frames.metrics import curve_of, measured_metrics, metric_of, own_metrics
from ..frames.reading import rounded_texts
from ..stats.comparisons import baselines
from .analysis import Analysis
from .tables import MAX_ROWS

_MAX_HEAT_MAPS = 3
_MAX_SENSITIVITIES = 6
_MAX_CURVE_SLICES = 3
_MAX_OTHER_CURVES = 12
_MAX_FOREST_ROWS = 40
_MAX_SCATTERS = 12


@dataclass(frozen=True)
class FigureChoice:
    """The figures of some environments that have the same configurations."""

    analysis: Analysis
    _found_slices: dict[tuple[str, ...], list[pd.Index]] = field(default_factory=dict, init=False)

    def drawings(self) -> Iterator[Drawing]:
        analysis = self.analysis
        if analysis.search and len(analysis.progress):
            yield Drawing("progress", "The search, round by round.", plot_progress(analysis.progress))
        if analysis.importance["share"].notna().any():
            caption = "Which settings matter" + ", on a log scale" * analysis.is_logarithmic
            yield Drawing("importance", f"{caption}.", plot_importance(analysis.importance))
        if analysis.is_sampled:
            yield from (*self.scatters(), *self.curves())
        else:
            yield from (*self.heat_maps(), *self.curves(), *self.sensitivities(), *forest(analysis.comparison))

    @property
    def summary(self) -> pd.DataFrame:
        return self.analysis.summary

    @cached_property
    def baseline_id(self) -> str:
        """The configuration that slices pass through, or near."""
        configs = self.analysis.configs
        return str(baselines(configs[configs["config_id"].isin(self.analysis.baseline[1])], None).idxmax())

    @cached_property
    def _axes(self) -> pd.DataFrame:
        """What varies besides the environment, by config_id."""
        axes = sweep.factors(sweep.settings_of(self.summary)).drop(columns="env")
        return axes.loc[:, axes.nunique(dropna=False) > 1]

    @cached_property
    def _variant(self) -> pd.Series:
        """A number that a configuration shares with its likes in the other environments."""
        return sweep.group_numbers(self._axes, self._axes.columns)

    def _slices(self, *along: str) -> list[pd.Index]:
        """Sets of configurations that differ only in these settings: the largest first, then nearest the baseline."""
        if along not in self._found_slices:
            self._found_slices[along] = self._find_slices(along)
        return self._found_slices[along]

    def _find_slices(self, along: tuple[str, ...]) -> list[pd.Index]:
        settings = sweep.settings_of(self.summary)
        held = self._axes.drop(columns=list(along))
        base, is_set = held.loc[self.baseline_id], held.notna()
        scores = {
            "size": self._variant,
            "distance": (held.ne(base) & is_set & base.notna()).sum(axis="columns"),
            "changes": sweep.distance_from_defaults(settings.drop(columns=[*set(along) - {"algorithm"}])),
        }
        members = slices(settings, along).join(pd.DataFrame(scores), on="config_id")
        ranked = members.groupby("slice").agg({"size": "nunique", "distance": "max", "changes": "max"})
        ranked = ranked.query("size > 1").sort_values(list(scores), ascending=[False, True, True], kind="stable")
        return [pd.Index(members.loc[members["slice"] == at, "config_id"]) for at in ranked.index[: MAX_SERIES + 1]]

    def _rows(self, config_ids: pd.Index) -> pd.DataFrame:
        return self.summary[self.summary["config_id"].isin(config_ids)]

    def _held(self, config_ids: pd.Index) -> str:
        """The swept settings that are the same throughout a slice, as the end of a sentence."""
        values = [
            f"{sweep.short_name(self.summary, name)}={rounded_texts(self._axes[name])[column.dropna().index[0]]}"
            for name, column in self._axes.loc[config_ids].items()
            if column.nunique() == 1
        ]
        return f", at {', '.join(values)}." if values else "."

    @cached_property
    def _by_levels(self) -> list[str]:
        """The axes, those with the most values first."""
        counts = self._axes.nunique()
        return list(counts[counts > 1].sort_values(ascending=False, kind="stable").index)

    def heat_maps(self) -> Iterator[Drawing]:
        found = []
        for pair in itertools.combinations(self._by_levels[: 2 * _MAX_SENSITIVITIES], 2):
            for cells in self._slices(*pair)[:1]:
                shape, filled = self._axes.loc[cells, list(pair)].nunique(), self._variant[cells].nunique()
                rows = self._rows(cells)
                is_grid = shape.min() > 1 and shape.max() > 2 and filled >= 0.75 * shape.prod()
                if is_grid and rows["n"].any() and not rows.duplicated(["env", *pair]).any():
                    found.append((filled, pair, cells))
        for _, (x, y), cells in sorted(found, key=lambda entry: -entry[0])[:_MAX_HEAT_MAPS]:
            caption = f"{sweep.short_name(self.summary, x)} × {sweep.short_name(self.summary, y)}{self._held(cells)}"
            yield Drawing(file_name("heat", x, y), caption, plot_heat_map(self._rows(cells), x, y))

    def sensitivities(self) -> Iterator[Drawing]:
        for axis in self._by_levels[:_MAX_SENSITIVITIES]:
            lines = self._slices(axis)
            shown = pd.Index(np.concatenate([[], *lines[:MAX_SERIES]])).unique()
            rows = self._rows(shown)
            if rows["n"].any() and self._variant[shown].nunique() > 2:
                caption = f"Sensitivity to {sweep.short_name(self.summary, axis)}{self._held(shown)}"
                if len(lines) > MAX_SERIES:
                    caption += f" Of the other settings, only the {MAX_SERIES} nearest the baseline are drawn."
                yield Drawing(file_name("sensitivity", axis), caption, plot_sensitivity(rows, axis))

    def scatters(self) -> Iterator[Drawing]:
        """The settings that matter most come first."""
        analysis = self.analysis
        for env, rows in self.summary[self.summary["n"] > 0].groupby("env", sort=False):
            terms = analysis.importance[analysis.importance["env"] == env]
            varying = [name for name in self._by_levels if name in analysis.axes and rows[name].nunique() > 1]
            if settings := list(dict.fromkeys([*terms.loc[terms["kind"] == "parameter", "setting"], *varying])):
                names = rows["config_id"].map(analysis.names)
                is_winner = names == ("winner" if "winner" in set(names) else "defaults")
                has_ended = bool(analysis.search and analysis.search.scoring)
                with look.changed(labels={"first in rank": "the search's winner"} if has_ended else {}):
                    figure = plot_scatter(
                        rows.assign(rank=2 - is_winner) if has_ended else rows, settings[:_MAX_SCATTERS]
                    )
                yield Drawing(file_name("scatter", env), f"Each configuration in {env}, by each setting.", figure)

    @cached_property
    def _curve_choices(self) -> dict[str, tuple[pd.Index, str]]:
        """Every configuration if there are few; else a choice from best to worst, and slices along the main axes."""
        if self._variant.nunique() <= MAX_SERIES:
            return {"": (self.from_best_to_worst, ".")}
        ending = f" of {MAX_SERIES} configurations: the baseline, and others from best to worst."
        choices = {"": (self.from_best_to_worst, ending)}
        for axis in self._by_levels[: _MAX_CURVE_SLICES * (not self.analysis.is_sampled)]:
            for line in self._slices(axis)[:1]:
                variants = self._variant[sweep.in_order(self._axes.loc[line])].unique()
                ending = f" by {sweep.short_name(self.summary, axis)}{self._held(line)}"
                choices[axis] = self._of_variants(_spread(variants, MAX_SERIES)), ending
        return choices

    @cached_property
    def means(self) -> pd.DataFrame:
        """The curves of the configurations that are drawn, and of as many of the best as a reader can choose from."""
        best = self.summary[self.summary["n"] > 0]
        best = best[best.groupby("env").cumcount() < MAX_ROWS // best["env"].nunique()]
        wanted = pd.Index(np.concatenate([best["config_id"], *(chosen for chosen, _ in self._curve_choices.values())]))
        return self.analysis.results.mean_curves(self._rows(wanted)).query("n > 0")

    @cached_property
    def _steps_matter(self) -> bool:
        return bool(own_metrics(self.analysis.configs).iloc[0] == measured_metrics(self.analysis.configs).iloc[0])

    @cached_property
    def main_curves(self) -> list[str]:
        """Those that lead up to the metric or, where it has none, to the one that the environment ranks by."""
        own, configs = curve_of(self.analysis.metric), self.analysis.configs
        ranked, usual = metric_of(self.summary, own), own_metrics(configs).iloc[0]
        recorded = set(self.means["curve"].unique())
        found = [name for name in (str(ranked.needs) if ranked.in_summary else "", own) if name in recorded]
        return found or [configs["measure"].iloc[0] if self._steps_matter else metric_of(configs, usual).needs or usual]

    def curves(self) -> Iterator[Drawing]:
        means, main = self.means, self.main_curves
        for axis, (chosen, ending) in self._curve_choices.items():
            if len(points := means[means["config_id"].isin(chosen) & means["curve"].isin(main)]):
                order = chosen if self.analysis.is_sampled else sweep.in_order(self._axes.loc[chosen])
                points = points.take(np.argsort(order.get_indexer(points["config_id"]), kind="stable"))
                name = file_name("curves", axis) if axis else "curves"
                yield Drawing(name, f"Learning curves{ending}", plot_curves(points, self.summary))
        moving = means.loc[means["mean"] != 0, "curve"].unique()
        others = [name for name in moving if name not in main and (name != "steps" or self._steps_matter)]
        chosen, ending = self._curve_choices[""]
        if len(points := means[means["config_id"].isin(chosen) & means["curve"].isin(others[:_MAX_OTHER_CURVES])]):
            yield Drawing("other_curves", f"Other recorded curves{ending}", plot_curves(points, self.summary))

    @cached_property
    def _ranked_variants(self) -> np.ndarray:
        """Best first, but a search's winner before those that luck has put ahead of it."""
        rows = self.summary[self.summary["n"] > 0]
        places = rows.groupby("env").cumcount().mask(rows["config_id"].map(self.analysis.names) == "winner", -1)
        by_variant = places.groupby(self._variant[rows["config_id"]].to_numpy()).mean()
        return np.asarray(by_variant.sort_values(kind="stable").index)

    @cached_property
    def from_best_to_worst(self) -> pd.Index:
        base, ranked = self._variant[self.baseline_id], self._ranked_variants
        return self._of_variants(np.append(_spread(ranked[ranked != base], MAX_SERIES - 1), base))

    def _of_variants(self, variants: np.ndarray) -> pd.Index:
        return self._variant.index[self._variant.isin(variants)]


def forest(comparison: pd.DataFrame) -> Iterator[Drawing]:
    rows = comparison.dropna(subset="difference")
    order = rows.groupby("label")["difference"].mean().sort_values(kind="stable").index.to_numpy()
    caption = "Differences from the baseline."
    if len(order) > _MAX_FOREST_ROWS:
        caption += f" {_MAX_FOREST_ROWS} of {len(order):,} are drawn, evenly spaced from the lowest to the highest."
    if len(order):
        yield Drawing("forest", caption, plot_forest(rows[rows["label"].isin(_spread(order, _MAX_FOREST_ROWS))]))


def _spread(items: np.ndarray, count: int) -> np.ndarray:
    """At most `count` of them, evenly spaced, with both ends."""
    return np.take(items, np.linspace(0, len(items) - 1, min(count, len(items))).round().astype(int))
