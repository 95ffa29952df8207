"""Figures with a named row for each value and its interval: configurations in their order, and differences."""

import textwrap
from collections.abc import Iterable

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..frames.metrics import title_of
from ..frames.reading import percent
from . import look, style
from .text import clip

_INK = style.OTHER_COLOURS[0]


def row_panels(count: int, names: Iterable[str]) -> tuple[Figure, list[Axes]]:
    """Panels that are high enough for these rows."""
    wrapped = _wrapped(names)
    lines = max((name.count("\n") + 1 for name in wrapped), default=1)
    return style.panels(count, 2, 0.9 + (0.05 + 0.125 * lines) * len(wrapped), 4.6)


def name_rows(axes: Axes, names: Iterable[str], title: str) -> None:
    """Row 0 is at the top."""
    wrapped = _wrapped(names)
    axes.set_yticks(range(len(wrapped)), wrapped)
    axes.set(xlabel=clip(title, 36), ylim=(len(wrapped) - 0.4, -0.6))
    axes.tick_params(axis="y", length=0)
    axes.locator_params(axis="x", nbins=4)
    axes.grid(axis="y", color="#EEEEEE")
    axes.set_axisbelow(True)


def _wrapped(names: Iterable[str]) -> list[str]:
    wanted = look.current().width
    room = min(32, int(6.5 * wanted / look.current().scale)) if wanted else 32
    return [textwrap.fill(clip(name, 3 * room - 12), room) for name in names]


@style.styled
def plot_ranking(summary: pd.DataFrame, names: pd.Series) -> Figure:
    """The rows of `summarize` in their order, with a panel per environment. `names` are by config_id."""
    groups = summary[summary["n"] > 0].groupby("env", sort=False)
    figure, panels = row_panels(len(groups), names[max((rows["config_id"] for _, rows in groups), key=len, default=[])])
    key: dict[str, Artist] = {}
    for axes, (env, rows) in zip(panels, groups, strict=True):
        axes.hlines(range(len(rows)), rows["low"], rows["high"], color=style.GREY, linewidth=1)
        key |= style.mark(axes, rows["mean"], range(len(rows)), style.standings(rows))
        name_rows(axes, names[rows["config_id"]], title_of(rows, rows["metric"].iloc[0]))
        style.log_if_wide(axes, [*rows["mean"], *rows["high"]], "x")
        axes.set_title(clip(env, 30))
    return style.finish(figure, key, f"Means{style.with_intervals(summary)}; {style.about_runs(summary)}.")


@style.styled
def plot_forest(comparison: pd.DataFrame) -> Figure:
    """A line per row of `stats.compare`, in the order of the differences.

    Args:
        comparison: From `stats.compare`.
    """
    rows = comparison.dropna(subset="difference")
    one_baseline = rows["baseline"].nunique() == 1
    rows = rows.assign(name=rows["label"] if one_baseline else [*map(_versus, rows["label"], rows["baseline"])])
    order = rows.groupby("name")["difference"].mean().sort_values(kind="stable").index
    figure, panels = row_panels(rows["env"].nunique(), order)
    told = f"Holm's p < {percent(1 - rows['level'].iloc[0])}"
    kinds = rows["verdict"].map({"unclear": "unclear", "flattered": "flattered"}).fillna(told)
    key: dict[str, Artist] = {}
    for axes, (env, of_env) in zip(panels, rows.groupby("env", sort=False), strict=True):
        y = order.get_indexer(of_env["name"])
        axes.axvline(0, color=style.GREY, linewidth=0.9)
        axes.hlines(y, of_env["low"], of_env["high"], color=_INK)
        for kind, fill in {told: _INK, "unclear": "white", "flattered": "#FFB000"}.items():
            if (chosen := (kinds[of_env.index] == kind).to_numpy()).any():
                key[kind] = axes.plot(of_env["difference"][chosen], y[chosen], "o", color=_INK, mfc=fill, ms=5)[0]
        name_rows(axes, order, "Difference")
        axes.set_title(clip(env, 30))
    against = f"that of the baseline ({clip(rows['baseline'].iloc[0], 80)})" if one_baseline else "its baseline's"
    titles = clip(" or ".join(title_of(rows, name) for name in rows["metric"].unique()), 80)
    intervals = style.with_intervals(rows, "intervals, uncorrected")
    return style.finish(figure, key, f"{titles}: each mean less {against}{intervals}; {style.about_runs(rows)}.")


def _versus(label: str, baseline: str) -> str:
    """Of the baseline's name, only what the other name does not already say."""
    rest = ", ".join(part for part in baseline.split(", ") if part not in label.split(", "))
    return f"{label} (vs {rest or baseline})"
