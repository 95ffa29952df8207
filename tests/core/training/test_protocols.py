"""Exploit episodes: the loop against a plain driver, and each algorithm against its oracle."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lcs_core import (
    EXPLORE,
    YACS,
    ZCS,
    AlternateProtocol,
    Budget,
    ContinuousProtocol,
    FinalProtocol,
    GridWorld,
    InputError,
    Multiplexer,
    QLearning,
    RandomWalk,
    Record,
    Spaces,
    Training,
    ZCSAgent,
    run,
)
from lcs_core.training import loop, runner
from support.oracles.modes import Modes
from support.oracles.protocols import follow
from support.oracles.q_learning import NaiveQ
from support.oracles.yacs import NaiveYACS
from support.oracles.zcs import NaiveZCS

WITH_EXPLOIT = [
    AlternateProtocol(),
    AlternateProtocol(learn=False),
    AlternateProtocol(learn=False, cover=True),
    AlternateProtocol(cover=False),
    FinalProtocol(exploit_episodes=12),
    FinalProtocol(exploit_episodes=12, learn=False),
]
BUSY = {"population_size": 45, "rho": 0.6, "mu": 0.03, "p_wildcard": 0.6}


class Script:
    """Episodes of these lengths, over and over. A step pays its action."""

    spaces = Spaces((2,), 3)

    def __init__(self, lengths):
        self.lengths = itertools.cycle(lengths)

    def reset(self, seed=None):
        self.left = next(self.lengths)
        return (0,)

    def step(self, action):
        self.left -= 1
        return (0,), action, self.left == 0, False


class Listener(Modes):
    """Its action is its mode."""

    def __init__(self):
        self.mode, self.heard = EXPLORE, []

    def build(self, spaces, seed):
        return self

    def act(self, observation):
        return self.mode

    def learn(self, reward, observation, terminated, truncated):
        self.heard.append((self.mode, terminated, truncated))


def mean(episodes, part):
    return np.mean([getattr(episode, part) for episode in episodes]) if episodes else math.nan


def last_tenth(episodes):
    return episodes[-math.ceil(len(episodes) / 10) :]


@settings(derandomize=True, deadline=None, database=None, max_examples=120)
@given(
    protocol=st.sampled_from(WITH_EXPLOIT),
    lengths=st.lists(st.integers(1, 6), min_size=1, max_size=7),
    limits=st.tuples(st.none() | st.integers(1, 40), st.none() | st.integers(1, 90)).filter(any),
    longest=st.integers(1, 7),
    sizes=st.tuples(st.integers(1, 9), st.integers(1, 50), st.integers(1, 20)),
)
def test_the_loop_plays_and_scores_the_episodes_of_a_plain_driver(protocol, lengths, limits, longest, sizes):
    (bin_size, stretch, log_size), agent, plain = sizes, Listener(), Listener()
    budget = Budget(episodes=limits[0], steps=limits[1], max_episode_steps=longest)
    explored, exploited = follow(protocol, [plain], Script(lengths), budget, 0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runner, "_STRETCH", stretch)
        patch.setattr(loop, "LOG_SIZE", log_size)
        result = run(agent, Script(lengths), budget, 0, Record(bin=bin_size), protocol)

    assert agent.heard == plain.heard
    assert (result.episodes, result.total_steps) == (len(explored), len(plain.heard))
    assert result.truncated_episodes == sum(episode.truncated for episode in explored + exploited)
    scored = exploited if protocol.name == "final" else last_tenth(exploited)
    expected = {
        "final_steps": mean(scored, "steps"),
        "final_return": mean(scored, "reward"),
        "final_truncated": mean(scored, "truncated"),
        "explore_steps": mean(last_tenth(explored), "steps"),
        "explore_return": mean(last_tenth(explored), "reward"),
        "exploit_episodes": len(exploited),
    }
    np.testing.assert_equal(result.metrics, expected)
    for name, episodes in (("steps", exploited), ("explore_steps", explored)):
        bins = [episodes[start : start + bin_size] for start in range(0, len(episodes), bin_size)]
        assert result.curves[name].values.tolist() == [mean(each, "steps") for each in bins]


def assert_agreement(algorithm, oracle, world, protocol, same_state):
    """The agent follows the oracle step by step, and the compiled loop plays the same episodes to the same rules."""
    budget, agent = Budget(episodes=20, max_episode_steps=12), algorithm.build(world.spaces, 3)
    explored, exploited = follow(protocol, [agent, oracle], world, budget, 3, lambda: same_state(agent))
    result = run(algorithm, world, budget, 3, Record(bin=1, population=True, greedy_every=3), protocol)
    assert result.curves["steps"].values.tolist() == [episode.steps for episode in exploited]
    assert result.curves["explore_steps"].values.tolist() == [episode.steps for episode in explored]
    assert list(result.rules) == agent.rules()
    return agent


@pytest.mark.parametrize("protocol", WITH_EXPLOIT, ids=str)
@pytest.mark.parametrize(
    "parameters",
    [{"phi": 4}, {"credit": "qbb", "memory_bits": 1, "null_action": True, "selection": "energy", "rho_niche": 0.3}],
    ids=["plain", "extended"],
)
def test_zcs_follows_its_oracle(protocol, parameters):
    algorithm, world = ZCS(**BUSY | parameters), GridWorld()
    oracle = NaiveZCS(algorithm, world.spaces, 3)

    def same_state(agent):
        assert list(agent.rng.state.item()) == oracle.chance.state
        assert np.abs(agent.strength / [each.strength for each in oracle.population] - 1).max() < 1e-9

    agent = assert_agreement(algorithm, oracle, world, protocol, same_state)
    assert [rule[:2] for rule in agent.rules()] == oracle.rule_texts()


@pytest.mark.parametrize("protocol", WITH_EXPLOIT, ids=str)
def test_q_learning_follows_its_oracle(protocol):
    algorithm, world = QLearning(), GridWorld()
    oracle = NaiveQ(algorithm, world.spaces, 3)

    def same_state(agent):
        assert list(agent.state.rng.state.item()) == oracle.chance.state
        assert sorted(agent.state.q[agent.state.q != 0]) == sorted(q for q in oracle.q.values() if q)

    assert_agreement(algorithm, oracle, world, protocol, same_state)


@pytest.mark.parametrize("protocol", WITH_EXPLOIT, ids=str)
@pytest.mark.parametrize("exploration", ["random", "epsilon_greedy"])
@pytest.mark.slow
def test_yacs_follows_its_oracle(protocol, exploration):
    algorithm, world = YACS(trace_length=2, exploration=exploration, epsilon=0.5), GridWorld()
    oracle = NaiveYACS(algorithm).build(world.spaces, 3)

    def same_state(agent):
        assert agent.rules() == oracle.rules()
        assert agent.state.planner.running[: len(oracle.known)].tolist() == list(oracle.known.values())

    assert_agreement(algorithm, oracle, world, protocol, same_state)


@pytest.mark.parametrize(("cells", "episodes"), [("maze4", 400), ("maze6", 30), ("woods7", 60)])
def test_frozen_exploit_episodes_of_q_learning_agree_with_its_exact_greedy_steps(cells, episodes):
    count, cap = 20_000, 200
    protocol = FinalProtocol(exploit_episodes=count, learn=False, cover=True)
    budget = Budget(episodes=episodes, max_episode_steps=cap)
    result = run(QLearning(), GridWorld(cells), budget, 1, Record(bin=1), protocol)
    steps, loops = result.curves["steps"].values, result.metrics["greedy_loops"]
    arrived = steps[steps < cap]
    assert abs(arrived.mean() - result.metrics["greedy_steps"]) <= 4 * arrived.std() / math.sqrt(len(arrived))
    assert abs(result.metrics["final_truncated"] - loops) <= 4 * math.sqrt(loops * (1 - loops) / count)


def test_a_boolean_task_is_scored_by_the_accuracy_of_its_exploit_episodes():
    algorithm = QLearning(exploration="epsilon_greedy", epsilon=1)
    result = run(algorithm, Multiplexer(), Budget(episodes=3000), protocol=AlternateProtocol())
    assert result.metrics["final_accuracy"] == 1
    assert result.metrics["explore_accuracy"] == pytest.approx(0.5, abs=0.12)
    assert result.curves.keys() == {"accuracy", "explore_accuracy"}


def test_the_random_walk_stays_random():
    result = run(RandomWalk(), GridWorld(), Budget(episodes=1), protocol=FinalProtocol(exploit_episodes=20_000))
    assert result.final_steps == pytest.approx(result.references["random_steps"], rel=0.04)


def test_exploit_episodes_at_the_end_leave_the_curves_of_the_training_as_they_were():
    record, budget = Record(diagnostics=True, greedy_every=70), Budget(episodes=230)
    plain, final = (run(ZCS(), GridWorld(), budget, 2, record, each) for each in (None, FinalProtocol()))
    for name, curve in plain.curves.items():
        np.testing.assert_equal(final.curves["explore_steps" if name == "steps" else name], curve)


class Older:
    """It knows no modes, and has its own meaning for some likely names."""

    protocol = mode = "mine"

    def __init__(self):
        self.calls = []

    def build(self, spaces, seed):
        return self

    def exploit(self):
        raise AssertionError

    def act(self, observation):
        self.calls.append("act")
        return 1

    def learn(self, *outcome):
        self.calls.append("learn")


def test_an_agent_without_modes_exploits_through_greedy_or_is_refused_by_name():
    assert run(Older(), Script([1]), Budget(episodes=2)).metrics["final_return"] == 1
    with pytest.raises(InputError, match=r"Older cannot follow protocol=alternate.*greedy"):
        Training(Older(), Script([1]), protocol=AlternateProtocol())

    agent, world = Older(), Script([1])
    agent.greedy, world.training_reward = lambda observation: 2, abs
    result = run(agent, world, Budget(episodes=2), protocol=AlternateProtocol())
    assert (result.metrics["final_return"], result.metrics["explore_return"]) == (2, 1)
    assert agent.calls == ["act", "learn"] * 2


def test_an_algorithms_default_protocol_applies_until_one_is_given():
    agent = Listener()
    agent.default_protocol = AlternateProtocol()
    assert run(agent, Script([1]), Budget(episodes=3)).total_steps == 6
    assert run(agent, Script([1]), Budget(episodes=3), protocol=ContinuousProtocol()).total_steps == 3
    with pytest.raises(InputError, match=r"one of ContinuousProtocol\(\).*not 'final'"):
        run(agent, Script([1]), protocol="final")


class Counting(ZCSAgent):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.mode, self.calls = "mine", dict.fromkeys(("cover", "select", "credit", "discover"), 0)

    def cover(self):
        self.calls["cover"] += 1
        super().cover()

    def select(self):
        self.calls["select"] += 1
        return super().select()

    def credit(self, reward):
        self.calls["credit"] += 1
        super().credit(reward)

    def discover(self):
        self.calls["discover"] += 1
        super().discover()


@dataclass(frozen=True, kw_only=True)
class CountingZCS(ZCS):
    def build(self, spaces, seed):
        return Counting(self, spaces, seed)


@pytest.mark.parametrize("protocol", WITH_EXPLOIT, ids=str)
def test_a_subclass_of_zcs_follows_every_protocol_with_the_bits_of_zcs(protocol):
    budget, record = Budget(episodes=10, max_episode_steps=9), Record(population=True)
    training = Training(CountingZCS(**BUSY), GridWorld(), 4, budget=budget, record=record, protocol=protocol)
    training.advance()
    result = training.result()
    assert result.digest() == run(ZCS(**BUSY), GridWorld(), budget, 4, record, protocol).digest()
    explore, both = training.steps, result.total_steps
    covers, credits = both if protocol.covers else explore, both if protocol.learn else explore
    assert training.agent.calls == {"cover": covers, "select": explore, "credit": credits, "discover": explore}
