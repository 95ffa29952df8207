"""A study's figures: its arms, its ablation paths, and one claim beside its evidence."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..frames.reading import number
from . import style
from .rows import name_rows, row_panels
from .text import clip

_INK, _TINT = style.OTHER_COLOURS[0], style.OTHER_COLOURS[2]


@style.styled
def plot_arms(arms: pd.DataFrame, note: str) -> Figure:
    """A panel per task. It needs `arm`, `task`, `title`, `mean`, `low`, `high`, `marks`, and `units` to dot."""
    arms = arms[arms["n"] > 0]
    groups = arms.groupby(["task", "title"], sort=False)
    figure, panels = row_panels(len(groups), max((rows["arm"] for _, rows in groups), key=len, default=[]))
    key: dict[str, Artist] = {}
    for axes, ((task, title), rows) in zip(panels, groups, strict=True):
        for y, (unit, values) in enumerate(zip(rows["unit"], rows["units"], strict=True)):
            pen: Any = {"marker": "d", "markersize": 3} if unit == "search" else {"marker": "|", "markersize": 4}
            key[f"one {unit}"] = axes.plot(values, np.full(len(values), y + 0.25), ls="", color=style.GREY, **pen)[0]
        _means(axes, rows)
        name_rows(axes, rows["arm"], title)
        style.log_if_wide(axes, [*rows["mean"], *rows["low"], *rows["high"], *np.concatenate([*rows["units"]])], "x")
        axes.set_title(clip(task, 40))
    figure.set_figheight(1.2 * figure.get_figheight())  # for the numbers above the points
    return style.finish(figure, key, note)


@style.styled
def plot_path(steps: pd.DataFrame, note: str) -> Figure:
    """A panel per task, from the start at the top. It needs `env`, `change`, `title`, and the columns of a mean."""
    steps = steps[steps["n"] > 0]
    groups = steps.groupby("env", sort=False)
    figure, panels = row_panels(len(groups), max((rows["change"] for _, rows in groups), key=len, default=[]))
    for axes, (env, rows) in zip(panels, groups, strict=True):
        axes.plot(rows["mean"], range(len(rows)), color=style.GREY, linewidth=0.7)
        _means(axes, rows)
        name_rows(axes, rows["change"], rows["title"].iloc[0])
        style.log_if_wide(axes, [*rows["mean"], *rows["high"]], "x")
        axes.set_title(clip(env, 40))
    return style.finish(figure, {}, note)


@style.styled
def plot_claim(rows: pd.DataFrame, claimed: Sequence[float | None], title: str, note: str) -> Figure:
    """Each row's `mean` from `low` to `high`, by its `name`, over the claimed range, whose open end is None."""
    figure, (axes,) = row_panels(1, rows["name"])
    _means(axes, rows)
    ends = [end for end in claimed if end is not None]
    axes.plot(ends, [0] * len(ends), alpha=0)
    axes.margins(x=0.12)
    limits = axes.get_xlim()
    lowest, highest = (limit if end is None else end for end, limit in zip(claimed, limits, strict=True))
    band = axes.axvspan(lowest, highest, facecolor=(_TINT, 0.2), edgecolor=_TINT, zorder=0)
    axes.set_xlim(limits)
    name_rows(axes, rows["name"], title)
    return style.finish(figure, {"claimed": band}, note)


def _means(axes: Axes, rows: pd.DataFrame) -> None:
    y = np.arange(len(rows))
    axes.hlines(y, rows["low"], rows["high"], color=_INK)
    axes.plot(rows["mean"], y, "o", color=_INK, markersize=5)
    for place, mean, marks in zip(y, rows["mean"], rows["marks"], strict=True):
        text = number(mean) + marks
        axes.annotate(text, (mean, place), (0, 3), textcoords="offset points", ha="center", size=style.points(7))
    axes.margins(x=0.08)
