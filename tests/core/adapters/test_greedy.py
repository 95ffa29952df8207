import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

from lcs_core import NO_ACTION, Budget, GridWorld, Multiplexer, QLearning, Record, run
from lcs_core.adapters.compiled_agent import Policy
from lcs_core.adapters.greedy import GreedyPolicy, greedy_policy
from lcs_core.adapters.rollouts import roll_out
from lcs_core.envs.grid.evaluation import steps_from_each_start
from lcs_core.envs.grid.references import distances
from lcs_core.errors import ContractError


def some_policy(layout, memories, seed):
    """Mostly sensible, so that some starts arrive and some do not."""
    rng = np.random.default_rng(seed)
    views, view_of_cell = layout.distinct_views
    action = np.empty((len(views), memories), np.int64)
    action[view_of_cell] = np.append(distances(layout.moves), [0, 0])[layout.moves].argmin(axis=1)[:, None]
    action = np.where(rng.random(action.shape) < 0.15, rng.integers(8, size=action.shape), action)
    action[rng.random(action.shape) < 0.05 * (seed % 3)] = NO_ACTION
    return Policy(action, rng.integers(memories, size=action.shape))


def transitions(layout, policy, slip):
    """The chain over (cell, memory), in exact fractions, with food left out."""
    memories = policy.action.shape[1]
    chain = np.zeros((layout.empty, memories, layout.empty + 2, memories), object)
    for cell, memory in itertools.product(range(layout.empty), range(memories)):
        action, following = (part[layout.distinct_views[1][cell], memory] for part in policy)
        for move in range(8):
            target = cell if action == NO_ACTION else layout.moves[cell, move]
            chance = Fraction(1, 8) if action == NO_ACTION else slip / 8 + (1 - slip) * int(move == action)
            chain[cell, memory, target, following] += chance
    return chain[:, :, : layout.empty].reshape(layout.empty * memories, -1)


def brute_force(layout, policy, slip):
    """Sum the chances of still walking over the first 2 ** 28 steps, by repeated squaring."""
    power = transitions(layout, policy, slip).astype(float)
    steps = np.ones(len(power))
    for _ in range(28):
        steps, power = steps + power @ steps, power @ power
    return np.where(power.sum(axis=1) > 1e-14, np.inf, steps)[:: policy.action.shape[1]]


@pytest.mark.parametrize("slip", [Fraction(0), Fraction(1, 2)])
@pytest.mark.parametrize("memories", [1, 2, 4])
def test_exact_steps_agree_with_brute_force(memories, slip):
    found = []
    for name, seed in itertools.product(["woods1", "woods101", "woods102", "maze4"], range(6)):
        layout = GridWorld(name).layout
        policy = some_policy(layout, memories, seed)
        steps = steps_from_each_start(layout, policy, float(slip))
        np.testing.assert_allclose(steps, brute_force(layout, policy, slip), rtol=1e-8)
        found += steps.tolist()
    assert 0 < np.isinf(found).mean() < 1


def away_from_food(layout):
    action = np.empty((layout.empty, 1), np.int64)
    action[layout.distinct_views[1], 0] = np.append(distances(layout.moves), 0)[layout.moves].argmax(axis=1)
    return Policy(action, np.zeros_like(action))


def test_a_policy_that_flees_the_food_is_solved_to_nine_digits():
    layout, slip = GridWorld("woods14").layout, Fraction(3, 4)
    system = np.column_stack((np.eye(18, dtype=object) - transitions(layout, away_from_food(layout), slip), [1] * 18))
    for pivot in range(18):
        row = system[pivot] / system[pivot, pivot]
        system -= np.outer(system[:, pivot], row)
        system[pivot] = row
    assert max(system[:, -1]) > 1e10
    steps = steps_from_each_start(layout, away_from_food(layout), float(slip))
    np.testing.assert_allclose(steps, system[:, -1].astype(float), rtol=1e-9)


@pytest.mark.parametrize("slip", [0.3, 0.01, 1e-17])
def test_steps_beyond_floating_point_count_as_loops(slip):
    world = GridWorld("woods14", slip=slip)
    metrics = world.evaluate(lambda _: away_from_food(world.layout))
    assert metrics["greedy_loops"] == 1
    assert math.isnan(metrics["greedy_steps"])


class Fixed:
    def __init__(self, choose):
        self.greedy = choose


def evaluate(world, choose):
    return world.evaluate(greedy_policy(Fixed(choose), world.spaces))


def test_starts_that_loop_are_counted_and_left_out_of_the_mean():
    assert evaluate(GridWorld("..F.O"), lambda _: 2) == {"greedy_steps": 1.5, "greedy_loops": 1 / 3}


def test_every_setting_of_the_irrelevant_bits_counts():
    world = GridWorld("...F", irrelevant_bits=3)
    assert evaluate(world, lambda seen: 0 if all(seen[8:]) else 2) == {"greedy_steps": 2, "greedy_loops": 1 / 8}


def test_many_irrelevant_bits_are_sampled():
    metrics = evaluate(GridWorld("...F", irrelevant_bits=100), lambda seen: 2 * seen[-1])
    assert metrics["greedy_loops"] == pytest.approx(0.5, abs=4 * 0.5 / 32)


@pytest.mark.parametrize("action", [8, -2, 1.5, None])
def test_a_greedy_choice_must_be_an_action(action):
    with pytest.raises(ContractError, match="greedy"):
        evaluate(GridWorld(), lambda _: action)


def test_rollouts_estimate_what_the_environment_is_measured_by():
    def estimate(world, choose):
        return roll_out(GreedyPolicy(greedy_policy(Fixed(choose), world.spaces), world.spaces, 20), world, 0)

    assert estimate(GridWorld("..F.O"), lambda _: 2) == {
        "greedy_steps": pytest.approx(1.5, abs=0.25),
        "greedy_loops": pytest.approx(1 / 3, abs=0.19),
    }
    assert estimate(Multiplexer(bits=3), lambda bits: bits[1 + bits[0]]) == {"greedy_accuracy": 1}


def test_evaluating_along_the_way_leaves_training_alone():
    world, budget = GridWorld("maze4", slip=0.1), Budget(episodes=600)
    plain, probed = (run(QLearning(), world, budget, record=Record(greedy_every=every)) for every in (0, 100))
    assert plain.metrics == probed.metrics
    assert probed.metrics["greedy_steps"] >= probed.references["optimal_steps"]
    assert probed.curves["greedy_steps"].values[-1] == plain.metrics["greedy_steps"]
