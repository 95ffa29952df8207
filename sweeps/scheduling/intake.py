"""Taking in the rows that come back from workers, and committing them to the folder."""

import time
from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from lcs_core.store.rows import Rows
from lcs_core.store.writer import Writer, stamp

from .. import interrupts
from ..backends.base import Backend
from ..terminal.display import note
from ..terminal.progress import Progress
from .queue import Queue
from .scheduler import drain

_COMMIT_SECONDS = (2.0, 15.0)
_COMMIT_BYTES = 64 * 2**20
_ERRORS_SHOWN = 3


class Intake:
    """Gathers rows and commits them on a timer, which slows as a sweep goes on so that a long one has few shards.

    So the number of files follows the sweep's length and not its workers, which is what a bucket or NFS can take.
    """

    def __init__(self, writer: Writer, origin: Mapping[str, Any], progress: Progress) -> None:
        self._writer, self._origin, self._progress = writer, origin, progress
        self._waiting: list[Rows] = []
        self._bytes = 0
        self._started = self._committed = time.monotonic()
        self.saved = self.failed = 0
        self._shown: set[str] = set()

    def take(self, queue: Queue, backend: Backend) -> None:
        self._started = self._committed = time.monotonic()
        try:
            with self._progress:
                drain(queue, backend, self._receive, self._tick, self._progress.restart_rate)
        finally:
            with interrupts.held():
                self._commit()

    def _receive(self, rows: Rows) -> None:
        self._waiting.append(rows)
        self._bytes += rows.nbytes
        errors = [error.splitlines()[0] for error in rows.runs["error"].drop_null().to_pylist()]
        for error in errors:
            if error not in self._shown and len(self._shown) < _ERRORS_SHOWN:
                self._shown.add(error)
                note(f"A run failed: {error}")
        self.failed += len(errors)
        self._progress.advance(len(rows.runs), len(errors))

    def _tick(self) -> None:
        now, (shortest, longest) = time.monotonic(), _COMMIT_SECONDS
        interval = min(max((now - self._started) / 20, shortest), longest)
        if self._waiting and (now - self._committed > interval or self._bytes > _COMMIT_BYTES):
            self._commit()
        self._progress.refresh()

    def _commit(self) -> None:
        # Taken first: if the write fails halfway, a second attempt must not store the first half again.
        waiting, self._waiting, self._bytes = self._waiting, [], 0
        if waiting:
            rows = Rows(*map(pa.concat_tables, zip(*waiting, strict=True)))
            self._writer.add_rows(rows, stamp(self._origin))
            self.saved += rows.runs["error"].null_count
        self._committed = time.monotonic()
