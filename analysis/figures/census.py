"""The niche census, over time and on a map."""

import textwrap
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps, ticker
from matplotlib.artist import Artist
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from lcs_core import GridWorld, InputError
from lcs_core.errors import count
from lcs_core.spaces import unpack_bits

from ..numerics.intervals import mean_interval
from ..stats.census import MEASURES, at_the_end, run_means
from . import look, style
from .text import clip

_ROCK, _FOOD = "#BBBBBB", "#D55E00"


def _names(census: pd.DataFrame) -> dict[str, str]:
    rows = census.drop_duplicates("config_id").set_index("config_id")
    names = {config_id: look.current().names.get(str(config_id), label) for config_id, label in rows["label"].items()}
    if rows["env"].nunique() == 1:
        return names
    return {config_id: f"{rows['env'][config_id]}: {name}" for config_id, name in names.items()}


def _measures(census: pd.DataFrame) -> list[str]:
    return [name for name in MEASURES if census[name].notna().any()]


def _about_runs(census: pd.DataFrame) -> str:
    return style.about_runs(pd.DataFrame({"n": census.groupby("config_id")["seed"].nunique()}))


@style.styled
def plot_census(census: pd.DataFrame) -> Figure:
    """The niche census over time: a panel per measure, with a line per configuration.

    Args:
        census: From `stats.niche_census` or `lcs_sweeps.census`.

    Returns:
        A Matplotlib figure, for `save`.

    Raises:
        InputError: The table is empty.
    """
    names, measures, means = _names(census), _measures(census), run_means(census)
    styles = style.series_styles(names.values())
    figure, panels = style.panels(len(measures), 3, 1.9, 2.4)
    key: dict[str, Artist] = {}
    for config_id, runs in means.groupby("config_id", sort=False):
        moments = runs[runs.groupby("episode")["seed"].transform("size") == runs["seed"].nunique()].groupby("episode")
        pen: dict[str, Any] = styles[names[config_id]] | ({"marker": "o"} if len(moments) < 8 else {})
        for axes, measure in zip(panels, measures, strict=True):
            bounds = (0, np.inf if measure == "match_set_size" else 1)
            points = {at: mean_interval(values.dropna(), bounds=bounds) for at, values in moments[measure]}
            middle, low, high = ([getattr(each, part) for each in points.values()] for part in ("mean", "low", "high"))
            axes.fill_between(list(points), low, high, color=pen["color"], alpha=0.18, linewidth=0)
            key[names[config_id]] = axes.plot(list(points), middle, linewidth=1.1, **pen)[0]
    for axes, measure in zip(panels, measures, strict=True):
        axes.set(title=MEASURES[measure], xlabel="Episodes", xlim=(0, None), ylim=(0, None))
        axes.xaxis.set_major_locator(ticker.MaxNLocator(3, steps=[1, 2, 2.5, 5, 10], integer=True))
        axes.xaxis.set_major_formatter(ticker.StrMethodFormatter("{x:,.0f}"))
    note = f"Means over the situations and then the runs, with 95% intervals; {_about_runs(census)}."
    return style.finish(figure, key, note)


@style.styled
def plot_census_map(census: pd.DataFrame, cells: str) -> Figure:
    """The niche census at the runs' end: a row of maps per measure, with the configurations side by side.

    Args:
        census: From `stats.niche_census` or `lcs_sweeps.census`, of runs that ended on one map.
        cells: That map, from `Results.cells`.

    Returns:
        A Matplotlib figure, for `save`.

    Raises:
        InputError: `cells` is no map, or has a view that the census lacks.
    """
    layout, census = GridWorld(cells).layout, at_the_end(census)
    names, measures, bits = _names(census), _measures(census), 8 * layout.cell_bits
    distinct, view_of_cell = layout.distinct_views
    views = [unpack_bits(np.array([view]), bits) for view in distinct]
    means = census.groupby(["config_id", census["situation"].str[:bits]])[measures].mean()
    if not names or any(set(means.loc[config_id].index) != set(views) for config_id in names):
        raise InputError("The census was not taken on this map")

    symbols = np.array([list(row) for row in layout.rows])
    width = look.current().width or 7.2
    height = np.clip((width - 1) / len(names) * symbols.shape[0] / symbols.shape[1], 0.9, 1.5) + 0.15
    figure = Figure(figsize=(width, height * len(measures) + 0.4), layout="constrained")
    panels = figure.subplots(len(measures), len(names), squeeze=False, subplot_kw={"xticks": [], "yticks": []})
    for row, measure in zip(panels, measures, strict=True):
        for axes, config_id in zip(row, names, strict=True):
            values = np.full(symbols.shape, np.nan)
            values[tuple(layout.position[: layout.empty].T)] = means.loc[config_id, measure][views].array[view_of_cell]
            solid = np.where(symbols == ".", np.nan, np.isin(symbols, ["F", "G"]))
            axes.imshow(solid, ListedColormap([_ROCK, _FOOD]), vmin=0, vmax=1, interpolation="none")
            image = axes.imshow(values, colormaps["viridis"], vmin=0, vmax=means[measure].max(), interpolation="none")
            axes.set_frame_on(False)
        row[0].set_ylabel(textwrap.fill(MEASURES[measure], 14))
        figure.colorbar(image, ax=row, aspect=10, pad=0.02)
    for axes, name in zip(panels[0], names.values(), strict=True):
        lines = textwrap.fill(clip(name, 80).replace("=", "= "), max(style.room(figure) // (len(names) + 1), 12))
        axes.set_title(lines.replace("= ", "="))
    episodes = census["episode"].unique()
    moment = f"After {count(int(episodes[0]), 'episode')}" if len(episodes) == 1 else "At each run's last moment"
    note = f"{moment}; means of {_about_runs(census)}. Cells that look alike share their figures."
    return style.finish(figure, {"rock": Patch(color=_ROCK), "food": Patch(color=_FOOD)}, note)
