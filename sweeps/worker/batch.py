"""A batch of runs, computed one run after another."""

import itertools
import time
from dataclasses import dataclass, replace
from typing import NamedTuple

from lcs_core import jit
from lcs_core.store.rows import Rows
from lcs_core.store.schema import Planned

from .. import interrupts
from ..components.instances import Assets
from .child_process import compute_apart
from .one_run import Outcome, compute
from .rows import tabulate

MAX_SECONDS = 2.5
"""A batch that is still going by then hands back the rest: the next configuration may be far slower than the last."""

MAX_VALUES = 2_000_000
"""Curve points and rules, after which a batch also hands back the rest."""


class Job(NamedTuple):
    config: Planned
    seeds: list[int]


@dataclass(frozen=True)
class Batch:
    jobs: list[Job]
    assets: Assets
    run_timeout: float | None
    losses: int = 0  # how often a worker or a node has died with these runs
    stretch: float = 1.0  # how many times as long as a sweep's first batches this one may last

    def __len__(self) -> int:
        return sum(len(job.seeds) for job in self.jobs)

    def part(self, start: int, stop: int | None = None) -> "Batch":
        runs = [(job.config, seed) for job in self.jobs for seed in job.seeds][start:stop]
        groups = itertools.groupby(runs, key=lambda run: run[0])
        return replace(self, jobs=[Job(config, [seed for _, seed in group]) for config, group in groups])


class Done(NamedTuple):
    """The first `size` runs of a batch."""

    rows: Rows
    seconds: float
    compiled: bool = False  # one of them waited for code to be compiled or loaded

    @property
    def size(self) -> int:
        return len(self.rows.runs)


def run_batch(batch: Batch) -> Done:
    """Plug-ins, runs with a time limit, and runs that a dead worker had are computed in a child process."""
    outcomes: list[tuple[Planned, int, Outcome]] = []
    started, values = time.monotonic() - jit.registry.seconds, 0

    def elapsed() -> float:
        return time.monotonic() - jit.registry.seconds - started

    def done() -> Done:
        rows, compiled = tabulate(outcomes), any(outcome.compiled for *_, outcome in outcomes)
        return Done(rows, elapsed(), compiled)

    try:
        for config, seeds in batch.jobs:
            parts = config.components
            apart = batch.losses or batch.run_timeout or not all(part.is_built_in for part in parts)
            assets = {name: batch.assets[name] for part in parts for name in part.assets}
            for seed in seeds:
                is_full = elapsed() > MAX_SECONDS * batch.stretch or values > MAX_VALUES
                if outcomes and (is_full or interrupts.requested()):
                    return done()
                outcome = (
                    compute_apart(config, seed, assets, batch.run_timeout) if apart else compute(config, seed, assets)
                )
                outcomes.append((config, seed, outcome))
                if result := outcome.result:
                    values += len(result.rules) + sum(len(curve.values) for curve in result.curves.values())
    except KeyboardInterrupt:
        if not interrupts.requested():
            raise
    return done()
