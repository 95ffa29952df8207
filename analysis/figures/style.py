"""What all figures share: their look, their panels, the key above them and the note below."""

import functools
import io
import itertools
import math
import textwrap
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ParamSpec, TypeVar

import matplotlib
import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lcs_core import InputError
from lcs_core.declarations import ENGINE_REFERENCES
from lcs_core.errors import count
from lcs_core.store.files.filesystem import write_file
from lcs_core.store.files.locations import Location, Place, locate

from ..frames.reading import percent
from ..numerics.intervals import LEVEL
from ..stats import ranking
from ..stats.samples import PROBLEMS
from . import look
from .text import choose_fonts, clip

# Okabe and Ito's colours, which colour-blind readers can tell apart. Dashes and markers do the same in grey print.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#8C7A00")
GREY = "#666666"
# Paul Tol's muted colours, for whatever is not one configuration: a colour of the first set always means one.
OTHER_COLOURS = ("#332288", "#CC6677", "#44AA99", "#999933", "#882255", "#88CCEE", "#117733", "#AA4499")
MAX_SERIES = len(COLOURS)

_DASHES = ((), (4, 1.5), (1, 1), (5, 1.5, 1, 1.5), (8, 2), (2.5, 2.5), (3, 1, 1, 1, 1, 1), (1, 2.5))
STANDINGS = {
    ranking.BEST: "leads",
    ranking.CLOSE: "not told from it",
    ranking.BEHIND: "behind it",
    ranking.UNSOLVED: "did not solve the task",
    ranking.UNRANKED: "no rank",
}

_MARKERS = "os^Dv<>P"
_REFERENCE_DASHES = ((6, 3), (1, 3), (6, 2, 1, 2))
_CHARACTERS_PER_INCH = 16
_PNG_COMPRESSION = 3  # the usual 6 takes two thirds longer, for files that are 5% smaller

DPI = 200
NO_DATES = {".png": {}, ".pdf": {"CreationDate": None}, ".svg": {"Date": None}}

