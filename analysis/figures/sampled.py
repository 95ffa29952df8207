"""Views of a design in which every configuration differs in every parameter: a sample, or a search."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..frames.labels import short_name
from ..frames.metrics import is_cost, title_of
from ..frames.settings import levels
from . import style
from .parameters import place_levels, rows_with
from .text import clip

_MAX_TERMS = 10
_KINDS = {"parameter": style.OTHER_COLOURS[2], "pair": style.OTHER_COLOURS[1], "unexplained": "#BBBBBB"}


@style.styled
def plot_importance(importance: pd.DataFrame) -> Figure:
    """A bar for each of the largest shares, with its interval, and one for the unexplained rest.

    Args:
        importance: From `stats.importance`.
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
    note = f"Shares of the variation between configurations, without the noise of seeds{style.with_intervals(rows)}."
    if len(logged := rows.loc[rows["log"], "env"].unique()):
        note += f" On a log scale in {', '.join(logged)}."
    return style.finish(figure, {kind: key[kind] for kind in _KINDS if kind in key}, note)


@style.styled
def plot_scatter(summary: pd.DataFrame, settings: Sequence[str]) -> Figure:
    """A panel per setting and environment, with a point for each configuration's mean. Its look tells its standing.

    Args:
        summary: From `summarize`.
        settings: Their columns, such as "algorithm.tau".
    """
    summary = summary[summary["n"] > 0]
    groups = [
        (name, env, rows) for name in settings for env, rows in rows_with(summary, name).groupby("env", sort=False)
    ]
    figure, panels = style.panels(len(groups), 3 if len(groups) > 4 else 2, 2.0 if len(groups) > 1 else None, 2.8)
    key: dict[str, Artist] = {}
    for axes, (name, env, rows) in zip(panels, groups, strict=True):
        x = rows[name].map(place_levels(axes, levels(rows[name]))).astype(float)
        key |= style.mark(axes, x, rows["mean"], style.standings(rows), 3)
        style.log_if_wide(axes, summary.loc[summary["env"] == env, "mean"])
        axes.set(xlabel=clip(short_name(summary, name), 28), title=clip(env, 28))
        if axes.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            axes.set_ylabel(clip(title_of(rows, rows["metric"].iloc[0]), 30))
    return style.finish(figure, key, f"Means of {style.about_runs(summary)}, whatever their other settings.")


@style.styled
def plot_progress(rounds: pd.DataFrame) -> Figure:
    """A search's rounds: rows of task, metric, `runs` so far, and the `best` and the `median` setting's mean."""
    figure, panels = style.panels(rounds["task"].nunique())
    key: dict[str, Artist] = {}
    for axes, (task, rows) in zip(panels, rounds.groupby("task", sort=False), strict=True):
        metric = rows["metric"].iloc[0]
        so_far = (rows["best"].cummin() if is_cost(rows, metric) else rows["best"].cummax()).ffill()
        lines = {"median of the round": rows["median"], "best of the round": rows["best"], "best so far": so_far}
        for place, (name, values) in enumerate(lines.items()):
            key[name] = axes.plot(rows["runs"], values, **style.series_style(place, place < 2, style.OTHER_COLOURS))[0]
        style.log_if_wide(axes, pd.concat(lines.values()))
        axes.set(title=clip(task), xlabel="Runs so far", ylabel=clip(title_of(rows, metric), 36), xlim=(0, None))
    return style.finish(figure, key, "Means on each round's own few seeds, so luck flatters the best.")
