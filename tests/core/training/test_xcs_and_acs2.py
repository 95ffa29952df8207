"""XCS and ACS2 through the mechanisms that every algorithm shares, and what holds of any of their runs."""

import os
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lcs_core import (
    ACS2,
    XCS,
    AlternateProtocol,
    Budget,
    ContinuousProtocol,
    GridWorld,
    GymnasiumTask,
    InputError,
    Multiplexer,
    Record,
    Training,
    check_algorithm,
    run,
)
from support import xcs_acs2_golden as golden

pytestmark = pytest.mark.slow

each_algorithm = pytest.mark.parametrize(
    "algorithm", [XCS(population_size=200), ACS2(theta_ga=20)], ids=["xcs", "acs2"]
)
BUDGET, RULES = Budget(steps=800, max_episode_steps=20), Record(population=True)
SHARE = st.floats(0, 1)
DAMAGE = {
    "actions": lambda population: population.pool.action.fill(8),
    "number of slots": lambda population: population.pool.counts.__setitem__("end", 10**7),
    "number of classifiers": lambda population: population.pool.taken.fill(0),
    "conditions": lambda population: population.pool.conditions.fill(2**16),
    "action set": lambda population: population.action_set.fill.__setitem__("size", -1),
    "numerosities": lambda population: population.classifiers["numerosity"].fill(0),
}


@dataclass(frozen=True)
class InPython(GridWorld):
    """A subclass from outside the engine is run by the Python loop."""


@pytest.mark.parametrize("name", golden.RUNS)
def test_golden_outputs_move_only_with_the_revision(name):
    algorithm, _, digest = golden.RUNS[name]
    assert (algorithm.revision, golden.digest_of(name)) == (golden.REVISIONS[type(algorithm)], digest)


def test_a_build_for_a_generic_cpu_with_bounds_checks_gives_the_golden_outputs():
    program = "from support import xcs_acs2_golden as golden; print(*map(golden.digest_of, golden.RUNS))"
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CPU_NAME": "generic"}
    done = subprocess.run(
        [sys.executable, "-c", program], env=environment, cwd=Path(__file__).parents[2], capture_output=True, text=True
    )
    assert done.stdout.split() == [digest for _, _, digest in golden.RUNS.values()], done.stderr


@each_algorithm
def test_the_python_loop_gives_the_bits_of_the_compiled_one(algorithm):
    record = replace(RULES, greedy=False)
    compiled, python = (run(algorithm, kind("woods7", slip=0.1), BUDGET, 5, record) for kind in (GridWorld, InPython))
    assert compiled.digest() == python.digest()


@each_algorithm
def test_neither_pausing_nor_measuring_disturbs_training(algorithm):
    plain = run(algorithm, GridWorld(), BUDGET, 5, replace(RULES, greedy=False))
    watched = run(algorithm, GridWorld(), BUDGET, 5, replace(RULES, greedy_every=1, step_bin=7))
    assert [(rule, rule.details) for rule in plain.rules] == [(rule, rule.details) for rule in watched.rules]
    assert plain.metrics.items() < watched.metrics.items()


@each_algorithm
def test_it_passes_the_public_checker(algorithm):
    assert [finding for finding in check_algorithm(algorithm) if finding.problem] == []


@each_algorithm
def test_a_run_that_is_saved_and_loaded_on_the_way_gives_the_same_bits(algorithm, tmp_path):
    training = Training(algorithm, GridWorld("maze4"), 5, budget=BUDGET, record=RULES)
    for _ in range(4):
        training.save(tmp_path / "run")
        training = Training.load(tmp_path / "run")
        training.advance(steps=200)
    assert training.result().digest() == run(algorithm, GridWorld("maze4"), BUDGET, 5, RULES).digest()


@each_algorithm
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_saved_state_that_no_run_can_reach_is_refused(algorithm, damage, tmp_path):
    training = Training(algorithm, GridWorld("maze4"), budget=BUDGET)
    training.advance(steps=300)
    DAMAGE[damage](training.agent.state.population)
    training.save(tmp_path / "run")
    with pytest.raises(InputError, match=f"no run can lead to its {damage}"):
        Training.load(tmp_path / "run")


@each_algorithm
def test_a_trace_shows_the_match_set_and_the_values_behind_each_exploit_step(algorithm):
    training = Training(algorithm, GridWorld(), budget=BUDGET)
    training.advance()
    for step in training.trace(exploit=True):
        assert step.values[step.action] == max(step.values.values())
        assert set(step.values) <= {rule.action for rule in step.match_set if rule.details["numerosity"]}


