"""What only a whole configuration decides: its protocol, and whether the algorithm suits the task."""

import json

import pytest

from lcs_analysis import load, summarize
from lcs_core import ZCS, AlternateProtocol, Budget, FinalProtocol, GridWorld, InputError, run
from support.sweeps import QUICK, ids, planned, write, write_walker

ALTERNATING = """
    from lcs_core import AlternateProtocol, QLearning

    class Alternating:
        default_protocol = AlternateProtocol()

        def build(self, spaces, seed):
            return QLearning().build(spaces, seed)
"""


def protocols(*overrides, **options):
    return [config.protocol and json.loads(config.protocol) for config in planned(*overrides, **options).configs]


def test_the_continuous_protocol_is_no_part_of_an_id_and_every_other_is():
    assert ids("protocol=continuous") == ids()
    swept = planned("protocol=continuous,alternate,final", "protocol.learn=true,false", "protocol.exploit_episodes=5,9")
    assert len({config.config_id for config in swept.configs}) == 1 + 2 + 4
    assert ids("protocol=final") == ids("protocol=final", "protocol.exploit_episodes=2e3", "protocol.learn=true")


def test_covering_follows_learning_and_is_in_an_id_only_where_it_is_off():
    learning, frozen = ({"name": "alternate", "learn": learn} for learn in (True, False))
    assert protocols("algorithm=xcs", "protocol.learn=true,false") == [learning, frozen | {"cover": False}]
    assert protocols("algorithm=xcs", "protocol.learn=true,false", "protocol.cover=true") == [learning, frozen]
    assert protocols("algorithm=xcs", "protocol.cover=null,true,false") == [learning, learning | {"cover": False}]


def test_frames_say_whether_a_run_covered(lcs):
    assert (
        lcs("run", *QUICK, "protocol=alternate", "protocol.learn=false", "protocol.cover=true,false", "out=r").status
        == 0
    )
    assert load("r").runs.query("seed == 1")["protocol.cover"].tolist() == [True, False]
    assert lcs("verify", "r", "--all", "cluster=serial").status == 0


def test_an_algorithms_own_protocol_applies_until_one_is_chosen(tmp_path):
    write(tmp_path / "alternating.py", ALTERNATING)
    write(tmp_path / "conf/algorithm/mine.yaml", "_target_: alternating.Alternating")
    both, folder = "algorithm=mine,zcs", tmp_path / "conf"
    frozen = {"name": "alternate", "learn": False, "cover": False}
    assert protocols(both, "protocol=null", "protocol.learn=false", config_dir=folder) == [frozen, None]
    assert protocols(both, "protocol=continuous", config_dir=folder) == [None, None]
    assert ids("algorithm=mine", config_dir=folder) == ids("algorithm=mine", "protocol=alternate", config_dir=folder)


def test_an_option_of_ones_own_an_experiment_and_an_interpolation_can_set_it(tmp_path):
    write(tmp_path / "protocol/short.yaml", "defaults: [final, _self_]\nexploit_episodes: 7")
    write(tmp_path / "experiment/mine.yaml", "protocol: [short, final]\nprotocol.learn: false")
    final = {"name": "final", "learn": False, "cover": False}
    expected = [final | {"exploit_episodes": count} for count in (7, 2000)]
    assert protocols("experiment=mine", config_dir=tmp_path) == expected
    assert "left out" in planned("experiment=mine", "protocol=continuous", config_dir=tmp_path).warnings[0]
    tied = protocols("protocol=final", "budget.episodes=3,4", "protocol.exploit_episodes=${budget.episodes}")
    assert [each["exploit_episodes"] for each in tied] == [3, 4]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("protocol=finale", "did you mean 'final'"),
        ("protocol.learn=false", "protocol.learn needs protocol=alternate or final"),
        ("protocol=alternate protocol.exploit_episodes=5", "needs protocol=final"),
        ("protocol=final protocol.lern=false", "did you mean 'protocol.learn'"),
        ("protocol=final protocol.exploit_episodes=0", "protocol.exploit_episodes must be a whole number from 1"),
        ("protocol=final protocol.exploit_episodes=1e9 record.bin=1", "record.bin allows"),
        ("protocol=final protocol.exploit_episodes=range(1,90000000)", "over the limit"),
    ],
)
def test_a_bad_protocol_is_refused_before_any_run(overrides, message):
    with pytest.raises(InputError, match=message):
        planned(*overrides.split())


def test_a_plug_in_that_cannot_exploit_is_refused_by_name_before_any_run(lcs):
    status, _, err = lcs("plan", *write_walker(), "protocol=final")
    assert status == 2
    assert "Walker cannot follow protocol=final" in err


def test_a_sweep_stores_the_runs_of_each_protocol_as_a_task_of_its_own(lcs):
    status, _, _ = lcs("run", *QUICK, "protocol=continuous,alternate,final", "protocol.exploit_episodes=9", "out=r")
    assert status == 0
    assert summarize(load("r"))["rivals"].tolist() == [0, 0, 0]
    runs = load("r").runs.query("seed == 1").set_index("protocol")
    for name, protocol in (("alternate", AlternateProtocol()), ("final", FinalProtocol(exploit_episodes=9))):
        result = run(ZCS(), GridWorld(), Budget(episodes=100), 1, protocol=protocol)
        assert runs.loc[name, list(result.metrics)].to_dict() == result.metrics
    assert runs.loc["continuous", "final_steps"] == runs.loc["final", "explore_steps"]
    assert lcs("verify", "r", "--all", "cluster=serial").status == 0
    assert "alternate" in lcs("plan", "protocol=continuous,alternate", "--no-estimate").out
    assert "protocol.exploit_episodes" in lcs("list", "protocol").out


def test_the_user_is_told_why_yacs_cannot_model_woods7(lcs):
    done = lcs("plan", "algorithm=yacs", "env=woods7", "--no-estimate")
    assert done.status == 0
    assert "algorithm=yacs on env=woods7" in done.err


def test_a_grid_whose_algorithms_have_different_protocols_runs_under_alternate_and_says_so():
    plan = planned("algorithm=yacs,acs2,random", "env=maze4")
    assert [each.config_id for each in plan.configs] == ids(
        "algorithm=yacs,acs2,random", "env=maze4", "protocol=alternate"
    )
    assert "protocol=alternate" in plan.warnings[0]
    assert ids("algorithm=zcs,xcs", "protocol=null") == ids("algorithm=zcs") + ids("algorithm=xcs")
    assert planned("algorithm=zcs,q_learning").warnings == planned("algorithm=xcs,acs2").warnings == ()


@pytest.mark.parametrize(
    ("text", "alternating"),
    [
        ("paired: {algorithm: [zcs, xcs], seeds: [1, 2]}", [True, True]),
        ("algorithm: [zcs, xcs]\nalgorithm.beta: ${algorithm.gamma}", [True, True]),
        ("algorithm: [zcs, xcs]\nalgorithm.tau: interval(0,1)\nsamples: 2", [True, True, True]),
        ("sweep: [{algorithm: zcs}, {algorithm: xcs}]", [False, True]),
    ],
)
def test_the_protocol_is_shared_by_a_whole_grid_and_by_no_other(tmp_path, text, alternating):
    write(tmp_path / "experiment/mine.yaml", text)
    assert list(map(bool, protocols("experiment=mine", config_dir=tmp_path))) == alternating


def test_a_plug_in_that_cannot_share_the_protocol_is_told_the_way_out(lcs):
    done = lcs("plan", *write_walker(), "algorithm=walker,xcs")
    assert (done.status, "protocol=null" in done.err) == (2, True)
