"""Whether a table's first row names its columns, and which column a user means."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from ...errors import InputError, ParameterError, suggest
from .cells import MISSING, Cells, is_word, numbers_in
from .reading import NOMINAL

_SAMPLE = 200
_LISTED = 60


def has_header(first: Sequence[str], columns: Sequence[Cells], target: str | None) -> bool:
    """Only where the table leaves no doubt. The name of the class's column is never one of its values."""
    names = [cell.removesuffix(NOMINAL) for cell in first]
    if any(_is_name_over_numbers(cells) for cells in columns) or names != list(first):
        return True
    by_name = target in names and not _is_position(target)
    position = names.index(str(target)) if by_name else _position(target, len(first))
    if position is None:
        return not any(_recurs(cell, cells) for cell, cells in zip(first, columns, strict=True))
    recurs = _recurs(first[position], columns[position]) or first[position] in MISSING
    counts_up = any(list(first) == [str(start + step) for step in range(len(first))] for start in (0, 1))
    if by_name and not recurs:
        return True
    if recurs and not by_name and not counts_up:
        return False
    raise ParameterError("header", f"must say whether the first row names the columns (true or false): {listed(first)}")


def _is_name_over_numbers(cells: Cells) -> bool:
    """Many different numbers, as the words and numbers of a column of categories are not."""
    sample = cells[: _SAMPLE + 1]
    numbers = np.fmax(numbers_in(sample, "."), numbers_in(sample, ","))
    words = is_word(sample, numbers)
    return bool(words[0] and not words[1:].any() and not np.isnan(numbers).all())


def _recurs(first: str, cells: Cells) -> bool:
    return bool(pc.any(pc.equal(cells[1:], first)).as_py())


def _is_position(name: str | None) -> bool:
    return bool(name and re.fullmatch(r"-?[0-9]{1,9}", name))


def _position(name: str | None, width: int) -> int | None:
    """From 1, or from -1 for the last."""
    number = int(name) if name and _is_position(name) else 0
    if not 0 < abs(number) <= width:
        return None
    return number - 1 if number > 0 else width + number


def listed(names: Sequence[str]) -> str:
    shown = ", ".join(repr(name[:40]) for name in names[:_LISTED])
    return shown + (f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else "")


class Names:
    """Those of a table's columns. One that has none is called by its position."""

    def __init__(self, first: Sequence[str], is_header: bool) -> None:
        self.is_header = is_header
        self.written = [" ".join(cell.removesuffix(NOMINAL).split()) if is_header else "" for cell in first]
        self.all = [name or f"column {position}" for position, name in enumerate(self.written, 1)]
        self.nominal = {position for position, cell in enumerate(first) if is_header and cell.endswith(NOMINAL)}
        if repeated := [name for name, count in Counter(self.all).items() if count > 1]:
            raise InputError(f"The header names several columns {listed(repeated)}. Give each a name of its own")

    def find(self, parameter: str, name: str | None) -> int:
        """A name comes before a position."""
        if name in self.all:
            return self.all.index(name)
        if (position := _position(name, len(self.all))) is not None:
            return position
        if name and len(alike := [each for each in self.all if each.casefold() == name.casefold()]) == 1:
            return self.all.index(alike[0])
        problem = "must name the column of the class" if name is None else f"names no column: '{name}'"
        if not self.is_header:
            known = f"The table has no header, so give a position from 1 to {len(self.all)}, or -1 for the last"
        else:
            known = f"The columns are {listed(self.all)}"
            if name and (hint := suggest(name, self.all)).startswith("did you mean"):
                known += f"; {hint}"
        raise ParameterError(parameter, f"{problem}. {known}")
