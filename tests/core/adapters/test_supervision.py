"""Accuracy is the share of correct steps, whatever they pay; and a supervised learner is told the correct action."""

import random
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pytest

from lcs_core import (
    AlternateProtocol,
    Budget,
    GridWorld,
    InputError,
    Multiplexer,
    Spaces,
    Training,
    check_algorithm,
    run,
)
from lcs_core.compiled import CompiledTask, compiled, observation_table, random_stream, scalars, uncompiled
from lcs_core.parameters import neutral_defaults
from lcs_core.training.pairing import ASKS_PLUG_INS

BUDGET = Budget(episodes=200)


class Echo:
    """The right answer is the observation. An episode has so many of them."""

    measure, spaces = "accuracy", Spaces((2,), 2)

    def __init__(self, right, wrong=0.0, length=1):
        self.pay, self.length = (wrong, right), length

    def reset(self, seed=None):
        self.rng = random.Random(seed) if seed is not None else self.rng
        self.bit, self.left = self.rng.randrange(2), self.length
        return (self.bit,)

    def step(self, action):
        self.right, self.bit, self.left = action == self.bit, self.rng.randrange(2), self.left - 1
        return (self.bit,), self.pay[self.right], self.left == 0, False


class EchoWithVerdict(Echo):
    def was_correct(self):
        return self.right


class EchoWithLabel(Echo):
    def correct_action(self):
        return self.bit


class Answers:
    """Right but for every so many of its steps."""

    def __init__(self, wrong_every=10**9):
        self.wrong_every, self.steps = wrong_every, 0

    def build(self, spaces, seed):
        return self

    def greedy(self, observation):
        return observation[0]

    def act(self, observation):
        self.steps += 1
        return observation[0] ^ (self.steps % self.wrong_every == 0)

    def learn(self, *outcome):
        pass


@pytest.mark.parametrize(
    "task",
    [Echo(1), Echo(1100), Echo(0.1, -1), Echo(5, length=3), EchoWithVerdict(1100, 100), EchoWithLabel(0, 7, length=6)],
)
def test_accuracy_is_the_share_of_correct_steps_whatever_they_pay(task):
    result = run(Answers(wrong_every=5), task, BUDGET)
    assert result.metrics["final_accuracy"] == pytest.approx(0.8)
    assert result.curves["accuracy"].values == pytest.approx([0.8] * 4)
    assert result.metrics["greedy_accuracy"] == 1


def test_a_task_that_pays_only_for_an_episodes_last_step_has_one_answer_per_episode():
    class Delayed(Echo):
        def step(self, action):
            observation, reward, terminated, _ = super().step(action)
            return observation, reward if terminated else 0.0, terminated, False

    assert run(Answers(), Delayed(1000, length=3), BUDGET).metrics["final_accuracy"] == 1


def test_rewards_that_do_not_show_what_is_correct_are_refused():
    with pytest.raises(InputError, match="was_correct"):
        run(Answers(wrong_every=5), Echo(1100, 100), BUDGET)


def test_a_run_that_was_stored_with_the_return_for_its_accuracy_replays():
    with neutral_defaults({ASKS_PLUG_INS}):
        metrics = run(Answers(), Echo(1100), BUDGET).metrics
    assert metrics["final_accuracy"] == metrics["greedy_accuracy"] == 1.1


@compiled
class Memorizer(NamedTuple):
    table: Any
    label: np.ndarray
    last: Any

    def greedy(self, observation):
        row = self.table.find(observation)
        return 0 if row < 0 else self.label[row]

    def act(self, observation):
        self.last.row = self.table.row(observation)
        return self.label[self.last.row]

    def learn_label(self, action):
        self.label[self.last.row] = action

    def learn(self, reward, observation, terminated, truncated):
        pass


class Memorizing:
    def build(self, spaces, seed):
        return Memorizer(observation_table(spaces, 64), np.zeros(64, np.int64), scalars(row=0))


@compiled
class Sums(NamedTuple):
    shift: int
    observation: np.ndarray
    count: Any
    rng: Any

    def reset(self):
        self.observation[0] = self.rng.below(5)

    def correct_action(self):
        return (self.observation[0] + self.shift) % 5

    def step(self, action):
        self.count.steps += 1
        return 1.0 + action, True, False

    def metrics(self):
        return {"answers": self.count.steps, "shift": self.shift}


@dataclass(frozen=True)
class HiddenShift(CompiledTask):
    measure, spaces = "accuracy", Spaces((5,), 5)

    def world(self, seed):
        rng = random_stream(seed)
        return Sums(rng.below(5), np.zeros(1, np.int64), scalars(steps=0), rng)


@pytest.mark.parametrize("task", [Multiplexer(bits=3), HiddenShift()], ids=type)
@pytest.mark.slow
def test_a_supervised_learner_is_told_the_correct_action_in_either_loop(task, tmp_path):
    settings = {"budget": BUDGET, "protocol": AlternateProtocol()}
    for seed in range(3):
        training = Training(Memorizing(), task, seed, **settings)
        training.advance(50)
        training.save(tmp_path / "t")
        training = Training.load(tmp_path / "t", algorithm=Memorizing(), environment=task)
        training.advance()
        result = training.result()
        assert training._pairing.is_compiled
        assert result.metrics["final_accuracy"] == result.metrics["greedy_accuracy"] == 1
        assert result.metrics.get("answers") == (400 if isinstance(task, HiddenShift) else None)
        with uncompiled():
            assert run(Memorizing(), task, seed=seed, **settings).digest() == result.digest()


def test_a_supervised_learner_is_refused_where_there_is_no_correct_action():
    class Inverted(Multiplexer):
        def step(self, action):
            return super().step(1 - action)

    with uncompiled():
        assert run(Memorizing(), EchoWithLabel(1), BUDGET).metrics["final_accuracy"] == 1
    for task in (GridWorld(), Echo(1), Inverted()):
        with pytest.raises(InputError, match="correct_action"):
            Training(Memorizing(), task)


@pytest.mark.slow
def test_a_supervised_learner_is_checked_on_the_tasks_that_suit_it():
    assert [finding for finding in check_algorithm(Memorizing()) if finding.problem] == []
