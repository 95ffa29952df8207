"""From plain CSV to a dataset: which columns are inputs, and whether each has numbers or categories."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ...arrays import Floats, Ints
from ...errors import InputError, ParameterError, count
from ...limits import MAX_ACTIONS
from .cells import Cells, columns_of, count_number_like, decimal_marks, is_word, numbers_in, words_in
from .dataset import Dataset
from .header import Names, has_header, listed

_FEW_VALUES = 10  # so few numbers among words are names, as in 2, 4 and "more"
_ENOUGH_ROWS = 20  # to tell an id from a column whose values happen to differ
_LARGEST = 1e300
_ID = re.compile(r"(?i:(^|[\W_])(id|index|row|rownames|unnamed)([\W_]|$)|^(no\.?|nr\.?|#|)$)|[a-z]I[Dd]$")


class Choices(NamedTuple):
    """What the user has said of the columns."""

    target: str | None
    header: bool | None
    ignore: tuple[str, ...]
    categorical: tuple[str, ...]
    numeric: tuple[str, ...]


class Parsed(NamedTuple):
    dataset: Dataset
    target: str
    own_rows: int  # those of a test table follow them
    notes: list[str]


@functools.lru_cache(maxsize=32)  # a suite's runs take turns at its tables
def parse(text: str, test_text: str | None, choices: Choices) -> Parsed:
    first, columns = columns_of(text)
    is_header = has_header(first, columns, choices.target) if choices.header is None else choices.header
    names = Names(first, is_header)
    target = names.find("target", choices.target)
    ignored, categorical, numeric = (
        {names.find(key, name) for name in getattr(choices, key)} for key in ("ignore", "categorical", "numeric")
    )
    if both := categorical & numeric:
        raise ParameterError("numeric", f"names '{names.all[min(both)]}', and so does categorical")
    columns = [cells[1:] if is_header else cells for cells in columns]
    inputs = [
        position
        for position, cells in enumerate(columns)
        if position != target and position not in ignored and cells.null_count < len(cells)
    ]
    own_rows = len(columns[target]) - columns[target].null_count
    if not own_rows or not inputs:
        raise InputError(f"The table has no {'column beside the class' if own_rows else 'row with a class'}")
    used = [columns[position] for position in (target, *inputs)]
    if test_text is not None:
        tests = _test_columns(test_text, names, [target, *inputs])
        used = [pa.chunked_array([*own.chunks, *test.chunks]) for own, test in zip(used, tests, strict=True)]

    notes = []
    if choices.header is None and choices.target != names.written[target]:
        row = "is read as the header" if is_header else "is read as data, since it is no header"
        notes.append(f"the class is {names.all[target]!r}, and the first row {row} (env.header)")
    if classless := used[0].null_count:
        notes.append(f"{count(classless, 'row')} without a class {'is' if classless == 1 else 'are'} left out")
        used = [cells.filter(used[0].is_valid()) for cells in used]
    if test_text is not None and len(used[0]) == own_rows:
        raise InputError("The test table has no row with a class")

    marks = decimal_marks(used)
    labels, classes = _classes(used[0], marks[0] or ".", names.all[target], own_rows)
    values, categories, ids = np.empty((len(labels), len(inputs))), {}, []
    for place, (position, cells, mark) in enumerate(zip(inputs, used[1:], marks[1:], strict=True)):
        name, is_named = names.all[position], position in categorical | names.nominal and position not in numeric
        column, words = _values(cells, mark, name, is_named, position in numeric)
        if not is_named and position not in numeric and _is_id(column[:own_rows], bool(words), names, position):
            ids.append(name)
        values[:, place] = column
        if words or is_named:
            categories[place] = words
    if ids:
        advice = "To keep such a column, name it under categorical or numeric"
        raise ParameterError("ignore", f"should name what looks like each row's id: {listed(ids)}. {advice}")
    dataset = Dataset(values, labels, tuple(names.all[position] for position in inputs), classes, categories)
    return Parsed(dataset, names.all[target], own_rows, notes)


def _test_columns(text: str, names: Names, positions: Sequence[int]) -> list[Cells]:
    """By name, or by position where the table has no header."""
    first, columns = columns_of(text)
    if not names.is_header:
        if len(columns) != len(names.all):
            raise InputError(f"The test table has {len(columns):,} columns, and the table has {len(names.all):,}")
        return [columns[position] for position in positions]
    by_name = dict(zip(Names(first, True).all, columns, strict=True)) if set(first) & set(names.all) else {}
    if lacking := [names.all[position] for position in positions if names.all[position] not in by_name]:
        raise InputError(f"The header of the test table lacks {listed(lacking)}")
    return [by_name[names.all[position]][1:] for position in positions]


def _classes(cells: Cells, decimal: str, name: str, own_rows: int) -> tuple[Ints, tuple[str, ...]]:
    numbers = numbers_in(cells, decimal)
    if np.isfinite(numbers).all():
        distinct, labels = np.unique(numbers, return_inverse=True)
        classes = [f"{number:.15g}" for number in distinct.tolist()]
    else:
        places, classes = words_in(cells)
        labels = places.astype(np.int64)
    rows = np.bincount(labels[:own_rows], minlength=len(classes))
    if unknown := [classes[label] for label in np.flatnonzero(rows == 0)]:
        raise InputError(f"The test table has classes that the table lacks: {listed(unknown)}")
    if len(classes) < 2:
        raise ParameterError("target", f"names '{name}', which has only one class: {listed(classes)}")
    has_fractions = np.isfinite(numbers).all() and (numbers % 1 != 0).any()
    if len(classes) > MAX_ACTIONS or (len(classes) > _FEW_VALUES and (has_fractions or 2 * len(classes) > own_rows)):
        raise ParameterError(
            "target",
            f"names '{name}', whose {len(classes):,} different values in {count(own_rows, 'row')} look like "
            f"measurements or ids, and not like classes. There can be at most {MAX_ACTIONS} classes",
        )
    return labels, tuple(classes)


def _values(cells: Cells, decimal: str | None, name: str, is_named: bool, is_numeric: bool) -> tuple[Floats, list[str]]:
    """Numbers; or else places among the words, and the words."""
    numbers = numbers_in(cells, decimal or ".")
    is_unfit = is_word(cells, numbers) | (np.abs(numbers) > _LARGEST)
    is_plain = decimal is not None and not is_unfit.any()
    if not (is_plain or is_numeric) and (is_named or count_number_like(cells) <= _FEW_VALUES):
        return words_in(cells)
    if is_unfit.any() and not is_numeric:
        row = int(is_unfit.argmax())
        raise InputError(
            f"The column '{name}' looks like one of numbers, but has {cells[row].as_py()[:40]!r} in row {row + 1:,}. "
            "Correct it, or name the column under numeric (which reads such cells as missing), categorical or ignore"
        )
    if decimal is None:
        raise InputError(
            f"In the column '{name}', a comma may be a decimal comma or separate thousands. Save its numbers without"
        )
    return np.where(is_unfit, np.nan, numbers), []


def _is_id(values: Floats, has_words: bool, names: Names, position: int) -> bool:
    """Words that nearly all differ; or whole numbers that do, and are called an id or run on like a count."""
    if len(values) < _ENOUGH_ROWS or (values % 1 != 0).any():
        return False
    distinct = len(np.unique(values))
    if distinct < 0.9 * len(values):
        return False
    is_called_so = bool(_ID.search(names.written[position])) if names.is_header else position == 0
    runs_on = distinct == len(values) and np.ptp(values) < 1.5 * len(values)
    return has_words or is_called_so or bool(runs_on)
