"""Each rule of XCS, worked by hand on a few classifiers."""

from collections import Counter

import pytest

from lcs_core import EXPLOIT, EXPLORE, FROZEN, NO_ACTION, XCS, Budget, InputError, Multiplexer, run
from lcs_core.jit import as_python
from lcs_core.spaces import pack_bits
from lcs_core.xcs.deletion import mean_fitness, votes_from
from lcs_core.xcs.discovery import draw_parent

pytestmark = pytest.mark.slow

VETERAN = {"experience": 21, "prediction": 1000.0}


def breeding(agent):
    """With θ_GA = 25, the GA is due in any action set whose stamps are 0."""
    agent.state.now["time"] = 26
    return agent


def test_covering_gives_each_missing_action_one_advocate_with_the_initial_values(bench):
    agent = bench(actions=3, p_wildcard=0).put("1##", 1, prediction=500.0).put("0##", 2)
    agent.act((1, 0, 1))
    assert sorted(agent.texts()[2:]) == ["101:0×1", "101:2×1"]
    assert [agent.column(name)[2:] for name in ("prediction", "error", "fitness")] == [[10, 10], [0, 0], [0.01, 0.01]]


def test_an_actions_value_is_the_fitness_weighted_mean_of_its_predictions(bench):
    agent = bench(actions=2, p_explore=0).put("1##", 0, 100.0, fitness=0.75).put("#0#", 0, 500.0, fitness=0.25)
    agent.put("###", 1, 250.0, fitness=0.01).put("0##", 0, 1000.0, fitness=1.0)
    assert agent.act((1, 0, 1)) == 1
    choice = agent.explain_choice()
    assert choice.values == pytest.approx({0: 200, 1: 250})
    assert [rule.condition for rule in choice.match_set] == ["1##", "#0#", "###"]


@pytest.mark.parametrize(("first", "errors"), [("error", [260, 300]), ("prediction", [224, 150])])
def test_the_rate_is_one_over_the_experience_until_that_falls_below_beta(bench, first, errors):
    agent = bench(first_update=first).put("1##", 0, 100.0, 100.0, numerosity=3, experience=9, set_size=9.0)
    agent.put("#0#", 0, 400.0, 0.0, experience=1, set_size=2.0).play("101", 1000)
    assert agent.column("prediction") == pytest.approx([280, 700])
    assert agent.column("error") == pytest.approx(errors)
    assert agent.column("set_size") == pytest.approx([8, 3])
    assert agent.column("experience") == [10, 2]


def test_under_gradient_descent_p_moves_by_beta_times_its_share_of_the_fitness(bench):
    agent = bench(gradient_descent=True).put("1##", 0, 100.0, 100.0, fitness=0.6, numerosity=3, experience=9)
    agent.put("#0#", 0, 400.0, 0.0, fitness=0.2).put("0##", 0, fitness=0.9).play("101", 1000)
    assert agent.column("prediction") == pytest.approx([100 + 0.15 * 900, 400 + 0.05 * 600, 10])
    assert agent.column("error") == pytest.approx([260, 600, 0])


@pytest.mark.parametrize(("nu", "kappa"), [(5, 0.1 / 4**5), (2.5, 0.1 / 32), (0, 0.1)])
def test_fitness_moves_towards_the_share_of_accuracy_times_numerosity(bench, nu, kappa):
    agent = bench(nu=nu).put("1##", 0, error=0.0, fitness=0.5, numerosity=2, **VETERAN)
    agent.put("#0#", 0, error=50.0, fitness=0.25, numerosity=3, **VETERAN).play("101", 1000)  # ε falls to 40 = 4 ε₀
    total = 2 + 3 * kappa
    assert agent.column("fitness") == pytest.approx([0.4 + 0.2 * 2 / total, 0.2 + 0.2 * 3 * kappa / total], rel=1e-13)


def two_places(bench, **parameters):
    return bench(beta=1, gamma=0.5, **parameters).put("1##", 0, 0.0).put("0##", 0, 800.0)


def test_the_previous_action_set_gets_its_reward_and_the_discounted_best_value(bench):
    agent = two_places(bench)
    agent.play("100", 30, then="000", terminated=False)
    assert agent.column("prediction") == [0, 800]
    agent.play("000", 7)
    assert agent.column("prediction") == [430, 7]
    assert agent.reading()["prediction_error"] == (430 + 793) / 2


@pytest.mark.parametrize(("reading", "target"), [("bootstrap", 430), ("end", 30)])
def test_a_truncated_episode_is_not_an_ended_task(bench, reading, target):
    agent = two_places(bench, truncation=reading)
    agent.play("100", 30, then="000", terminated=False, truncated=True)
    agent.play("000", 800)
    assert agent.column("prediction") == [target, 800]


