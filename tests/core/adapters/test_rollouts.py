"""A plug-in environment is evaluated and asked as the instance that the agent trained on."""

import random

import numpy as np
import pytest

from lcs_core import Budget, QLearning, Record, Spaces, Training, run
from lcs_core.parameters import neutral_defaults
from lcs_core.training.pairing import ASKS_PLUG_INS

BUDGET = Budget(episodes=300)


class HiddenTarget:
    measure, spaces = "accuracy", Spaces((1,), 4)

    def reset(self, seed=None):
        if seed is not None:
            self.target, self.tries = random.Random(seed).randrange(4), 0
        return (0,)

    def step(self, action):
        self.tries += 1
        return (0,), 1000.0 * (action == self.target), True, False

    def metrics(self):
        return {"target": self.target, "tries": self.tries}

    def references(self):
        return {"known_target": self.target}


class Corridor:
    measure, spaces = "steps", Spaces((9,), 2)

    def __init__(self, generator):
        self.generator = generator

    def reset(self, seed=None):
        if seed is not None:
            self.parts = {"rng": self.generator(seed)}
        self.cell = int(8 * self.parts["rng"].random())
        return (self.cell,)

    def step(self, action):
        self.cell = max(self.cell + 2 * action - 1, 0)
        return (self.cell,), 1000.0 * (self.cell == 8), self.cell == 8, False


def test_a_hidden_target_is_the_one_of_the_training():
    results = [run(QLearning(), HiddenTarget(), BUDGET, seed, Record(greedy_every=100)) for seed in range(6)]
    assert [result.metrics["greedy_accuracy"] for result in results] == [1] * 6
    assert {result.metrics["tries"] for result in results} == {300}
    assert all(result.references == {"known_target": result.metrics["target"]} for result in results)
    assert len({result.metrics["target"] for result in results}) > 1


def test_runs_that_were_stored_with_another_target_replay():
    with neutral_defaults({ASKS_PLUG_INS}):
        results = [run(QLearning(), HiddenTarget(), BUDGET, seed) for seed in range(6)]
    assert {result.metrics["greedy_accuracy"] for result in results} == {0, 1}
    assert "target" not in results[0].metrics


@pytest.mark.parametrize("generator", [random.Random, np.random.default_rng, np.random.RandomState])
def test_a_task_whose_seed_only_starts_its_generator_is_evaluated_on_the_same_episodes_each_time(generator):
    result = run(QLearning(), Corridor(generator), BUDGET, 1, Record(greedy_every=100))
    assert len(set(result.curves["greedy_steps"].values)) == 1
    with neutral_defaults({ASKS_PLUG_INS}):
        assert run(QLearning(), Corridor(generator), BUDGET, 1, Record(greedy_every=100)).digest() == result.digest()


def test_an_environments_own_evaluation_replaces_the_episodes_and_cannot_disturb_the_run():
    class Examined(HiddenTarget):
        def evaluate_policy(self, policy):
            return {"test_reward": self.step(policy((0,)))[1]}

        def references(self):
            return {}

    training = Training(QLearning(), Examined(), 2, budget=BUDGET, record=Record(greedy_every=100))
    assert "test_reward" in training.result().metrics
    training.advance()
    metrics = training.result().metrics
    assert (metrics["test_reward"], metrics["tries"], "greedy_accuracy" in metrics) == (1000, 300, False)
