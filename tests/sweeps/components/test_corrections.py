"""A plug-in that builds a built-in in its own code, whose default has been corrected since it was stored."""

from lcs_core import ZCS, Budget, GridWorld, run
from lcs_core.store.rows import digest
from lcs_sweeps.worker.one_run import compute
from support.sweeps import planned, write

SOURCE = """
    from lcs_core import ZCS

    def make(tau=0.4):
        return ZCS(tau=tau)
"""
COUNTED = """
    from lcs_core import Spaces

    class Counted:
        measure, spaces = "accuracy", Spaces((1,), 1)

        def reset(self, seed=None):
            return (0,)

        def step(self, action):
            return (0,), 1.0, True, False

        def metrics(self):
            return {"seven": 7}
"""


def test_it_gets_the_corrected_default_under_a_new_id_and_its_stored_runs_replay(lcs):
    write("maker.py", SOURCE)
    write("conf/algorithm/maker.yaml", "_target_: maker.make")
    plan = planned("algorithm=maker", "budget.episodes=50", config_dir="conf")
    (new,) = plan.configs
    old = new._replace(algorithm=new.components[0]._replace(corrections=()).to_json())
    for config, order in ((new, "last"), (old, "early")):
        expected = run(ZCS(tau=0.4, tax_order=order), GridWorld("woods1"), Budget(episodes=50), seed=1)
        assert digest(compute(config, 1, plan.assets).result) == digest(expected)
    assert new.config_id != "dc7ef921f5279582"  # which release 0.2.0 gave it


def test_a_plug_in_environment_that_was_stored_before_its_metrics_were_read_replays_without_them(lcs):
    write("counted.py", COUNTED)
    write("conf/env/counted.yaml", "_target_: counted.Counted")
    plan = planned("env=counted", "algorithm=random", "budget.episodes=5", config_dir="conf")
    (new,) = plan.configs
    old = new._replace(env=new.components[1]._replace(corrections=()).to_json())
    found = [compute(config, 1, plan.assets).result.metrics for config in (new, old)]
    assert [(metrics["final_accuracy"], metrics.get("seven")) for metrics in found] == [(1, 7), (0.001, None)]
