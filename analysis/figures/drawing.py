"""A figure with its caption, and the files that it becomes."""

import contextlib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from lcs_core.store.files.filesystem import refuse_link, write_file
from lcs_core.store.files.locations import Place

from .style import render, styled

_MAX_BYTES = 30


class Drawing(NamedTuple):
    name: str
    caption: str
    figure: Figure


def write_drawings(drawings: Sequence[Drawing], folder: Place, formats: Sequence[str]) -> dict[str, bytes]:
    """Write each into the folder's figures/ as an SVG, and in these formats. Return the SVGs by their names."""
    if not drawings:
        return {}
    refuse_link(folder / "figures")
    svgs = {}
    for name, _, figure in drawings:
        with _laid_out(figure):
            if "png" in formats:
                write_file(folder / "figures" / f"{name}.png", render(figure, ".png"))
        svgs[name] = render(figure, ".svg")
        write_file(folder / "figures" / f"{name}.svg", svgs[name])
    if "pdf" in formats:
        from .pdf import render_pdfs  # here, since its libraries are slow to import

        for drawing, content in zip(drawings, render_pdfs(each.figure for each in drawings), strict=True):
            write_file(folder / "figures" / f"{drawing.name}.pdf", content)
    return svgs


@contextlib.contextmanager
def _laid_out(figure: Figure) -> Iterator[None]:
    """Within it, the figure keeps the canvas that has measured its texts, and that canvas's pixels."""
    FigureCanvasAgg(figure)
    _fix_layout(figure)
    yield
    FigureCanvasBase(figure)


@styled
def _fix_layout(figure: Figure) -> None:
    """Once and for all. Otherwise each file costs a layout and two drawings."""
    ConstrainedLayoutEngine().execute(figure)
    figure.set_layout_engine(None)


def file_name(*parts: str) -> str:
    """Safe on any system, whatever the parts hold. The letters and digits of any script are kept."""
    return "-".join(map(_safe, parts))


def _safe(part: str) -> str:
    letters = unicodedata.normalize("NFC", part.removeprefix("algorithm.").lower())
    kept = "".join(each if each == "_" or unicodedata.category(each)[0] in "LMN" else " " for each in letters)
    return re.sub(" +", "_", kept).encode()[:_MAX_BYTES].decode(errors="ignore")
