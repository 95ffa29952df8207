import numpy as np
import pytest

from lcs_core import Budget, GridWorld, Multiplexer, QLearning, RandomWalk, Record, Spaces, run
from lcs_core.baselines import q_learning
from support.oracles.q_learning import NaiveQ
from support.oracles.zcs_lockstep import Scramble, lockstep


@pytest.mark.parametrize("cells", ["woods1", "woods7", "maze4"])
def test_the_random_agent_agrees_with_the_exact_random_walk(cells):
    world = GridWorld(cells)
    means = run(RandomWalk(), world, Budget(episodes=40_000), record=Record(bin=100)).curves["steps"].values
    assert abs(means.mean() - world.references()["random_steps"]) < 4 * means.std(ddof=1) / np.sqrt(len(means))


@pytest.mark.parametrize(("terminated", "expected"), [(False, 0.5 * (4 + 0.25 * 50)), (True, 0.5 * 4)])
def test_q_moves_towards_the_reward_plus_the_discounted_best_unless_the_task_ended(terminated, expected):
    agent = QLearning(beta=0.5, gamma=0.25).build(Spaces((2,), 1), 0)
    agent.act((1,))
    agent.learn(100, (0,), True, False)
    agent.act((0,))
    agent.learn(4, (1,), terminated, not terminated)
    assert [rule[:3] for rule in agent.rules()] == [("1", 0, 50), ("0", 0, expected)]


def test_interval_estimation_tries_every_action_though_one_already_pays_in_full():
    agent, tried = QLearning().build(Spaces((2,), 8), 0), set()
    for _ in range(100):
        tried.add(agent.act((0,)))
        agent.learn(1000, (0,), True, False)
    assert len(tried) == 8


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"beta": 0.5, "z": 0.5, "initial_spread": 30},
        {"exploration": "epsilon_greedy"},
        {"exploration": "epsilon_greedy", "epsilon": 0},
    ],
    ids=str,
)
@pytest.mark.parametrize("environment", [GridWorld("woods7"), Scramble(70, 3)], ids=["woods7", "scramble"])
def test_q_learning_agrees_with_the_oracle(parameters, environment):
    assert_agreement(QLearning(**parameters), environment, 1000)


def test_the_table_keeps_what_it_knows_when_it_grows():
    assert len(assert_agreement(QLearning(), Multiplexer(bits=11, irrelevant_bits=1), 4500)) > 2 * 2048


def assert_agreement(algorithm, environment, steps):
    spaces = environment.spaces
    agent, oracle = algorithm.build(spaces, 3), NaiveQ(algorithm, spaces, 3)
    for _ in lockstep([agent, oracle], environment, steps):
        assert list(agent.state.rng.state.item()) == oracle.chance.state
    table = {(rule.condition, rule.action): rule.strength for rule in agent.rules()}
    expected = {(spaces.to_bits(observation), action): q for (observation, action), q in oracle.q.items() if q}
    assert {entry: q for entry, q in table.items() if q} == expected
    return table


def test_a_table_that_would_outgrow_its_limit_ends_the_run_with_a_message(monkeypatch):
    monkeypatch.setattr(q_learning, "MAX_TABLE_ENTRIES", 10_000)
    with pytest.raises(MemoryError, match="limit of 10,000 entries"):
        run(QLearning(), Multiplexer(bits=20))


@pytest.mark.parametrize(("exploration", "episodes"), [("interval", 10_000), ("epsilon_greedy", 60_000)])
def test_the_greedy_policy_of_q_learning_is_optimal_on_woods1(exploration, episodes):
    for seed in range(20):
        result = run(QLearning(exploration=exploration), GridWorld("woods1"), Budget(episodes=episodes), seed)
        assert (result.metrics["greedy_steps"], result.metrics["greedy_loops"]) == (27 / 16, 0)
