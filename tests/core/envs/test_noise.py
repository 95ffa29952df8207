"""Noise in sensors and rewards, against the same episodes without it."""

import numpy as np
import pytest
from scipy import stats

from lcs_core import ZCS, Budget, GridWorld, InputError, Multiplexer, QLearning, RandomWalk, Record, Training, run
from support.trainings import Drifter

NOISE = {"sensor_noise": 0.05, "reward_noise": 30.0, "reward_loss": 0.2}


def walk(world, steps=3_000):
    """The bits seen, the rewards and the positions, under the same actions in every world."""
    chooser, seen, rewards, positions = np.random.default_rng(0), [], [], []
    world.reset(seed=1)
    for action in chooser.integers(8, size=steps):
        observation, reward, terminated, _ = world.step(action)
        seen.append(list(map(int, world.spaces.to_bits(observation))))
        rewards.append(reward)
        positions.append(world.position())
        if terminated:
            world.reset()
    return np.array(seen), np.array(rewards), positions


def test_each_bit_flips_independently_at_the_stated_rate_and_no_move_changes():
    clear, noisy = (walk(GridWorld(irrelevant_bits=60, sensor_noise=noise)) for noise in (0, 0.1))
    flips = clear[0] != noisy[0]
    assert flips.mean(axis=0) == pytest.approx(np.full(76, 0.1), abs=4 * 0.3 / np.sqrt(len(flips)))
    assert flips.sum(axis=1).var() == pytest.approx(76 * 0.1 * 0.9, rel=0.1)
    assert (list(clear[1]), clear[2]) == (list(noisy[1]), noisy[2])


def test_reward_noise_is_normal_and_is_declared_so_that_zcs_refuses_it():
    world = GridWorld(reward_noise=50)
    noise = walk(world)[1] - walk(GridWorld())[1]
    assert stats.kstest(noise, stats.norm(0, 50).cdf).pvalue > 0.01
    assert world.spaces.lowest_reward < noise.min() < 0
    with pytest.raises(InputError, match="negative"):
        ZCS().review(world)


def test_a_reward_is_lost_at_the_stated_rate():
    paid, clear = walk(GridWorld(".F", reward_loss=0.3))[1], walk(GridWorld(".F"))[1]
    assert set(paid[clear == 0]) == {0}
    assert (paid[clear > 0] == 0).mean() == pytest.approx(0.3, abs=0.04)


def test_accuracy_is_judged_by_the_true_answer_whatever_is_paid():
    budget = Budget(episodes=300)
    clear, noisy = (run(RandomWalk(), Multiplexer(**noise), budget) for noise in ({}, NOISE))
    assert noisy.digest() == clear.digest()

    class Knower(Drifter):
        def act(self, bits):
            return bits[1 + bits[0]]

        greedy = act

    metrics = run(Knower(), Multiplexer(bits=3, reward_noise=500, reward_loss=0.5), budget).metrics
    assert metrics["final_accuracy"] == metrics["greedy_accuracy"] == 1
    assert run(Knower(), Multiplexer(bits=3, sensor_noise=0.5), budget).metrics["greedy_accuracy"] < 0.7


def test_the_references_that_noise_leaves_true_are_kept_and_the_others_left_out():
    clear = GridWorld("woods101").references()
    assert GridWorld("woods101", reward_noise=9, reward_loss=0.5).references() == clear
    result = run(RandomWalk(), GridWorld("woods101", **NOISE), Budget(episodes=20_000))
    assert result.references == {name: clear[name] for name in ("optimal_steps", "random_steps")}
    assert result.curves["steps"].values.mean() == pytest.approx(clear["random_steps"], rel=0.03)
    assert list(Multiplexer(sensor_noise=0.1).declared_references) == ["random_accuracy"]


def test_a_noisy_run_is_saved_and_traced_with_the_bits_of_an_undisturbed_one(tmp_path):
    world, budget, record = GridWorld(**NOISE), Budget(episodes=40, max_episode_steps=20), Record(population=True)
    training = Training(QLearning(), world, 3, budget=budget, record=record)
    steps = training.trace(5)
    assert all(world.layout.rows[step.position[0]][step.position[1]] == "." for step in steps)
    training.advance(steps=33)
    training.save(tmp_path / "t")
    training = Training.load(tmp_path / "t")
    training.advance()
    assert training.result().digest() == run(QLearning(), world, budget, 3, record).digest()
