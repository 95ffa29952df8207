"""Runs are timed on paper: a step takes `population_size` nanoseconds, and an episode five steps."""

import json
from types import SimpleNamespace

import pytest

from lcs_sweeps.config.cluster import Cluster
from lcs_sweeps.scheduling.estimate import cpu_seconds, time_needed
from lcs_sweeps.worker import child_process
from lcs_sweeps.worker.one_run import Outcome
from support.sweeps import planned, write_walker


@pytest.fixture
def spent(monkeypatch):
    """The seconds of each run that was timed. Finding the food for the first time takes `search` steps."""
    seconds = []

    def on_paper(config, seed, assets, timeout, search=3_000):
        budget = json.loads(config.budget)
        steps = min(budget["steps"], search + 5 * (budget["episodes"] or budget["steps"]))
        seconds.append(steps * config.components[0].parameters.get("population_size", 100) * 1e-9)
        return Outcome(SimpleNamespace(episodes=max(steps - search, 0) // 5), cpu_s=seconds[-1])

    monkeypatch.setattr(child_process, "compute_apart", on_paper)
    return seconds


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ("seeds=1000", 1000 * 53_000 * 400e-9),
        ("seeds=1000 share=0/10", 100 * 53_000 * 400e-9),
        ("seeds=1 budget.episodes=1e9 record.bin=1000", 5e9 * 400e-9),
        ("seeds=1 budget.steps=1e11 record.bin=1000000", 1e11 * 400e-9),
        ("seeds=1 protocol=final protocol.exploit_episodes=90000", 503_000 * 400e-9),
        ("seeds=10 algorithm=zcs,random algorithm.population_size=9000", 10 * 53_000 * 9100e-9),
        ("seeds=1 budget.episodes=100,1000000", (3_500 + 5_003_000) * 400e-9),
        ("seeds=1 algorithm.population_size=range(100,2001,100) algorithm.tau=0,0.1", 40 * 53_000 * 1050e-9),
    ],
)
def test_the_estimate_is_near_the_true_time_and_no_timed_run_is_long(spent, overrides, expected):
    assert cpu_seconds([planned(*overrides.split())]) == pytest.approx(expected, rel=0.1)
    assert max(spent) < 1
    assert len(spent) < 200


@pytest.mark.slow
def test_runs_that_crash_give_no_estimate_and_do_no_harm(tmp_path):
    _, folder, *walker = write_walker(tmp_path)
    assert cpu_seconds([planned(*walker, "algorithm.fault=segfault", "seeds=[1]", config_dir=folder)]) is None
    assert cpu_seconds([planned(*walker, "algorithm.fault=exception", "seeds=3", config_dir=folder)]) > 0


@pytest.mark.parametrize(
    ("cluster", "expected"),
    [(Cluster(workers=4), "2.5 hours on 4"), (Cluster(kind="slurm", jobs=50, cpus=2), "6 minutes on 100")],
)
def test_the_time_on_the_clock_follows_the_cluster(cluster, expected):
    assert "10 hours" in time_needed(36_000, cluster)
    assert expected in time_needed(36_000, cluster)
