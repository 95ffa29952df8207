import json
from pathlib import Path

import pytest

from lcs_core.envs.grid.layout import built_in_maps
from lcs_sweeps.config.request import read_request
from lcs_sweeps.planning.plan import folder_of
from support.sweeps import ids, planned, write


def values(plan, name, part="algorithm"):
    return [json.loads(getattr(config, part))["parameters"].get(name) for config in plan.configs]


def test_ids_never_move():
    """Users' folders hold these. Only a new revision of a component may change one."""
    assert ids("algorithm=zcs,random", "env=woods1,woods7", "algorithm.tax_order=early") == [
        "af17a6dca26c9c10",
        "4912267cf7cbd754",
        "4f96a42251d81703",
        "e610b51cad614b31",
    ]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("algorithm.tau=0", "algorithm.tau=0.0"),
        ("algorithm.tau=0", "algorithm.tau=-0.0"),
        ("algorithm.tau=0,0.0", "+algorithm.tau=0"),
        ("algorithm.tau=0.2 algorithm.gamma=0.5", "algorithm.gamma=5e-1 algorithm.tau=0.20"),
        ("algorithm.population_size=1e3", "algorithm.population_size=1000"),
        ("", "algorithm.tau=0.1 algorithm.memory_bits=0 env.slip=0 budget.episodes=10000 record.bin=50"),
        ("", "seeds=99 cluster=serial cluster.run_timeout=5 out=elsewhere"),
        ("algorithm=zcs_memory", "algorithm.credit=qbb algorithm.memory_bits=1"),
        ("algorithm.tau=0.3 algorithm.tau=0.2", "algorithm.tau=0.2"),
        ("algorithm.tau=0.3 algorithm.beta=${algorithm.tau}", "algorithm.tau=0.3 algorithm.beta=0.3"),
        ("env=glob(maze?)", "env=maze4,maze5,maze6,maze7"),
    ],
)
def test_the_same_settings_have_the_same_ids(one, other):
    assert ids(*one.split()) == ids(*other.split())


def test_whatever_changes_a_result_changes_the_id():
    changes = ["algorithm.tau=0.2", "algorithm.memory_bits=1", "env=maze4", "env.slip=0.1", "budget.episodes=9"]
    changes += ["budget.steps=10000", "budget.max_episode_steps=9", "record.bin=1", "record.diagnostics=true"]
    assert len({*ids(), *(ids(change)[0] for change in changes)}) == len(changes) + 1


def test_a_map_is_known_by_its_cells_and_not_by_its_path(lcs):
    write("copy é.txt", built_in_maps()["woods1"].lower())
    assert ids("env=map", "env.path=copy é.txt") == ids("env=woods1")
    write("copy é.txt", built_in_maps()["maze4"])
    assert ids("env=map", "env.path=copy é.txt") == ids("env=maze4")


def test_two_files_with_one_map_run_once_and_say_so(lcs):
    write("1", "F.\n..")
    write("2", "f *\n* *")
    plan = planned("env=map", "env.path=1,2")
    assert len(plan.configs) == 1
    assert "2 is the same environment as 1" in plan.warnings[0]


@pytest.mark.parametrize(
    ("sweep", "expected"),
    [
        ("range(0.1,0.4,0.1)", [0.1, 0.2, 0.3]),
        ("range(0,0.35,0.1)", [0.0, 0.1, 0.2, 0.3]),
        ("range(0.9,0.6,-0.1)", [0.9, 0.8, 0.7]),
        ("range(0.07,0.29,0.07)", [0.07, 0.14, 0.21, 0.28]),
        ("range(2)", [0.0, 1.0]),
        ("choice(0.3,0.1)", [0.3, 0.1]),
    ],
)
def test_ranges_are_exact_and_end_before_their_stop(sweep, expected):
    assert values(planned(f"algorithm.tau={sweep}"), "tau") == expected


def test_a_parameter_applies_to_the_algorithms_that_have_it():
    assert values(planned("algorithm=zcs,random", "algorithm.tau=0,0.2"), "tau") == [0.0, 0.2, None]


def test_an_entry_of_a_mapping_can_be_swept():
    plan = planned("env=gymnasium", "env.id=FrozenLake-v1", "env.kwargs.is_slippery=false,true")
    assert values(plan, "kwargs", "env") == [{"is_slippery": False}, {"is_slippery": True}]
    assert values(plan, "id", "env") == ["FrozenLake-v1"] * 2


def test_setting_either_limit_replaces_the_default_budget():
    def budgets(*overrides):
        found = (json.loads(config.budget) for config in planned("algorithm=zcs,yacs", *overrides).configs)
        return [(budget["episodes"], budget["steps"]) for budget in found]

    assert budgets() == [(10_000, None), (None, 80_000)]
    assert budgets("budget.steps=7") == [(None, 7)] * 2
    assert budgets("budget.episodes=7") == [(7, None)] * 2


def test_the_default_folder_depends_on_the_configurations_alone():
    def folder(*overrides):
        return folder_of(read_request(overrides), planned(*overrides))

    first = folder("algorithm.tau=0,0.2", "env=woods1,woods7", "seeds=30")
    assert first == folder("seeds=50", "env=woods7,woods1", "algorithm.tau=0.2,0.0", "cluster=serial")
    assert first != folder("algorithm.tau=0,0.3", "env=woods1,woods7")
    assert first.parent == Path("results")


def test_an_environment_is_named_for_the_map_that_it_has():
    configs = planned("env=woods1", "env.cells=woods1,woods7,'F.'").configs
    assert [config.components[1].label for config in configs] == ["woods1", "woods7", "map"]
