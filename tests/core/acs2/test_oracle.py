"""The engine agrees with the naive oracle after every step: in action, random state and every classifier."""

import itertools
import random

import pytest

from lcs_core import ACS2, GridWorld, Multiplexer, Spaces
from lcs_core.primitives.pool import members, taken_slots
from support.oracles.acs2 import NaiveACS2, change_between
from support.oracles.episodes import lockstep_in_modes
from support.oracles.zcs_lockstep import Scramble

pytestmark = pytest.mark.slow

# Quick learning, a busy GA and crowded action sets make every mechanism act often.
BUSY = {"beta": 0.3, "theta_exp": 2, "theta_ga": 8, "theta_as": 6}

SETTINGS = {
    "busy": {},
    "defaults": {name: getattr(ACS2(), name) for name in BUSY},
    "no GA": {"generalization": False},
    "u_max 1": {"u_max": 1},
    "u_max 3": {"u_max": 3, "mu": 0.05},
    "random walk": {"epsilon": 1, "gamma": 0},
    "some bias": {"exploration_bias": 0.5},
    "all bias": {"exploration_bias": 1, "epsilon": 1},
    "every changed feature": {"corrected_child": "changed"},
    "one of equal children": {"equal_children": "one"},
    "all greedy": {"epsilon": 0, "gamma": 1},
    "other thresholds": {"theta_i": 0.3, "theta_r": 0.6},
    "all or nothing": {"beta": 1, "theta_exp": 0},
    "every feature mutates": {"mu": 1, "theta_ga": 0},
    "crossover alone": {"mu": 0, "chi": 1, "theta_ga": 0, "theta_as": 30},
    "no room": {"theta_as": 2, "chi": 0},
}
FIELDS = ["quality", "reward", "interval", "numerosity", "experience", "last_use", "stamp"]


class Uneven(Scramble):
    """Features of many sizes, of which the situations use two values each, so that they overlap."""

    def __init__(self, features, actions):
        super().__init__(len(features), actions)
        maker = random.Random(0)
        values = [(maker.randrange(count), count - 1) for count in features]
        self.spaces = Spaces(features, actions)
        self.views = [tuple(pair[bit] for pair, bit in zip(values, view, strict=True)) for view in self.views]


def text_of(symbols, spaces):
    return (" " if max(spaces.features) > 10 else "").join("#" if each is None else str(each) for each in symbols)


def described(rule, spaces):
    sets = [sorted(rule.mark.get(feature, [None])) for feature in range(len(spaces.features))]
    mark = [values[0] if len(values) == 1 else "{" + ",".join(map(str, values)) + "}" for values in sets]
    condition, effect = text_of(rule.condition, spaces), text_of(rule.effect, spaces)
    return condition, rule.action, effect, text_of(mark, spaces) if rule.mark else ""


def assert_agreement(algorithm, environment, steps, seed=1):
    spaces = environment.spaces
    agent, oracle = algorithm.build(spaces, seed), NaiveACS2(algorithm, spaces, seed)
    population = agent.state.population
    for step in lockstep_in_modes([agent, oracle], environment, steps):
        assert list(agent.state.rng.state.item()) == oracle.chance.state, f"the draws differ at step {step}"
        slots = taken_slots(population.pool)
        assert slots.tolist() == [rule.slot for rule in oracle.population], f"the populations differ at step {step}"
        assert members(population.action_set).tolist() == [rule.slot for rule in oracle.action_set]
        expected = [tuple(getattr(rule, name) for name in FIELDS) for rule in oracle.population]
        assert population.classifiers[FIELDS][slots].tolist() == expected, f"the numbers differ at step {step}"
        if step % 100 == 0 or step == steps - 1:
            found = [(rule.condition, rule.action, rule.effect, rule.details["mark"]) for rule in agent.rules()]
            assert found == [described(rule, spaces) for rule in oracle.population]
    assert agent.sizes() | agent.metrics() == {
        "classifiers": len(oracle.population),
        "reliable_classifiers": sum(rule.quality > algorithm.theta_r for rule in oracle.population),
        "peak_classifiers": oracle.peak,
    }
    return agent, oracle


@pytest.mark.parametrize("name", SETTINGS)
@pytest.mark.parametrize("environment", [GridWorld("woods101"), Scramble(6, 2)], ids=["woods101", "scramble"])
def test_every_switch(name, environment):
    assert_agreement(ACS2(**BUSY | SETTINGS[name]), environment, 500)


@pytest.mark.parametrize("name", ["busy", "u_max 3", "some bias", "one of equal children"])
@pytest.mark.parametrize(
    "environment",
    [Multiplexer(), Scramble(1, 1, 2), Uneven((5, 1, 300, 2, 7, 64), 3), Uneven((7,) * 45, 2)],
    ids=["multiplexer", "1 bit, 1 action", "uneven features", "features across words"],
)
def test_tasks_of_other_shapes(name, environment):
    assert_agreement(ACS2(**BUSY | SETTINGS[name]), environment, 300)


def test_both_kinds_of_knowledge_are_the_counts_over_every_move_from_every_cell():
    world, algorithm = GridWorld("woods1", irrelevant_bits=1), ACS2(beta=0.4, epsilon=1, theta_ga=300)
    agent, oracle = assert_agreement(algorithm, world, 2000)
    layout, strict, reliable = world.layout, [], []
    for views, cell, action in itertools.product(world.observations(layout.view), range(layout.empty), range(8)):
        arrival = layout.moves[cell, action]
        before, after = world.spaces.unpack(views[cell]), world.spaces.unpack(views[arrival])
        action_set = [rule for rule in oracle.population if rule.action == action and rule.matches(before)]
        sound = [rule.quality > 0.9 and rule.effect == change_between(before, after) for rule in action_set]
        strict.append(any(sound) and all(sound))
        reliable += [any(sound)] * int(arrival != cell)
    read = algorithm.monitor(agent, world)()
    assert 0 < read["knowledge"] == sum(strict) / len(strict) < 1
    assert 0 < read["reliable_knowledge"] == sum(reliable) / len(reliable) < 1
