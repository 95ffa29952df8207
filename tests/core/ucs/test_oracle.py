"""The engine agrees with the naive oracle after every step: in its answer, random state and every classifier."""

import pytest

from lcs_core import EXPLOIT, EXPLORE, FROZEN, UCS, Multiplexer
from support.oracles.ucs import NaiveUCS
from support.oracles.xcs_lockstep import MIXED, SHAPES, assert_same_classifiers, reading_of

pytestmark = pytest.mark.slow

BUSY = {"population_size": 60, "theta_ga": 3, "theta_del": 3, "theta_sub": 2, "accuracy_0": 0.8, "mu": 0.15}
SETTINGS = {
    "defaults": {},
    "sharing": {"fitness_sharing": True},
    "subsumption in [C]": {"correct_set_subsumption": True},
    "both, and any subsumer": {"fitness_sharing": True, "correct_set_subsumption": True, "subsumers": "population"},
    "tournament": {"parent_selection": "tournament", "fitness_sharing": True},
    "fractional ν": {"nu": 2.7, "crossover": "two_point"},
    "fitness on the floor": {"nu": 900, "p_wildcard": 0.9},
    "missing fits all": {"missing": "any"},
    "covering at its limit": {"population_size": 3, "p_wildcard": 0},
}
FIELDS = ("prediction", "set_size", "numerosity", "experience", "stamp")
MODES = (EXPLORE, EXPLORE, EXPLOIT, EXPLORE, FROZEN)


def assert_agreement(algorithm, environment, steps=400, condense_at=None):
    agent, oracle = algorithm.build(environment.spaces, 1), NaiveUCS(algorithm, environment.spaces, 1)
    environment.reset(seed=0)
    for step in range(steps):
        observation, answers = environment.reset(), []
        for learner in (agent, oracle):
            if step == condense_at:
                learner.condense()
            learner.set_episode_mode(MODES[step % len(MODES)])
            answers.append(learner.act(observation))
            if learner is oracle:  # equal sums of weights may differ in their last bit
                assert oracle.votes[answers[0]] == pytest.approx(oracle.votes[answers[1]], rel=1e-12)
            learner.learn_label(environment.correct_action())
        assert_same_classifiers(agent, oracle, FIELDS, step)
    assert agent.reading() | agent.metrics() == pytest.approx(reading_of(oracle))
    agent._check_loaded()


@pytest.mark.parametrize("name", SETTINGS)
@pytest.mark.parametrize("environment", [MIXED, Multiplexer()], ids=["mixed", "bits"])
def test_every_switch(name, environment):
    assert_agreement(UCS(**BUSY | SETTINGS[name]), environment)


@pytest.mark.parametrize("shape", SHAPES)
def test_rows_of_other_shapes(shape):
    assert_agreement(UCS(**BUSY), SHAPES[shape])


def test_condensation():
    assert_agreement(UCS(**BUSY), MIXED, condense_at=200)
