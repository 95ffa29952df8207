"""Which runs a folder has, and so which runs of a plan are still to do."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .reader import DamagedFile, Store, StoredFile
from .schema import Planned
from .shares import WHOLE, Share, shares_of, sizes_of

_NONE = np.zeros(0, np.int64)
_ROWS_AT_ONCE = 2_000_000


class ShareCounts(NamedTuple):
    """Numbers of runs, by the number of their share."""

    planned: NDArray[np.int64]
    done: NDArray[np.int64]
    failed: NDArray[np.int64]


class StoredRuns:
    """The successful runs, at eight bytes each, and the errors of the others.

    Args:
        store: The folder, or None for one that is not there yet.
        share: Only the shards that may hold its runs are read, and only its runs are counted and lacking.
        check: Whether to read curves and rules too, and note damaged shards in `damaged` instead of raising.
    """

    def __init__(self, store: Store | None, share: Share = WHOLE, check: bool = True) -> None:
        self._store, self.share, self._check = store, share, check
        self.damaged: list[DamagedFile] = []
        self.shards: list[StoredFile] = []
        self.seeds: dict[str, NDArray[np.int64]] = {}
        self.errors: dict[tuple[str, int], str] = {}
        self._rows = 0
        self.update()

    def update(self) -> None:
        """Take in what has been written since, without reading any success again."""
        if not self._store:
            return
        self.damaged.clear()
        known = {shard.name for shard in self.shards}
        found = self._store.read_runs(
            ["config_id", "seed", "error"], self.damaged if self._check else None, self.share, known
        )
        errors: dict[tuple[str, int], str] = {}
        waiting: dict[StoredFile, pa.Table] = {}
        rows = 0
        for shard, table in found:
            if shard.holds_failures:
                for config_id, seed, error in zip(*table.to_pydict().values(), strict=True):
                    errors.setdefault((config_id, seed), error)
            else:
                waiting[shard] = table
                if (rows := rows + len(table)) > _ROWS_AT_ONCE:
                    self._add(waiting)
                    waiting, rows = {}, 0
        self._add(waiting)
        self.errors = {key: error for key, error in errors.items() if not self._has(*key)}

    def _add(self, tables: dict[StoredFile, pa.Table]) -> None:
        for config_id, seeds in by_config(pa.concat_tables(tables.values())) if tables else ():
            self.seeds[config_id] = np.union1d(self.seeds.get(config_id, _NONE), seeds)
        self.shards += tables
        self._rows += sum(map(len, tables.values()))

    @property
    def repeated(self) -> int:
        """The rows that hold a successful run a second time."""
        return self._rows - sum(map(len, self.seeds.values()))

    def _has(self, config_id: str, seed: int) -> bool:
        seeds = self.seeds.get(config_id, _NONE)
        return seed in seeds[np.searchsorted(seeds, seed) :][:1]

    def count_of(self, config: Planned) -> int:
        """How many of this configuration's seeds there are, in the share."""
        if config.config_id not in self.seeds:
            return 0
        seeds = self.seeds[config.config_id]
        seeds = seeds[config.seeds.holds(seeds)]
        return len(seeds) if self.share == WHOLE else int(self.share.holds(config.config_id, seeds).sum())

    def is_unfinished(self, config: Planned) -> bool:
        return self.count_of(config) < self.share.size_of(config)

    def lacking(self, configs: Sequence[Planned]) -> Iterator[tuple[Planned, Iterator[int]]]:
        for config in filter(self.is_unfinished, configs):
            yield config, _without(self.share.seeds_of(config), self.seeds.get(config.config_id, _NONE))

    def by_share(self, configs: Iterable[Planned], parts: int) -> ShareCounts:
        """How far these configurations have come in each of `parts` shares."""
        planned = {config.config_id: config for config in configs}
        failed: dict[str, list[int]] = defaultdict(list)
        for config_id, seed in self.errors:
            failed[config_id].append(seed)

        def tally(runs: Mapping[str, NDArray[np.int64]]) -> NDArray[np.int64]:
            numbers = [
                shares_of(config_id, seeds[planned[config_id].seeds.holds(seeds)], parts)
                for config_id, seeds in runs.items()
                if config_id in planned
            ]
            return np.bincount(np.concatenate([_NONE, *numbers]), minlength=parts)

        failures = {config_id: np.array(seeds) for config_id, seeds in failed.items()}
        return ShareCounts(sizes_of(list(planned.values()), parts), tally(self.seeds), tally(failures))


def by_config(table: pa.Table) -> Iterator[tuple[str, NDArray[np.int64]]]:
    ids = table["config_id"].combine_chunks().dictionary_encode()
    positions = ids.indices.to_numpy()
    seeds = table["seed"].to_numpy()[np.argsort(positions, kind="stable")]
    return zip(ids.dictionary.to_pylist(), np.split(seeds, np.cumsum(np.bincount(positions))[:-1]), strict=True)


def _without(seeds: Iterator[int], stored: NDArray[np.int64]) -> Iterator[int]:
    """Both rise. A sweep has all its configurations under way at once, so none may cost memory by the run."""
    others = map(int, stored)
    other = next(others, None)
    for seed in seeds:
        while other is not None and other < seed:
            other = next(others, None)
        if seed != other:
            yield seed
