"""Every kind of figure, by the name that `lcs export --figure` takes. The report draws from the same list.

A kind is a function of an analysis, the rows of its summary to draw, and the names of the settings or curves to show.
"""

from collections.abc import Callable

import pandas as pd
from matplotlib.figure import Figure

from lcs_core.errors import InputError, suggest

from .. import figures, stats
from ..figures.rows import plot_ranking
from ..figures.sampled import plot_progress
from ..frames.design import Design
from ..frames.reading import some
from .across_tasks import Suite
from .analysis import Analysis
from .rules import rules_of

_MAX_LINES = 16
_MAX_PANELS = 24
_MAX_NAMED_ROWS = 64


def _few(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"That would be {count:,} {what}, and {limit} fit. Choose configurations with --select")


def _settings(rows: pd.DataFrame, of: list[str], wanted: int | None) -> list[str]:
    """Those that were named, or else all that vary."""
    varying = [] if of else list(Design(rows).factors)
    found = [f"algorithm.{name}" if f"algorithm.{name}" in rows else name for name in of] or varying
    if not found or len(found) != (wanted or len(found)):
        count = {1: "one setting", 2: "two settings", None: "a setting"}[wanted]
        raise InputError(f"Name {count} with --of. Those that vary are: {', '.join(Design(rows).factors) or 'none'}")
    return found


def _curves(analysis: Analysis, rows: pd.DataFrame, of: list[str]) -> Figure:
    _few(analysis.names[rows["config_id"]].nunique(), _MAX_LINES, "lines")
    means = analysis.curves(rows)
    for name in sorted(set(of) - set(means["curve"].unique())):
        raise InputError(f"These runs have no curve '{name}'; {suggest(name, means['curve'].unique())}")
    chosen = means[means["curve"].isin(of or analysis.main_curves(rows))]
    _few(chosen["curve"].nunique() * rows["env"].nunique(), _MAX_PANELS, "panels")
    return figures.plot_curves(chosen, rows)


def _sensitivity(analysis: Analysis, rows: pd.DataFrame, of: list[str]) -> Figure:
    (axis,) = _settings(rows, of, 1)
    others = analysis.design.factors.loc[rows["config_id"]].drop(columns=axis, errors="ignore")
    _few(len(others.drop_duplicates()) if len(others.columns) else 1, _MAX_LINES, "lines")
    return figures.plot_sensitivity(rows, axis)


def _ranking(analysis: Analysis, rows: pd.DataFrame, of: list[str]) -> Figure:
    _few(rows["env"].value_counts().max(), _MAX_NAMED_ROWS, "rows")
    return plot_ranking(rows, analysis.names)


def _importance(analysis: Analysis, rows: pd.DataFrame, of: list[str]) -> Figure:
    table = analysis.importance[analysis.importance["env"].isin(rows["env"])]
    if table["share"].isna().all():
        raise InputError(table["note"].iloc[0] if len(table) else "Importance needs two settings or more that vary")
    return figures.plot_importance(table)


def _forest(analysis: Analysis, rows: pd.DataFrame, of: list[str]) -> Figure:
    table = analysis.comparison[analysis.comparison["config_id"].isin(rows["config_id"])]
    _few(table["label"].nunique(), _MAX_NAMED_ROWS, "rows")
    if table.empty:
        raise InputError("A forest plot needs a baseline and another configuration of the same task")
    return figures.plot_forest(table)


def _moves(analysis: Analysis, rows: pd.DataFrame, of: list[str]) -> Figure:
    drawn = [each for each in rules_of(analysis, rows) if each.figure]
    if len(drawn) > 1:
        raise InputError(f"Choose one map and one algorithm with --select. There are: {some(e.name for e in drawn)}")
    if not (drawn and drawn[0].figure):
        raise InputError("Moves need a map, and rules with a move each from record.population=true")
    return drawn[0].figure


def _progress(analysis: Analysis, rows: pd.DataFrame, of: list[str]) -> Figure:
    if not analysis.search:
        raise InputError(f"{analysis.results.path} holds no search")
    rounds = analysis.search.progress(analysis.samples)
    return plot_progress(rounds[rounds["env"].isin(rows["env"])])


def _suite(analysis: Analysis) -> Suite:
    if not (suite := Suite.of(analysis)):
        raise InputError("This figure needs two methods or more that ran the same two tasks or more")
    _few(len(suite.ranks), _MAX_LINES, "methods")
    return suite


KINDS: dict[str, Callable[[Analysis, pd.DataFrame, list[str]], Figure]] = {
    "curves": _curves,
    "ranking": _ranking,
    "sensitivity": _sensitivity,
    "heat-map": lambda analysis, rows, of: figures.plot_heat_map(rows, *_settings(rows, of, 2)),
    "scatter": lambda analysis, rows, of: figures.plot_scatter(rows, _settings(rows, of, None)),
    "importance": _importance,
    "forest": _forest,
    "moves": _moves,
    "progress": _progress,
    "scores": lambda analysis, rows, of: figures.plot_scores(stats.aggregate_scores(_suite(analysis).scores)),
    "profiles": lambda analysis, rows, of: figures.plot_profiles(stats.performance_profiles(_suite(analysis).scores)),
    "ranks": lambda analysis, rows, of: figures.plot_critical_difference(_suite(analysis).ranks),
}