@pytest.mark.parametrize("algorithm", [XCS(gamma=0.9), ACS2()], ids=["xcs", "acs2"])
def test_it_learns_a_gymnasium_task(algorithm):
    task = GymnasiumTask(id="FrozenLake-v1", kwargs={"is_slippery": False, "desc": ["SFF", "FHF", "HFG"]})
    assert run(algorithm, task, Budget(episodes=500, max_episode_steps=30)).metrics["greedy_return"] == 1


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.integers(8, 150), SHARE, SHARE, SHARE, st.floats(0, 1000), st.booleans(), st.sampled_from([0, 3, 60]))
def test_any_population_of_xcs_is_within_n_and_has_no_two_equal_rules(size, p_wildcard, mu, delta, nu, switch, bits):
    chosen = {"population_size": size, "p_wildcard": p_wildcard, "mu": mu, "delta": delta, "nu": nu, "theta_ga": 2}
    algorithm = XCS(**(golden.SWITCHED if switch else {}) | chosen)
    training = Training(algorithm, GridWorld(irrelevant_bits=bits), budget=BUDGET, record=Record(greedy=False))
    training.advance()
    training.agent._check_loaded()
    rules = training.agent.rules()
    assert len({rule[:2] for rule in rules}) == len(rules) <= sum(rule.details["numerosity"] for rule in rules) <= size
    assert all(0 <= rule.strength <= 1000 and 0 < rule.details["fitness"] <= 1 + 1e-12 for rule in rules)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.floats(0.01, 1), SHARE, SHARE, st.integers(2, 30), st.sampled_from([None, 1, 3]), st.sampled_from([0, 3]))
def test_any_population_of_acs2_has_no_two_equal_rules(beta, mu, chi, theta_as, u_max, bits):
    algorithm = ACS2(beta=beta, mu=mu, chi=chi, theta_as=theta_as, u_max=u_max, theta_ga=10)
    training = Training(algorithm, GridWorld("woods101", irrelevant_bits=bits), budget=BUDGET)
    training.advance()
    training.agent._check_loaded()
    rules = training.agent.rules()
    assert len({(rule.condition, rule.action, rule.effect) for rule in rules}) == len(rules)
    assert all(0 < rule.details["quality"] <= 1 and 0 <= rule.details["reward"] <= 1000 for rule in rules)


def assert_near(values, mean, sd, runs):
    """Within four standard errors of the difference from a peer's mean over that many runs."""
    assert abs(np.mean(values) - mean) <= 4 * np.sqrt(np.var(values, ddof=1) / len(values) + sd**2 / runs)


def test_xcs_learns_the_11_multiplexer_as_xcspp_does():
    results = [run(XCS(subsumers="population"), Multiplexer(bits=11), seed=seed) for seed in range(20)]
    assert_near([result.curves["accuracy"].values.mean() for result in results], 0.921, 0.018, 30)
    assert_near([result.metrics["classifiers"] for result in results], 114, 17, 30)


def test_acs2_models_maze4_as_pyalcs_does():
    algorithm, budget = ACS2(epsilon=1, generalization=False), Budget(steps=15_000)
    results = [run(algorithm, GridWorld("maze4"), budget, seed, protocol=ContinuousProtocol()) for seed in range(20)]
    assert_near([result.metrics["classifiers"] for result in results], 274, 34, 6)
    assert_near([result.metrics["reliable_knowledge"] for result in results], 0.983, 0.011, 6)


@pytest.mark.parametrize(("bias", "mean", "sd"), [(0, 282, 35), (0.5, 268, 33)])
def test_acs2_models_maze4_as_butz_program_does(bias, mean, sd):
    algorithm, budget = ACS2(epsilon=1, generalization=False, exploration_bias=bias), Budget(steps=15_000)
    results = [run(algorithm, GridWorld("maze4"), budget, seed, protocol=ContinuousProtocol()) for seed in range(20)]
    assert_near([result.metrics["classifiers"] for result in results], mean, sd, 40)
    known = (1, 0.003) if bias else (0.981, 0.016)
    assert_near([result.metrics["reliable_knowledge"] for result in results], *known, 40)


def test_condensation_leaves_about_the_smallest_rule_set_and_survives_saving(tmp_path):
    algorithm, protocol = XCS(gamma=0.7), AlternateProtocol(condense_after=3000)
    budget = Budget(episodes=6000, max_episode_steps=1500)
    training = Training(algorithm, GridWorld(), budget=budget, protocol=protocol)
    training.advance(episodes=4000)
    training.save(tmp_path / "run")
    training = Training.load(tmp_path / "run")
    training.advance()
    result = training.result()
    assert result.digest() == run(algorithm, GridWorld(), budget, protocol=protocol).digest()
    assert result.metrics["greedy_steps"] == result.references["optimal_steps"]
    assert 31 <= result.metrics["classifiers"] <= 36  # the smallest set that is right has 31
