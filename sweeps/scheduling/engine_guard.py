"""The guard against adding one engine's results to another's."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from lcs_core.store.reader import DamagedFile, Removed, Store, StoredFile, despite_removals
from lcs_core.store.rows import Key
from lcs_core.store.schema import Planned
from lcs_core.store.stored_runs import StoredRuns

from .. import provenance
from ..backends.base import Backend
from ..components.trust import Trust
from ..outcome import SweepError
from ..planning.plan import Plan
from ..terminal.display import note
from . import replay

SAMPLE = 10
"""Runs replayed for each pairing of an algorithm with a kind of environment."""

OTHERS_SHARDS = 4
"""How many of the other shares' shards a share looks at, to learn which engine they were computed with."""


def refuse_to_mix(
    store: Store, stored_runs: StoredRuns, plan: Plan, backend: Backend, trust: Trust, quiet: bool
) -> None:
    """Where another engine or other libraries wrote shards, go on only if a sample of them replays to the bit."""
    try:
        _check(store, stored_runs, plan, backend, trust, quiet)
    except Removed:
        despite_removals(lambda: _check(store, StoredRuns(store, plan.share), plan, backend, trust, quiet))


def _check(store: Store, stored_runs: StoredRuns, plan: Plan, backend: Backend, trust: Trust, quiet: bool) -> None:
    by_engine: dict[str, list[StoredFile]] = defaultdict(list)
    for shard in (*stored_runs.shards, *_of_other_shares(store, plan)):
        by_engine[json.dumps(provenance.engine_of(shard.metadata["provenance"]))].append(shard)
    for engine, shards in by_engine.items():
        if not (changes := provenance.changes_from(json.loads(engine))):
            continue
        planned = {
            config_id: config
            for config_id, config in store.planned().items()
            if trust.allows(config, store) and not replay.obstacle_to(config)
        }
        if not plan.stored:  # then the user's own command names them
            planned |= {config.config_id: config for config in plan.configs}
        growing = {config.config_id for config in plan.configs if stored_runs.is_unfinished(config)}
        if not (expected := replay.stored_results(_sample(shards, planned, growing))):
            continue
        note(f"This is not the engine that wrote {store.path}: here is {changes}. Replaying a sample first.")
        if differences := replay.replay(store, planned, expected, backend, None, quiet):
            raise SweepError(
                f"Refusing to mix results: {len(differences)} of the replayed runs differ, such as {differences[0]}. "
                "Nothing was added. Use a new folder (out=...), or install what wrote this one"
            )
        note("The sample is identical.")


def _of_other_shares(store: Store, plan: Plan) -> Iterator[StoredFile]:
    """Names are hashes, so the first few are as good as any."""
    shards = [shard for shard in store.files("runs") if not plan.share.may_overlap(shard.share)]
    for shard in [shard for shard in shards if not shard.holds_failures][:OTHERS_SHARDS]:
        with suppress(Removed, DamagedFile):  # damage there is for that share to report
            shard.check()
            yield shard


def _sample(shards: list[StoredFile], planned: dict[str, Planned], growing: set[str]) -> dict[StoredFile, set[Key]]:
    """A change may touch only a corner of the folder. So each kind of run, and what is to grow, has its own sample."""
    kinds: dict[tuple[object, ...], set[str]] = defaultdict(set)
    for config_id, config in planned.items():
        kinds[config_id in growing, *(part.target for part in config.components)].add(config_id)
    chosen: dict[StoredFile, set[Key]] = defaultdict(set)
    for config_ids in kinds.values():
        for shard, keys in replay.sample(shards, config_ids, SAMPLE).items():
            chosen[shard] |= keys
    return chosen
