"""Merging folders. It only reads and copies: no code that a folder names is run."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from lcs_analysis import load
from lcs_analysis.stats.searches import searches_in
from lcs_core import InputError
from lcs_core.store import integrity
from lcs_core.store.files.filesystem import open_files
from lcs_core.store.files.locations import Place
from lcs_core.store.reader import Store, StoredFile, despite_removals
from lcs_core.store.rows import Key, keys_of, only, rows_of
from lcs_core.store.stored_runs import StoredRuns
from lcs_core.store.writer import Writer, existing_store

from .. import interrupts, provenance
from ..searching.presets import write_presets
from ..stopping import stopped


class Merged(NamedTuple):
    path: Place
    runs: int
    duplicates: int
    engines: int


def merge(into: str, folders: Sequence[str]) -> Merged:
    """Add to `into`, new or not, what it lacks. Folders that disagree about a run are refused before any writing."""
    target = open_files(into)
    out, is_new = target.path, existing_store(target) is None
    sources = [store for store in map(Store, folders) if store.path.resolve() != out.resolve()]
    for store in sources:
        for problem in integrity.problems(store, StoredRuns(store), store.planned()):
            raise InputError(problem)
    if is_new:
        _new_runs(None, sources)  # so that a refusal leaves no empty folder behind
    with interrupts.handled(), Writer(target) as writer:
        try:
            repeated = despite_removals(lambda: _copy(writer, sources))
            with interrupts.held():
                writer.forget_superseded_failures()
        except OSError as error:
            raise stopped(error, out) from error
        if writer.store.searches():
            write_presets(writer.store, searches_in(load(out)))
        merged = StoredRuns(writer.store)
        total = sum(map(len, merged.seeds.values())) + len(merged.errors)
    engines = {json.dumps(provenance.engine_of(shard.metadata["provenance"])) for shard in merged.shards}
    return Merged(out, total, repeated, len(engines))


def _copy(writer: Writer, sources: Sequence[Store]) -> int:
    """Return the number of duplicates. Runs are listed before plans and written after them, so each has its plan."""
    new, repeated = _new_runs(writer.store, sources)
    for store in sources:
        writer.add_assets(store.assets_of(store.planned().values()) | store.source_files())
        for plan in store.plans():
            writer.copy(plan)
        for parts, plan_ids in store.divisions().items():
            writer.add_division(plan_ids, parts)
    for shard, keys in new.items():
        with interrupts.held():
            if keys is None:
                writer.copy(shard)
            elif keys:
                writer.add_rows(only(rows_of(shard), keys), shard.metadata | {"full": False})
        interrupts.check()
    return repeated


def _new_runs(target: Store | None, sources: Sequence[Store]) -> tuple[dict[StoredFile, set[Key] | None], int]:
    """For each shard of the sources, the runs to take (None for all of them); and the number of duplicates."""
    known: dict[Key, tuple[str, Place]] = {}
    new: dict[StoredFile, set[Key] | None] = {}
    repeated = 0
    for store in [target, *sources] if target else sources:
        for shard, table in store.read_runs(["config_id", "seed", "digest"]):
            fresh = set()
            for key, digest in zip(keys_of(table), table["digest"].to_pylist(), strict=True):
                if shard.holds_failures or key not in known:
                    fresh.add(key)
                    if digest:
                        known[key] = (digest, store.path)
                elif known[key][0] != digest:
                    raise InputError(
                        f"{known[key][1]} and {store.path} have results that differ for configuration {key[0]}, "
                        f"seed {key[1]}. Nothing was merged. lcs verify tells which of them replays here"
                    )
            if store is not target:
                new.setdefault(shard, None if len(fresh) == len(table) else fresh)
                repeated += len(table) - len(fresh)
    return new, repeated
