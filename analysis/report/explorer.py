"""The numbers behind the interactive figure. templates/explorer.js draws them."""

import colorsys
import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import to_hex

from ..figures import look, style
from ..frames.labels import short_name
from ..frames.metrics import common_references, metric_of, metrics_in, references_in
from ..frames.reading import percent, rounded_texts
from ..frames.settings import is_number, levels
from .analysis import Analysis
from .parts import Explorer

_MAX_METRICS = 8
_MAX_CURVES = 8
_POINTS_IN_ALL = 40_000
_FEWEST_POINTS, _MOST_POINTS = 20, 200
_LINES_OF_OTHER_CURVES = 200
_GOLDEN_TURN = 0.382


def explorer(analysis: Analysis) -> Explorer:
    """A `row` is a configuration's place in `ids`, best first."""
    summary = analysis.listed[analysis.listed["n"] > 0]
    ids, by_env = pd.Index(summary["config_id"]), summary.groupby("env", sort=False)
    settings = analysis.design.factors.assign(algorithm=analysis.design.algorithms).loc[ids]
    main = {env: analysis.main_curves(rows[: style.MAX_SERIES])[-1:] for env, rows in by_env}
    means = analysis.curves(summary)
    means = means.assign(row=ids.get_indexer(means["config_id"]))
    # Each configuration has the main curves, and as many as there is room for have the others.
    first = [name for names in main.values() for name in names]
    has_all = (by_env.cumcount() <= _LINES_OF_OTHER_CURVES // len(by_env)).to_numpy()
    curves = [*dict.fromkeys([*first, *means["curve"].unique()])][: max(_MAX_CURVES, len(set(first)))]
    means = means[means["curve"].isin(first) | (has_all[means["row"]] & means["curve"].isin(curves))]
    points = np.clip(
        _POINTS_IN_ALL // max(1, len(means.drop_duplicates(["row", "curve"]))), _FEWEST_POINTS, _MOST_POINTS
    )
    views = [_curve(summary, name, means[means["curve"] == name], points) for name in curves]
    views += [_metric(analysis, summary, name) for name in _metric_names(analysis)]
    data = {
        "ids": ids.tolist(),
        "leftOut": int((analysis.summary["n"] > 0).sum()) - len(ids),
        "names": analysis.names[ids].tolist(),
        "envs": summary["env"].tolist(),
        "firstViews": [[env, curves.index(names[0]) if names else len(curves)] for env, names in main.items()],
        "unranked": summary["rank"].isna().tolist(),
        "level": percent(analysis.samples.level),
        "settings": [
            _setting(short_name(summary, name), column) for name, column in settings.items() if column.nunique() > 1
        ],
        "views": views,
        "pens": _pens(analysis.names[ids].unique().tolist()),
    }
    return Explorer(data)


def _pens(names: list[str]) -> list[tuple[str, Any, Any]]:
    """Each name with its colour and dashes: those of the fixed figures, or else a hue of its own."""
    places, found = look.current().places or {}, []
    for turn, name in enumerate(names):
        shade = colorsys.hls_to_rgb(turn * _GOLDEN_TURN % 1, (0.42, 0.55, 0.48)[turn % 3], 0.6)
        pen = style.series_style(places[name]) if name in places else {"color": to_hex(shade), "dashes": ()}
        found.append((name, pen["color"], pen["dashes"]))
    return found


def _numbers(values: Any) -> list[float | None]:
    return [float(f"{value:.5g}") if math.isfinite(value) else None for value in np.asarray(values, float).tolist()]


def _setting(title: str, column: pd.Series) -> dict[str, Any]:
    is_numeric = all(is_number(level) and math.isfinite(level) for level in levels(column))
    values = column if is_numeric else rounded_texts(column).replace("", None)
    return {"title": title, "numeric": is_numeric, "values": values.astype(object).where(values.notna(), None).tolist()}


def _metric_names(analysis: Analysis) -> list[str]:
    """Those that rank, and then those that vary: first the ones that sum up a curve, or are declared for a summary."""
    runs, own = analysis.results.outcomes, analysis.samples.metrics.unique().tolist()
    moving = [
        name
        for name in metrics_in(runs)
        if not name.startswith(tuple(references_in(runs))) and runs[name].max() > runs[name].min()
    ]
    metrics = {name: metric_of(analysis.summary, name) for name in moving}
    moving.sort(key=lambda name: not (metrics[name].curve or metrics[name].in_summary or metrics[name].in_steps))
    return [name for name in dict.fromkeys([*own, *moving]) if name in runs][: max(_MAX_METRICS, len(own))]


def _view(summary: pd.DataFrame, name: str) -> dict[str, Any]:
    metric = metric_of(summary, name)
    references = [[env, [*common_references(rows, name).items()]] for env, rows in summary.groupby("env")]
    return {"name": name, "title": metric.title, "inSteps": metric.in_steps, "references": references}


def _metric(analysis: Analysis, summary: pd.DataFrame, name: str) -> dict[str, Any]:
    means = analysis.samples.under(analysis.results.outcomes, name).means.loc[summary["config_id"]]
    return _view(summary, name) | {column: _numbers(means[column]) for column in ("mean", "low", "high", "n")}


def _curve(summary: pd.DataFrame, name: str, means: pd.DataFrame, points: int) -> dict[str, Any]:
    """A line of more than so many points keeps some that are evenly spaced, and both ends."""
    columns, lines = {column: means[column].to_numpy() for column in ("x", "mean", "low", "high")}, []
    for row, line in means.groupby("row").indices.items():
        kept = line[np.linspace(0, len(line) - 1, min(points, len(line))).round().astype(int)]
        figures = {column: _numbers(columns[column][kept]) for column in ("mean", "low", "high")}
        lines.append({"row": int(row), "x": columns["x"][kept].tolist(), "of": len(line)} | figures)
    axis = " or ".join(f"{each}s" for each in means["axis"].unique()).capitalize()
    return _view(summary, name) | {"axis": axis, "lines": lines}
