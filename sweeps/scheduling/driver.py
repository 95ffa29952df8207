"""Running what a folder lacks of a plan."""

import shlex
import time
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from typing import Any

import pyarrow as pa

from lcs_analysis.store.encoding import EncodedShard
from lcs_analysis.store.rows import Rows
from lcs_analysis.store.shares import WHOLE
from lcs_analysis.store.stored_runs import StoredRuns
from lcs_analysis.store.writer import Writer, stamp
from lcs_core.errors import count

from .. import interrupts, provenance
from ..backends import open_backend
from ..backends.base import Backend
from ..components.trust import Trust
from ..config.cluster import Cluster
from ..outcome import SweepResult
from ..planning.plan import Plan
from ..terminal.display import note
from ..terminal.progress import Progress
from .engine_guard import refuse_to_mix
from .job_array import run_as_job_array
from .queue import Queue
from .scheduler import drain
from .stopping import stopped

_COMMIT_SECONDS = (2.0, 15.0)
_COMMIT_BYTES = 64 * 2**20
_WRITING_SECONDS = 0.5
_ERRORS_SHOWN = 3


def run_plan(
    plan: Plan,
    writer: Writer,
    stored_runs: StoredRuns,
    cluster: Cluster,
    command: str,
    trust: Trust,
    quiet: bool,
    opened: Backend | None = None,
    meanwhile: Callable[[], object] | None = None,
) -> SweepResult:
    """Plans that follow each other can share a backend that was `opened` for them, and has passed the engine guard.

    `meanwhile` is called once, when the runs are under way.
    """
    origin = origin_of(plan, command)
    stored = sum(map(stored_runs.count_of, plan.configs))
    todo = plan.runs_in_share - stored
    if not quiet:
        note(plan.outline(stored, writer.path))
    if todo and cluster.kind == "slurm":
        return run_as_job_array(plan, writer, stored_runs, cluster, origin, quiet)
    whole = "sweep" if plan.share == WHOLE else "share"
    intake = _Intake(writer, origin, Progress("Running", todo, quiet), meanwhile)
    try:
        writer.add_assets(plan.assets)
        opens = todo and not opened
        with open_backend(cluster, provenance.engine_of(origin)) if opens else nullcontext(opened) as backend:
            if backend and opens:
                refuse_to_mix(writer.store, stored_runs, plan, backend, trust, quiet)
            if not plan.stored:
                writer.add_division([writer.add_plan(plan.configs, origin, plan.sources, plan.notes)], plan.share.parts)
            if backend:
                lacking = stored_runs.lacking(plan.configs)
                intake.take(Queue(lacking, todo, plan.assets, cluster.run_timeout, origin), backend)
        with interrupts.held():
            writer.forget_superseded_failures()
            writer.check_folder()
    except OSError as error:
        raise stopped(error, writer.path, f", with {count(stored + intake.saved, 'run')} of this {whole}") from error
    except KeyboardInterrupt:
        saved = f"{stored + intake.saved:,} of {count(plan.runs_in_share, 'run')}"
        note(f"Interrupted. {saved} are saved. To resume: {command}")
        raise
    return SweepResult(writer.path, stored, todo - intake.failed, intake.failed)


def origin_of(plan: Plan, command: str) -> dict[str, Any]:
    """All shares record one command, that of the whole sweep. A file's name tells its share."""
    if plan.share != WHOLE:
        command = shlex.join(word for word in shlex.split(command) if not word.lstrip("+").startswith("share="))
    return provenance.describe(command, plan.libraries)


class _Intake:
    """Gathers rows and commits them on a timer, which slows as a sweep goes on so that a long one has few shards."""

    def __init__(
        self, writer: Writer, origin: Mapping[str, Any], progress: Progress, meanwhile: Callable[[], object] | None
    ) -> None:
        self._meanwhile = meanwhile
        self._writer, self._origin, self._progress = writer, origin, progress
        self._waiting: list[Rows] = []
        self._encoded: list[EncodedShard] = []
        self._bytes = 0
        self._started = self._committed = time.monotonic()
        self.saved = self.failed = 0
        self._shown: set[str] = set()

    def take(self, queue: Queue, backend: Backend) -> None:
        self._started = self._committed = time.monotonic()
        try:
            with self._progress:
                drain(queue, backend, self._receive, self._tick, self._receive_encoded, self._progress.restart_rate)
        finally:
            with interrupts.held():
                self._write_encoded()
                self._commit()

    def _receive_encoded(self, shard: EncodedShard) -> None:
        self._encoded.append(shard)
        self._progress.advance(shard.size)

    def _write_encoded(self) -> None:
        """Where the store is too slow to take a shard for each batch, the rest are gathered like other rows."""
        encoded, self._encoded, deadline = self._encoded, [], time.monotonic() + _WRITING_SECONDS
        for shard in encoded:
            if time.monotonic() < deadline:
                self._writer.add_successes(shard)
                self.saved += shard.size
            else:
                self._waiting.append(rows := shard.decode())
                self._bytes += rows.nbytes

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
        self._write_encoded()
        now, (shortest, longest) = time.monotonic(), _COMMIT_SECONDS
        interval = min(max((now - self._started) / 20, shortest), longest)
        if self._waiting and (now - self._committed > interval or self._bytes > _COMMIT_BYTES):
            self._commit()
        self._progress.refresh()
        if meanwhile := self._meanwhile:
            self._meanwhile = None
            meanwhile()

    def _commit(self) -> None:
        # Taken first: if the write fails halfway, a second attempt must not store the first half again.
        waiting, self._waiting, self._bytes = self._waiting, [], 0
        if waiting:
            rows = Rows(*map(pa.concat_tables, zip(*waiting, strict=True)))
            self._writer.add_rows(rows, stamp(self._origin))
            self.saved += rows.runs["error"].null_count
        self._committed = time.monotonic()
