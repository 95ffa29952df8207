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
from matplotlib.patches import Rectangle

from lcs_core.errors import InputError, suggest

from ..frames.design import Design
from ..frames.labels import labels, short_name
from ..frames.metrics import common_references, is_cost, title_of
from ..frames.reading import percent, rounded_texts
from ..frames.settings import in_order, is_number, is_setting, levels
from ..numerics.intervals import LEVEL
from ..stats import ranking
from ..stats.remarks import mean_texts
from . import style
from .text import clip

_MAX_TICKS = 10
_MAX_WRITTEN = (10, 7)  # rows and columns of a heat map in whose cells a number fits
_FRAMES: dict[str, Any] = {
    ranking.BEST: {"linewidth": 2.2},
    ranking.CLOSE: {"linewidth": 0.9, "linestyle": (0, (3, 2))},
}


@style.styled
def plot_sensitivity(summary: pd.DataFrame, axis: str) -> Figure:
    """The means of `summarize` along one setting, with a line per combination of the other settings.

    Args:
        summary: From `summarize`.
        axis: The setting's column, such as "algorithm.tau".
    """
    summary = rows_with(summary, axis)
    note, design = f"Means{style.with_intervals(summary)}; {style.about_runs(summary)}.", Design(summary)
    members = design.slices([axis])
    if members["config_id"].duplicated().any():
        note += " A configuration is repeated for each value of a setting that does not apply to it."
    hosts = members[~members["repeated"]].drop_duplicates("slice").set_index("config_id")["slice"]
    order = in_order(design.factors.drop(columns=axis, errors="ignore").loc[hosts.index])
    names = labels(design, without=[axis, "algorithm_option"] if axis == "algorithm" else [axis])[order].rename(hosts)
    summary = summary.merge(members.assign(line=members["slice"].map(names))).drop_duplicates(["line", "config_id"])
    lines, values = names.unique().tolist(), levels(summary[axis])
    is_numeric = all(map(is_number, values))
    figure, panels = style.panels(summary["env"].nunique(), 3 if summary["env"].nunique() == 3 else 2)
    key: dict[str, Artist] = {}
    marks: dict[str, Artist] = {}
    for axes, (env, rows) in zip(panels, summary[summary["n"] > 0].groupby("env", sort=False), strict=True):
        rows = rows.assign(x=rows[axis].map(place_levels(axes, values)).astype(float)).sort_values("x")
        if not is_numeric:
            rows["x"] += 0.5 * (rows["line"].map(lines.index) + 0.5) / len(lines) - 0.25
        for name, line in rows.groupby("line"):
            look = style.series_style(lines.index(name), True, style.OTHER_COLOURS)
            axes.vlines(line["x"], line["low"], line["high"], color=look["color"], linewidth=0.9)
            key[name] = axes.plot(line["x"], line["mean"], linewidth=1.4 if is_numeric else 0, **look)[0]
        kinds = style.standings(rows)
        is_marked = kinds.notna() & (kinds != ranking.BEHIND) & ((kinds != ranking.CLOSE) | (len(lines) == 1))
        marks |= style.mark(axes, rows["x"][is_marked], rows["mean"][is_marked], kinds[is_marked], 7)
        known = common_references(rows, rows["metric"].iloc[0])
        known = {title: value for title, value in known.items() if not value > 1.5 * rows["mean"].max() > 0}
        marks |= style.draw_references(axes, known)
        style.log_if_wide(axes, [*rows["mean"], *rows["high"], *known.values()])
        axes.set(title=clip(env), xlabel=clip(short_name(summary, axis)), ylabel=_title(rows))
    key = {name: key[name] for name in lines if len(lines) > 1 and name in key}
    return style.finish(figure, key | marks, note)


def place_levels(axes: Axes, values: list[Any]) -> dict[Any, float]:
    """Numbers stand to scale, on a logarithmic axis if they would crowd, and else evenly spaced like words."""
    if all(map(is_number, values)):
        crowded = len(values) > 2 and np.median(np.diff(values)) < (values[-1] - values[0]) / (2.5 * len(values))
        if crowded and values[0] > 0:
            axes.set_xscale("log")
            style.log_ticks(axes.xaxis, [values[0], values[-1] * 10])
        elif not crowded and all(value == round(value) for value in values):
            axes.locator_params(axis="x", integer=True)
        if not crowded or values[0] > 0:
            return {value: value for value in values}
    _name_ticks(axes.xaxis, values)
    axes.set_xlim(-0.5, len(values) - 0.5)
    return {value: place for place, value in enumerate(values)}