@pytest.mark.parametrize(("mode", "prediction"), [(EXPLOIT, 5), (FROZEN, 0)])
def test_an_exploit_episode_breeds_nothing_and_stops_the_clock(bench, mode, prediction):
    agent = breeding(two_places(bench))
    agent.set_episode_mode(mode)
    agent.play("100", 5)
    assert (agent.column("prediction"), agent.column("numerosity")) == ([prediction, 800], [1, 1])
    assert agent.state.now["time"] == 26


@pytest.mark.parametrize(
    ("mode", "ending", "predictions"),
    [
        (EXPLOIT, {}, [0, 800]),
        (EXPLORE, {}, [30, 800]),
        (EXPLOIT, {"then": "000", "terminated": False, "truncated": True}, [430, 800]),
    ],
)
def test_under_one_reading_a_single_step_exploit_trial_updates_nothing(bench, mode, ending, predictions):
    agent = two_places(bench, single_step_updates=False)
    agent.set_episode_mode(mode)
    agent.play("100", 30, **ending)
    assert agent.column("prediction") == predictions


def test_a_longer_exploit_episode_updates_every_step_under_that_reading_too(bench):
    agent = two_places(bench, single_step_updates=False)
    agent.set_episode_mode(EXPLOIT)
    agent.play("100", 30, then="000", terminated=False)
    agent.play("000", 7)
    assert agent.column("prediction") == [430, 7]


@pytest.mark.parametrize(("time", "copies"), [(55, 4), (56, 6)])
def test_the_ga_waits_for_the_mean_stamp_weighted_by_numerosity(bench, time, copies):
    agent = bench()
    agent.state.now["time"] = time
    agent.put("1##", 0, numerosity=3, stamp=40).put("#0#", 0, stamp=0).play("101")
    assert sum(agent.column("numerosity")) == copies
    assert set(agent.column("stamp")) == ({time} if copies == 6 else {0, 40})


@pytest.mark.parametrize(("reading", "fitness"), [("micro", 0.6 / 4 / 10), ("macro", 0.6 / 10)])
def test_a_mutant_keeps_to_its_niche_and_starts_with_a_tenth_of_the_fitness(bench, reading, fitness):
    agent = breeding(bench(actions=2, p_explore=0, mu=1, child_fitness=reading))
    agent.put("1##", 0, fitness=0.5, numerosity=4, **VETERAN).put("###", 1).play("101", 1000)
    assert agent.texts() == ["1##:0×4", "###:1×1", "#01:1×2"]
    assert [agent.column(name)[2] for name in ("prediction", "fitness", "experience")] == pytest.approx(
        [1000, fitness, 0]
    )


@pytest.mark.parametrize(("reading", "error"), [({}, 40), ({"child_error": 0.25}, 10)])
def test_a_child_starts_from_a_share_of_its_parents_error(bench, reading, error):
    agent = breeding(bench(mu=1, **reading)).put("1##", 0, error=50.0, **VETERAN)
    agent.play("101", 1000)
    assert agent.column("error") == pytest.approx([40, error])


def test_the_first_update_replaces_a_childs_error_so_that_its_share_changes_no_result():
    whole, reduced = (run(XCS(child_error=share), Multiplexer(), Budget(episodes=1000)) for share in (1, 0.25))
    assert reduced.metrics == pytest.approx(whole.metrics)


def test_one_cut_lies_strictly_inside_the_condition(bench):
    children = set()
    for seed in range(40):
        agent = breeding(bench(seed=seed, mu=0, chi=1, crossover="one_point"))
        agent.put("111", 0, fitness=0.5).put("###", 0, fitness=0.5).play("111")
        children |= {rule.condition for rule in agent.rules()[2:]}
    assert children == {"1##", "#11", "11#", "##1"}


def test_condensation_copies_parents_by_roulette_and_makes_no_child(bench):
    """A tournament of all would always take the second, whose single copy is the fittest."""
    gained = 0
    for seed in range(100):
        agent = breeding(bench(seed=seed, mu=1, beta=1e-12, parent_selection="tournament", tournament_share=1))
        agent.put("1##", 0, fitness=0.75, numerosity=4).put("#0#", 0, fitness=0.25).condense()
        agent.play("101")
        assert (len(agent.rules()), sum(agent.column("numerosity")), agent.column("stamp")) == (2, 7, [26, 26])
        gained += agent.column("numerosity")[0] - 4
    assert gained / 200 == pytest.approx(0.75, abs=0.125)  # four standard errors


def test_crossing_averages_the_parents_estimates(bench):
    children = set()
    for seed in range(20):
        agent = breeding(bench(bits=4, seed=seed, mu=0, chi=1, beta=1e-12, ga_subsumption=False))
        agent.put("11##", 0, 100.0, 20.0, 0.4, experience=10**15).put("##11", 0, 300.0, 40.0, 0.8, 2, 10**15)
        agent.play("1111")
        for rule in agent.rules()[2:]:
            children.add(rule.condition)
            assert (rule.strength, rule.details["error"], rule.details["fitness"]) == pytest.approx((200, 30, 0.04))
    assert {"1###", "#111"} <= children


