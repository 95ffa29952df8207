"""The runs still to do, cut from a streamed plan into batches that last a second or two, and more in a long sweep.

The driver pays for each batch, and an interrupt loses those that are under way. So a batch lasts up to a tenth of the
sweep's age.

Runs go seed by seed across the configurations, so that an unfinished sweep has about as many of each.
"""

import itertools
import math
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lcs_core.store.rows import Rows
from lcs_core.store.schema import Component, Planned
from lcs_core.store.seeds import Seeds

from ..components.instances import Assets
from ..worker.batch import Batch, Done, Job
from ..worker.one_run import Outcome
from ..worker.rows import tabulate

TARGET_SECONDS = 1.5
LONGEST_SECONDS = 15.0
SHARE_OF_AGE = 0.1
MAX_RUNS = 10_000
MAX_LOSSES = 4
TURNS_PER_BATCH = 50


class Queue:
    """The runs still to do. Only those of the batches in flight are ever listed."""

    def __init__(
        self,
        todo: Iterable[tuple[Planned, Iterator[int]]],
        count: int,
        assets: Assets,
        run_timeout: float | None,
    ) -> None:
        self._runs = self._in_turns(todo)
        self._unlisted = count
        self._assets, self._run_timeout = assets, run_timeout
        self._returned: deque[Batch] = deque()
        self._size = 1
        self._started = time.monotonic()

    def __bool__(self) -> bool:
        return bool(self._unlisted or self._returned)

    def take(self, in_flight: int) -> Batch:
        """Towards the end, batches shrink so that `in_flight` of them can share what is left."""
        if self._returned:
            batch = self._returned.popleft()
            if len(batch) > self._size:
                self._returned.appendleft(batch.part(self._size))
            return batch.part(0, self._size)
        room = min(self._size, math.ceil(self._unlisted / in_flight))
        self._unlisted -= room
        jobs: dict[str, Job] = {}
        for config, seed in itertools.islice(self._runs, room):
            if config.config_id not in jobs:
                jobs[config.config_id] = Job(config._replace(seeds=Seeds()), [])
            jobs[config.config_id].seeds.append(seed)
        parts = {part for job in jobs.values() for part in (job.config.algorithm, job.config.env)}
        assets = {name: self._assets[name] for part in parts for name in Component.from_json(part).assets}
        return Batch(list(jobs.values()), assets, self._run_timeout, stretch=self._batch_seconds() / TARGET_SECONDS)

    def _in_turns(self, todo: Iterable[tuple[Planned, Iterator[int]]]) -> Iterator[tuple[Planned, int]]:
        """A configuration's turn is one seed at first.

        Changing the configuration costs about 0.4 ms, so where runs are short a turn grows, but never beyond a quarter
        of the seeds that each has had.
        """
        had = 0
        while todo:
            turn, unfinished = max(1, min(had // 4, self._size // TURNS_PER_BATCH)), []
            for config, seeds in todo:
                taken = list(itertools.islice(seeds, turn))
                yield from ((config, seed) for seed in taken)
                if len(taken) == turn:
                    unfinished.append((config, seeds))
            todo, had = unfinished, had + turn

    def _batch_seconds(self) -> float:
        return min(max(SHARE_OF_AGE * (time.monotonic() - self._started), TARGET_SECONDS), LONGEST_SECONDS)

    def finished(self, batch: Batch, done: Done) -> None:
        count = done.size
        fitting = int(self._batch_seconds() * count / max(done.seconds, 1e-6))
        self._size = max(1, min(fitting, 8 * max(self._size, count), MAX_RUNS))
        if count < len(batch):
            self.put_back(batch.part(count))

    def put_back(self, batch: Batch) -> None:
        self._returned.append(batch)

    def lost(self, batch: Batch, cause: str) -> Rows | None:
        """Try again in a child process, and if that dies too, run by run. Return a run that has to be given up."""
        batch = replace(batch, losses=batch.losses + 1)
        if batch.losses >= MAX_LOSSES:
            error = f"Crash: {MAX_LOSSES} workers were lost with this run\n{cause}"
            return tabulate([(job.config, seed, Outcome(None, error)) for job in batch.jobs for seed in job.seeds])
        if batch.losses == 1:
            self.put_back(batch)
        else:
            self._returned.extend(
                replace(batch, jobs=[Job(job.config, [seed])]) for job in batch.jobs for seed in job.seeds
            )
        return None
