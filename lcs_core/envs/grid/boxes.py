"""Walls drawn as lines. A bar would otherwise pass for a separator, and a border for a title."""

import re
from typing import NamedTuple

from .notation import SYMBOLS, TOKEN

_BOX = "\\u2500-\\u257f"  # Unicode's box drawing
_BAR = re.compile(f"[|¦{_BOX}]")
_STROKE = re.compile(f"[-_=~\\u2010-\\u2015{_BOX}]")
_BORDER = re.compile(rf"""[-_=~+|¦.:*'"`/\\\s\u2010-\u2015{_BOX}]+""")
_CORNER = re.compile("[+\\u250c-\\u254b\\u2552-\\u2570]")


class Wall(NamedTuple):
    line: int
    signs: str  # all that the map's walls are drawn with


def drawn_wall(lines: list[str]) -> Wall | None:
    """The first line that draws a wall. An underlined title draws none, and nor do bars between all cells."""
    rows = [index for index, line in enumerate(lines) if _is_row(line)]
    if not rows:
        return None
    walls = [index for index in rows if _has_walls(lines[index])]
    beside = {index + step for index in rows for step in (-1, 1)}.intersection(range(len(lines)))
    borders = [index for index in sorted(beside) if _is_border(lines[index])]
    if len(borders) > 1 or any(_CORNER.search(lines[index]) for index in borders):
        walls += borders
    if not walls:
        return None
    drawn = "".join(lines[index] for index in sorted({*walls, *borders, *rows}))
    signs = (
        sign for sign in dict.fromkeys(drawn) if sign not in SYMBOLS and not sign.isspace() and sign not in "\"',;"
    )
    return Wall(min(walls) + 1, "".join(signs))


def _cells(line: str) -> str:
    return "".join(TOKEN.findall(_BAR.sub(" ", line)))


def _is_row(line: str) -> bool:
    """A line of # alone may be a comment."""
    cells = _cells(line)
    return bool(cells.strip("#")) and SYMBOLS.issuperset(cells)


def _has_walls(row: str) -> bool:
    bars = set(_BAR.findall(row))
    return bool(bars) and (bars != {"|"} or any(len(_cells(field)) > 1 for field in row.split("|")))


def _is_border(line: str) -> bool:
    return bool(_BORDER.fullmatch(line) and _STROKE.search(line)) and not line.lstrip().startswith("//")
