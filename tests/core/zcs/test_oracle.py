"""The engine agrees with the naive oracle after every step: in action, strengths, random state and rules."""

import numpy as np
import pytest

from lcs_core import ZCS, AtLeast, GridWorld, Multiplexer
from support.oracles.zcs import NaiveZCS
from support.oracles.zcs_lockstep import Scramble, lockstep

# A small population and a busy GA make every mechanism act often.
BUSY = {"population_size": 45, "rho": 0.6, "mu": 0.03, "p_wildcard": 0.6}

SETTINGS = {
    "bucket": {},
    "qbb": {"credit": "qbb"},
    "no GA": {"rho": 0},
    "heavy covering": {"phi": 6.3},
    "covering at its limit": {"phi": 1e6, "population_size": 5, "p_wildcard": 0.1},
    "strengths on the floor": {"beta": 1, "tau": 1, "gamma": 0, "phi": 0},
    "every allele mutates": {"mu": 1, "chi": 1, "rho": 2},
    "two classifiers": {"population_size": 2},
    "memory": {"credit": "qbb", "memory_bits": 2},
    "memory, null action": {"memory_bits": 1, "null_action": True},
    "memory, exclusive": {"memory_bits": 2, "exclusive_actions": True},
    "boltzmann": {"selection": "boltzmann", "temperature": 40},
    "annealed": {"selection": "boltzmann", "cooling": 0.01, "min_temperature": 3, "absent_actions": False},
    "energy": {"selection": "energy", "initial_energy": 2000, "absent_strength": 4},
    "alarm": {"selection": "energy", "energy_response": "alarm", "initial_energy": 900, "trend_rate": 0.1},
    "niche": {"credit": "qbb", "rho_niche": 0.4},
    "niche alone, by strength": {"rho": 0, "rho_niche": 0.5, "niche_deletion": "inverse_strength"},
    "niche in [A]": {"rho_niche": 0.4, "niche_set": "action", "niche_size_rate": 0.05},
    "within the niche": {"rho_niche": 0.5, "niche_deletion": "within_niche"},
    "within small niches": {"rho_niche": 0.5, "niche_deletion": "within_niche", "niche_set": "action", "p_wildcard": 0},
    "trees": {"conditions": "sexpr", "phi": 5},
    "cramped trees": {"conditions": "sexpr", "tree_size": 9, "tree_depth": 4, "mu": 0.2},
    "plain trees": {"conditions": "sexpr", "tree_sum": False, "tree_if": False, "tree_clauses": 3},
}
EVERYTHING = {
    "credit": "qbb",
    "memory_bits": 2,
    "null_action": True,
    "selection": "energy",
    "energy_response": "alarm",
    "rho_niche": 0.3,
}
SETTINGS["everything"] = EVERYTHING
SETTINGS["everything, exclusive trees"] = EVERYTHING | {"conditions": "sexpr", "exclusive_actions": True}


def assert_agreement(algorithm, environment, steps, seed=1):
    agent, oracle = algorithm.build(environment.spaces, seed), NaiveZCS(algorithm, environment.spaces, seed)
    for step in lockstep([agent, oracle], environment, steps):
        assert list(agent.rng.state.item()) == oracle.chance.state, f"the draws differ at step {step}"
        expected = np.array([classifier.strength for classifier in oracle.population])
        assert np.abs(agent.strength / expected - 1).max() < 1e-9, f"the strengths differ at step {step}"
        assert [oracle.population[slot] for slot in agent.previous_action_set] == oracle.previous
        if step % 50 == 0 or step == steps - 1:
            assert [rule[:2] for rule in agent.rules()] == oracle.rule_texts()


@pytest.mark.parametrize("name", SETTINGS)
@pytest.mark.parametrize("environment", [GridWorld("woods1"), Scramble(5, 6)], ids=["woods1", "scramble"])
@pytest.mark.parametrize("tax_order", ["last", "early"])
def test_each_mechanism_agrees_with_the_oracle(name, environment, tax_order):
    assert_agreement(ZCS(**BUSY | SETTINGS[name], tax_order=tax_order), environment, 60 if "limit" in name else 300)


@pytest.mark.parametrize(("cells", "credit"), [("woods1", "bucket"), ("woods7", "qbb")])
@pytest.mark.slow
def test_the_papers_parameters_agree_with_the_oracle(cells, credit):
    assert_agreement(ZCS(credit=credit), GridWorld(cells), 1500)


@pytest.mark.parametrize("conditions", ["ternary", pytest.param("sexpr", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    "environment",
    [
        Scramble(1, 1),
        Scramble(63, 3),
        Scramble(64, 7),
        Scramble(130, 12),
        Multiplexer(bits=11),
        AtLeast(),
        GridWorld("woods101", irrelevant_bits=3, slip=0.2),
    ],
    ids=lambda environment: f"{environment.spaces.bits} bits, {environment.spaces.actions} actions",
)
def test_any_shape_of_input_and_action_agrees_with_the_oracle(environment, conditions):
    settings = BUSY | {"memory_bits": 2, "selection": "boltzmann", "rho_niche": 0.2, "conditions": conditions}
    assert_agreement(ZCS(**settings), environment, 150)


@pytest.mark.parametrize("size", [3, 16, 17, 64, 65, 512, 513, 1100])
def test_populations_at_the_edges_of_blocks_agree_with_the_oracle(size):
    assert_agreement(ZCS(**BUSY | {"population_size": size, "p_wildcard": 0.8, "rho_niche": 0.3}), Scramble(4, 2), 50)


@pytest.mark.parametrize("size", [513, 4200])
def test_a_large_population_with_small_match_sets_agrees_with_the_oracle(size):
    """Between deletions, only the inverses of the strengths that changed are computed again."""
    settings = {"population_size": size, "p_wildcard": 0, "selection": "boltzmann", "beta": 0.9, "tau": 0.9, "rho": 1}
    assert_agreement(ZCS(**settings), Scramble(8, 6, situations=4), 200_000 // (size + 1000))


def test_trees_agree_with_the_oracle_after_their_table_of_inputs_overflows():
    settings = {"population_size": 8, "conditions": "sexpr", "tree_clauses": 2, "tree_size": 15}
    assert_agreement(ZCS(**BUSY | settings), Multiplexer(bits=20), 2300)
