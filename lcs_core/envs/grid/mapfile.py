"""Map files as people save them, reduced to canonical cells.

Titles, comments and a size line are passed over only when they cannot be a row. Whatever could be a damaged row is
an error, because a map that has silently lost a row gives results that look right.
"""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ...errors import InputError
from ...limits import MAX_MAP_BYTES, MAX_MAP_CELLS, MAX_MAP_LINES
from ...paths import user_path
from .boxes import drawn_wall
from .layout import layout_of
from .notation import (
    COUNT,
    MEANING,
    SIZE,
    SYMBOLS,
    TOKEN,
    meanings_of,
    one_row_each,
    translated,
    with_whole_digits,
    without_code,
)
from .references import distances

_LEGEND = "empty is . * or 0, a rock O T # 1 or Q, and food F 9 or G, unless env.symbols names others"

_GAP = re.compile(r"""[^\s,;|"'\[\]]["' ]*[,;|\t](["' ]*[,;|\t])+["' ]*[^\s,;|"'\[\]]""")
_BARE_SEPARATOR = re.compile(r"""\d["']?[\s;|]+["']?\d|\d,\d","\d""")
_REMARK = re.compile(r"\s(//.*|#[^#]*)$")
_WORD = re.compile(r"[^\W\d_]{3,}")


