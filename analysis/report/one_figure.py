"""Any one figure, at the size that a paper prints it."""

from collections.abc import Callable, Mapping, Sequence

from matplotlib.figure import Figure

from lcs_core.errors import InputError, suggest
from lcs_core.store.files.locations import Location, locate

from .. import figures, stats
from ..figures import look
from ..figures.sampled import plot_progress
from ..figures.style import check_suffix
from ..frames import swept_settings as sweep
from ..frames.metrics import check_metric, own_metrics
from ..frames.results import Results
from ..stats.comparisons import baselines
from ..stats.searches import Search, searches_in, sweeps_in
from ..stats.selection import parse_baseline, select
from .across_tasks import Suite
from .analysis import Analysis
from .figure_choice import FigureChoice
from .names import Names
from .rules import rules_of

Limits = tuple[float | None, float | None]

_MAX_LINES = 16
_MAX_PANELS = 24


def write_figure(
    results: Results,
    kind: str,
    file: Location,
    *,
    select: Sequence[str] = (),
    of: Sequence[str] = (),
    metric: str | None = None,
    baseline: Sequence[str] = (),
    width: float | None = None,
    height: float | None = None,
    font_size: float = look.FONT_SIZE,
    labels: Mapping[str, str] | None = None,
    xlim: Limits = (None, None),
    ylim: Limits = (None, None),
) -> None:
    """Write one figure as a .pdf, .svg or .png file, with its fonts embedded or drawn as outlines.

    Args:
        results: An open folder.
        kind: curves, sensitivity, heat-map, scatter, importance, forest, moves, progress, scores, profiles or ranks.
        file: Its suffix gives the format. Missing folders are made.
        select: The configurations to draw, as in "algorithm.tau=0,0.1". By default, all.
        of: The settings along its axes, such as "algorithm.tau", or the names of its curves.
        metric: The column to judge by. By default, the environments' own.
        baseline: Settings such as "algorithm.tau=0.1", for a forest plot.
        width: In inches. By default, what the figure needs.
        height: In inches. By default, what the figure needs.
        font_size: In points.
        labels: New texts for names in its legend, titles and axes.
        xlim: The ends of each panel's horizontal axis. None leaves an end as it is.
        ylim: The same of the vertical axis.

    Raises:
        InputError: An argument names what the folder does not have or is out of range, the selection does not suit
            the kind, or the file cannot be written.
    """
    if kind not in _KINDS:
        raise InputError(f"There is no figure '{kind}'; {suggest(kind, _KINDS)}")
    check_suffix(locate(file))
    analysis, written = _study(results, select, metric, baseline), set[str]()
    with figures.for_paper(width, font_size, height=height, labels=labels), look.changed(written=written):
        with look.changed(names=analysis.names.to_dict(), places=_places(analysis)):
            figure = _KINDS[kind](analysis, [of] if isinstance(of, str) else list(of))
        for name in sorted(set(labels or ()) - written):
            raise InputError(f"The figure has no text '{name}'. It has: {'; '.join(sorted(written - {''}))}")
        _limit(figure, xlim, ylim)
        figures.save(figure, file)


def _study(results: Results, wanted: Sequence[str], metric: str | None, baseline: Sequence[str]) -> Analysis:
    if results.configs.empty:
        raise InputError(f"{results.path} has no runs, and none are planned")
    results, search, wanted = _owner(results, wanted)
    configs, settings = select(results.configs, wanted), parse_baseline(baseline)
    goals = {task.metric for task in search.tasks if task.env in set(configs["env"])} if search else set()
    metric = metric or (goals.pop() if len(goals) == 1 else None)
    baselines(configs, settings)
    if metric is None and len(own := own_metrics(configs).unique()) > 1:
        raise InputError(f"These environments are judged by {' and '.join(own)}. Select those of one, or give a metric")
    check_metric(results.outcomes, metric := metric or own_metrics(configs).iloc[0])
    folder = Names(results.configs, search)
    # A label leaves out what the selection holds fixed, which a caption says once. A number stays as in the report.
    names = folder.of(configs) if folder.are_numbered(configs) else Names(configs, None).labels
    analysis = Analysis(results, configs, metric, settings, folder.search, names)
    if not analysis.summary["n"].any():
        raise InputError(f"No selected run has a value of {metric}")
    return analysis


def _owner(results: Results, wanted: Sequence[str]) -> tuple[Results, Search | None, list[str]]:
    """The search that `search=ID` selects; or else the sweeps, or the only search. And the rest of the selection."""
    wanted = [wanted] if isinstance(wanted, str) else list(wanted)
    ids = [text.removeprefix("search=") for text in wanted if text.startswith("search=")]
    if not ids and (sweeps := sweeps_in(results)):
        return sweeps, None, wanted
    searches = searches_in(results)
    if len(found := [search for search in searches if all(map(search.id.startswith, ids))]) != 1:
        known = ", ".join(search.id[:8] for search in searches) or "none"
        raise InputError(f"Choose one search, with --select search=ID. Those of {results.path} are: {known}")
    return found[0].results, found[0], [text for text in wanted if not text.startswith("search=")]


