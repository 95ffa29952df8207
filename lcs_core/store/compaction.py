"""Rewriting many small shards as few, beside readers, writers and other compactors.

One rule makes that safe without a lock: a shard is deleted only after each of its runs is in a file that this
compactor has just written. So the newest file that holds a run is never deleted, whatever else goes on.
"""

import itertools
import json
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..errors import InputError
from . import integrity, schema
from .files.filesystem import STAGING
from .files.locks import LOCKS, is_sign
from .reader import Store, StoredFile, despite_removals, origins_of
from .rows import Rows, keys_of, only, rows_of
from .shares import WHOLE, Share
from .stored_runs import StoredRuns
from .writer import Writer, stamp

SHARD_BYTES = 128 * 2**20
"""In memory. A shard is read whole, so this bounds what a reader and the compactor need."""

_KEY = [("config_id", "ascending"), ("seed", "ascending")]


class Compacted(NamedTuple):
    shards_before: int
    shards_after: int
    repeats: int
    leftovers: int
    recent: int  # uncommitted files that a writer may still be at work on
    kept_apart: list[int]  # the numbers of shares of the sweeps that are unfinished


class _Source(NamedTuple):
    shard: StoredFile
    first: NDArray[np.bool_]  # for each row, whether no earlier source has that run
    has_twins: bool  # another shard has one of its runs


def compact(writer: Writer, grace: float) -> Compacted:
    """Join a folder's shards, and drop repeats and leftovers.

    Args:
        writer: The open folder.
        grace: The seconds after which a writer that cannot be seen to be alive is taken for dead.

    Raises:
        InputError: A file is damaged, or the folder has two results for one run. No run is lost.
    """
    store = writer.store
    before, stored_runs = len(store.files("runs")), StoredRuns(store, check=False)
    unfinished = _unfinished_divisions(store, stored_runs)

    def group_of(shard: StoredFile) -> tuple[Share, str]:
        """Engines stay apart, so that each can be checked. So do shares, while some have yet to find their own runs."""
        engine = [shard.metadata["provenance"].get(part) for part in ("source_digest", "versions")]
        return shard.share if shard.share.parts in unfinished else WHOLE, json.dumps(engine)

    def join_all() -> None:
        # Repeats are marked in the order of rewriting, so a run's first row is stored anew before any other is dropped.
        tables = sorted(store.read_runs(["config_id", "seed", "digest"]), key=lambda pair: group_of(pair[0]))
        links = {*store.folder.names("runs")} - {*store.folder.times("runs")}  # they stay, so a copy would be a repeat
        tables = [pair for pair in tables if pair[0].name not in links]
        for failed in (False, True):
            sources = _sources(store, [pair for pair in tables if pair[0].holds_failures == failed])
            for (share, _), group in itertools.groupby(sources, key=lambda source: group_of(source.shard)):
                for batch in _batches(group):
                    _replace(writer, batch, share)

    writer.forget_superseded_failures()
    despite_removals(join_all)
    _remove_twin_plans(store)
    removed, recent = _remove_old_leftovers(writer, grace)
    return Compacted(
        before, len(store.files("runs")), stored_runs.repeated, writer.tidied + removed, recent, unfinished
    )


def _unfinished_divisions(store: Store, stored_runs: StoredRuns) -> list[int]:
    divisions = store.divisions().items()
    counts = {parts: stored_runs.by_share(store.planned(*plans).values(), parts) for parts, plans in divisions}
    return [parts for parts, each in counts.items() if (each.done + each.failed < each.planned).any()]


