"""Worlds that YACS was not made for: it runs in bounded memory, and says what to expect."""

import random
from dataclasses import dataclass

import numpy as np
import pytest

from lcs_core import YACS, Budget, GridWorld, InputError, Multiplexer, Record, Spaces, run
from lcs_core.envs.grid import knowledge
from lcs_core.envs.gym.task import GymnasiumTask
from lcs_core.yacs.agent import most_bytes
from support.yacs.mazes import Maze
from support.yacs.worlds import Chain, Tangle


def scattered(side):
    rng = random.Random(0)
    return "\n".join("".join("......OOF"[int(rng.random() * 9)] for _ in range(side)) for _ in range(side))


def test_a_markov_maze_draws_no_warning():
    assert YACS().review(GridWorld("maze6", irrelevant_bits=2)) == []


def test_cells_that_look_alike_and_behave_alike_draw_no_warning():
    tiled = GridWorld("\n".join(row * 2 for row in GridWorld("woods1").cells.split()))
    assert YACS().review(tiled) == []
    assert run(YACS(), tiled).metrics["knowledge"] == 1


def test_on_woods7_the_user_is_told_how_many_moves_cannot_be_predicted():
    world = GridWorld("woods7")
    transitions, results = Maze(world.cells).transitions(), {}
    for before, action, after in transitions:
        results.setdefault((before, action), set()).add(after)
    ambiguous = sum(len(results[before, action]) > 1 for before, action, _ in transitions)
    (warning,) = YACS().review(world)
    assert "cells look alike: its 933 empty cells have 92 distinct views" in warning
    assert f"for {ambiguous:,} of its 7,464 moves" in warning


def test_on_woods7_the_list_stops_growing_well_below_its_limit():
    result = run(YACS(), GridWorld("woods7"), Budget(steps=400_000), record=Record(step_bin=20_000))
    early, late = np.split(result.curves["classifiers"].values, 2)
    assert late.max() <= early.max() < 2000
    assert result.metrics["dropped_classifiers"] == 0
    assert result.metrics["oscillating_classifiers"] > 0
    assert result.curves["knowledge"].values.max() < 1


@pytest.mark.parametrize(
    ("environment", "words"),
    [
        (GridWorld("maze4", slip=0.1), "moves slip (slip=0.1)"),
        (GridWorld("maze4", irrelevant_bits=1000), "about 2^1004"),
        (Multiplexer(), "accuracy stays at chance"),
        (Tangle((3, 3)), "`knowledge` is not measured"),
    ],
)
def test_each_broken_assumption_is_named(environment, words):
    (warning,) = YACS().review(environment)
    assert words in warning


def test_a_subclass_that_moves_in_its_own_way_is_not_marked_against_the_map():
    @dataclass(frozen=True)
    class Mirrored(GridWorld):
        def step(self, action):
            return super().step(-action % 8)

    assert "knowledge" not in run(YACS(), Mirrored(), Budget(steps=10), record=Record(greedy=False)).metrics


def test_a_single_step_task_gives_one_rule_per_answer_and_no_knowledge():
    result = run(YACS(), Multiplexer(), Budget(episodes=500), record=Record(population=True))
    assert [str(rule) for rule in result.rules] == ["###### : 0 -> ######  (5)", "###### : 1 -> ######  (5)"]
    assert "knowledge" not in result.metrics
    assert result.metrics["greedy_accuracy"] == 0.5


@pytest.mark.parametrize(("split_when", "conditions"), [("all", {"#"}), ("any", set(map(str, range(60))))])
def test_a_stream_of_new_effects_stalls_specialization_unless_any_member_can_split(split_when, conditions):
    params = YACS(split_when=split_when, generalization=False)
    rules = run(params, Chain(), Budget(steps=2000), record=Record(population=True, greedy=False)).rules
    assert {rule.condition for rule in rules if rule.action == 1} == conditions


def test_a_full_list_drops_new_classifiers_and_counts_them():
    metrics = run(YACS(max_classifiers=50), GridWorld("maze4"), Budget(steps=5000)).metrics
    assert metrics["peak_classifiers"] == 50
    assert metrics["dropped_classifiers"] > 0


def test_learning_goes_on_when_p_is_full():
    metrics = run(YACS(max_situations=1000), GridWorld("maze4", irrelevant_bits=100)).metrics
    assert metrics["situations"] == 1000
    assert metrics["unrecorded_steps"] > 60_000
    assert metrics["knowledge"] > 0.9


def nbytes(state):
    return sum(map(nbytes, state)) if isinstance(state, tuple) else getattr(state, "nbytes", 0)


@pytest.mark.parametrize("spaces", [Spaces((4,) * 8, 8), Spaces((2,) * 1024, 255), Spaces((1,), 1)])
@pytest.mark.parametrize(("classifiers", "situations"), [(1, 1), (1, 65_536), (3000, 1), (2000, 4096)])
def test_the_stated_bound_on_memory_holds(spaces, classifiers, situations):
    params = YACS(max_classifiers=classifiers, max_situations=situations)
    assert nbytes(params.build(spaces, 0).state) <= most_bytes(params, spaces)


def test_the_default_limits_fit_the_largest_spaces():
    assert YACS().review(Tangle((2,) * 1024, actions=255))


def test_limits_that_could_not_fit_in_memory_are_refused_by_name():
    params = YACS(max_classifiers=1_000_000, max_situations=1_000_000)
    for attempt in (lambda: params.review(GridWorld()), lambda: run(params, GridWorld())):
        with pytest.raises(InputError, match="max_classifiers=1000000 and max_situations=1000000"):
            attempt()


def test_on_a_large_map_a_fixed_sample_estimates_knowledge(monkeypatch):
    world, budget = GridWorld(scattered(60)), Budget(steps=20_000)
    assert len(knowledge.transitions_of(world.layout).cells) > knowledge.EXACT_TRANSITIONS
    sampled = run(YACS(), world, budget).metrics["knowledge"]
    monkeypatch.setattr(knowledge, "_measured_transitions", knowledge.transitions_of)
    exact = run(YACS(), world, budget).metrics["knowledge"]
    assert 0 < abs(sampled - exact) < 0.02  # four standard errors
    assert exact > 0.1


def test_a_gymnasium_task_with_one_many_valued_feature_is_modelled_and_solved():
    pytest.importorskip("gymnasium")
    task = GymnasiumTask(id="FrozenLake-v1", kwargs={"is_slippery": False})
    result = run(YACS(), task, Budget(steps=5000), record=Record(population=True))
    assert result.metrics["greedy_return"] == 1
    assert "knowledge" not in result.curves
    assert ("14", 2, "15") in [(rule.condition, rule.action, rule.effect) for rule in result.rules]
