"""Runs one plan after another in a folder, on a backend that starts once, and hands back their runs."""

from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from lcs_analysis.frames.results import OUTCOME_COLUMNS, outcomes_of
from lcs_analysis.store.schema import Planned
from lcs_analysis.store.stored_runs import StoredRuns
from lcs_analysis.store.writer import Writer
from lcs_core import InputError

from .. import provenance
from ..backends import open_backend
from ..backends.base import Backend
from ..components.trust import Trust
from ..config.cluster import Cluster
from ..planning.plan import Plan
from ..scheduling.driver import origin_of, run_plan
from ..scheduling.engine_guard import refuse_to_mix


class Runner:
    """`plan` has the maps and plug-ins that every later one needs. `stack` closes the backend."""

    def __init__(
        self, plan: Plan, writer: Writer, cluster: Cluster, command: str, trust: Trust, stack: ExitStack
    ) -> None:
        self.cluster = cluster
        self._plan, self._writer, self._command = plan, writer, command
        self._stored_runs = StoredRuns(writer.store)
        if self._stored_runs.damaged:
            raise InputError("\n".join(map(str, self._stored_runs.damaged)))
        self._trust, self._stack = trust, stack
        self._backend: Backend | None = None
        self._successes: dict[str, pa.Table] = {}  # by the name of their shard
        self._failures: list[pa.Table] = []
        self._read()

    def run(self, configs: list[Planned], notes: dict[str, Any] | None) -> pd.DataFrame:
        """Compute what the folder lacks of configurations that share their seeds. A stored plan needs no `notes`."""
        plan = replace(self._plan, configs=configs, notes=notes or {}, stored=notes is None)
        needs_backend = self.cluster.kind != "slurm" and any(map(self._stored_runs.is_unfinished, configs))
        if needs_backend and not self._backend:
            engine = provenance.engine_of(origin_of(plan, self._command))
            self._backend = self._stack.enter_context(open_backend(self.cluster, engine))
            refuse_to_mix(self._writer.store, self._stored_runs, plan, self._backend, self._trust, quiet=True)
        run_plan(plan, self._writer, self._stored_runs, self.cluster, self._command, self._trust, True, self._backend)
        self._stored_runs.update()
        self._read()
        return self.stored(configs)

    def stored(self, configs: list[Planned]) -> pd.DataFrame:
        """The runs that the folder has of them, failed ones too, as `Results.outcomes` gives them."""
        tables = [*self._successes.values(), *self._failures]
        if tables:
            table = pa.concat_tables(tables)
            table = table.filter(configs[0].seeds.holds(table["seed"].to_numpy()))
            wanted = {config.config_id for config in configs}
            tables = [table.filter(np.array([name in wanted for name in table["config_id"].to_pylist()], bool))]
        return outcomes_of(tables, [config.config_id for config in configs], self._writer.path)

    def _read(self) -> None:
        self._failures = []
        for shard, table in self._writer.store.read_runs(OUTCOME_COLUMNS, known=set(self._successes)):
            if shard.holds_failures:
                self._failures.append(table)
            else:
                self._successes[shard.name] = table
