import itertools
import random
from unittest import mock

import pytest

from lcs_core.store.rows import keys_of
from lcs_sweeps.backends.base import Declined, Lost
from lcs_sweeps.scheduling import queue as queues
from lcs_sweeps.scheduling.queue import MAX_LOSSES, Queue
from lcs_sweeps.scheduling.scheduler import drain
from lcs_sweeps.worker.batch import Done
from lcs_sweeps.worker.one_run import Outcome
from lcs_sweeps.worker.rows import tabulate
from support.sweeps import planned


class Simulated:
    """Takes `seconds` a run, on paper, and answers in any order."""

    def __init__(self, seconds, capacities=(4,), mishap=lambda batch, rng: None, seed=0):
        self.seconds, self.capacities, self.mishap = seconds, itertools.cycle(capacities), mishap
        self.rng, self.waiting, self.sizes = random.Random(seed), [], []

    def capacity(self):
        self.limit = next(self.capacities)
        return self.limit

    def submit(self, batch):
        self.waiting.append(batch)
        self.sizes.append(len(batch))
        assert len(self.waiting) <= self.limit

    def collect(self):
        batch = self.waiting.pop(self.rng.randrange(len(self.waiting)))
        return [(batch, self.mishap(batch, self.rng) or self.done(batch))]

    def done(self, batch):
        runs = [(job.config, seed, Outcome(None, "simulated")) for job in batch.jobs for seed in job.seeds]
        return Done(tabulate(runs), self.seconds * len(runs))


def drained(backend, *overrides):
    plan, received = planned(*overrides), []
    queue = Queue(((config, iter(config.seeds)) for config in plan.configs), plan.runs, plan.assets, None)
    drain(
        queue,
        backend,
        lambda rows: received.extend(zip(keys_of(rows.runs), rows.runs["error"].to_pylist(), strict=True)),
        lambda: None,
    )
    assert sorted(key for key, _ in received) == sorted((c.config_id, seed) for c in plan.configs for seed in c.seeds)
    return received


@pytest.mark.parametrize("seconds", [0.002, 0.01, 0.3])
def test_batches_settle_between_one_and_two_seconds(seconds, monkeypatch):
    monkeypatch.setattr(queues, "time", mock.Mock(monotonic=lambda: 0))  # or a slow machine's sweep would age
    backend = Simulated(seconds)
    drained(backend, f"seeds={round(100 / seconds)}")
    in_range = sum(size for size in backend.sizes if 1 <= size * seconds <= 2)
    assert in_range > 0.85 * sum(backend.sizes)
    assert max(backend.sizes) * seconds <= 2


def test_batches_grow_with_the_sweeps_age_up_to_fifteen_seconds(monkeypatch):
    backend = Simulated(0.5, capacities=(1,))
    monkeypatch.setattr(queues, "time", mock.Mock(monotonic=lambda: sum(backend.sizes) * 0.5))
    drained(backend, "seeds=1000")
    ages = [runs * 0.5 for runs in itertools.accumulate(backend.sizes, initial=0)]
    assert all(size * 0.5 <= max(1.5, age / 10) for size, age in zip(backend.sizes, ages, strict=False))
    assert max(backend.sizes) * 0.5 == 15


def test_slow_runs_go_one_by_one():
    backend = Simulated(30)
    drained(backend, "seeds=20")
    assert set(backend.sizes) == {1}


@pytest.mark.parametrize("seed", range(5))
def test_every_run_comes_back_once_whatever_is_lost_declined_or_cut_short(seed):
    def mishap(batch, rng):
        partial = backend.done(batch.part(0, rng.randint(1, len(batch))))
        return rng.choice([Lost("died"), Declined("node", "host", "differs"), partial, None, None])

    backend = Simulated(0.05, capacities=(1, 8, 3), mishap=mishap, seed=seed)
    drained(backend, "algorithm.tau=range(0,1,0.1)", "seeds=23")


def test_only_the_run_that_kills_its_workers_is_given_up():
    backend = Simulated(0.05, mishap=lambda batch, _: Lost("died") if 77 in batch.jobs[0].seeds else None)
    given_up = [(seed, error) for (_, seed), error in drained(backend, "seeds=200") if error != "simulated"]
    assert given_up == [(77, f"Crash: {MAX_LOSSES} workers were lost with this run\ndied")]


def test_the_plan_is_streamed():
    plan = planned("seeds=100000000")
    seeds = iter(plan.configs[0].seeds)
    Queue([(plan.configs[0], seeds)], plan.runs, plan.assets, None).take(4)
    assert next(seeds) == 1


@pytest.mark.parametrize(("seconds", "spread"), [(0.3, 0), (0.001, 0.25)])
def test_whenever_a_sweep_stops_its_configurations_have_about_as_many_seeds(seconds, spread):
    plan, backend = planned("algorithm.tau=range(0,1,0.05)", "seeds=300"), Simulated(seconds)
    queue = Queue(((config, iter(config.seeds)) for config in plan.configs), plan.runs, plan.assets, None)
    seeds = {config.config_id: [] for config in plan.configs}
    while queue:
        batch = queue.take(1)
        queue.finished(batch, backend.done(batch))
        assert len({job.config.config_id for job in batch.jobs}) == len(batch.jobs)
        for job in batch.jobs:
            seeds[job.config.config_id] += job.seeds
        counts = list(map(len, seeds.values()))
        assert max(counts) - min(counts) <= max(1, spread * min(counts))
    assert list(seeds.values()) == [list(range(300))] * 20
