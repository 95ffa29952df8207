"""Differences from a baseline, with their intervals."""

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..frames.metrics import title_of
from . import look, style
from .text import clip

ALPHA = 0.05
_LONGEST_NAME = 100
_INK, _ALERT = style.OTHER_COLOURS[0], "#FFB000"


@style.styled
def plot_forest(comparison: pd.DataFrame) -> Figure:
    """A line per row of `stats.compare`, in the order of the differences.

    Args:
        comparison: From `stats.compare`.

    Returns:
        A Matplotlib figure, for `save`.

    Raises:
        InputError: No row has a value to draw.
    """
    rows = comparison.dropna(subset="difference")
    one_baseline = rows["baseline"].nunique() == 1
    rows = rows.assign(name=rows["label"] if one_baseline else [*map(_versus, rows["label"], rows["baseline"])])
    order = rows.groupby("name")["difference"].mean().sort_values(kind="stable").index
    width, scale = look.current().width, look.current().scale
    names = [clip(name, int(7 * width / scale) if width else _LONGEST_NAME) for name in order]
    is_flattered = rows.reindex(columns=["verdict"])["verdict"] == "flattered"
    envs = rows["env"].nunique()
    figure, panels = style.panels(envs, min(envs, 4), 0.9 + 0.18 * len(order))
    figure.set_figwidth(width or max(5.4, 2.6 * min(envs, 4) + 0.075 * max(map(len, names))) * scale)
    for axes, (env, of_env) in zip(panels, rows.groupby("env", sort=False), strict=True):
        y = order.get_indexer(of_env["name"])
        axes.axvline(0, color=style.GREY, linewidth=0.9)
        axes.hlines(y, of_env["low"], of_env["high"], color=_INK)
        fill = of_env["p_holm"].lt(ALPHA).map({True: _INK, False: "white"})
        fill = fill.mask(is_flattered[of_env.index], _ALERT).tolist()
        axes.scatter(of_env["difference"], y, s=30, facecolors=fill, edgecolors=_INK, linewidths=0.8, zorder=3)
        axes.set_yticks(
            range(len(names)), names if axes.get_position().x0 == panels[0].get_position().x0 else [""] * len(names)
        )
        axes.set(title=clip(env, 30), xlabel="Difference", ylim=(len(names) - 0.4, -0.6))
        axes.locator_params(axis="x", nbins=5)
        axes.grid(axis="y", color="#EEEEEE")
        axes.set_axisbelow(True)
    key: dict[str, Artist] = {
        name: Line2D([], [], color=_INK, marker="o", markerfacecolor=fill)
        for name, fill in ((f"Holm's p < {ALPHA}", _INK), ("otherwise", "white"))
    }
    if is_flattered.any():
        key["flattered, as by failed or cut-short runs"] = Line2D(
            [], [], color=_INK, marker="o", markerfacecolor=_ALERT
        )
    against = f"that of the baseline ({clip(rows['baseline'].iloc[0], 80)})" if one_baseline else "its baseline's"
    title = clip(title_of(rows, rows["metric"].iloc[0]))
    note = f"{title}: each mean less {against}, with uncorrected 95% intervals; {style.about_runs(rows)}."
    return style.finish(figure, key, note)


def _versus(label: str, baseline: str) -> str:
    """Of the baseline's name, only what the other name does not already say."""
    rest = ", ".join(part for part in baseline.split(", ") if part not in label.split(", "))
    return f"{label} (vs {rest or baseline})"
