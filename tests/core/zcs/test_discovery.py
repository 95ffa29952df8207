"""One GA call on a few classifiers. The all-but-dead ones are sure to be deleted, and never to be parents."""

import pytest
from pytest import approx  # noqa: PT013

from lcs_core import ZCS, Budget, GridWorld, Record, run

DEAD = [("####", 1, 1e-12), ("####", 1, 1e-12)]
PARENTS = [("0000", 0, 100), ("1111", 3, 60)]


def after_one_call(bench, rules, seeds, **parameters):
    for seed in range(seeds):
        agent = bench(rules, seed=seed, **{"rho": 2, "mu": 0} | parameters)
        agent.discover()
        yield agent


def test_a_parent_gives_half_to_its_copy_and_is_drawn_by_strength_with_replacement(bench, in_proportion):
    outcomes = []
    for agent in after_one_call(bench, PARENTS + DEAD, 300, chi=0):
        outcomes.append(tuple(sorted(zip(agent.texts(), agent.strength.tolist(), strict=True))))
    zeros, ones = "0000:0", "1111:3"
    in_proportion(
        outcomes,
        {
            ((zeros, 50), (zeros, 50), (ones, 30), (ones, 30)): 2 * 100 * 60,
            ((zeros, 25), (zeros, 25), (zeros, 50), (ones, 60)): 100 * 100,
            ((zeros, 100), (ones, 15), (ones, 15), (ones, 30)): 60 * 60,
        },
    )


def test_crossover_cuts_condition_and_action_at_one_point_and_averages_the_strengths(bench, in_proportion):
    children = []
    for agent in after_one_call(bench, PARENTS + DEAD, 400, chi=1):
        if list(agent.strength[:2]) == [50, 30]:
            assert list(agent.strength[2:]) == [40, 40]
            children.append(tuple(sorted(agent.texts()[2:])))
    cuts = [
        ("0111:3", "1000:0"),
        ("0011:3", "1100:0"),
        ("0001:3", "1110:0"),
        ("0000:3", "1111:0"),
        ("0000:1", "1111:2"),
    ]
    in_proportion(children, dict.fromkeys(cuts, 1))


def test_mutation_takes_each_allele_with_probability_mu_to_either_other_value(bench, in_proportion):
    children = [
        rule for agent in after_one_call(bench, [("01#0", 0, 9), *DEAD], 300, mu=0.4) for rule in agent.rules()[1:]
    ]
    for position, allele in enumerate("01#0"):
        in_proportion([rule.condition[position] for rule in children], dict.fromkeys("01#", 0.2) | {allele: 0.6})
    in_proportion([rule.action for rule in children], {0: 0.36, 1: 0.24, 2: 0.24, 3: 0.16})


def both(a, b):
    """The chance that two draws without replacement, by the weights 1, 2 and 4, are those with a and b."""
    return a / 7 * b / (7 - a) + b / 7 * a / (7 - b)


def test_two_distinct_classifiers_are_deleted_by_inverse_strength(bench, in_proportion):
    rules = [("0", 0, 1e9), ("1", 0, 1), ("1", 0, 2), ("1", 0, 4)]
    survivors = []
    for agent in after_one_call(bench, rules, 400):
        [survivor] = [slot for slot, text in enumerate(agent.texts()) if text == "1:0"]
        survivors.append(survivor)
    in_proportion(survivors, {1: both(2, 1), 2: both(4, 1), 3: both(4, 2)})


def test_rho_counts_offspring_and_rho_niche_counts_calls():
    result = run(ZCS(rho=0.25, rho_niche=0.25), GridWorld(), Budget(steps=40_000), record=Record(diagnostics=True))
    assert result.curves["ga_calls"].values.sum() == approx(5000, abs=4 * 66)
    assert result.curves["niche_ga_calls"].values.sum() == approx(10_000, abs=4 * 87)


