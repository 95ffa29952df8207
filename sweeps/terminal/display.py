"""Text for the terminal. Users' text is never read as markup, and its control characters are shown, not obeyed."""

import contextlib
import errno
import os
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from lcs_core.errors import count

from ..redaction import without_secrets

MAX_ROWS = 60

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_NUMBER = re.compile(r"[-+\[(]?[\d.]|$|-$|–$")


class _Outlet:
    """A stream whose reader may leave, as `head` or a closed terminal does. What is written after that is dropped."""

    def __init__(self, stream: TextIO, is_expendable: bool) -> None:
        self._stream, self._is_expendable = stream, is_expendable

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            if self._stream is not None:  # the process was started with it closed
                self._stream.write(text)
                self._stream.flush()
        except OSError as error:
            if not self._is_expendable and error.errno not in (errno.EPIPE, errno.EIO, errno.ECONNRESET):
                error.filename = "standard output"
                raise
            with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self._stream.fileno())
        return len(text)

    def flush(self) -> None:
        self.write("")


def error_stream() -> Any:
    """Nothing that goes wrong with it, not even a full disk under a log, is a reason to end a sweep."""
    return _Outlet(sys.stderr, is_expendable=True)


def _answer(text: str) -> None:
    _Outlet(sys.stdout, is_expendable=False).write(text + "\n")


def plain(text: object) -> str:
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], without_secrets(str(text)))


def say(text: object = "") -> None:
    _answer(plain(text))


def note(text: object) -> None:
    """Whatever is not a command's answer goes to the error stream."""
    error_stream().write(plain(text) + "\n")


def show_table(
    columns: Sequence[str], rows: Iterable[Sequence[object]], total: int | None = None, rest: str = ""
) -> None:
    """Given the `total`, a long table is cut off, and `rest` says where to find all of it."""
    from rich import box  # here, since every worker imports this file and none draws a table
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    cut = total is not None and total > MAX_ROWS
    cells = [
        [plain(cell) for cell in row] for row, _ in zip(rows, range(MAX_ROWS if cut else sys.maxsize), strict=False)
    ]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, name in enumerate(columns):
        numeric = name != "config_id" and all(_NUMBER.match(row[index]) for row in cells)
        table.add_column(Text(plain(name)), justify="right" if numeric else "left", overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    console = Console(width=None if sys.stdout.isatty() else 1_000)
    with console.capture() as captured:
        console.print(table)
    _answer("\n".join(line.rstrip() for line in captured.get().splitlines()))
    if cut and total:
        say(f"... and {count(total - MAX_ROWS, 'more row')}. {rest}".rstrip())
