"""The runs that a search decides by, read from the folder as they arrive."""

import contextlib

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lcs_analysis.frames.curves import Points
from lcs_analysis.frames.metrics import from_curve
from lcs_analysis.frames.results import KEY, OUTCOME_COLUMNS, outcomes_of
from lcs_analysis.stats.derived import from_points
from lcs_core.store.reader import Removed, Store, StoredFile
from lcs_core.store.schema import Planned


class Outcomes:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._successes: dict[str, pa.Table] = {}  # by the name of their shard
        self._shards: list[StoredFile] = []
        self._derived: dict[str, dict[str, pd.DataFrame]] = {}  # by metric, and then by shard
        self._all: list[pa.Table] = []
        self.update()

    def update(self) -> None:
        """Take in what has been written since, without reading any success again."""
        failures = []
        for shard, table in self._store.read_runs(OUTCOME_COLUMNS, known=set(self._successes)):
            if shard.holds_failures:
                failures.append(table)
            else:
                self._successes[shard.name] = table
                self._shards.append(shard)
        tables = [*self._successes.values(), *failures]
        self._all = [pa.concat_tables(tables).combine_chunks()] if tables else []

    def of(self, configs: list[Planned]) -> pd.DataFrame:
        """The stored runs of configurations that share their seeds, failed ones too, as `Results.outcomes` has them."""
        ids = [config.config_id for config in configs]
        tables = [table.filter(configs[0].seeds.holds(table["seed"].to_numpy())) for table in self._all]
        tables = [table.filter(pc.is_in(table["config_id"], pa.array(ids))) for table in tables]
        return outcomes_of(tables, ids, self._store.path)

    def with_metric(self, runs: pd.DataFrame, name: str, configs: pd.DataFrame) -> pd.DataFrame:
        """With a column that is derived from a curve, if the name is of one. `configs` carry the declarations."""
        if name in runs or not (derived := from_curve(name)):
            return runs
        found = self._derived.setdefault(name, {})
        for shard in (shard for shard in self._shards if shard.name not in found):
            with contextlib.suppress(Removed):  # its runs are then in the shard of a compaction
                curves = shard.read("curves").filter(pc.field("curve") == derived.curve)
                found[shard.name] = from_points(Points.of_table(curves), name, configs)
        return runs.merge(pd.concat(found.values()).drop_duplicates(KEY), "left", KEY) if found else runs
