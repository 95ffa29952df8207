"""The engine agrees with the naive oracle after every step: in action, random state and every classifier."""

import numpy as np
import pytest

from lcs_core import XCS, GridWorld, Multiplexer
from lcs_core.primitives.pool import members
from support.oracles.episodes import lockstep_in_modes
from support.oracles.xcs import NaiveXCS
from support.oracles.xcs_lockstep import MIXED, SHAPES, assert_same_classifiers, reading_of
from support.oracles.zcs_lockstep import Scramble

pytestmark = pytest.mark.slow

# A small population, a busy GA and early maturity make every mechanism act often.
BUSY = {"population_size": 70, "theta_ga": 3, "theta_del": 3, "theta_sub": 2, "epsilon_0": 60, "p_wildcard": 0.6}

SETTINGS = {
    "defaults": {},
    "tournament": {"parent_selection": "tournament"},
    "small tournament": {"parent_selection": "tournament", "tournament_share": 0.02},
    "uniform crossover": {"crossover": "uniform"},
    "no subsumption": {"ga_subsumption": False, "subsumers": "population"},
    "subsumption in [A]": {"action_set_subsumption": True},
    "a subsumer from [A]": {"subsumers": "action_set"},
    "any subsumer": {"subsumers": "population"},
    "prediction first": {"first_update": "prediction"},
    "undivided fitness": {"child_fitness": "macro"},
    "truncation ends": {"truncation": "end"},
    "reduced error": {"child_error": 0.25},
    "no single-step updates": {"single_step_updates": False},
    "half greedy": {"p_explore": 0.5},
    "all greedy": {"p_explore": 0, "initial_prediction": -5, "initial_error": 70, "initial_fitness": 3},
    "fractional ν": {"nu": 2.7, "alpha": 0.6},
    "accuracy on the floor": {"nu": 150, "epsilon_0": 0.01, "beta": 1, "gamma": 1},
    "one cut": {"crossover": "one_point"},
    "gradient descent": {"gradient_descent": True},
    "gradient descent, p first": {"gradient_descent": True, "first_update": "prediction"},
    "every allele mutates": {"mu": 1, "chi": 1, "theta_ga": 0},
    "no variation, plain votes": {"mu": 0, "chi": 0, "delta": 0},
    "harsh votes": {"delta": 0.93, "theta_del": 0},
    "covering at its limit": {"population_size": 8, "p_wildcard": 0.1},
}
SETTINGS["everything"] = {
    name: value for switch in list(SETTINGS)[1:14] for name, value in SETTINGS[switch].items()
} | {"ga_subsumption": True}

FIELDS = ("prediction", "error", "set_size", "numerosity", "experience", "stamp")


def assert_agreement(algorithm, environment, steps, seed=1, condense_at=None):
    agent, oracle = algorithm.build(environment.spaces, seed), NaiveXCS(algorithm, environment.spaces, seed)
    population = agent.state.population
    for step in lockstep_in_modes([agent, oracle], environment, steps):
        if step == condense_at:
            agent.condense()
            oracle.condense()
        assert_same_classifiers(agent, oracle, FIELDS, step)
        assert members(population.previous_set).tolist() == [rule.slot for rule in oracle.previous_set]

    prediction_error = np.mean((oracle.errors[False] or oracle.errors[True])[-50:])
    assert agent.reading() | agent.metrics() == pytest.approx(
        reading_of(oracle) | {"prediction_error": prediction_error}
    )
    return oracle


@pytest.mark.parametrize("name", SETTINGS)
@pytest.mark.parametrize("environment", [GridWorld("woods1"), Scramble(5, 3)], ids=["woods1", "scramble"])
def test_every_switch(name, environment):
    assert_agreement(XCS(**BUSY | SETTINGS[name]), environment, 400)


@pytest.mark.parametrize("name", ["defaults", "everything", "one cut"])
@pytest.mark.parametrize(
    "environment",
    [Multiplexer(), Scramble(1, 1, 2), Scramble(64, 2), Scramble(131, 5)],
    ids=["multiplexer", "1 bit, 1 action", "64 bits", "131 bits"],
)
def test_tasks_of_other_shapes(name, environment):
    assert_agreement(XCS(**BUSY | SETTINGS[name]), environment, 300)


@pytest.mark.parametrize("name", ["defaults", "everything", "covering at its limit"])
def test_condensation(name):
    assert_agreement(XCS(**BUSY | SETTINGS[name]), GridWorld("woods1"), 500, condense_at=200)


INTERVALS = {
    "defaults": {},
    "everything": SETTINGS["everything"],
    "one cut": {"crossover": "one_point", "missing": "any"},
    "narrow and restless": {"cover_spread": 0.1, "mutation_step": 2, "mu": 0.5, "column_limit": 2},
}


@pytest.mark.parametrize("name", INTERVALS)
@pytest.mark.parametrize("rows", [MIXED, *SHAPES.values()], ids=["mixed", *SHAPES])
def test_intervals(name, rows):
    assert_agreement(XCS(**BUSY | {"mu": 0.15} | INTERVALS[name]), rows, 300)


def test_a_population_of_several_hundred_on_a_slippery_maze():
    oracle = assert_agreement(XCS(population_size=700, theta_ga=2, mu=0.2), GridWorld("maze4", slip=0.2), 600)
    assert len(oracle.population) > 512


def test_covering_gives_up_where_deletion_undoes_it():
    """With room for one classifier, each of the ten attempts fails half of the time."""
    assert assert_agreement(XCS(population_size=1, p_wildcard=0), Scramble(6, 1), 3000).uncovered > 0