def after_one_niche_call(bench, rules, seeds, niche_sizes=None, **parameters):
    defaults = {"rho": 0, "rho_niche": 1, "mu": 0, "chi": 0, "niche_deletion": "inverse_strength"}
    for seed in range(seeds):
        agent = bench(rules, seed=seed, **defaults | parameters)
        if niche_sizes:
            agent.state.population.niche_size[: len(rules)] = niche_sizes
        agent.see("1").state.execute(0)
        agent.discover()
        yield agent


NICHE = [("1", 0, 10), ("#", 1, 30), ("0", 2, 1e6), ("0", 3, 1e-12), ("0", 3, 1e-12)]


@pytest.mark.parametrize(("niche_set", "parents"), [("match", {"1:0": 10, "#:1": 30}), ("action", {"1:0": 1})])
def test_the_niche_ga_takes_its_parents_from_the_niche_by_strength(bench, in_proportion, niche_set, parents):
    children = [
        text for agent in after_one_niche_call(bench, NICHE, 150, niche_set=niche_set) for text in agent.texts()[3:]
    ]
    assert set(children) == set(parents)
    if len(parents) > 1:
        in_proportion(children, parents)


def test_a_niche_of_one_is_not_crossed(bench):
    for agent in after_one_niche_call(bench, [("1", 0, 80), *NICHE[3:]], 5, chi=1):
        assert sorted(agent.strength) == [20, 20, 40]  # a crossover would have given both copies 30


def test_niche_sizes_are_exponential_averages_of_the_match_sets_size(bench):
    agent = bench(NICHE, rho=0, rho_niche=1e-12, niche_size_rate=0.25)
    for bits in "10":
        agent.see(bits).discover()
    assert agent.state.population.niche_size[:5] == approx([1.25, 1.25 + (4 - 1.25) / 4, 1.75, 1.75, 1.75])


def test_the_niche_ga_deletes_from_the_whole_population_by_niche_size(bench, in_proportion):
    rules = [("1", 0, 10), ("0", 1, 1e6), ("0", 1, 1), ("0", 1, 1e-6)]
    parameters = {"niche_deletion": "niche_size", "niche_size_rate": 1e-12}
    survivors = []
    for agent in after_one_niche_call(bench, rules, 300, [1e-9, 1e9, 3, 1], **parameters):
        [survivor] = [slot for slot, text in enumerate(agent.texts()) if text == "0:1"]
        survivors.append(survivor)
    in_proportion(survivors, {2: 1, 3: 3})


def test_within_its_niche_the_niche_ga_deletes_two_members_by_inverse_strength(bench, in_proportion):
    rules = [("1", 0, 1e9), ("#", 1, 1), ("#", 1, 2), ("#", 1, 4), ("0", 2, 1e-12)]
    survivors = []
    for agent in after_one_niche_call(bench, rules, 300, niche_deletion="within_niche"):
        assert agent.texts()[4] == "0:2"
        [survivor] = [slot for slot, text in enumerate(agent.texts()) if text == "#:1"]
        survivors.append(survivor)
    in_proportion(survivors, {1: both(2, 1), 2: both(4, 1), 3: both(4, 2)})


def test_a_niche_of_two_deletes_from_the_population_by_inverse_strength(bench):
    for agent in after_one_niche_call(bench, NICHE, 10, niche_deletion="within_niche"):
        assert agent.texts()[:3] == ["1:0", "#:1", "0:2"]
        assert set(agent.texts()[3:]) <= {"1:0", "#:1"}


@pytest.mark.parametrize("size", [400, 4000])
def test_deletion_goes_by_a_strength_that_was_set_between_steps(size):
    world = GridWorld("woods7")
    agent, seen = ZCS(population_size=size, rho=1, p_wildcard=0.1).build(world.spaces, 0), world.reset(seed=0)

    def step():
        agent.act(seen)
        agent.learn(1000.0, seen, True, False)

    for _ in range(20):
        step()
    weakest = next(slot for slot in range(size) if slot not in agent.match_set)
    agent.strength[weakest], calls = 1e-30, int(agent.state.counters["ga_calls"])
    while agent.state.counters["ga_calls"] == calls:
        step()
    assert agent.strength[weakest] > 1e-30