def _places(analysis: Analysis) -> dict[str, int]:
    """A configuration keeps its colour whatever is selected, where the folder has few enough of them."""
    folder = Names(analysis.results.configs, analysis.search)
    places, in_report = folder.places(), folder.of(analysis.configs)
    return {name: places[in_report[config_id]] for config_id, name in analysis.names.items() if places}


def _limit(figure: Figure, xlim: Limits, ylim: Limits) -> None:
    for axes in (each for each in figure.axes if each.get_label() != "<colorbar>"):
        for name, axis, ends, set_ends in (
            ("xlim", axes.xaxis, xlim, axes.set_xlim),
            ("ylim", axes.yaxis, ylim, axes.set_ylim),
        ):
            given = [end for end in ends if end is not None]
            if len(given) == 2 and not given[0] < given[1]:
                raise InputError(f"{name} must rise, and not run from {given[0]:g} to {given[1]:g}")
            if given and min(given) <= 0 and axis.get_scale() == "log":  # which has no 0
                (axes.set_xscale if name == "xlim" else axes.set_yscale)("linear")
            if given:
                set_ends(*ends)


def _settings(analysis: Analysis, of: list[str], wanted: int | None) -> list[str]:
    """Those that were named, or else all that vary."""
    varying = [name for name, column in sweep.factors(analysis.axes).items() if name != "env" and column.nunique() > 1]
    found = [f"algorithm.{name}" if f"algorithm.{name}" in analysis.summary else name for name in of] or varying
    if not found or len(found) != (wanted or len(found)):
        count = {1: "one setting", 2: "two settings", None: "a setting"}[wanted]
        raise InputError(f"Name {count} with --of. Those that vary are: {', '.join(varying) or 'none'}")
    return found


def _few(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise InputError(f"That would be {count:,} {what}, and {limit} fit. Choose configurations with --select")


def _curves(analysis: Analysis, of: list[str]) -> Figure:
    _few(analysis.names.nunique(), _MAX_LINES, "lines")
    means = analysis.results.mean_curves(analysis.configs)
    for name in of:
        if name not in set(means["curve"]):
            raise InputError(f"These runs have no curve '{name}'; {suggest(name, means['curve'].unique())}")
    chosen = means[means["curve"].isin(of or FigureChoice(analysis).main_curves)]
    _few(chosen["curve"].nunique() * analysis.configs["env"].nunique(), _MAX_PANELS, "panels")
    return figures.plot_curves(chosen, analysis.summary)


def _sensitivity(analysis: Analysis, of: list[str]) -> Figure:
    (axis,) = _settings(analysis, of, 1)
    others = sweep.factors(analysis.axes).columns.drop(["env", axis], errors="ignore")
    _few(sweep.group_numbers(analysis.axes, others).nunique(), _MAX_LINES, "lines")
    return figures.plot_sensitivity(analysis.summary, axis)


def _importance(analysis: Analysis, of: list[str]) -> Figure:
    table = analysis.importance
    if table["share"].isna().all():
        raise InputError(table["note"].iloc[0] if len(table) else "Importance needs two settings or more that vary")
    return figures.plot_importance(table)


def _forest(analysis: Analysis, of: list[str]) -> Figure:
    _few(analysis.comparison["label"].nunique(), 4 * _MAX_LINES, "lines")
    if analysis.comparison.empty:
        raise InputError("A forest plot needs a baseline and another configuration of the same task")
    return figures.plot_forest(analysis.comparison)


def _moves(analysis: Analysis, of: list[str]) -> Figure:
    drawing = next((each.drawing for each in rules_of(analysis) if each.drawing), None)
    if not drawing or analysis.configs["env"].nunique() > 1:
        raise InputError("Moves need one map (--select env=NAME), and plain ternary rules from record.population=true")
    return drawing.figure


def _progress(analysis: Analysis, of: list[str]) -> Figure:
    if not analysis.search:
        raise InputError(f"{analysis.results.path} holds no search")
    return plot_progress(analysis.progress)


def _suite(analysis: Analysis) -> Suite:
    if not (
        suite := Suite.of(analysis.results, analysis.configs, analysis.metric, Names(analysis.configs, None).methods)
    ):
        raise InputError("This figure needs two methods or more that ran the same two tasks or more")
    _few(len(suite.ranks), _MAX_LINES, "methods")
    return suite


_KINDS: dict[str, Callable[[Analysis, list[str]], Figure]] = {
    "curves": _curves,
    "sensitivity": _sensitivity,
    "heat-map": lambda analysis, of: figures.plot_heat_map(analysis.summary, *_settings(analysis, of, 2)),
    "scatter": lambda analysis, of: figures.plot_scatter(analysis.summary, _settings(analysis, of, None)),
    "importance": _importance,
    "forest": _forest,
    "moves": _moves,
    "progress": _progress,
    "scores": lambda analysis, of: figures.plot_scores(stats.aggregate_scores(_suite(analysis).scores)),
    "profiles": lambda analysis, of: figures.plot_profiles(stats.performance_profiles(_suite(analysis).scores)),
    "ranks": lambda analysis, of: figures.plot_critical_difference(_suite(analysis).ranks),
}