@pytest.mark.parametrize(
    ("parameters", "parent", "absorbed"),
    [
        ({}, VETERAN, True),
        ({"ga_subsumption": False}, VETERAN, False),
        ({}, VETERAN | {"experience": 19}, False),
        ({}, VETERAN | {"error": 12.5}, False),
    ],
)
def test_only_an_experienced_accurate_parent_absorbs_a_more_specific_child(bench, parameters, parent, absorbed):
    agent = breeding(bench(mu=1, **parameters)).put("###", 0, **parent)
    agent.play("101", 1000)
    assert agent.texts() == (["###:0×3"] if absorbed else ["###:0×1", "101:0×2"])


@pytest.mark.parametrize(("reading", "texts"), [("parents", ["###:1×1", "#01:1×2"]), ("population", ["###:1×3"])])
def test_under_one_reading_any_classifier_may_absorb_a_child(bench, reading, texts):
    agent = breeding(bench(actions=2, p_explore=0, mu=1, subsumers=reading))
    agent.put("1##", 0, **VETERAN).put("###", 1, experience=21).play("101", 1000)
    assert agent.texts()[1:] == texts


@pytest.mark.parametrize(
    ("reading", "action", "absorbed"), [("parents", 0, False), ("action_set", 0, True), ("action_set", 1, False)]
)
def test_under_another_reading_a_member_of_the_action_set_may(bench, reading, action, absorbed):
    """The second classifier is too unfit to be a parent. With two actions, the children mutate to the other one."""
    agent = breeding(bench(actions=action + 1, p_explore=0, mu=1, beta=1e-12, subsumers=reading))
    agent.put("1##", 0, fitness=1.0, **VETERAN).put("###", action, fitness=1e-12, experience=10**15).play("101", 1000)
    assert agent.texts()[1:] == (["###:0×3"] if absorbed else [f"###:{action}×1", f"#01:{action}×2"])


def test_the_most_general_subsumer_of_an_action_set_absorbs_what_it_can(bench):
    agent = bench(action_set_subsumption=True).put("10#", 0, numerosity=2, **VETERAN).put("###", 0)
    agent.put("1##", 0, **VETERAN).put("101", 0, numerosity=4).put("#01", 0).put("11#", 0).play("101", 1000)
    assert agent.texts() == ["###:0×1", "1##:0×7", "#01:0×1", "11#:0×1"]


def test_a_vote_grows_only_where_an_experienced_classifiers_fitness_is_low(bench):
    agent = bench().put("1##", 0, fitness=0.97, numerosity=6, experience=20, set_size=5.0)
    agent.put("0##", 0, fitness=0.004, numerosity=2, experience=20, set_size=3.0)  # a fiftieth of the mean of 0.1
    agent.put("#0#", 0, fitness=0.001, experience=19, set_size=7.0).put("#1#", 0, fitness=0.025, experience=20)
    deletion, population = agent.state.deletion, agent.state.population
    votes = as_python(votes_from)(deletion, population, mean_fitness(population, 1), 0)
    assert votes[:5].tolist() == pytest.approx([30, 300, 7, 1, 0])


@pytest.mark.parametrize(("selection", "share"), [("roulette", 0.25), ("tournament", 0.4 / (1 - 0.6**4))])
def test_a_roulette_goes_by_fitness_and_a_tournament_by_that_of_one_copy(bench, selection, share):
    agent = bench(parent_selection=selection).put("1##", 0, fitness=0.75, numerosity=3).put("#0#", 0, fitness=0.2500001)
    agent.act((1, 0, 1))
    state = agent.state
    drawn = Counter(
        draw_parent(state.ga, state.population, state.population.action_set, state.rng) for _ in range(2000)
    )
    assert drawn[1] / 2000 == pytest.approx(share, abs=0.045)  # four standard errors


def test_the_greedy_policy_takes_the_lowest_best_action_and_covers_nothing(bench):
    agent = bench(actions=3).put("1##", 2, -5.0).put("1##", 1, -5.0).put("11#", 0, -9.0)
    chosen = [agent.state.greedy(pack_bits(bits), 0)[0] for bits in ("110", "000")]
    assert (chosen, len(agent.rules())) == ([1, NO_ACTION], 3)


def test_what_cannot_be_learned_is_refused(bench):
    with pytest.raises(InputError, match="each of this environment's 8 actions, and population_size=7"):
        bench(actions=8, population_size=7)
    with pytest.raises(InputError, match=r"XCS takes rewards from -1e\+100 to 1e\+100, not 1e\+200"):
        bench().play("101", 1e200)
