import numpy as np
import pytest

from lcs_core import Budget, InputError, QLearning, RealMultiplexer, run
from lcs_core.adapters.greedy import greedy_policy
from lcs_core.envs.task import as_seen_by


def answer(numbers, threshold=0.5):
    bits = [int(number >= threshold) for number in numbers]
    return bits[2 + 2 * bits[0] + bits[1]]


def test_the_multiplexer_of_the_numbers_that_reach_the_threshold_pays():
    task, inputs = RealMultiplexer(threshold=0.7), []
    for episode in range(400):
        inputs.append(task.reset(1 if episode == 0 else None))
        assert task.step(episode % 2)[1:] == (1000 * (episode % 2 == answer(inputs[-1], 0.7)), True, False)
    assert np.abs(np.mean(inputs, axis=0) - 0.5).max() < 4 * 12**-0.5 / 20
    agent = type("Oracle", (), {"greedy": staticmethod(lambda numbers: answer(numbers, 0.7))})
    assert task.evaluate(greedy_policy(agent, task.spaces)) == {"greedy_accuracy": 1}


def test_each_kind_of_noise_has_its_size_and_shifts_no_input():
    clear, flipped, blurred = RealMultiplexer(), RealMultiplexer(label_noise=0.2), RealMultiplexer(reward_noise=100)
    rewards = []
    for episode in range(1000):
        (numbers,) = {task.reset(1 if episode == 0 else None) for task in (clear, flipped, blurred)}
        rewards.append([task.step(answer(numbers))[1] for task in (flipped, blurred)])
        assert flipped.was_correct()
    assert np.mean(rewards, axis=0) == pytest.approx([800, 1000], abs=4 * 400 / 1000**0.5)
    assert np.std(rewards, axis=0) == pytest.approx([400, 100], rel=0.1)


def test_in_two_bins_it_is_the_boolean_multiplexer():
    task = RealMultiplexer(bins=2)
    assert as_seen_by(QLearning(), task).spaces.features == (2,) * 6
    assert run(QLearning(), task, Budget(episodes=8000)).metrics["greedy_accuracy"] == 1


def test_another_length_is_refused():
    with pytest.raises(InputError, match="bits must be one of"):
        RealMultiplexer(bits=7)
