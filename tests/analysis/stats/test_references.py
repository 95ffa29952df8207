import math

import pytest

from lcs_analysis import load, summarize
from lcs_analysis.stats import references
from lcs_analysis.stats.references import limited_steps
from lcs_core import GridWorld
from lcs_sweeps import sweep

CORRIDOR = "OOOO\nO..F\nOOOO"


def test_limited_steps_by_hand():
    # One move in eight takes the near cell to the food, and none the far one.
    assert limited_steps(CORRIDOR, 1.0, 1) == 1
    assert limited_steps(CORRIDOR, 1.0, 2) == (2 + 1 + 7 / 8) / 2
    assert [limited_steps(CORRIDOR, 0.0, cap) for cap in (1, 2, 10**12)] == [1, 1.5, 1.5]


@pytest.mark.parametrize(("slip", "name"), [(1.0, "random_steps"), (0.3, "optimal_steps")])
def test_without_a_limit_they_are_the_stored_references(slip, name):
    world = GridWorld("woods1", slip=0.3)
    assert limited_steps(world.cells, slip, 10**9) == pytest.approx(world.references()[name])


def test_a_large_map_is_walked_step_by_step_to_the_same_figure(monkeypatch):
    cells = GridWorld("maze4").cells
    expected = limited_steps(cells, 1.0, 50)
    monkeypatch.setattr(references, "_MAX_CELLS_AS_MATRIX", 0)
    assert limited_steps.__wrapped__(cells, 1.0, 50) == pytest.approx(expected)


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
    assert (math.isnan(row["random_steps"]), row["optimal_steps"]) == (True, 3)


@pytest.mark.slow
def test_a_random_walker_meets_its_reference_under_a_limit(tmp_path):
    overrides = "algorithm=random env=woods102 budget.max_episode_steps=50 budget.episodes=1000 seeds=30 cluster=serial"
    row = summarize(load(sweep(f"{overrides} out={tmp_path}", quiet=True))).iloc[0]
    assert row["low"] < row["random_steps"] < row["high"] < 45
