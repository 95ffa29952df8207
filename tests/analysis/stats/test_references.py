import pytest

from lcs_analysis import load, summarize
from lcs_analysis.stats.references import reference_columns
from lcs_core import GridWorld
from lcs_sweeps import sweep
from support.sweeps import write

COIN = """
    from lcs_core import Spaces

    class Coin:
        measure, spaces = "steps", Spaces((1,), 2)

        def reset(self, seed=None):
            return (0,)

        def step(self, action):
            return (0,), float(action), action == 1, False

        def references(self):
            return {"random_steps": 2}

        def references_within(self, steps):
            return {"random_steps": 2 - 0.5 ** (steps - 1)}
"""


def test_each_configuration_has_the_references_of_its_own_limit(folder):
    for cap in (10_000, 50):
        folder.add([30], env="woods102", budget={"episodes": 100, "max_episode_steps": cap})
    results = folder.load()
    summary = summarize(results).set_index("budget.max_episode_steps")
    stored = GridWorld("woods102").references()
    assert summary.loc[50, "random_steps"] == pytest.approx(43, abs=1)
    assert summary.loc[10_000, "random_steps"] == stored["random_steps"]
    assert set(summary["optimal_steps"]) == {stored["optimal_steps"]}
    assert set(results.runs["random_steps"]) == {stored["random_steps"]}


def test_a_reference_that_cannot_be_limited_is_left_out(folder):
    run = {"final_return": 1, "random_steps": 143, "optimal_steps": 3}
    folder.add([run], env="mine", measure="return", budget={"episodes": 100, "max_episode_steps": 50})
    row = summarize(folder.load(), "final_return").iloc[0]
    assert ("random_steps" in row, row["optimal_steps"]) == (False, 3)


def columns_of(*overrides, out):
    results = load(sweep(f"algorithm=random cluster=serial seeds=2 {' '.join(overrides)} out={out}", quiet=True))
    return reference_columns(results, results.configs, results.outcomes), results


def test_under_a_change_of_map_the_references_are_those_of_the_map_that_the_runs_ended_on(tmp_path):
    change = "env=woods1 env.change_to=maze4 env.change_at=10,20 budget.episodes=20 budget.max_episode_steps=4"
    columns, results = columns_of(change, out=tmp_path)
    for config_id, name in zip(columns.index, ("maze4", "woods1"), strict=True):
        assert results.cells(config_id) == GridWorld(name).cells
        expected = GridWorld(name).references_within(4)
        assert columns.loc[config_id].to_dict() == expected | {"attainable_steps": expected["optimal_steps"]}


def test_a_declared_figure_is_a_column_only_for_the_algorithms_that_it_holds_for(tmp_path):
    columns, _ = columns_of("env=multiplexer budget.episodes=5", out=tmp_path / "out")
    assert columns.iloc[0].to_dict() == {"optimal_accuracy": 1, "random_accuracy": 0.5}


@pytest.mark.slow
def test_a_plug_in_gives_its_own_references_under_the_limit(lcs):
    write("coin.py", COIN)
    write("conf/env/coin.yaml", "_target_: coin.Coin")
    command = "env=coin algorithm=random budget.max_episode_steps=1,2,1000 budget.episodes=5 seeds=1 cluster=serial"
    assert lcs("run", "--config-dir", "conf", *command.split(), "out=o").status == 0
    assert list(summarize(load("o")).sort_values("budget.max_episode_steps")["random_steps"]) == [1, 1.5, 2]


@pytest.mark.slow
def test_a_random_walker_meets_its_reference_under_a_limit(tmp_path):
    overrides = "algorithm=random env=woods102 budget.max_episode_steps=50 budget.episodes=1000 seeds=30 cluster=serial"
    row = summarize(load(sweep(f"{overrides} out={tmp_path}", quiet=True))).iloc[0]
    assert row["low"] < row["random_steps"] < row["high"] < 45
