from pathlib import Path

import pytest

from lcs_analysis import load
from lcs_analysis.frames.design import Design
from lcs_core import InputError
from lcs_sweeps.components.instances import build, obstacle
from lcs_sweeps.worker.one_run import compute
from support.sweeps import ids, planned, write

PAYER = """
    from pathlib import Path

    from lcs_core import Spaces

    class Payer:
        spaces, measure = Spaces((2,), 2), "return"

        def __init__(self, table="", more=None, fails=False, edits=False):
            self.path, self.fails, self.edits = table, fails, edits

        def reset(self, seed=None):
            return (0,)

        def step(self, action):
            assert not self.fails
            if self.edits:
                Path(self.path).write_text("7")
            return (0,), float(Path(self.path).read_text()), True, False
"""
RUN = ("run", "--config-dir", "conf", "env=payer", "algorithm=random", "budget.episodes=3", "cluster=serial", "out=o")


@pytest.fixture(autouse=True)
def payer(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("payer.py", PAYER)
    write("conf/env/payer.yaml", "_target_: payer.Payer")
    write("pay.txt", "1")


@pytest.mark.parametrize("argument", ["env.table=pay.txt", "env.more={tables:[{name:pay.txt}]}"])
def test_an_id_follows_the_content_of_a_file_at_any_depth(argument):
    before = ids("env=payer", argument, config_dir="conf")
    write("pay.txt", "2")
    assert ids("env=payer", argument, config_dir="conf") != before
    write("pay.txt", "1")
    assert ids("env=payer", argument, config_dir="conf") == before


def test_an_edited_file_gives_new_runs_and_the_earlier_ones_are_not_replayed(lcs):
    assert lcs(*RUN, "env.table=pay.txt", "seeds=1").status == 0
    write("pay.txt", "2")
    assert lcs(*RUN, "env.table=pay.txt", "seeds=1").status == 0
    assert sorted(load("o").runs.final_return) == [1, 2]
    assert len(Design(load("o").runs).axes.drop_duplicates()) == 2
    verified = lcs("verify", "o")
    assert (verified.status, "pay.txt" in verified.out) == (1, True)


def test_a_sweep_over_files_has_one_axis_and_none_of_its_failures_is_abandoned(lcs):
    write("other.txt", "2")
    assert lcs(*RUN, "env.table=pay.txt,other.txt", "env.fails=true", "seeds=1").status == 1
    assert list(Design(load("o").configs).axes) == ["env", "algorithm", "env.table"]
    assert "left as it is" not in lcs("resume", "o", "cluster=serial").err


@pytest.mark.parametrize("change", [lambda: write("pay.txt", "2"), Path("pay.txt").unlink, lambda: None])
def test_a_worker_that_sees_other_content_before_or_after_its_run_fails(change):
    plan = planned("env=payer", "env.table=pay.txt", "env.edits=true", "algorithm=random", config_dir="conf")
    change()
    outcome = compute(plan.configs[0], 0, plan.assets)
    assert (outcome.result, "planned with" in outcome.error, "pay.txt" in outcome.error) == (None, True, True)


@pytest.mark.slow
def test_a_gymnasium_task_follows_its_file_unless_it_was_stored_without_one():
    arguments = ("env=gymnasium", "env.id=lcs/Grid-v0", "env.kwargs.path=maze.txt")
    write("maze.txt", "F..")
    plan = planned(*arguments)
    task = plan.configs[0].components[1]
    assert (plan.warnings, obstacle(task)) == ((), None)
    narrow = build(task, {}).spaces.bits

    write("maze.txt", "G..")
    assert ids(*arguments) != [plan.configs[0].config_id]
    with pytest.raises(InputError, match=r"maze\.txt"):
        build(task, {})
    assert obstacle(task._replace(revision="1")) is None
    assert build(task._replace(revision="1"), {}).spaces.bits > narrow
