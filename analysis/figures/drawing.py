"""A figure with its caption, and the files that it becomes."""

import re
import unicodedata
from typing import NamedTuple

from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from lcs_core.store.files.filesystem import refuse_link, write_file
from lcs_core.store.files.locations import Place

from .light_font import use_light_font
from .style import fix_layout, render

_MAX_BYTES = 30


class Drawing(NamedTuple):
    name: str
    caption: str
    figure: Figure

    def write(self, folder: Place) -> dict[str, bytes]:
        """Write a PNG, a PDF and an SVG into the folder's figures/, and return them by suffix."""
        use_light_font(self.figure)
        fix_layout(self.figure)
        files = {suffix: render(self.figure, suffix) for suffix in (".png", ".pdf", ".svg")}
        FigureCanvasBase(self.figure)  # in place of the one that holds the image
        for suffix, content in files.items():
            refuse_link(folder / "figures")
            write_file(folder / "figures" / f"{self.name}{suffix}", content)
        return files


def file_name(*parts: str) -> str:
    """Safe on any system, whatever the parts hold. The letters and digits of any script are kept."""
    return "-".join(map(_safe, parts))


def _safe(part: str) -> str:
    letters = unicodedata.normalize("NFC", part.removeprefix("algorithm.").lower())
    kept = "".join(each if each == "_" or unicodedata.category(each)[0] in "LMN" else " " for each in letters)
    return re.sub(" +", "_", kept).encode()[:_MAX_BYTES].decode(errors="ignore")
