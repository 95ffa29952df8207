"""Exploit episodes without learning or covering: nothing changes, and the action is uniform where nothing matches."""

import dataclasses
from collections import Counter
from typing import NamedTuple

import pytest

from lcs_core import (
    ACS2,
    FROZEN,
    XCS,
    YACS,
    ZCS,
    AlternateProtocol,
    Budget,
    FinalProtocol,
    GridWorld,
    Multiplexer,
    QLearning,
    Record,
    Training,
    run,
)
from lcs_core.compiled import compiled, zcs_with
from support.trainings import ALGORITHMS

RULES = Record(population=True)
FROZEN_RUN = FinalProtocol(exploit_episodes=200, learn=False)


def rules_of(result):
    return repr([(rule, dict(rule.details)) for rule in result.rules])


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_frozen_episodes_leave_the_rules_as_the_training_left_them(algorithm):
    world, budget = GridWorld("woods7"), Budget(episodes=3, max_episode_steps=20)
    training = Training(algorithm, world, 0, budget=budget, record=RULES, protocol=FROZEN_RUN)
    training.advance()
    unscored = Training(
        algorithm, world, 0, budget=Budget(episodes=4, max_episode_steps=20), record=RULES, protocol=FROZEN_RUN
    )
    unscored.advance(episodes=3)
    assert (training.result().metrics["exploit_episodes"], unscored.result().metrics["exploit_episodes"]) == (200, 0)
    assert rules_of(training.result()) == rules_of(unscored.result())


def test_only_covering_that_is_asked_for_erases_a_frozen_xcs():
    def experienced(**protocol):
        frozen = FinalProtocol(learn=False, **protocol)
        result = run(XCS(population_size=100), Multiplexer(bits=11), Budget(episodes=2000), 0, RULES, frozen)
        return sum(rule.details["experience"] > 0 for rule in result.rules)

    assert experienced(exploit_episodes=2000) == experienced(exploit_episodes=1) > 30
    assert experienced(exploit_episodes=2000, cover=True) < 5


@pytest.mark.parametrize(
    "algorithm", [ZCS(p_wildcard=0, memory_bits=1, null_action=True), XCS(), ACS2(), YACS(), QLearning()]
)
def test_where_nothing_matches_every_action_is_as_likely(algorithm):
    world = GridWorld()
    agent = Training(algorithm, world, protocol=FROZEN_RUN).agent
    agent.set_episode_mode(FROZEN)
    observation, taken = world.reset(seed=0), Counter()
    for _ in range(4000):
        taken[agent.act(observation)] += 1
        agent.learn(1000.0, observation, False, False)
    assert taken == pytest.approx(dict.fromkeys(range(8), 500), abs=4 * 21)  # the standard deviation is 21


@compiled
class Covering(NamedTuple):
    unused: int

    def cover(self, zcs):
        zcs.cover()


@dataclasses.dataclass(frozen=True, kw_only=True)
class CompiledVariant(ZCS):
    def build(self, spaces, seed):
        return zcs_with(Covering(0), self, spaces, seed)


@pytest.mark.parametrize("learn", [True, False])
@pytest.mark.parametrize("cover", [True, False])
@pytest.mark.slow
def test_a_compiled_variant_covers_where_zcs_does(learn, cover):
    settings = GridWorld("woods7"), Budget(episodes=20, max_episode_steps=9), 0, RULES
    protocol = AlternateProtocol(learn=learn, cover=cover)
    variant, plain = (run(kind(population_size=20), *settings, protocol) for kind in (CompiledVariant, ZCS))
    assert variant.digest() == plain.digest()


@pytest.mark.parametrize("kind", [AlternateProtocol, FinalProtocol])
def test_covering_follows_learning_unless_it_is_given(kind):
    assert (kind().covers, kind(learn=False).covers) == (True, False)
    assert not dataclasses.replace(kind(), learn=False).covers
    assert dataclasses.replace(kind(cover=True), learn=False).covers
    assert len({kind(), kind(cover=True), kind(cover=False), kind(learn=False), kind(learn=False, cover=False)}) == 3


@pytest.mark.parametrize("cover", [None, True])
def test_a_saved_training_goes_on_covering_or_not(tmp_path, cover):
    protocol, budget = AlternateProtocol(learn=False, cover=cover), Budget(episodes=20, max_episode_steps=9)
    algorithm, world = ZCS(population_size=20), GridWorld("woods7")
    training = Training(algorithm, world, budget=budget, record=RULES, protocol=protocol)
    training.advance(episodes=5)
    training.save(tmp_path / "saved")
    loaded = Training.load(tmp_path / "saved")
    loaded.advance()
    assert loaded.protocol == protocol
    assert loaded.result().digest() == run(algorithm, world, budget, 0, RULES, protocol).digest()