def _sources(store: Store, tables: list[tuple[StoredFile, pa.Table]]) -> list[_Source]:
    """The shards that may need rewriting: all but the full ones whose runs are nowhere else."""
    if not tables:
        return []
    runs = pa.concat_tables(table for _, table in tables)
    order = pc.sort_indices(runs, _KEY).to_numpy()  # a stable sort, so a run's first row stays first
    runs = runs.take(order)
    earlier, later = runs[:-1], runs[1:]
    same = pc.and_(pc.equal(earlier["config_id"], later["config_id"]), pc.equal(earlier["seed"], later["seed"]))
    if len(differing := later.filter(pc.and_(same, pc.not_equal(earlier["digest"], later["digest"])))):
        raise InputError(integrity.conflict(store.path, *keys_of(differing[:1])[0]))
    is_repeat, is_repeated = np.zeros((2, len(runs)), np.bool_)
    is_repeat[order[1:]] = is_repeated[order[:-1]] = same.to_numpy()
    ends = np.cumsum([len(table) for _, table in tables])[:-1]
    pieces = zip(tables, np.split(is_repeat, ends), np.split(is_repeat | is_repeated, ends), strict=True)
    sources = [_Source(shard, ~repeats, bool(twins.any())) for (shard, _), repeats, twins in pieces]
    return [source for source in sources if source.has_twins or not source.shard.metadata.get("full")]


def _batches(sources: Iterable[_Source]) -> Iterator[dict[StoredFile, Rows]]:
    """The shards that are to become one, each with the rows to keep. One that has nothing to gain is left out."""
    batch: dict[StoredFile, Rows] = {}
    size, has_twins = 0, False
    for source in sources:
        rows = rows_of(source.shard)
        batch[source.shard] = rows if source.first.all() else only(rows, set(keys_of(rows.runs.filter(source.first))))
        size, has_twins = size + batch[source.shard].nbytes, has_twins or source.has_twins
        if size >= SHARD_BYTES:
            if len(batch) > 1 or has_twins:
                yield batch
            batch, size, has_twins = {}, 0, False
    if len(batch) > 1 or has_twins:
        yield batch


def _replace(writer: Writer, batch: dict[StoredFile, Rows], share: Share) -> None:
    """Empties the batch, so that its memory is free for the next."""
    shards, is_full = list(batch), sum(rows.nbytes for rows in batch.values()) >= SHARD_BYTES
    joined = [pa.concat_tables(tables) for tables in zip(*batch.values(), strict=True)]
    batch.clear()
    rows = Rows(*(joined.pop(0).sort_by(_KEY) for _ in Rows._fields))  # stable, so a run's rules keep their order
    origins = origins_of(shards)
    # The new time gives it a name that no other file has had.
    metadata = stamp(origins[0]["provenance"]) | {"origins": origins, "full": is_full}
    writer.add_shard("failed" if shards[0].holds_failures else "part", rows, metadata, share)
    for shard in shards:
        for table in ("runs", *schema.COMPANIONS):
            writer.store.folder.delete(f"{table}/{shard.name}")


def _remove_twin_plans(store: Store) -> None:
    """Shares that start together may each have stored the plan. The oldest stays."""
    seen = set()
    for stored in store.stages():
        plan, about = stored.plan, stored.plan.metadata
        same = json.dumps([about["runs"], stored.stage.json, about.get("sources"), about["provenance"].get("command")])
        if same in seen:
            store.folder.delete(f"plans/{plan.name}")
        seen.add(same)


def _remove_old_leftovers(writer: Writer, grace: float) -> tuple[int, int]:
    """Return the numbers of the uncommitted files that were removed, and of those that are too recent."""
    files, limit = writer.store.folder, time.time() - grace
    uncommitted = writer.uncommitted()
    is_alone = writer.is_alone()
    folders = (STAGING, LOCKS, *schema.COMPANIONS)
    old = {f"{folder}/{name}" for folder in folders for name, when in files.times(folder).items() if when <= limit}
    leftovers = [name for name in uncommitted if is_alone or name in old]
    writer.remove_leftovers(leftovers)
    for sign in (name for name in old if is_sign(name.removeprefix(f"{LOCKS}/"))):
        files.delete(sign)
    return len(leftovers), len(uncommitted) - len(leftovers)
