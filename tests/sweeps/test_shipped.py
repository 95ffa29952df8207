import pytest

from lcs_analysis import load
from lcs_sweeps.config.catalog import Catalog


@pytest.mark.parametrize("name", Catalog().options("experiment"))
@pytest.mark.slow
def test_every_shipped_experiment_runs_without_a_warning(lcs, name):
    brief = ["seeds=1", "budget.episodes=20", "budget.steps=500", *["samples=8"] * name.startswith("search_")]
    done = lcs("run", f"experiment={name}", *brief, "cluster=serial")
    assert (done.status, "Warning" in done.err) == (0, False), done.err
    assert set(load(f"results/{name}").runs.status) == {"ok"}
    assert Catalog().description("experiment", name)


@pytest.mark.slow
def test_every_shipped_algorithm_runs_on_every_kind_of_task(lcs):
    brief = ("seeds=1", "budget.steps=200", "cluster=serial", "out=o")
    for tasks in (("algorithm=glob(*,exclude=ucs)", "env=woods1,at_least"), ("algorithm=ucs", "env=parity,at_least")):
        done = lcs("run", *tasks, *brief)
        assert done.status == 0, done.err
    assert len(load("o").runs) == 2 * len(Catalog().options("algorithm"))
