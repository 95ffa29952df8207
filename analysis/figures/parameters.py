"""A metric against one parameter, or against two."""

import math
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib import colors
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lcs_core.errors import InputError, suggest

from ..frames import swept_settings as sweep
from ..frames.metrics import REFERENCES, common_references, is_cost, title_of
from ..frames.reading import number, rounded_texts
from ..stats.remarks import UNSOUND
from ..stats.summary import PROBLEMS
from . import style
from .slices import slices
from .text import clip

_MAX_TICKS = 10
_MAX_WRITTEN = (12, 8)  # rows and columns of a heat map in whose cells a number fits


@style.styled
def plot_sensitivity(summary: pd.DataFrame, axis: str) -> Figure:
    """The means of `summarize` along one setting, with a line per combination of the other settings.

    Args:
        summary: From `summarize`.
        axis: The setting's column, such as "algorithm.tau".

    Returns:
        A Matplotlib figure, for `save`.

    Raises:
        InputError: No row has a value to draw, or there is no such setting.
    """
    summary = rows_with(summary, axis)
    note, settings = f"Means with 95% intervals; {style.about_runs(summary)}.", sweep.settings_of(summary)
    members = slices(settings, [axis])
    if members["config_id"].duplicated().any():
        note += " A configuration is repeated for each value of a setting that does not apply to it."
    hosts = members[~members["repeated"]].drop_duplicates("slice").set_index("config_id")["slice"]
    others = settings.loc[hosts.index].drop(columns=axis)
    names = sweep.labels(others.loc[sweep.in_order(others.drop(columns="env"))]).rename(hosts)
    summary = summary.merge(members.assign(line=members["slice"].map(names))).drop_duplicates(["line", "config_id"])
    lines, levels = names.unique().tolist(), sweep.levels(summary[axis])
    is_numeric = all(sweep.is_number(level) for level in levels)
    figure, panels = style.panels(summary["env"].nunique(), 3 if summary["env"].nunique() == 3 else 2)
    key: dict[str, Artist] = {}
    references: dict[str, Artist] = {}
    for axes, (env, rows) in zip(panels, summary.groupby("env", sort=False), strict=True):
        places = place_levels(axes, levels, is_numeric)
        for name, line in rows.assign(x=rows[axis].map(places).astype(float)).sort_values("x").groupby("line"):
            if not line["n"].any():
                continue
            index = lines.index(name)
            look = style.series_style(index, True, style.OTHER_COLOURS)
            x = line["x"] + (0 if is_numeric else 0.5 * (index + 0.5) / len(lines) - 0.25)
            axes.vlines(x, line["low"], line["high"], color=look["color"], linewidth=0.9)
            key[name] = axes.plot(x, line["mean"], linewidth=1.4 * is_numeric, **look)[0]
            if (marked := is_unsound(line) & (line["n"] > 0)).any():
                ring: Any = {"marker": "o", "markersize": 10, "fillstyle": "none", "linestyle": "", "color": style.GREY}
                references["with failed, undefined or cut-short runs"] = axes.plot(
                    x[marked], line["mean"][marked], **ring
                )[0]
        known = common_references(rows) if rows["metric"].iloc[0] in ("final_steps", "greedy_steps") else {}
        if known.get(REFERENCES["random_steps"], 0) > 1.5 * rows["mean"].max():
            del known[REFERENCES["random_steps"]]
        references |= style.draw_references(axes, known)
        axes.set(title=clip(env), xlabel=clip(sweep.short_name(summary, axis)), ylabel=_title(rows))
    key = {name: key[name] for name in lines if len(lines) > 1 and name in key}
    return style.finish(figure, key | references, note)


def place_levels(axes: Axes, levels: list[Any], is_numeric: bool) -> dict[Any, float]:
    """Numbers stand to scale, on a logarithmic axis if they would crowd, and else evenly spaced like words."""
    if is_numeric:
        crowded = len(levels) > 2 and np.median(np.diff(levels)) < (levels[-1] - levels[0]) / (2.5 * len(levels))
        if crowded and levels[0] > 0:
            axes.set_xscale("log")
            style.log_ticks(axes.xaxis, [levels[0], levels[-1] * 10])
        elif not crowded and all(level == round(level) for level in levels):
            axes.locator_params(axis="x", integer=True)
        if not crowded or levels[0] > 0:
            return {level: level for level in levels}
    _name_ticks(axes.xaxis, levels)
    axes.set_xlim(-0.5, len(levels) - 0.5)
    return {level: place for place, level in enumerate(levels)}


