"""A map's figures under a limit on an episode's steps."""

import pytest

from lcs_core import GridWorld
from lcs_core.envs.grid import references
from lcs_core.envs.task import exact_figures


def test_limited_steps_by_hand():
    # One move in eight takes the near cell to the food, and none the far one.
    within = GridWorld("OOOO\nO..F\nOOOO").references_within
    assert within(1) == {"optimal_steps": 1, "random_steps": 1}
    assert within(2) == {"optimal_steps": 1.5, "random_steps": (2 + 1 + 7 / 8) / 2}


def test_without_a_limit_they_are_the_references():
    world = GridWorld("woods1", slip=0.3)
    for name, value in world.references_within(10**9).items():
        assert value == pytest.approx(world.references()[name])


def test_a_large_map_is_walked_step_by_step_to_the_same_figure(monkeypatch):
    layout = GridWorld("maze4").layout
    expected = references.limited_steps(layout, 1.0, 50)
    monkeypatch.setattr(references, "_MAX_CELLS_AS_MATRIX", 0)
    assert references.limited_steps.__wrapped__(layout, 1.0, 50) == pytest.approx(expected)


def test_exact_figures_are_the_references_and_what_else_a_map_can_work_out():
    figures = exact_figures(GridWorld("maze4"))
    found = [figures[name]() for name in ("optimal_steps", "transitions", "blocked_moves", "memoryless_steps")]
    assert found == [3.5, 208, 93, 3.5]
