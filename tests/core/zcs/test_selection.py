import math

import numpy as np
import pytest

RULES = [("1", 0, 10), ("#", 2, 25), ("1", 0, 30), ("0", 1, 500)]


def choices(agent, times=2000):
    agent.see("1")
    return [agent.state.select() for _ in range(times)]


def temperature(agent):
    return agent.state.selector.climate["temperature"]


def test_the_roulette_weighs_an_action_by_its_total_strength(bench, in_proportion):
    in_proportion(choices(bench(RULES)), {0: 40, 2: 25})


def test_boltzmann_weighs_an_action_by_the_exponential_of_its_total(bench, in_proportion):
    agent = bench(RULES, selection="boltzmann", temperature=10, absent_actions=False)
    in_proportion(choices(agent), {0: math.exp(4), 2: math.exp(2.5)})


def test_each_absent_action_takes_part_at_the_low_strength(bench, in_proportion):
    agent = bench(RULES, selection="boltzmann", temperature=20, absent_strength=5)
    in_proportion(choices(agent), {0: math.exp(2), 1: math.exp(0.25), 2: math.exp(1.25), 3: math.exp(0.25)})


def test_a_tiny_temperature_is_greedy_and_does_not_overflow(bench):
    assert set(choices(bench(RULES, selection="boltzmann", temperature=1e-12), 50)) == {0}


def test_choosing_an_absent_action_creates_its_advocate(bench):
    agent = bench([*RULES, ("0", 1, 1e-9)], selection="boltzmann", absent_strength=5, p_wildcard=0)
    assert agent.see("1").state.execute(3) == 3
    assert list(agent.action_set) == [4]
    assert agent.rules()[4][:3] == ("1", 3, 5)


def test_annealing_takes_a_fixed_fraction_off_the_height_above_the_floor(bench):
    agent = bench(RULES, selection="boltzmann", temperature=100, min_temperature=20, cooling=0.5)
    for expected in (100, 60, 40, 30):
        assert temperature(agent) == expected
        agent.take("1", 0)


def test_without_cooling_the_temperature_is_constant_even_under_its_floor(bench):
    agent = bench(RULES, selection="boltzmann", temperature=0.25)
    agent.take("1", 0, reward=1000)
    assert temperature(agent) == 0.25


ENERGY = {"selection": "energy", "temperature": 101, "min_temperature": 1, "initial_energy": 300, "step_cost": 100}


def test_the_temperature_follows_a_reserve_that_gains_rewards_pays_for_steps_and_stops_at_zero(bench):
    agent = bench(RULES, **ENERGY)
    assert temperature(agent) == 51
    for reward, reserve in [(0, 200), (0, 100), (0, 0), (0, 0), (1000, 900)]:
        agent.take("1", 0, reward)
        assert temperature(agent) == pytest.approx(1 + 100 * reserve / (reserve + 300))


def test_the_alarm_raises_the_temperature_while_the_reserve_falls_fast(bench):
    agent = bench(RULES, energy_response="alarm", trend_rate=0.5, **ENERGY)
    for reward, expected in [(0, 51), (0, 76), (0, 88.5), (400, 51)]:
        agent.take("1", 0, reward)
        assert temperature(agent) == pytest.approx(expected)


def test_the_greedy_action_has_the_largest_total_and_a_tie_goes_to_the_lowest(bench):
    agent = bench([("01", 3, 30), ("0#", 1, 20), ("0#", 1, 20), ("00", 0, 40), ("10", 2, 1)])
    inputs = [agent.spaces.pack(observation) for observation in [(0, 1), (0, 0), (1, 0), (1, 1)]]
    assert agent.policy(np.array(inputs)).action[:, 0].tolist() == [1, 0, 2, -1]