def _name_ticks(axis: Any, levels: list[Any]) -> None:
    places = range(0, len(levels), math.ceil(len(levels) / _MAX_TICKS))
    texts = rounded_texts(pd.Series(levels, dtype=object))
    names = [clip(texts[place], 18) for place in places]
    slanted = axis.axis_name == "x" and (max(map(len, names)) + 1) * len(names) > 36
    axis.set_ticks(places, names, **({"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if slanted else {}))


@style.styled
def plot_heat_map(summary: pd.DataFrame, x: str, y: str) -> Figure:
    """The means of `summarize` over two settings. Lighter is better.

    Args:
        summary: From `summarize`, with one value of every other swept setting.
        x: The column of the setting that runs across.
        y: The column of the setting that runs upwards.

    Returns:
        A Matplotlib figure, for `save`.

    Raises:
        InputError: No row has a value to draw, there is no such setting, or a cell would hold several configurations.
    """
    summary = rows_with(summary, x, y)
    if summary.duplicated(["env", x, y]).any():
        others = [
            name for name, column in sweep.factors(sweep.swept(summary)).items() if column.nunique(dropna=False) > 1
        ]
        left = ", ".join(name for name in others if name not in ("env", x, y))
        raise InputError(f"A cell would hold several configurations: select one value of {left}")
    columns, lines = sweep.levels(summary[x]), sweep.levels(summary[y])
    is_written = len(lines) <= _MAX_WRITTEN[0] and len(columns) <= _MAX_WRITTEN[1]
    flawed = summary[[name for name in PROBLEMS if name in summary]].any(axis="columns")
    figure, panels = style.panels(summary["env"].nunique(), 3 if summary["env"].nunique() == 3 else 2, 2.9)
    for axes, (env, rows) in zip(panels, summary.groupby("env", sort=False), strict=True):
        grid = np.full((len(lines), len(columns)), np.nan)
        at = pd.Index(lines).get_indexer(rows[y]), pd.Index(columns).get_indexer(rows[x])
        coloured = rows["mean"].mask(is_unsound(rows) & ~is_unsound(rows[rows["n"] > 0]).all())
        grid[at] = coloured
        ends = coloured.min(), coloured.max()
        is_wide = ends[1] > 4 * ends[0] > 0
        shades = matplotlib.colormaps["cividis_r" if is_cost(rows, rows["metric"].iloc[0]) else "cividis"]
        scale = colors.LogNorm(*ends) if is_wide else colors.Normalize(*ends)
        image = axes.imshow(grid, cmap=shades, norm=scale, origin="lower", aspect="auto", interpolation="nearest")
        axes.patch.set(hatch="///", edgecolor="#D8D8D8")  # which shows through the cells that have no colour
        bar = figure.colorbar(image, label=_title(rows), pad=0.02)
        if is_wide:
            style.log_ticks(bar.ax.yaxis, ends)
        for line, column, mean, has_flaw in zip(*at, rows["mean"], flawed[rows.index], strict=True):
            if text := (number(mean) if is_written and not math.isnan(mean) else "") + "*" * has_flaw:
                is_dark = not math.isnan(grid[line, column]) and sum(shades(scale(mean))[:3]) < 1.5
                ink, size = "white" if is_dark else "black", 7.5 if len(columns) * len(text) < 28 else 5.5
                axes.text(column, line, text, ha="center", va="center", color=ink, fontsize=style.points(size))
        _name_ticks(axes.xaxis, columns)
        _name_ticks(axes.yaxis, lines)
        axes.set(
            title=clip(env),
            xlabel=clip(sweep.short_name(summary, x)),
            ylabel=clip(sweep.short_name(summary, y)),
        )
    note = f"Means of {style.about_runs(summary)}. Lighter is better."
    if (reach := ((summary["high"] - summary["low"]) / 2).dropna()).size:
        note += (
            f" 95% intervals reach ±{number(reach.median())} in the median cell, and at most ±{number(reach.max())}."
        )
    note += " * marks a cell with such runs." * bool(flawed.any())
    note += " It is hatched where they flatter its mean." * bool(is_unsound(summary[summary["n"] > 0]).any())
    return style.finish(figure, {}, note)


def is_unsound(rows: pd.DataFrame) -> pd.Series:
    return rows[[name for name in UNSOUND if name in rows]].any(axis="columns")


def rows_with(summary: pd.DataFrame, *axes: str) -> pd.DataFrame:
    """The configurations that have these settings, in the environments in which one of them has a mean."""
    for axis in axes:
        if axis not in summary:
            raise InputError(f"The summary has no setting '{axis}'; {suggest(axis, sweep.settings_of(summary))}")
    rows = summary.dropna(subset=list(axes))
    return rows[rows.groupby("env")["n"].transform("max") > 0]


def _title(rows: pd.DataFrame) -> str:
    return clip(title_of(rows, rows["metric"].iloc[0]), 36)
