"""Any one figure, at the size that a paper prints it."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from lcs_core.errors import InputError, suggest
from lcs_core.store.files.locations import Location, locate

from .. import figures
from ..figures import look
from ..figures.style import check_suffix
from ..frames.results import Results
from ..stats import selection
from ..stats.searches import sweeps_in
from .analysis import Analysis
from .catalog import KINDS

Limits = tuple[float | None, float | None]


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
        kind: Such as "curves" or "heat-map". The manual lists them, and so does the error for any other.
        file: Its suffix gives the format. Missing folders are made.
        select: The configurations to draw, as in "algorithm.tau=0,0.1". By default, all.
        of: The settings along its axes, such as "algorithm.tau", or the names of its curves.
        metric: The column to judge by. By default, each task's own.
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
    if kind not in KINDS:
        raise InputError(f"There is no figure '{kind}'; {suggest(kind, KINDS)}")
    check_suffix(locate(file))
    analysis, names, places = _selected(results, select, metric, baseline, kind == "forest")
    written = set[str]()
    with figures.for_paper(width, font_size, height=height, labels=labels), look.changed(written=written):
        with look.changed(names=names, places=places):
            figure = KINDS[kind](analysis, analysis.summary, [of] if isinstance(of, str) else list(of))
        for name in sorted(set(labels or ()) - written):
            raise InputError(f"The figure has no text '{name}'. It has: {'; '.join(sorted(written - {''}))}")
        _limit(figure, xlim, ylim)
        figures.save(figure, file)


def _selected(
    results: Results, wanted: Sequence[str], metric: str | None, baseline: Sequence[str], compares: bool
) -> tuple[Analysis, dict[str, str], dict[str, int]]:
    """Of the search that is named; or else of the sweeps, or of the only search. With its names and their styles."""
    selection.check_planned(results)
    search, owner = selection.chosen_search(results, wanted), sweeps_in(results)
    if search or not owner:
        search = search or selection.chosen_search(results, ["search="])
        assert search
        owner = search.fresh if compares and search.scoring else search.tried
    whole = Analysis(owner, metric, {}, search)
    analysis = Analysis(selection.select(whole.results, wanted), metric, selection.parse_baseline(baseline), search)
    if not analysis.samples.means["n"].any():
        raise InputError(f"No selected run has a value of {' or '.join(analysis.samples.metrics.unique())}")
    # A label leaves out what the selection holds fixed. A number, and a colour, stay as they are in the report.
    if whole.is_numbered:
        analysis.names = whole.names[analysis.design.ids]
    places = whole.places()
    return (
        analysis,
        analysis.names.to_dict(),
        {name: places[whole.names[at]] for at, name in analysis.names.items() if places},
    )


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
