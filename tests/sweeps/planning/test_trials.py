"""What is asked for is what runs, and can be run again: or else the plan says so."""

import json
import sys

import pytest

from lcs_core import InputError
from lcs_core.store.schema import Component
from lcs_sweeps.components.instances import build, obstacle
from support.sweeps import planned, write, write_walker

COIN = """
    import os, random
    from lcs_core import Spaces

    class Coin:
        spaces = Spaces((2,), 2)

        def __init__(self, fault="none"):
            self.fault, self.rng = fault, random.Random()

        def reset(self, seed=None):
            if seed is not None and self.fault != "unseeded":
                self.rng.seed(seed)
            return (self.rng.randrange(2),)

        def step(self, action):
            if self.fault == "exit":
                os._exit(3)
            return (0,), 1 / (self.fault != "exception"), True, False
"""
TASK = """
    import gymnasium

    class Task(gymnasium.Env):
        observation_space = action_space = gymnasium.spaces.Discrete(2)

        def reset(self, *, seed=None, options=None):
            return 0, {}

        def step(self, action):
            return 0, 1, True, False, {}
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
def test_a_plug_in_environment_that_cannot_be_replayed_is_refused_and_one_that_fails_is_left_to_its_runs():
    write("coin.py", COIN)
    write("conf/env/coin.yaml", "_target_: coin.Coin")
    assert len(planned("env=coin", "env.fault=none,exception,exit", config_dir="conf").configs) == 3
    with pytest.raises(InputError, match="env=coin cannot be replayed"):
        planned("env=coin", "env.fault=none,exception,unseeded", config_dir="conf")


def test_a_record_that_an_agent_cannot_give_is_warned_about():
    write_walker()
    asked = ("record.diagnostics=true", "record.population=true", "record.greedy_every=10")
    warnings = planned("algorithm=zcs,random,walker", *asked, config_dir="conf").warnings
    assert [warning.partition(":")[0].replace(" has no effect on algorithm=", " ") for warning in warnings] == [
        "record.diagnostics random",
        "record.population random",
        "record.diagnostics walker",
        "record.population walker",
        "record.greedy_every walker",
    ]


@pytest.mark.slow
def test_an_offset_that_may_change_the_task_needs_consent_which_is_no_part_of_the_id():
    cliff = ("env=gymnasium", "env.id=CliffWalking-v1", "algorithm=q_learning")
    with pytest.raises(InputError, match=r"env\.reward_offset"):
        planned(*cliff, "env.reward_offset=100")
    assert len(planned(*cliff, "env.reward_shaping=false,true").configs) == 1

    (config,) = planned(*cliff, "env.reward_offset=100", "env.reward_shaping=true").configs
    stored_earlier = config.components[1]
    del stored_earlier.parameters["reward_shaping"]
    assert build(stored_earlier, {}).spaces.lowest_reward == 0


@pytest.mark.parametrize("edited", ["lab_tasks.py", "lab_task_class.py"])
@pytest.mark.slow
def test_an_edit_to_the_source_behind_a_gymnasium_id_gives_a_new_id(edited, tmp_path, monkeypatch):
    write("lab_task_class.py", TASK)
    write("lab_tasks.py", "import gymnasium\ngymnasium.register('Lab-v0', 'lab_task_class:Task')\n")
    monkeypatch.syspath_prepend(tmp_path)

    def config():
        return planned("env=gymnasium", "env.id=lab_tasks:Lab-v0").configs[0]

    before = config()
    assert (config().config_id, obstacle(Component.from_json(before.env))) == (before.config_id, None)
    (tmp_path / edited).write_text((tmp_path / edited).read_text() + "PAY = 2\n")
    monkeypatch.delitem(sys.modules, "lab_tasks", raising=False)
    assert config().config_id != before.config_id
    assert "has been edited" in obstacle(Component.from_json(before.env))


@pytest.mark.slow
def test_a_task_that_pip_installed_keeps_its_revision():
    (config,) = planned("env=gymnasium", "env.id=gymnasium.envs:FrozenLake-v1").configs
    assert json.loads(config.env)["revision"] == "1"


def test_condensation_is_part_of_the_id_under_any_protocol_and_is_refused_to_an_agent_without_it():
    asked = ("algorithm=xcs", "protocol=continuous,alternate", "protocol.condense_after=null,5")
    assert len(planned(*asked).configs) == 4
    with pytest.raises(InputError, match="condense"):
        planned("algorithm=q_learning", "protocol.condense_after=5")