_LOOK: Any = {
    "figure.dpi": DPI,  # text is laid out as wide as it will be saved
    "figure.constrained_layout.wspace": 0.06,
    "figure.constrained_layout.hspace": 0.05,
    "axes.titley": 1.0,  # and not measured anew in each drawing
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "legend.frameon": False,
    "legend.handlelength": 2.4,
    "legend.columnspacing": 1.2,
    "legend.labelspacing": 0.3,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "text.parse_math": False,  # a $ in a user's name is a $
    "text.usetex": False,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
    "svg.hashsalt": "lcs",
}
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def styled(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Whatever the user's own Matplotlib settings are, the function runs under ours."""

    @functools.wraps(function)
    def under_our_settings(*positional: _Arguments.args, **named: _Arguments.kwargs) -> _Result:
        with matplotlib.rc_context(_LOOK | {"font.size": points(look.FONT_SIZE), "axes.titlesize": points(9.5)}):
            return function(*positional, **named)

    return under_our_settings


def points(size: float) -> float:
    """A size of text that suits the usual font size, at the one in use."""
    return size * look.current().scale


def room(figure: Figure) -> int:
    """The characters of a note that fit across the figure."""
    return int(figure.get_figwidth() * _CHARACTERS_PER_INCH / look.current().scale)


def series_style(index: int, marked: bool = False, colours: tuple[str, ...] = COLOURS) -> dict[str, Any]:
    turn, place = divmod(index, MAX_SERIES)
    other = (place + turn) % MAX_SERIES
    return {"color": colours[place], "dashes": _DASHES[other]} | ({"marker": _MARKERS[other]} if marked else {})


def series_styles(names: Iterable[str], marked: bool = False) -> dict[str, dict[str, Any]]:
    """Where the look keeps places, a name has one style in all figures, and a new one takes a colour that is free."""
    kept, names = look.current().places, list(dict.fromkeys(names))
    places = {} if kept is None else kept
    for name in (name for name in names if name not in places):
        in_use, taken = [places[each] % MAX_SERIES for each in names if each in places], set(places.values())
        colour = min(range(MAX_SERIES), key=lambda each: (in_use.count(each), each in taken))
        places[name] = next(place for place in itertools.count(colour, MAX_SERIES) if place not in taken)
    return {name: series_style(places[name], marked) for name in names}


def panels(number: int, columns: int = 2, height: float | None = None, width: float = 3.6) -> tuple[Figure, list[Axes]]:
    """Two columns are as wide as a page of a journal. The sizes are those of a panel at the usual font size."""
    if number == 0:
        raise InputError("There is nothing to draw: the table has no row with a value")
    wanted, scale = look.current().width, look.current().scale
    columns = min(number, columns, max(1, int(wanted / (0.6 * width * scale))) if wanted else columns)
    rows = math.ceil(number / columns)
    size = wanted or max(5.4, width * columns) * scale
    if height is None:
        height = 2.3 if size < 4.5 * scale else 3.1 if number == 1 else 2.7
    figure = Figure(figsize=(size, height * rows * scale), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(number)]


@styled
def entitle(figure: Figure, title: str) -> Figure:
    """For a figure whose panel has no title."""
    figure.axes[0].set_title(textwrap.fill(clip(title, 120), int(0.8 * room(figure))))
    figure.set_figheight(look.current().height or figure.get_figheight() + points(0.3))
    choose_fonts(figure)
    return figure


def finish(figure: Figure, key: Mapping[str, Artist], note: str) -> Figure:
    """Add the key and the note, and grow the figure by the room that they take."""
    across = room(figure)
    lines = textwrap.wrap(note, across)
    figure.supxlabel("\n".join(lines), fontsize=points(7.5), color="#444444")
    height = len(lines)
    if key:
        names = [clip(name, max(across - 10, 16)) for name in key]
        fit = max(1, across // (max(map(len, names)) + 9))
        rows = math.ceil(len(names) / fit)
        figure.legend(list(key.values()), names, loc="outside upper center", ncols=math.ceil(len(names) / rows))
        height += rows
    figure.set_figheight(look.current().height or figure.get_figheight() + points(0.16) * height)
    choose_fonts(figure)
    return figure


def about_runs(table: pd.DataFrame) -> str:
    """Such as "30 runs each", with the count of those that a mean leaves out or that were cut short."""
    fewest, most = table["n"].min(), table["n"].max()
    runs = f"{count(most, 'run')} each" if fewest == most else f"{fewest:,} to {most:,} runs each"
    problems = [
        f"{table[name].sum():,} {name.replace('_', ' ')}" for name in PROBLEMS if name in table and table[name].any()
    ]
    return runs + (f" (in all, {', '.join(problems)})" if problems else "")


def with_intervals(table: pd.DataFrame, kind: str = "intervals") -> str:
    """Such as ", with 95% intervals", if the table has any."""
    level = table["level"].iloc[0] if "level" in table else LEVEL
    return f", with {percent(level)} {kind}" if table["low"].notna().any() else ""


def standings(summary: pd.DataFrame) -> pd.Series:
    """Those worth marking. A configuration without a rival is not the best of anything."""
    found = summary.reindex(columns=["standing"])["standing"].astype(object)
    has_rivals = summary.reindex(columns=["rivals"])["rivals"] > 0
    return found.where(has_rivals | (found != ranking.BEST))


def mark(axes: Axes, x: Any, y: Any, kinds: pd.Series, size: float = 5) -> dict[str, Artist]:
    """Points whose look tells their standing. Returns their key."""
    looks: dict[Any, Any] = {
        ranking.BEST: {"marker": "*", "color": OTHER_COLOURS[1], "markersize": 12, "zorder": 4},
        ranking.CLOSE: {"marker": "o", "color": OTHER_COLOURS[1]},
        ranking.BEHIND: {"marker": "o", "color": OTHER_COLOURS[0], "markerfacecolor": "white"},
        ranking.UNSOLVED: {"marker": "v", "color": GREY},
        ranking.UNRANKED: {"marker": "x", "color": GREY},
        "": {"marker": "o", "color": OTHER_COLOURS[0]},
    }
    key: dict[str, Artist] = {}
    for kind, pen in looks.items():
        if (chosen := (kinds.fillna("") == kind).to_numpy()).any():
            pen = {"linestyle": "", "markersize": size, "zorder": 3} | pen
            key[STANDINGS.get(kind, "")] = axes.plot(np.asarray(x)[chosen], np.asarray(y)[chosen], **pen)[0]
    return {name: artist for name, artist in key.items() if name}


def draw_references(axes: Axes, references: Mapping[str, float]) -> dict[str, Artist]:
    """Each kind of reference looks the same in every panel, whichever of them it has."""
    titles = [*dict.fromkeys([*(each.title for each in ENGINE_REFERENCES.values()), *references])]
    dashes = dict(zip(titles, itertools.cycle(_REFERENCE_DASHES)))
    return {
        name: axes.axhline(value, color=GREY, linewidth=0.9, dashes=dashes[name], zorder=1)
        for name, value in references.items()
    }


def log_if_wide(axes: Axes, values: Iterable[float], direction: str = "y") -> None:
    """Learning takes steps down by a factor of ten, and the differences that matter are at the bottom."""
    low, high = np.nanmin(found := list(values)), np.nanmax(found)
    if high > 4 * low > 0:
        axes.set(**{f"{direction}scale": "log", f"{direction}lim": (low / 1.15, high * 1.25)})
        log_ticks(getattr(axes, f"{direction}axis"), [low, high * (1 if direction == "y" else 10)])
        if direction == "x" and axes.get_xlabel():  # where its few ticks do not show it
            axes.set_xlabel(f"{axes.get_xlabel()} (log scale)")


def log_ticks(axis: Any, values: Iterable[float]) -> None:
    """Plain numbers on a logarithmic axis, as many as its range has room for."""
    found = list(values)
    decades = math.log10(max(found) / min(found))
    steps = (
        (1, 1.5, 2, 3, 5, 7) if decades < 1 else (1, 2, 3, 5) if decades < 1.5 else (1, 2, 5) if decades < 3 else (1,)
    )
    axis.set_major_locator(ticker.LogLocator(subs=steps))
    axis.set_major_formatter(ticker.StrMethodFormatter("{x:,g}"))
    axis.set_minor_locator(ticker.NullLocator())


@styled
def render(figure: Figure, suffix: str, dpi: int = DPI) -> bytes:
    """The same figure gives the same bytes."""
    content = io.BytesIO()
    options: dict[str, Any] = {"pil_kwargs": {"compress_level": _PNG_COMPRESSION}} if suffix == ".png" else {}
    figure.savefig(content, format=suffix[1:], dpi=dpi, metadata=NO_DATES[suffix], **options)
    return content.getvalue()


def save(figure: Figure, file: Location, dpi: int = DPI) -> None:
    """Write a .png, .pdf or .svg file that has no date in it, and whose fonts a journal accepts.

    Args:
        figure: Any Matplotlib figure.
        file: Its suffix gives the format. Missing folders are made.
        dpi: Dots per inch, for a PNG.

    Raises:
        InputError: The suffix is another, or the file cannot be written.
    """
    path = locate(file)
    check_suffix(path)
    write_file(path, render(figure, path.suffix.lower(), dpi))


def check_suffix(path: Place) -> None:
    if path.suffix.lower() not in NO_DATES:
        raise InputError(f"{path} must end in .png, .pdf or .svg")
