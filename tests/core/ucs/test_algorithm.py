"""UCS through the mechanisms that every algorithm shares, and its equations by hand."""

import numpy as np
import pytest

from lcs_core import (
    EXPLOIT,
    NO_ACTION,
    UCS,
    XCS,
    AlternateProtocol,
    Budget,
    GridWorld,
    InputError,
    Multiplexer,
    RealMultiplexer,
    Record,
    Spaces,
    Training,
    check_algorithm,
    run,
)
from lcs_core.spaces import pack_bits

pytestmark = pytest.mark.slow

BUDGET, RULES = Budget(episodes=600), Record(population=True)
GOLDEN = {
    "ucs, bits": (UCS(population_size=300), Multiplexer(bits=11), "a074f2525634f42e"),
    "ucs, intervals": (UCS(population_size=700, theta_ga=3), RealMultiplexer(bits=11), "ba47bedef4597597"),
    "ucs, shared": (
        UCS(fitness_sharing=True, correct_set_subsumption=True, nu=2.5),
        RealMultiplexer(),
        "ed7d1f94e029c505",
    ),
    "xcs, intervals": (XCS(), RealMultiplexer(bits=11), "b1513b4e6c2d3ffb"),
}


def taught(labels, **parameters):
    """An agent whose covering makes one rule per class, after these classes for one input."""
    agent = UCS(p_wildcard=0, **parameters).build(Spaces((2, 2), 3), 0)
    for label in labels:
        agent.act((1, 0))
        agent.learn_label(label)
    return agent


def test_accuracy_is_the_share_of_right_answers_and_fitness_its_power():
    rules = taught([2, 2, 1, 2], nu=2).rules()
    assert [(rule.action, rule.strength, rule.details["experience"]) for rule in rules] == [(2, 0.75, 4), (1, 0.5, 2)]
    assert [rule.details["fitness"] for rule in rules] == [0.5625, 0.25]


def test_under_sharing_fitness_moves_towards_1_in_the_correct_set_and_0_outside():
    fitness = [rule.details["fitness"] for rule in taught([2, 1], fitness_sharing=True).rules()]
    assert fitness == pytest.approx([0.208 * 0.8, 0.208])


def test_without_a_vote_it_answers_with_the_commonest_class_and_its_greedy_policy_abstains():
    agent = taught([1, 2, 2])
    agent.set_episode_mode(EXPLOIT)
    assert (agent.act((0, 0)), agent.state.greedy(pack_bits("00"), 0)[0]) == (2, NO_ACTION)
    agent.learn_label(0)
    assert (len(agent.rules()), agent.metrics()["uncovered_steps"]) == (2, 2)


def test_a_class_that_does_not_exist_and_a_task_without_classes_are_refused():
    with pytest.raises(InputError, match="from 0 to 2"):
        taught([3])
    with pytest.raises(InputError, match="correct_action"):
        run(UCS(), GridWorld())


def test_it_passes_the_public_checker():
    assert [finding for finding in check_algorithm(UCS()) if finding.problem] == []


def test_condensation_leaves_one_rule_for_each_condition_of_the_multiplexer():
    protocol = AlternateProtocol(condense_after=5000)
    result = run(UCS(population_size=400), Multiplexer(), Budget(episodes=15_000), record=RULES, protocol=protocol)
    assert result.metrics["greedy_accuracy"] == 1
    assert {rule.condition.count("#") for rule in result.rules} == {3}


@pytest.mark.parametrize("name", GOLDEN)
def test_golden_outputs_move_only_with_the_revision(name):
    algorithm, environment, digest = GOLDEN[name]
    assert (algorithm.revision, run(algorithm, environment, Budget(episodes=5000), 7, RULES).digest()) == (1, digest)


@pytest.mark.parametrize("algorithm", [UCS(population_size=200), XCS(population_size=200)], ids=["ucs", "xcs"])
def test_a_run_with_intervals_that_is_saved_and_loaded_gives_the_same_bits(algorithm, tmp_path):
    training = Training(algorithm, RealMultiplexer(), 5, budget=BUDGET, record=RULES)
    for _ in range(3):
        training.save(tmp_path / "run")
        training = Training.load(tmp_path / "run")
        training.advance(episodes=200)
    assert training.result().digest() == run(algorithm, RealMultiplexer(), BUDGET, 5, RULES).digest()


@pytest.mark.parametrize("bound", [-0.5, 7.0])
def test_saved_intervals_beyond_the_range_are_refused(bound, tmp_path):
    training = Training(UCS(), RealMultiplexer(), budget=BUDGET)
    training.advance(episodes=50)
    training.agent.state.population.pool.conditions[0, :, 0] = np.array([bound, bound])
    training.save(tmp_path / "run")
    with pytest.raises(InputError, match="conditions"):
        Training.load(tmp_path / "run")
