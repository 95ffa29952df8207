"""The cells of plain CSV, by column, and which of them are missing or are numbers."""

import csv
import io
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ...arrays import Floats
from ...errors import InputError

Cells: TypeAlias = Any  # an Arrow array of text, with nulls where a value is missing

MISSING = ["", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", "NULL", "null"]
MISSING_AMONG_NUMBERS = ["-", "--", "–", "—", ".", "None", "none", "na"]

_SAMPLE = 1_000
_GROUPS = "[ '\u00a0\u202f{0}]"
_NUMBER = r"^[-+]?((\d+|[1-9]\d{{0,2}}({0}\d{{3}})+)({1}\d*)?|{1}\d+)([eE][-+]?\d+)?$"
_PATTERNS = {".": _NUMBER.format(_GROUPS.format(","), r"\."), ",": _NUMBER.format(_GROUPS.format("."), ",")}


def columns_of(text: str) -> tuple[list[str], list[Cells]]:
    """The first row as it is written, and the columns with that row."""
    first = next(csv.reader(io.StringIO(text[: 2**22])), [])
    names = [str(position) for position in range(len(first))]
    content = text.encode()
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(content),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=2**24),
            pyarrow.csv.ParseOptions(newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), null_values=MISSING, strings_can_be_null=True
            ),
        )
    except pa.ArrowInvalid as error:
        raise InputError(f"The table is not plain CSV: {str(error)[:200]}") from None
    return first, table.columns


def floats(numbers: Any) -> Floats:
    """With NaN for a null."""
    return np.asarray(numbers.fill_null(np.nan))


def numbers_in(cells: Cells, decimal: str = ".") -> Floats:
    """NaN where a cell is no number. Signs of currency and per cent, and separators of thousands, are dropped."""
    if decimal == ".":
        try:
            return floats(cells.cast(pa.float64()))
        except pa.ArrowInvalid:
            pass
    cells = _bare(cells)
    digits = pc.if_else(pc.match_substring_regex(cells, _PATTERNS[decimal]), cells, None)
    digits = pc.replace_substring_regex(digits, _GROUPS.format("," if decimal == "." else "."), "")
    return floats(pc.replace_substring(digits, decimal, ".").cast(pa.float64()))


def _bare(cells: Cells) -> Cells:
    return pc.utf8_trim_whitespace(pc.replace_substring(pc.replace_substring_regex(cells, "[$€£¥%]", ""), "−", "-"))


def is_word(cells: Cells, numbers: Floats) -> Any:
    """Where a cell is neither a number nor what stands for a missing one."""
    is_blank = pc.or_(cells.is_null(), pc.is_in(cells, pa.array(MISSING_AMONG_NUMBERS)))
    return np.isnan(numbers) & ~np.asarray(is_blank)


def count_number_like(cells: Cells) -> int:
    """Of the distinct cells, those such as 5.1, (5.1) or 5.1 cm."""
    like = pc.match_substring_regex(pc.unique(cells), r"^\W{0,2}\d[\d., ]*([eE][-+]?\d+)?\D{0,8}$")
    return int(pc.sum(like).as_py() or 0)


def decimal_marks(columns: Sequence[Cells]) -> list[str | None]:
    """That of each column. A column such as 1,234 follows the others, and has None if they do not settle it."""
    leanings, has_commas = [], []
    for cells in columns:
        sample = cells[:_SAMPLE]
        has_commas.append(bool(pc.any(pc.match_substring_regex(cells, r"^\W*\d[\d.]*,\d+\W*$")).as_py()))
        if has_commas[-1]:
            sample = cells
        fits = [pc.sum(pc.match_substring_regex(_bare(sample), _PATTERNS[mark])).as_py() or 0 for mark in ".,"]
        leanings.append(None if fits[0] == fits[1] else "." if fits[0] > fits[1] else ",")
    usual = "." if "." in leanings else "," if "," in leanings else None
    return [own or usual or (None if commas else ".") for own, commas in zip(leanings, has_commas, strict=True)]


def words_in(cells: Cells) -> tuple[Floats, list[str]]:
    """Each cell's place among the distinct words, which are sorted; NaN where it is missing."""
    words = pc.unique(cells).drop_null().sort()
    return floats(pc.index_in(cells, words).cast(pa.float64())), words.to_pylist()
