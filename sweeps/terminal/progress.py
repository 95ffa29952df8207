"""A bar with the rate and the time left on a terminal, and a plain line now and then anywhere else."""

import datetime
import sys
import time
from collections import deque
from contextlib import ExitStack
from typing import TYPE_CHECKING, Self

from . import notices
from .display import error_stream, note

if TYPE_CHECKING:
    import rich.progress

_WINDOW_SECONDS = 60
_LINE_SECONDS = (5, 60)


class Progress:
    def __init__(self, label: str, total: int, quiet: bool) -> None:
        self._label, self._total, self._quiet = label, total, quiet
        self._done = self._failed = 0
        self._bar: rich.progress.Progress | None = None
        self._history: deque[tuple[float, int]] = deque()
        self._started = self._last_line = time.monotonic()

    def __enter__(self) -> Self:
        self._started = self._last_line = time.monotonic()
        self._stack = ExitStack()
        self._stack.enter_context(notices.filtered(self._quiet))
        if sys.stderr and sys.stderr.isatty() and not self._quiet:
            from rich import progress as bars
            from rich.console import Console

            columns = (bars.TextColumn(self._label), bars.BarColumn(), bars.TextColumn("{task.description}"))
            console = Console(file=error_stream())
            self._bar = bars.Progress(*columns, console=console, transient=True, refresh_per_second=4)
            self._task = self._bar.add_task(self._figures(), total=self._total)
            self._stack.enter_context(self._bar)
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()
        if not self._quiet:
            note(f"{self._label}: {self._counts()} in {time.monotonic() - self._started:.1f} s")

    def restart_rate(self) -> None:
        """The time since the last result went into compiling or loading, and says nothing of the runs to come."""
        self._history.clear()

    def advance(self, runs: int, failed: int = 0) -> None:
        self._done += runs
        self._failed += failed
        self._history.append((time.monotonic(), self._done))
        while len(self._history) > 2 and self._history[-1][0] - self._history[1][0] > _WINDOW_SECONDS:
            self._history.popleft()

    def refresh(self) -> None:
        now, (shortest, longest) = time.monotonic(), _LINE_SECONDS
        if self._bar:
            self._bar.update(self._task, completed=self._done, description=self._figures())
        elif not self._quiet and now - self._last_line > min(max((now - self._started) / 10, shortest), longest):
            self._last_line = now
            note(f"{self._label}: {self._figures()}")

    def _counts(self) -> str:
        return f"{self._done:,}/{self._total:,} runs" + (f", {self._failed:,} failed" if self._failed else "")

    def _figures(self) -> str:
        if len(self._history) < 2 or self._done == self._history[0][1]:
            return self._counts()
        # From result to result, since a wait for the next may be a compilation.
        (since, done_by_then), (until, _) = self._history[0], self._history[-1]
        rate = (self._done - done_by_then) / max(until - since, 1e-3)
        left = datetime.timedelta(seconds=round((self._total - self._done) / rate))
        return f"{self._counts()}, {rate:,.{0 if rate > 100 else 2}f} runs/s, {left} left"
