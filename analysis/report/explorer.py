"""The numbers behind a section's interactive figure. templates/explorer.js draws them."""

import colorsys
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import to_hex

from ..figures import style
from ..figures.parameters import is_unsound
from ..frames import swept_settings as sweep
from ..frames.metrics import REFERENCES, bounds_of, common_references, is_setting, title_of
from ..frames.reading import rounded_texts
from ..numerics.intervals import moments_by, with_interval, with_reasons
from .analysis import Analysis
from .figure_choice import FigureChoice
from .tables import MAX_ROWS

_MAX_METRICS = 8
_MAX_CURVES = 6
_POINTS_IN_ALL = 40_000
_FEWEST_POINTS, _POINTS_OF_DRAWN, _MOST_POINTS = 20, 100, 200
_LINES_OF_OTHER_CURVES = 200
_GOLDEN_TURN = 0.382
_IN_STEPS = ("steps", "final_steps", "greedy_steps")


def explorer(analysis: Analysis, choice: FigureChoice) -> dict[str, Any]:
    """A `row` is a configuration's place in `ids`, best first. Those of the fixed figure are chosen at first."""
    means, main_curve = choice.means, choice.main_curves[-1]
    scored = analysis.summary[analysis.summary["n"] > 0]
    is_among_the_best = scored.groupby("env").cumcount() < MAX_ROWS // scored["env"].nunique()
    summary = scored[is_among_the_best | scored["config_id"].isin(means["config_id"].unique())]
    ids = pd.Index(summary["config_id"])
    axes, names, is_drawn = analysis.axes.loc[ids], analysis.names[ids], ids.isin(choice.from_best_to_worst)
    of_point, distinct = means["config_id"].factorize()
    means = means.assign(row=ids.get_indexer(distinct)[of_point]).query("row >= 0")
    curves = sorted(means["curve"].unique(), key=lambda name: name != main_curve)[:_MAX_CURVES]
    # Each configuration has the main curve, and as many as there is room for have the others.
    has_all = is_drawn | (summary.groupby("env").cumcount() < _LINES_OF_OTHER_CURVES // summary["env"].nunique())
    means = means[(means["curve"] == main_curve) | has_all.to_numpy()[means["row"]]]
    room = _POINTS_IN_ALL // max(1, len(means.drop_duplicates(["row", "curve"])))
    points = np.where(is_drawn, max(room, _POINTS_OF_DRAWN), room).clip(_FEWEST_POINTS, _MOST_POINTS)
    rows_of_runs = ids.get_indexer(analysis.runs["config_id"])
    return {
        "ids": ids.tolist(),
        "leftOut": len(scored) - len(ids),
        "names": names.tolist(),
        "chosen": names[is_drawn].unique().tolist(),
        "envs": summary["env"].tolist(),
        "unsound": is_unsound(summary).tolist(),
        "settings": [_setting(axes, name) for name in axes if name != "env" and axes[name].nunique() > 1],
        "metrics": [_metric(analysis, ids, rows_of_runs, name) for name in _metric_names(analysis)],
        "curves": [_curve(lines, points) for name in curves if len(lines := means[means["curve"] == name])],
        "references": {env: common_references(rows) for env, rows in summary.groupby("env")},
    }


def pens(places: Mapping[str, int], explorers: list[dict[str, Any]]) -> list[tuple[str, str, tuple[float, ...]]]:
    """Each name with its colour and dashes: those of the fixed figures, or else a hue of its own."""
    found = {name: style.series_style(place) for name, place in places.items()}
    others = dict.fromkeys(name for each in explorers for name in each["names"] if name not in places)
    for turn, name in enumerate(others):
        shade = colorsys.hls_to_rgb(turn * _GOLDEN_TURN % 1, (0.42, 0.55, 0.48)[turn % 3], 0.6)
        found[name] = {"color": to_hex(shade), "dashes": ()}
    return [(name, pen["color"], pen["dashes"]) for name, pen in found.items()]


def _numbers(values: Any) -> list[float | None]:
    return [float(f"{value:.5g}") if math.isfinite(value) else None for value in np.asarray(values, float).tolist()]


def _setting(axes: pd.DataFrame, name: str) -> dict[str, Any]:
    levels = sweep.levels(axes[name])
    is_numeric = all(sweep.is_number(level) and math.isfinite(level) for level in levels)
    values = axes[name] if is_numeric else rounded_texts(axes[name]).replace("", None)
    return {
        "title": sweep.short_name(axes, name),
        "numeric": is_numeric,
        "values": values.astype(object).where(values.notna(), None).tolist(),
    }


def _metric_names(analysis: Analysis) -> list[str]:
    skipped = {"seed", analysis.metric, *REFERENCES}
    columns = [name for name in analysis.runs.select_dtypes("number") if name not in skipped and not is_setting(name)]
    moving = [name for name in columns if analysis.runs[name].max() > analysis.runs[name].min()]
    return [analysis.metric, *sorted(moving, key=lambda name: not name.startswith(("final_", "greedy_")))][
        :_MAX_METRICS
    ]


def _metric(analysis: Analysis, ids: pd.Index, position: Any, name: str) -> dict[str, Any]:
    values = analysis.runs[name].to_numpy(float)
    usable = np.isfinite(values) & (position >= 0)
    moments = moments_by(values[usable], position[usable], len(ids))
    table = with_reasons(with_interval(moments, bounds=bounds_of(analysis.configs, name, values)))
    figures = {column: _numbers(table[column]) for column in ("mean", "low", "high", "n")}
    return {"name": name, "title": title_of(analysis.configs, name), "inSteps": name in _IN_STEPS} | figures


def _curve(means: pd.DataFrame, points: Any) -> dict[str, Any]:
    """`points` has the most that each row may have. A longer line keeps every so many, and both ends."""
    name, lines = means["curve"].iloc[0], []
    columns = {column: means[column].to_numpy() for column in ("x", "mean", "low", "high")}
    for row, line in means.groupby("row").indices.items():
        kept = line[np.linspace(0, len(line) - 1, min(points[row], len(line))).round().astype(int)]
        figures = {column: _numbers(columns[column][kept]) for column in ("mean", "low", "high")}
        lines.append({"row": int(row), "x": columns["x"][kept].tolist(), "of": len(line)} | figures)
    axis = " or ".join(f"{each}s" for each in means["axis"].unique()).capitalize()
    return {"name": name, "title": title_of(means, name), "axis": axis, "inSteps": name in _IN_STEPS, "lines": lines}
