"""Methods over a suite of tasks."""

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from lcs_core.errors import count

from ..frames.reading import percent, some
from . import style
from .rows import name_rows, row_panels

_SCORE = "Score (0 random, 1 best)"


@style.styled
def plot_scores(aggregates: pd.DataFrame) -> Figure:
    """Each method's interquartile mean or mean over the tasks, with its interval.

    Args:
        aggregates: From `stats.aggregate_scores`.
    """
    statistic = "iqm" if "iqm" in aggregates else "mean"
    figure, (axes,) = row_panels(min(len(aggregates), 1), aggregates["method"])
    looks = style.series_styles(aggregates["method"], marked=True)
    for y, row in enumerate(aggregates.to_dict("records")):
        axes.hlines(y, row["low"], row["high"], color=looks[row["method"]]["color"], linewidth=2)
        axes.plot(row[statistic], y, **looks[row["method"]])
    name_rows(axes, aggregates["method"], _SCORE)
    reasons = aggregates.loc[aggregates["no_interval"] != "", "no_interval"].unique()
    title = "Interquartile means" if statistic == "iqm" else "Means"
    note = f"{title} over {count(aggregates['tasks'].max(), 'task')}"
    note += f"{style.with_intervals(aggregates, 'stratified bootstrap intervals')}."
    note += f" No interval: {', or '.join(reasons)}." if len(reasons) else ""
    return style.finish(figure, {}, note + _left_out(aggregates))


@style.styled
def plot_profiles(profiles: pd.DataFrame) -> Figure:
    """A line per method: the share of its runs that score above each threshold.

    Args:
        profiles: From `stats.performance_profiles`.
    """
    figure, (axes,) = style.panels(min(len(profiles), 1))
    looks, key = style.series_styles(profiles["method"].unique()), dict[str, Artist]()
    for method, rows in profiles.groupby("method", sort=False):
        band = rows["threshold"], rows["low"], rows["high"]
        axes.fill_between(*band, color=looks[method]["color"], alpha=0.12, linewidth=0)
        key[method] = axes.plot(rows["threshold"], rows["share"], **looks[method])[0]
    axes.set(xlabel=_SCORE, ylabel="Share of runs above it", ylim=(-0.02, 1.02))
    note = f"Performance profiles{style.with_intervals(profiles, 'intervals at each score')}. Higher is better."
    return style.finish(figure, key, note + _left_out(profiles))


@style.styled
def plot_critical_difference(ranks: pd.DataFrame) -> Figure:
    """Each method's mean rank. A bar joins those that the test does not tell apart.

    Args:
        ranks: From `stats.mean_ranks`.
    """
    ranks = ranks.sort_values("mean_rank", kind="stable")
    figure, (axes,) = row_panels(min(len(ranks), 1), ranks["method"])
    means, first = ranks["mean_rank"].to_numpy(), ranks.iloc[0]
    looks, key = style.series_styles(ranks["method"], marked=True), dict[str, Artist]()
    for y, row in enumerate(ranks.itertuples()):
        axes.plot(row.mean_rank, y, zorder=3, **looks[row.method])
    name_rows(axes, ranks["method"], "Mean rank (1 is best)")
    note, top = f"Mean ranks over {count(first['tasks'], 'task')}. {first['note']}", -0.6
    if not first["note"]:
        critical = first["critical_difference"]
        note += f"By {first['test']}, p is {first['p']:.2g}."
        note += f" The critical difference at {percent(1 - first['level'])} is {critical:.2f}."
        for start, stop in _groups(means, critical if first["p"] < 1 - first["level"] else np.inf):
            key["not told apart"] = axes.plot(means[[start, stop]], [top] * 2, color="black", linewidth=2.5)[0]
            top -= 0.4
    axes.vlines(means, top, range(len(means)), color="#BBBBBB", linewidth=0.7, zorder=1)
    axes.set(xlim=(0.8, max(len(ranks), means.max()) + 0.2), ylim=(len(ranks) - 0.4, top))
    axes.locator_params(axis="x", integer=True)
    return style.finish(figure, key, note + _left_out(ranks))


def _left_out(table: pd.DataFrame) -> str:
    tasks = table["left_out"].iloc[0] if "left_out" in table else ""
    return f" Left out: {some(tasks.split('; '), '; ')}." if tasks else ""


def _groups(means: np.ndarray, critical: float) -> list[tuple[int, int]]:
    """The longest stretches of sorted ranks whose ends are less than the critical difference apart."""
    stops = np.searchsorted(means, means + critical - 1e-9) - 1
    return [(start, stop) for start, stop in enumerate(stops) if stop > start and stop not in stops[:start]]
