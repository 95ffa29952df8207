"""Views of a design in which every configuration differs in every parameter: a sample, or a search."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..frames import swept_settings as sweep
from ..frames.metrics import is_cost, title_of
from . import style
from .parameters import is_unsound, place_levels, rows_with
from .text import clip

_MAX_TERMS = 10
_KINDS = {"parameter": style.OTHER_COLOURS[2], "pair": style.OTHER_COLOURS[1], "unexplained": "#BBBBBB"}


@style.styled
def plot_importance(importance: pd.DataFrame) -> Figure:
    """A bar for each of the largest shares, with its interval, and one for the unexplained rest.

    Args:
        importance: From `stats.importance`.

    Returns:
        A Matplotlib figure, for `save`.

    Raises:
        InputError: No row has a value to draw.
    """
    known = importance.dropna(subset="share")
    is_rest = known["kind"] == "unexplained"
    place = known.groupby("env").cumcount()
    rows = known[is_rest | ((place < _MAX_TERMS) & ((known["share"] >= 0.005) | (known["kind"] == "parameter")))]
    figure, panels = style.panels(rows["env"].nunique(), 2, 0.9 + 0.2 * max(rows.groupby("env").size(), default=0))
    key: dict[str, Artist] = {}
    for axes, (env, terms) in zip(panels, rows.groupby("env", sort=False), strict=True):
        y = np.arange(len(terms))
        bars = axes.barh(y, terms["share"], 0.7, color=terms["kind"].map(_KINDS).tolist())
        key |= dict(zip(terms["kind"], bars, strict=True))
        axes.hlines(y, terms["low"], terms["high"], color="black", linewidth=0.9)
        axes.set_yticks(y, [clip(term, 30) for term in terms["term"]])
        axes.set(title=clip(env), xlabel="Share of the variation", xlim=(0, None), ylim=(len(y) - 0.4, -0.6))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.locator_params(axis="x", nbins=5)
    note = "Shares of the variation between configurations, without the noise between seeds, with 95% intervals."
    return style.finish(figure, {kind: key[kind] for kind in _KINDS if kind in key}, note)


@style.styled
def plot_scatter(summary: pd.DataFrame, settings: Sequence[str]) -> Figure:
    """A panel per setting and environment, with a point for each configuration's mean. The first in rank is marked.

    Args:
        summary: From `summarize`.
        settings: Their columns, such as "algorithm.tau".

    Returns:
        A Matplotlib figure, for `save`.

    Raises:
        InputError: No row has a value to draw, or there is no such setting.
    """
    summary = summary[summary["n"] > 0]
    groups = [
        (name, env, rows) for name in settings for env, rows in rows_with(summary, name).groupby("env", sort=False)
    ]
    figure, panels = style.panels(len(groups), 3 if len(groups) > 4 else 2, 2.0, 2.8)
    key: dict[str, Artist] = {}
    for axes, (name, env, rows) in zip(panels, groups, strict=True):
        levels = sweep.levels(rows[name])
        x = rows[name].map(place_levels(axes, levels, all(map(sweep.is_number, levels)))).astype(float)
        kinds = {
            "a configuration": (~is_unsound(rows), "o", style.OTHER_COLOURS[0], 2.5),
            "with failed, undefined or cut-short runs": (is_unsound(rows), "x", style.GREY, 3),
            "first in rank": ((rows["rank"] == 1) & (summary["rank"] > 1).any(), "*", style.OTHER_COLOURS[1], 13),
        }
        for kind, (chosen, marker, colour, size) in kinds.items():
            if chosen.any():
                pen: Any = {"color": colour, "markersize": size} | ({"mec": "white", "mew": 0.7} if size > 3 else {})
                key[kind] = axes.plot(x[chosen], rows["mean"][chosen], marker, **pen)[0]
        _log_if_wide(axes, summary.loc[summary["env"] == env, "mean"])
        axes.set(xlabel=clip(sweep.short_name(summary, name), 28), title=clip(env, 28) * (summary["env"].nunique() > 1))
        if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            axes.set_ylabel(clip(title_of(rows, rows["metric"].iloc[0]), 26))
    return style.finish(figure, key, f"Means of {style.about_runs(summary)}. The other settings vary too.")


@style.styled
def plot_progress(rounds: pd.DataFrame) -> Figure:
    """A search's rounds: rows of env, metric, `runs` so far, and the `best` and the `median` setting's mean."""
    figure, panels = style.panels(rounds["env"].nunique())
    key: dict[str, Artist] = {}
    for axes, (env, rows) in zip(panels, rounds.groupby("env", sort=False), strict=True):
        metric = rows["metric"].iloc[0]
        so_far = (rows["best"].cummin() if is_cost(rows, metric) else rows["best"].cummax()).ffill()
        lines = {"median of the round": rows["median"], "best of the round": rows["best"], "best so far": so_far}
        for place, (name, values) in enumerate(lines.items()):
            key[name] = axes.plot(rows["runs"], values, **style.series_style(place, place < 2, style.OTHER_COLOURS))[0]
        _log_if_wide(axes, pd.concat(lines.values()))
        axes.set(title=clip(env), xlabel="Runs so far", ylabel=clip(title_of(rows, metric), 36), xlim=(0, None))
    return style.finish(figure, key, "Means on each round's own few seeds, so luck flatters the best.")


def _log_if_wide(axes: Axes, values: pd.Series) -> None:
    if values.max() > 4 * values.min() > 0:
        axes.set(yscale="log", ylim=(values.min() / 1.15, values.max() * 1.15))
        style.log_ticks(axes.yaxis, [values.min(), values.max() * 3])
