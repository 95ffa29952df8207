"""Learning curves with bands and reference lines."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lcs_core import Metric

from ..frames.design import Design
from ..frames.labels import labels
from ..frames.metrics import common_references, metric_of
from . import look, style
from .text import clip

_MAX_LARGE_PANELS = 6


@style.styled
def plot_curves(
    means: pd.DataFrame, summary: pd.DataFrame, references: Mapping[str, Mapping[str, float]] | None = None
) -> Figure:
    """Learning curves: a panel per curve and environment, with a line per configuration.

    Args:
        means: From `Results.mean_curves`.
        summary: From `summarize`. It names the lines, and gives references such as the shortest path.
        references: Further level lines by curve, as in {"classifiers": {"optimum": 123}}.
    """
    order = means["config_id"].unique()
    summary = summary.set_index("config_id").reindex(order).dropna(subset="env").reset_index()
    names = labels(Design(summary))
    names.update(pd.Series(look.current().names, dtype="str"))
    styles = style.series_styles(names)
    means = means[means["n"] > 0].merge(summary[["config_id", "env"]])
    envs = summary["env"].unique()
    groups = [
        (curve, env, points)
        for curve, of_curve in means.groupby("curve", sort=False)
        for env in envs
        if len(points := of_curve[of_curve["env"] == env])
    ]
    if len(groups) > _MAX_LARGE_PANELS:  # as far as may be, a row per curve
        figure, panels = style.panels(len(groups), 3 if len(envs) in (1, 3) else 4, 1.9, 2.7)
    else:
        figure, panels = style.panels(len(groups), 3 if len(envs) == 3 else 2)
    is_narrow = len(groups) > _MAX_LARGE_PANELS or bool(look.current().width)
    lines: dict[str, Artist] = {}
    levels: dict[str, Artist] = {}
    for axes, (curve, env, points) in zip(panels, groups, strict=True):
        for config_id, line in points.groupby("config_id", sort=False):
            lines[names[config_id]] = _draw(axes, line, styles[names[config_id]], 0.18 if len(styles) < 5 else 0.07)
        known = common_references(summary[summary["env"] == env], curve) | dict((references or {}).get(curve, {}))
        metric = metric_of(summary, curve)
        levels |= style.draw_references(axes, known)
        _scale(axes, metric, points, list(known.values()), is_narrow)
        axes.set(title=clip(env), ylabel=clip(metric.title, 36))
        axes.set_xlabel(clip(" or ".join(f"{axis}s" for axis in points["axis"].unique()).capitalize()))

    note = f"Means{style.with_intervals(means)}; {style.about_runs(summary)}."
    if (means["n"] < means.groupby(["config_id", "curve"])["n"].transform("max")).any():
        note += " A line is thin where only some of its runs have a point, and has a band where most do."
    return style.finish(figure, {name: lines[name] for name in styles if name in lines} | levels, note)


def _draw(axes: Axes, line: pd.DataFrame, pen: dict[str, Any], opacity: float) -> Artist:
    whole = line["n"] == line["n"].max()
    most = 2 * line["n"] > line["n"].max()  # the interval of the last few runs would dwarf all else
    axes.fill_between(line["x"], line["low"], line["high"], where=most, color=pen["color"], alpha=opacity, linewidth=0)
    if len(line) == 1:  # a band needs two points
        axes.vlines(line["x"], line["low"], line["high"], color=pen["color"], linewidth=1.1)
    if not whole.all():
        axes.plot(line["x"], line["mean"], linewidth=0.5, **pen)
    marker = "o" if whole.sum() < 8 else ""
    return axes.plot(line["x"], line["mean"].where(whole), linewidth=1.1, marker=marker, **pen)[0]


def _scale(axes: Axes, metric: Metric, points: pd.DataFrame, references: list[float], is_narrow: bool) -> None:
    axes.set_xlim(0, 1.03 * points["x"].max())
    ticks = 3 if is_narrow or points["x"].max() >= 1e6 else 5
    axes.xaxis.set_major_locator(ticker.MaxNLocator(ticks, steps=[1, 2, 2.5, 5, 10], integer=True))
    axes.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:,.0f}"))
    axes.grid(axis="y", color="#EEEEEE")
    axes.set_axisbelow(True)
    if metric.in_steps:
        style.log_if_wide(axes, [points["mean"].min(), points["mean"].max(), *references])
    elif (metric.low, metric.high) == (0, 1):
        axes.set_ylim(*np.clip(axes.get_ylim(), -0.03, 1.03))
