"""What release 0.1.0 gave. The files in fixtures/release-0.1.0 were written by it, and may never change.

Where a default has been corrected, the ids and bits hold under the overrides of `support.released.CONTINUING`.
"""

import gymnasium
import pytest

import lcs_core
from support.released import (
    BRIEF,
    CONTINUING,
    RELEASE,
    arguments_of,
    as_released,
    bits_of,
    continuing,
    ids_of,
    keys_of,
    promised_names,
    recorded,
    surface_of,
)

SWEEPS = recorded("sweeps")
PLUG_INS = recorded("plug-ins")
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


@pytest.mark.parametrize("command", SWEEPS)
@pytest.mark.slow
def test_a_released_preset_or_experiment_keeps_its_ids_and_seeds(command):
    found, released = ids_of(*as_released(command)), SWEEPS[command]["ids"]
    if command == "experiment=reproduce":  # it takes in the experiment of each new claim
        found = {config_id: found.get(config_id) for config_id in released}
    assert found == released


@pytest.mark.parametrize("command", [command for command in SWEEPS if "bits" in SWEEPS[command]])
@pytest.mark.slow
def test_a_released_preset_or_experiment_keeps_its_bits(command):
    assert bits_of(*as_released(command), *BRIEF) == SWEEPS[command]["bits"]


@pytest.mark.parametrize("command", [command for command in SWEEPS if "full bits" in SWEEPS[command]])
@pytest.mark.slow
def test_a_released_preset_keeps_its_bits_over_its_whole_budget(command):
    assert bits_of(*as_released(command)) == SWEEPS[command]["full bits"]


@pytest.mark.parametrize("command", PLUG_INS)
@pytest.mark.slow
def test_a_plug_in_of_the_release_keeps_its_ids_and_bits(command):
    folder = RELEASE / "plug-ins/conf"
    overrides = as_released(command, folder)
    assert ids_of(*overrides, config_dir=folder) == PLUG_INS[command]["ids"]
    assert bits_of(*overrides, "budget.steps=300", config_dir=folder) == PLUG_INS[command]["bits"]


@pytest.mark.parametrize("algorithm", CONTINUING)
def test_a_corrected_default_gives_new_ids_and_leaves_the_released_ones_to_the_old_value(algorithm):
    option = f"algorithm={algorithm}"
    assert ids_of(option).keys().isdisjoint(ids_of(option, *continuing(algorithm)))


@pytest.mark.parametrize(("module", "released"), promised_names().items())
def test_a_released_name_takes_every_call_that_it_took(module, released):
    surface = surface_of(module)
    assert released.keys() <= surface.keys()
    for name, old in released.items():
        if old is not None:
            new = surface[name]
            if ["metric", POSITIONAL[1], "None"] in new:  # each task's own, which in a maze is final_steps
                old = [[*each[:2], "None"] if each[0] == "metric" else each for each in old]
            assert [parameter for parameter in old if parameter not in new] == [], name
            by_position = [parameter for parameter in old if parameter[1] in POSITIONAL]
            assert new[: len(by_position)] == by_position, name
            needed = [p for p in new if p not in old and p[2] is None and not p[1].startswith("VAR")]
            assert needed == [], name


@pytest.mark.parametrize(("command", "released"), recorded("commands").items())
def test_a_released_command_keeps_its_arguments(command, released):
    found = arguments_of(command)
    assert set(released["flags"]) <= set(found["flags"])
    assert found["positional"][: len(released["positional"])] == released["positional"]


@pytest.mark.parametrize(("name", "released"), recorded("keys").items())
def test_a_released_key_is_still_listed(name, released):
    assert set(released) <= set(keys_of(name))


@pytest.mark.parametrize("task", recorded("gymnasium"))
def test_a_released_gymnasium_id_still_makes_its_task(task):
    lcs_core.register_gymnasium()
    assert gymnasium.make(task).reset(seed=0)[0].shape == (8,)


def test_a_rule_unpacks_into_four_values():
    condition, action, strength, effect = lcs_core.Rule("1#", "0", 2.0, "#1")
    assert (condition, action, strength, effect) == ("1#", "0", 2.0, "#1")
