"""From a table as people save it to plain CSV, which is what a folder stores and an id stands for."""

import csv
import io
import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...errors import InputError, count
from ...limits import MAX_COLUMNS, MAX_TABLE_BYTES, MAX_TABLE_CELLS, MAX_TABLE_ROWS
from ...paths import user_path

NOMINAL = " (nominal)"
"""After a column's name, it says that the column's numbers are names."""

_DELIMITERS = [",", ";", "\t", "|", " "]
_SAMPLE_LINES, _SAMPLE_LENGTH = 200, 60_000
_END = "\0"  # no text has it


def read_table(path: Path) -> str:
    """The rows of a delimited text or ARFF file, with commas between their cells. Titles and empty rows are dropped."""
    try:
        text = _decoded(user_path(path))
        is_arff = re.match(r"(?:\s|%.*)*+@relation\b", text, re.IGNORECASE)
        return _as_csv(_arff_rows(text) if is_arff else _delimited_rows(text), text.count("\n"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _decoded(path: Path) -> str:
    """UTF-8, or one of the two encodings in which spreadsheets save text."""
    with path.open("rb") as file:
        content = b"" if path.stat().st_size > MAX_TABLE_BYTES else file.read(MAX_TABLE_BYTES + 1)
    if max(len(content), path.stat().st_size) > MAX_TABLE_BYTES:
        raise InputError(f"it is over the limit of {MAX_TABLE_BYTES // 10**6:,} MB")
    try:
        text = content.decode("utf-16" if content.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("cp1252", "replace")
    if _END in text:
        raise InputError("it is not text. Unpack an archive first, and save a workbook as CSV in UTF-8")
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if (lines := text.count("\n")) > MAX_TABLE_ROWS + 1:
        raise InputError(f"its {lines:,} lines are over the limit of {MAX_TABLE_ROWS:,} rows")
    return unicodedata.normalize("NFC", text)


def _delimited_rows(text: str) -> Iterator[list[str]]:
    import clevercsv

    sample = text[:_SAMPLE_LENGTH].split("\n")
    whole_lines = sample[:-1] if len(text) > _SAMPLE_LENGTH and len(sample) > 1 else sample
    sample = [line.strip(" ") for line in whole_lines if line.strip()][:_SAMPLE_LINES]
    dialect = clevercsv.Detector().detect("\n".join(sample) + "\n", delimiters=_DELIMITERS) if sample else None
    delimiter = dialect.delimiter if dialect and dialect.delimiter else ","
    lines: Iterable[str] = (line.group() for line in re.finditer(r".*\n|.+", text))
    if delimiter == " ":
        lines = (line.strip() + "\n" for line in lines)
    reader = csv.reader(
        itertools.chain(lines, [_END]),
        delimiter=delimiter,
        quotechar="'" if dialect and dialect.quotechar == "'" else '"',
        escapechar="\\" if dialect and dialect.escapechar == "\\" else None,
        skipinitialspace=True,
    )

    def numbered() -> Iterator[tuple[int, list[str]]]:
        line = 1
        try:
            for row in reader:
                if row == [_END]:
                    return
                if row and row[-1].endswith(_END):
                    break
                _check_width(len(row))
                if any(cells := [cell.strip() for cell in row]):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error:
            raise InputError(f"line {line:,} has a cell of over 100,000 characters, or a quote left open") from None
        raise InputError(f"line {line:,} opens a quote that is never closed")

    return _of_one_width(numbered())


def _of_one_width(rows: Iterator[tuple[int, list[str]]]) -> Iterator[list[str]]:
    """From the first row that is no title or comment. Empty cells beyond its last are left by trailing delimiters."""
    opening = list(itertools.islice(rows, _SAMPLE_LINES))
    usual = sorted(len(cells) for _, cells in opening)[len(opening) // 2] if opening else 0

    def is_title(row: tuple[int, list[str]]) -> bool:
        cells = row[1]
        is_lone = not any(cells[1:]) and (len(cells) < usual or usual > 2)
        return is_lone or (cells[0].startswith("#") and len(cells) != usual) or cells == ["sep=", ""]

    first_line, width = 0, 0
    for line, cells in itertools.chain(itertools.dropwhile(is_title, opening), rows):
        if not width:
            first_line, width = line, len(cells if any(cells[usual:]) else cells[:usual])
        if len(cells) < width or any(cells[width:]):
            raise InputError(f"line {line:,} has {count(len(cells), 'cell')}, and line {first_line:,} has {width:,}")
        yield cells[:width]


def _arff_rows(text: str) -> Iterator[list[str]]:
    import arff

    try:
        table = arff.loads(text, return_type=arff.DENSE_GEN)
        yield [name + NOMINAL if _are_numbers(kind) else name for name, kind in table["attributes"]]
        for row in table["data"]:
            yield ["" if value is None else str(value).strip() for value in row]
    except (arff.ArffException, ValueError, IndexError) as error:
        raise InputError(f"it is no valid ARFF file. {error}") from None


def _are_numbers(kind: object) -> bool:
    return isinstance(kind, list) and any(re.fullmatch(r"[-+.\d]+", str(value)) for value in kind)


def _check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"its {columns:,} columns are over the limit of {MAX_COLUMNS:,}")


def _as_csv(rows: Iterator[list[str]], lines: int) -> str:
    first = next(rows, None)
    if first is None or len(first) < 2:
        raise InputError("it holds no table: that needs two or more columns, with commas, tabs, semicolons or spaces")
    _check_width(len(first))
    if (cells := len(first) * (lines - 1)) > MAX_TABLE_CELLS:
        raise InputError(f"its {cells:,} cells are over the limit of {MAX_TABLE_CELLS:,}")
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(itertools.chain([first], rows))
    return out.getvalue()
