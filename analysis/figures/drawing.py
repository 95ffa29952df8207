"""A figure with its caption, and the files that it becomes."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from matplotlib.figure import Figure

from lcs_core.store.files.filesystem import refuse_link, write_file
from lcs_core.store.files.locations import Place

from .style import render_laid_out

_MAX_BYTES = 30


class Drawing(NamedTuple):
    name: str
    caption: str
    figure: Figure

    def write(self, folder: Place, formats: Sequence[str] = ("png", "pdf")) -> bytes:
        """Write it into the folder's figures/ as an SVG, which is returned, and in these formats."""
        files = render_laid_out(self.figure, {"svg", *formats})
        refuse_link(folder / "figures")
        for suffix, content in files.items():
            write_file(folder / "figures" / f"{self.name}.{suffix}", content)
        return files["svg"]


def file_name(*parts: str) -> str:
    """Safe on any system, whatever the parts hold. The letters and digits of any script are kept."""
    return "-".join(map(_safe, parts))


def _safe(part: str) -> str:
    letters = unicodedata.normalize("NFC", part.removeprefix("algorithm.").lower())
    kept = "".join(each if each == "_" or unicodedata.category(each)[0] in "LMN" else " " for each in letters)
    return re.sub(" +", "_", kept).encode()[:_MAX_BYTES].decode(errors="ignore")
