"""Methods over a suite of tasks."""

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from . import style
from .text import clip

_SCORE = "Score (0 random, 1 best attainable)"


@style.styled
def plot_scores(aggregates: pd.DataFrame) -> Figure:
    """Each method's interquartile mean or mean over the tasks, with its interval.

    Args:
        aggregates: From `stats.aggregate_scores`.

    Returns:
        A Matplotlib figure, for `save`.

    Raises:
        InputError: No row has a value to draw.
    """
    statistic = "iqm" if "iqm" in aggregates else "mean"
    figure, (axes,) = style.panels(min(len(aggregates), 1), height=0.4 + 0.22 * len(aggregates))
    looks = style.series_styles(aggregates["method"], marked=True)
    for y, row in enumerate(aggregates.to_dict("records")):
        axes.hlines(y, row["low"], row["high"], color=looks[row["method"]]["color"], linewidth=2)
        axes.plot(row[statistic], y, **looks[row["method"]])
    axes.set_yticks(range(len(aggregates)), [clip(name, style.room(figure) // 3) for name in aggregates["method"]])
    axes.set(xlabel=_SCORE, ylim=(len(aggregates) - 0.4, -0.6))
    axes.locator_params(axis="x", nbins=5)
    axes.grid(axis="y", color="#EEEEEE")
    axes.set_axisbelow(True)
    reasons = aggregates.loc[aggregates["no_interval"] != "", "no_interval"].unique()
    title = "Interquartile means" if statistic == "iqm" else "Means"
    note = f"{title} over {aggregates['tasks'].max():,} tasks, with stratified 95% bootstrap intervals."
    return style.finish(figure, {}, note + f" No interval: {', or '.join(reasons)}." * bool(len(reasons)))


@style.styled
def plot_profiles(profiles: pd.DataFrame) -> Figure:
    """A line per method: the share of its runs that score above each threshold.

    Args:
        profiles: From `stats.performance_profiles`.

    Returns:
        A Matplotlib figure, for `save`.

    Raises:
        InputError: No row has a value to draw.
    """
    figure, (axes,) = style.panels(min(len(profiles), 1))
    looks, key = style.series_styles(profiles["method"].unique()), dict[str, Artist]()
    for method, rows in profiles.groupby("method", sort=False):
        band = rows["threshold"], rows["low"], rows["high"]
        axes.fill_between(*band, color=looks[method]["color"], alpha=0.12, linewidth=0)
        key[method] = axes.plot(rows["threshold"], rows["share"], **looks[method])[0]
    axes.set(xlabel=_SCORE, ylabel="Share of runs above it", ylim=(-0.02, 1.02))
    return style.finish(figure, key, "Performance profiles, with 95% intervals at each score. Higher is better.")


@style.styled
def plot_critical_difference(ranks: pd.DataFrame) -> Figure:
    """Each method's mean rank. A bar joins those that the test does not tell apart.

    Args:
        ranks: From `stats.mean_ranks`.

    Returns:
        A Matplotlib figure, for `save`.

    Raises:
        InputError: No row has a value to draw.
    """
    figure, (axes,) = style.panels(min(len(ranks), 1), height=0.5 + 0.22 * len(ranks))
    means, first = ranks["mean_rank"].to_numpy(), ranks.iloc[0]
    looks, key = style.series_styles(ranks["method"], marked=True), dict[str, Artist]()
    for y, row in enumerate(ranks.itertuples()):
        axes.plot(row.mean_rank, y, zorder=3, **looks[row.method])
    note = f"Mean ranks over {first['tasks']:,} tasks. {first['note']}"
    groups = _groups(means, first["critical_difference"] if first["p"] < 0.05 else np.inf) if not first["note"] else []
    for place, (start, stop) in enumerate(groups):
        height = -1 - 0.4 * place
        key["not told apart"] = axes.plot(means[[start, stop]], [height] * 2, color="black", linewidth=2.5)[0]
    top = -0.6 - 0.4 * len(groups) - 0.4 * bool(groups)
    axes.vlines(means, top, range(len(means)), color="#BBBBBB", linewidth=0.7, zorder=1)
    axes.set_yticks(range(len(ranks)), [clip(name, style.room(figure) // 3) for name in ranks["method"]])
    axes.set(
        xlabel="Mean rank (1 is best)", xlim=(0.8, max(len(ranks), means.max()) + 0.2), ylim=(len(ranks) - 0.4, top)
    )
    axes.locator_params(axis="x", integer=True)
    if not first["note"]:
        note += f"Friedman's p is {first['p']:.2g}, and the critical difference is {first['critical_difference']:.2f}."
    return style.finish(figure, key, note)


def _groups(means: np.ndarray, critical: float) -> list[tuple[int, int]]:
    """The longest stretches of sorted ranks whose ends are less than the critical difference apart."""
    stops = np.searchsorted(means, means + critical - 1e-9) - 1
    return [(start, stop) for start, stop in enumerate(stops) if stop > start and stop not in stops[:start]]