class MapError(InputError):
    """A map cannot be read, or cannot be played."""

    def __init__(self, source: str, cause: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(source, cause, line, column)

    def __str__(self) -> str:
        source, cause, line, column = self.args
        place = (f", line {line}" if line else "") + (f", column {column}" if column else "")
        return f"{source}{place}: {cause}"


@dataclass(frozen=True)
class _Line:
    number: int
    text: str  # without a remark at its end, and with a number such as 1.0 cut to its digit in place
    cells: str  # without separators
    tokens: int
    evenly_spaced: bool

    @classmethod
    def read(cls, number: int, text: str) -> "_Line":
        remark = _REMARK.search(text) if "#" in text or "//" in text else None
        if remark and TOKEN.search(text, 0, remark.start()) and (remark[1][0] == "/" or _has_prose(remark[1])):
            text = text[: remark.start()]
        text = with_whole_digits(text)
        tokens = TOKEN.findall(text)
        cells = "".join(tokens)
        return cls(number, text, cells, len(tokens), len(tokens) in (1, len(cells)))

    @property
    def is_row(self) -> bool:
        return bool(self.cells) and self.evenly_spaced and SYMBOLS.issuperset(self.cells)

    @property
    def is_marked(self) -> bool:
        return self.cells.startswith(("#", "//", "%"))

    def column(self, cell: int) -> int:
        return [at for token in TOKEN.finditer(self.text) for at in range(*token.span())][cell] + 1


def _has_prose(text: str) -> bool:
    """A word has letters that no map uses, and repeats itself less than a row does."""
    words = (word for word in _WORD.findall(text) if 2 * len(set(word)) > len(word))
    return any(len(set(word) - SYMBOLS) > 1 for word in words) or bool(re.search(r"[a-z]{2} \d", text))


def read_map(path: str | os.PathLike[str], symbols: Mapping[str, Any] | None = None) -> str:
    """The canonical cells of a map file."""
    source = os.fspath(path)
    try:
        with user_path(path).open("rb") as file:
            data = file.read(MAX_MAP_BYTES + 1)
        if len(data) > MAX_MAP_BYTES:
            raise MapError(source, f"the file is over the limit of {MAX_MAP_BYTES:,} bytes")
        return parse_map(data.decode("utf-8-sig"), source, symbols)
    except OSError as error:
        raise MapError(source, f"cannot read the map: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise MapError(source, "the file is not UTF-8 text; save it as UTF-8", line) from None


def parse_map(text: str, source: str, symbols: Mapping[str, Any] | None = None) -> str:
    """Equal rows of . O Q F G, joined by newlines, in which food can be reached from every empty cell."""
    if "\0" in text:
        raise MapError(source, "the file is not UTF-8 text; save it as UTF-8")
    texts = unicodedata.normalize("NFKC", text).splitlines()  # a word processor makes … of ...
    _check_length(texts, source)
    meanings = meanings_of({} if symbols is None else symbols)
    known = SYMBOLS | meanings.keys()
    numbered = one_row_each(texts, known)
    _check_length(numbered, source)
    try:
        return _parse_lines(translated(without_code([row for _, row in numbered], known), meanings), source)
    except MapError as error:
        _, cause, line, _ = error.args
        if len(numbered) == len(texts) or line is None:
            raise
        raise MapError(source, f"in {numbered[line - 1][1].strip()[:40]}, {cause}", numbered[line - 1][0]) from None


def _check_length(lines: list[Any], source: str) -> None:
    if len(lines) > MAX_MAP_LINES:
        raise MapError(source, f"{len(lines):,} lines are over the limit of {MAX_MAP_LINES:,}")


def _parse_lines(texts: list[str], source: str) -> str:
    lines = [_Line.read(number, line) for number, line in enumerate(texts, 1)]
    if wall := drawn_wall([line.text for line in lines]):
        cause = (
            "the map is drawn with the lines of a box. If they are walls, write them as O, or name them with "
            f"\"env.symbols.rock='{wall.signs}'\". If they are not, remove them"
        )
        raise MapError(source, cause, wall.line)
    rows = _find_rows([line for line in lines if line.cells], source)
    width = len(rows[0].cells)
    if len(rows) * width > MAX_MAP_CELLS:
        raise MapError(source, f"{width:,} × {len(rows):,} cells are over the limit of {MAX_MAP_CELLS:,}")
    _check_unbroken(rows, lines, source)
    _check_notation(rows, source)
    cells = "\n".join(row.cells for row in rows).upper().translate(str.maketrans(MEANING))
    _check_playable(cells, rows, source)
    return cells


def _find_rows(lines: list[_Line], source: str) -> list[_Line]:
    """Tell the rows from the text around them."""
    # A line of # alone may be a wall or a comment, and a first line of two numbers a size, so neither is evidence.
    evidence = [line for line in lines if line.is_row and line.cells.strip("#")]
    if len(evidence) > 1 and len(evidence[1].cells) != 2 and SIZE.fullmatch(evidence[0].text):
        del evidence[0]
    if len(evidence) > 1 and len(evidence[0].cells) < len(evidence[1].cells) and COUNT.fullmatch(evidence[0].text):
        del evidence[0]
    if not evidence:
        for line in lines:
            is_comment = line.is_marked and (_has_prose(line.text) or not line.cells.strip("#"))
            if not is_comment and 2 * sum(cell in SYMBOLS for cell in line.cells) > len(line.cells):
                raise _fault(line, len(line.cells), source)
        raise MapError(source, f"no row of a map was found; {_LEGEND}")
    width = Counter(len(line.cells) for line in evidence).most_common(1)[0][0]
    full = [line for line in evidence if len(line.cells) == width]
    used = set("".join(line.cells for line in full))
    hash_is_rock = "#" in used or not used & set("OoTt1")

    rows, sizes, counts = [], [], []
    top, bottom = full[0].number, full[-1].number
    # Outwards from the sure rows, so that each line is judged knowing whether it touches the map.
    for line in sorted(lines, key=lambda line: max(top - line.number, line.number - bottom, 0)):
        touches = top - 1 <= line.number <= bottom + 1
        only_hashes = not line.cells.strip("#")
        if line.is_row and len(line.cells) == width and (hash_is_rock or not only_hashes):
            rows.append(line)
            top, bottom = min(top, line.number), max(bottom, line.number)
        elif line.number < top and (size := SIZE.fullmatch(line.text)):
            sizes.append((line, int(size[1]), int(size[2])))
        elif line.number < top and (count := COUNT.fullmatch(line.text)):
            counts.append((line, int(count[1])))
        elif only_hashes:
            if touches and len(line.cells) > 1 and (hash_is_rock or len(line.cells) == width):
                raise _fault(line, width, source)
        elif _could_be_row(line, width, used, touches) or (top < line.number < bottom and not line.is_marked):
            raise _fault(line, width, source)

    for line, first, second in sizes:  # tools differ in which comes first
        if sorted((first, second)) != sorted((width, len(rows))):
            cause = f"the size line says {first} by {second}, but the map has {width} columns and {len(rows)} rows"
            raise MapError(source, cause, line.number)
    rows.sort(key=lambda line: line.number)
    if counts or not sizes:
        _check_counts(counts, rows, source)
    return rows


def _check_counts(counts: list[tuple[_Line, int]], rows: list[_Line], source: str) -> None:
    """One number above the map counts its rows. Two are its size, in either order."""
    width, numbers = len(rows[0].cells), sorted(number for _, number in counts)
    if counts and numbers not in ([len(rows)], sorted((width, len(rows)))):
        said = " by ".join(map(str, numbers))
        cause = f"the count says {said}, but the map has {len(rows)} rows of {width} cells"
        raise MapError(
            source, f"{cause}. If this line is neither a count nor a row, start it with //", counts[0][0].number
        )
    if not counts and (count := COUNT.fullmatch(rows[0].text)) and int(count[1]) == len(rows) - 1:
        cause = "this line could be a row or a count of the rows below; state the size above the rows, as in"
        raise MapError(source, f"{cause} {width}x{len(rows)}, or remove the count", rows[0].number)


def _could_be_row(line: _Line, width: int, used: set[str], touches: bool) -> bool:
    if line.cells.startswith("//"):
        return False
    if line.tokens == width and 2 * sum(token in used for token in TOKEN.findall(line.text)) >= width > 1:
        return True  # such as a row that begins with a spreadsheet's #N/A
    known = sum(cell in used for cell in line.cells)
    if line.is_marked and ("#" not in used or _has_prose(line.text)):
        is_like_a_row = line.is_row or (len(line.cells) == width and line.evenly_spaced)
        has_a_rows_cells = line.tokens == 1 and known >= width - 1
        return touches and (has_a_rows_cells or (is_like_a_row and not _has_prose(line.text)))
    if 2 * known >= len(line.cells) or used.issuperset(line.cells[:width]) or used.issuperset(line.cells[-width:]):
        return True
    is_like_a_row = line.is_row or (line.evenly_spaced and abs(len(line.cells) - width) <= 1)
    return touches and is_like_a_row and not _has_prose(line.text)


def _fault(line: _Line, width: int, source: str) -> MapError:
    """Why a line that stands where a row would is not one."""
    for index, cell in enumerate(line.cells):
        if cell not in SYMBOLS:
            cause = f"unknown symbol {cell!r}; {_LEGEND}. If this line is no row, start it with //"
            return MapError(source, cause, line.number, line.column(index))
    if not line.evenly_spaced:
        return MapError(source, "some cells are separated and some are not; an empty cell needs a symbol", line.number)
    if len(line.cells) != width:
        hint = "; if it is a comment, start it with //" if line.is_marked else ""
        return MapError(source, f"this row has {len(line.cells)} cells, but the others have {width}{hint}", line.number)
    cause = "a line of # could be a wall or a comment; write a wall as the other rocks are, or start a comment with //"
    return MapError(source, cause, line.number)


def _check_unbroken(rows: list[_Line], lines: list[_Line], source: str) -> None:
    margins = [len(re.findall("[,;]", row.text.partition(row.cells[0])[0])) for row in rows]
    narrowest = min(margins)
    for row, margin in zip(rows, margins, strict=True):
        if margin > narrowest:
            raise MapError(source, "this row starts with a blank cell; an empty cell needs a symbol", row.number)
        if gap := _GAP.search(row.text):
            raise MapError(source, "a cell is blank; an empty cell needs a symbol", row.number, gap.start(1) + 1)
        between = row.text.strip(" \t,;|\"'[]")
        if "," in between and _BARE_SEPARATOR.search(between):
            cause = "commas beside another separator could be decimal commas; write each cell as one symbol"
            raise MapError(source, cause, row.number)
    blanks = [
        [line.number for line in lines[upper.number : lower.number - 1] if not line.cells]
        for upper, lower in pairwise(rows)
    ]
    if not all(blanks):  # a file that is double-spaced throughout has lost nothing
        for numbers in filter(None, blanks):
            raise MapError(source, "a blank line divides the map; a file holds one map, without gaps", numbers[0])


def _check_notation(rows: list[_Line], source: str) -> None:
    """A 0 among letters may be a mistyped O, and * beside . may be the agent or a goal."""
    counts = Counter("".join(row.cells for row in rows))
    digits = {symbol for symbol in counts if symbol.isdigit()}
    for one, other in ((digits, set(counts) - digits), ({"."}, {"*"})):
        rare, common = sorted((one, other), key=lambda symbols: sum(counts[symbol] for symbol in symbols))
        for row in rows if rare & set(counts) else ():
            for index in (index for index, cell in enumerate(row.cells) if cell in rare):
                cause = f"{row.cells[index]!r} is ambiguous in a map written with {' '.join(sorted(common))}"
                raise MapError(source, f"{cause}; keep to one notation", row.number, row.column(index))


def _check_playable(cells: str, rows: list[_Line], source: str) -> None:
    if "F" not in cells and "G" not in cells:
        raise MapError(source, "the map has no food (F, G or 9). Name any other symbol for it with env.symbols.food=")
    if "." not in cells:
        rocks = sorted({cell for row in rows for cell in row.cells if MEANING[cell.upper()] in "OQ"})
        read = f": {' and '.join(rocks)} {'were' if rocks[1:] else 'was'} read as rock" if rocks else ""
        example = "O" if "O" in rocks or not rocks else rocks[-1]
        advice = f"If {example} means open ground, say so with env.symbols.empty={example}"
        raise MapError(source, f"the map has no empty cell to start on{read}. {advice}")
    layout = layout_of(cells)
    for row, column in layout.position[: layout.empty][np.isinf(distances(layout.moves))]:
        raise MapError(source, "no food can be reached from this cell", rows[row].number, rows[row].column(column))