def _name_ticks(axis: Any, values: list[Any]) -> None:
    places = range(0, len(values), math.ceil(len(values) / _MAX_TICKS))
    texts = rounded_texts(pd.Series(values, dtype=object))
    names = [clip(texts[place], 18) for place in places]
    slanted = axis.axis_name == "x" and (max(map(len, names)) + 1) * len(names) > 36
    axis.set_ticks(places, names, **({"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if slanted else {}))


@style.styled
def plot_heat_map(summary: pd.DataFrame, x: str, y: str) -> Figure:
    """The means of `summarize` over two settings. Frames mark the best, and those not told from it.

    Args:
        summary: From `summarize`, with one value of every other swept setting.
        x: The column of the setting that runs across.
        y: The column of the setting that runs upwards.

    Raises:
        InputError: A cell would hold several configurations.
    """
    summary = rows_with(summary, x, y)
    if summary.duplicated(["env", x, y]).any():
        left = ", ".join(name for name in Design(summary).factors if name not in (x, y))
        raise InputError(f"A cell would hold several configurations: select one value of {left}")
    columns, lines = levels(summary[x]), levels(summary[y])
    figure, panels = style.panels(summary["env"].nunique(), 3 if summary["env"].nunique() == 3 else 2)
    key: dict[str, Artist] = {}
    for axes, (env, rows) in zip(panels, summary.groupby("env", sort=False), strict=True):
        at = pd.Index(lines).get_indexer(rows[y]), pd.Index(columns).get_indexer(rows[x])
        key |= _draw_cells(axes, rows, at, (len(lines), len(columns)))
        _name_ticks(axes.xaxis, columns)
        _name_ticks(axes.yaxis, lines)
        axes.set(title=clip(env), xlabel=clip(short_name(summary, x)), ylabel=clip(short_name(summary, y)))
    titles = " or ".join(title_of(summary, name) for name in summary["metric"].unique())
    note = f"{clip(titles, 80)}: means of {style.about_runs(summary)}. Lighter is better."
    if style.STANDINGS[ranking.CLOSE] in key:
        note += f" Tests at {percent(1 - LEVEL)}."
    if (style.standings(summary) == ranking.UNRANKED).any():
        note += " † has no rank."
    return style.finish(figure, key, note)


def _draw_cells(axes: Axes, rows: pd.DataFrame, at: tuple[Any, Any], shape: tuple[int, int]) -> dict[str, Artist]:
    """A cell has its number if there is room, and else the panel has a colour bar."""
    grid, ends = np.full(shape, np.nan), (rows["mean"].min(), rows["mean"].max())
    grid[at] = rows["mean"]
    shades = matplotlib.colormaps["cividis_r" if is_cost(rows, rows["metric"].iloc[0]) else "cividis"]
    scale = colors.LogNorm(*ends) if ends[1] > 4 * ends[0] > 0 else colors.Normalize(*ends)
    cells = axes.pcolormesh(np.arange(shape[1] + 1) - 0.5, np.arange(shape[0] + 1) - 0.5, grid, cmap=shades, norm=scale)
    is_written = shape[0] <= _MAX_WRITTEN[0] and shape[1] <= _MAX_WRITTEN[1]
    if not is_written:
        bar = axes.figure.colorbar(cells, ax=axes, pad=0.02)
        if isinstance(scale, colors.LogNorm):
            style.log_ticks(bar.ax.yaxis, ends)
    key: dict[str, Artist] = {}
    for line, column, text, standing in zip(*at, mean_texts(rows), style.standings(rows), strict=True):
        mean = grid[line, column]
        ink = "white" if not math.isnan(mean) and sum(shades(scale(mean))[:3]) < 1.5 else "black"
        if text := (text if is_written else "") + ("†" if standing == ranking.UNRANKED else ""):
            size = style.points(8.5 if shape[1] <= 6 else 7.5)
            axes.text(column, line, text, ha="center", va="center", color=ink, fontsize=size, in_layout=False)
        if standing in _FRAMES:
            corner, pen = (column - 0.44, line - 0.42), {"fill": False, **_FRAMES[standing]}
            axes.add_patch(Rectangle(corner, 0.88, 0.84, edgecolor=ink, in_layout=False, **pen))
            key[style.STANDINGS[standing]] = Rectangle(corner, 1, 1, edgecolor="black", **pen)
    return key


def rows_with(summary: pd.DataFrame, *axes: str) -> pd.DataFrame:
    """The configurations that have these settings, in the environments in which one of them has a mean."""
    for axis in axes:
        if axis not in summary:
            raise InputError(f"The summary has no setting '{axis}'; {suggest(axis, [*filter(is_setting, summary)])}")
    rows = summary.dropna(subset=list(axes))
    return rows[rows.groupby("env")["n"].transform("max") > 0]


def _title(rows: pd.DataFrame) -> str:
    return clip(title_of(rows, rows["metric"].iloc[0]), 36)
