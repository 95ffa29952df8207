"""Computing stored runs again, and comparing every bit."""

import math
import random
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from lcs_core import Result
from lcs_core.store.reader import Store, StoredFile
from lcs_core.store.rows import MAY_BE_MISSING, SOLVED, Key, Rows, digest, keys_of, only, results_in, rows_of
from lcs_core.store.schema import Planned
from lcs_core.store.stored_runs import by_config

from ..backends.base import Backend
from ..components.instances import obstacle
from ..terminal.progress import Progress
from .queue import Queue
from .scheduler import drain


class Difference(NamedTuple):
    config_id: str
    seed: int
    shard: str
    what: str

    def __str__(self) -> str:
        return f"configuration {self.config_id}, seed {self.seed}, in runs/{self.shard}: {self.what}"


class _Expected(NamedTuple):
    shard: str
    digest: str
    metrics: dict[str, float]


Expectations: TypeAlias = dict[Key, list[_Expected]]


def obstacle_to(config: Planned) -> str | None:
    return next(filter(None, map(obstacle, config.components)), None)


def sample(shards: Sequence[StoredFile], config_ids: Collection[str], size: int | None) -> dict[StoredFile, set[Key]]:
    """All runs of these configurations, or `size` of them, from as many configurations as possible. Always the same."""
    places: dict[str, list[tuple[StoredFile, list[int]]]] = defaultdict(list)
    chooser = random.Random(0)
    for shard in shards:
        for config_id, seeds in by_config(shard.read(columns=["config_id", "seed"])):
            if config_id in config_ids:
                places[config_id].append((shard, chooser.sample(seeds.tolist(), min(size or len(seeds), len(seeds)))))
    ranked = []
    for config_id, pieces in places.items():
        runs = [(shard, (config_id, seed)) for shard, seeds in pieces for seed in seeds]
        picks = chooser.sample(runs, min(size or len(runs), len(runs)))
        ranked += [(turn + chooser.random(), run) for turn, run in enumerate(picks)]
    chosen: dict[StoredFile, set[Key]] = defaultdict(set)
    for _, (shard, key) in sorted(ranked, key=lambda pair: pair[0])[:size]:
        chosen[shard].add(key)
    return chosen


def stored_results(chosen: Mapping[StoredFile, set[Key]]) -> Expectations:
    """The digests are taken afresh from the stored values, so an edited value cannot hide behind one."""
    expected: Expectations = defaultdict(list)
    for shard, keys in chosen.items():
        for key, result in results_in(only(rows_of(shard), keys)):
            expected[key].append(_Expected(shard.name, digest(result), result.metrics))
    return expected


def replay(
    store: Store,
    planned: Mapping[str, Planned],
    expected: Expectations,
    backend: Backend,
    run_timeout: float | None,
    quiet: bool,
) -> list[Difference]:
    """Compute the runs of `stored_results` again."""
    seeds: dict[str, list[int]] = defaultdict(list)
    for config_id, seed in sorted(expected):
        seeds[config_id].append(seed)
    configs = [planned[config_id] for config_id in seeds]
    todo = ((config, iter(seeds[config.config_id])) for config in configs)
    differences: list[Difference] = []

    def compare(rows: Rows) -> None:
        results = dict(results_in(rows))
        for key, error in zip(keys_of(rows.runs), rows.runs["error"].to_pylist(), strict=True):
            for stored in expected[key]:
                if what := f"the replay failed: {error}" if error else _difference(stored, results[key]):
                    differences.append(Difference(*key, stored.shard, what.splitlines()[0]))
        progress.advance(len(rows.runs))

    with Progress("Replaying", len(expected), quiet) as progress:
        queue = Queue(todo, len(expected), store.assets_of(configs), run_timeout)
        drain(queue, backend, compare, progress.refresh, on_compiled=progress.restart_rate)
    return sorted(differences)


def _difference(stored: _Expected, replayed: Result) -> str | None:
    for name in sorted(stored.metrics.keys() | replayed.metrics.keys()):
        old, new = stored.metrics.get(name), replayed.metrics.get(name)
        close = name in SOLVED and old is not None and new is not None and math.isclose(old, new, rel_tol=1e-6)
        if repr(old) != repr(new) and not close and not (old is None and name in MAY_BE_MISSING):
            return f"{name} is stored as {old}, and replays as {new}"
    return None if stored.digest == digest(replayed) else "its counts, curves or rules differ"
