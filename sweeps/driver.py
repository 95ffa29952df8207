"""Running what a folder lacks of a plan."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

import pyarrow as pa

from lcs_analysis.schema import Component
from lcs_analysis.store import Store, StoredFile

from . import interrupts, provenance, replay
from .backends import open_backend
from .backends.base import Backend
from .batches import Queue
from .cluster import Cluster
from .components import is_built_in
from .display import count, note
from .inventory import Inventory
from .outcome import SweepError, SweepResult
from .plan import Plan
from .progress import Progress
from .rows import Rows
from .scheduler import drain
from .writer import Writer, stamp

RESUME_SAMPLE = 20
"""Runs replayed for each earlier engine that wrote to a folder."""

_COMMIT_SECONDS = (2.0, 15.0)
_COMMIT_BYTES = 64 * 2**20
_ERRORS_SHOWN = 3


def run_plan(
    plan: Plan, writer: Writer, inventory: Inventory, cluster: Cluster, command: str, quiet: bool
) -> SweepResult:
    origin = provenance.describe(command, plan.libraries)
    stored = sum(map(inventory.stored, plan.configs))
    todo = plan.runs - stored
    if not quiet:
        note(plan.outline(stored, writer.path))
    intake = _Intake(writer, origin, Progress("Running", todo, quiet))
    try:
        writer.add_assets(plan.assets)
        with open_backend(cluster, provenance.engine_of(origin)) if todo else nullcontext() as backend:
            if backend:
                _refuse_to_mix(writer.store, inventory, plan, backend, quiet)
            if not plan.stored:
                writer.add_plan(plan.configs, origin)
            if backend:
                intake.take(Queue(inventory.lacking(plan.configs), todo, plan.assets, cluster.run_timeout), backend)
        with interrupts.held():
            writer.forget_superseded_failures()
    except OSError as error:
        raise SweepError(
            f"Cannot go on writing to {writer.path}: {error.strerror or error}. The folder is intact, with "
            f"{count(stored + intake.saved, 'run')} of this sweep. When there is room, give the same command again"
        ) from error
    except KeyboardInterrupt:
        note(f"Interrupted. {stored + intake.saved:,} of {count(plan.runs, 'run')} are saved. To resume: {command}")
        raise
    failed = intake.errors.total()
    return SweepResult(writer.path, stored, todo - failed, failed)


class _Intake:
    """Gathers rows and commits them on a timer, which slows as a sweep goes on so that a long one has few shards."""

    def __init__(self, writer: Writer, origin: Mapping[str, Any], progress: Progress) -> None:
        self._writer, self._origin, self._progress = writer, origin, progress
        self._waiting: list[Rows] = []
        self._bytes = 0
        self._started = self._committed = time.monotonic()
        self.saved = 0
        self.errors: Counter[str] = Counter()

    def take(self, queue: Queue, backend: Backend) -> None:
        self._started = self._committed = time.monotonic()
        try:
            with self._progress:
                drain(queue, backend, self._receive, self._tick)
        finally:
            with interrupts.held():
                self._commit()

    def _receive(self, rows: Rows) -> None:
        self._waiting.append(rows)
        self._bytes += rows.nbytes
        errors = [error.splitlines()[0] for error in rows.runs["error"].drop_null().to_pylist()]
        for error in errors:
            if error not in self.errors and len(self.errors) < _ERRORS_SHOWN:
                note(f"A run failed: {error}")
            self.errors[error if len(self.errors) < _ERRORS_SHOWN else next(iter(self.errors))] += 1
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


def _refuse_to_mix(store: Store, inventory: Inventory, plan: Plan, backend: Backend, quiet: bool) -> None:
    """Where another engine or other libraries wrote shards, go on only if a sample of them replays to the bit."""
    by_engine: dict[str, list[StoredFile]] = defaultdict(list)
    for shard in inventory.shards:
        by_engine[json.dumps(provenance.engine_of(shard.metadata["provenance"]))].append(shard)
    for engine, shards in by_engine.items():
        if not (changes := provenance.changes_from(json.loads(engine))):
            continue
        # A plug-in that is only in the folder is code that this command did not ask to run.
        planned = {config.config_id: config for config in plan.configs} | {
            config_id: config
            for config_id, config in store.planned().items()
            if all(_is_plain(Component.from_json(part)) for part in (config.algorithm, config.env))
            and not replay.obstacle_to(config)
        }
        if not (chosen := replay.sample(shards, planned, RESUME_SAMPLE)):
            continue
        note(
            f"This is not the engine that wrote {store.path}: here is {changes}. Replaying a sample of its runs first."
        )
        if differences := replay.replay(store, planned, chosen, backend, None, quiet):
            raise SweepError(
                f"Refusing to mix results: {len(differences)} of the replayed runs differ, such as {differences[0]}. "
                "Nothing was added. Use a new folder (out=...), or install what wrote this one"
            )
        note("The sample is identical.")


def _is_plain(component: Component) -> bool:
    """A Gymnasium id can name a module to import."""
    return is_built_in(component) and component.target != "lcs_core.GymnasiumTask"
