"""Equations 1, 2 and 4, worked by hand with β = 0.2, γ = 0.5 and τ = 0.1."""

import pytest
from pytest import approx  # noqa: PT013

from lcs_core import ZCS, InputError, Spaces

RATES = {"beta": 0.2, "gamma": 0.5, "tau": 0.1}
RULES = [("0#", 0, 10), ("00", 0, 30), ("0#", 1, 50), ("1#", 2, 100), ("11", 3, 200), ("1#", 3, 300)]


def test_the_action_set_pays_beta_the_rest_of_the_match_set_tau_and_the_others_nothing(bench):
    agent = bench(RULES, **RATES)
    agent.take("00", 0)
    assert agent.strength == approx([8, 24, 45, 100, 200, 300])


def test_the_action_set_shares_beta_times_the_reward_equally(bench):
    agent = bench(RULES, **RATES)
    agent.take("00", 0, reward=1000)
    assert agent.strength == approx([8 + 100, 24 + 100, 45, 100, 200, 300])


@pytest.mark.parametrize(("credit", "share"), [("bucket", 0.5 * 0.2 * 100 / 2), ("qbb", 0.5 * 0.2 * 500 / 2)])
def test_the_previous_action_set_shares_the_discounted_bucket(bench, credit, share):
    agent = bench(RULES, credit=credit, **RATES)
    agent.take("00", 0)
    agent.take("11", 2, reward=1000)
    assert agent.strength == approx([8 + share, 24 + share, 45, 80 + 200, 180, 270])


def test_qbb_passes_back_the_chosen_total_when_it_is_the_largest_but_under_half(bench):
    agent = bench([("0", 0, 10), ("1", 1, 40), ("1", 2, 35), ("1", 3, 30)], credit="qbb", **RATES)
    agent.take("0", 0)
    agent.take("1", 1)
    assert agent.strength[0] == approx(8 + 0.1 * 40)


@pytest.mark.parametrize(
    ("order", "strength"), [({}, (80 + 5) * 0.9), ({"tax_order": "early"}, 80 * 0.9 + 5)], ids=["last", "early"]
)
def test_the_tax_comes_last_and_so_takes_its_part_of_a_payment_from_the_bucket(bench, order, strength):
    agent = bench([("#", 0, 100), ("1", 1, 50)], **RATES | order)
    agent.take("0", 0)
    agent.take("1", 1)
    assert agent.strength == approx([strength, 40])
    assert agent.state.population.ledger["total"] == approx(strength + 40)


@pytest.mark.parametrize("tax_order", ["last", "early"])
def test_a_classifier_in_two_action_sets_in_a_row_pays_first_and_is_paid_after(bench, tax_order):
    agent = bench([("#", 0, 100), ("0", 1, 10)], tax_order=tax_order, **RATES)
    agent.take("1", 0)
    agent.take("1", 0)
    assert agent.strength[0] == approx(80 * 0.8 + 0.5 * 0.2 * 80)


def test_an_episode_starts_without_a_previous_action_set(bench):
    agent = bench(RULES, **RATES)
    agent.take("00", 0, episode_over=True)
    agent.take("11", 2)
    assert agent.strength[:2] == approx([8, 24])


def test_a_chain_settles_at_the_discounted_reward(bench):
    agent = bench([("0", 0, 1), ("0", 0, 7), ("1", 1, 3)], **RATES)
    for _ in range(150):
        agent.take("0", 0)
        agent.take("1", 1, reward=1000, episode_over=True)
    assert agent.strength == approx([250, 250, 1000])


def test_the_new_owner_of_a_slot_is_not_paid_for_the_deleted_classifier(bench):
    agent = bench([("0", 0, 1e-9), ("0", 0, 100), ("0", 1, 220)], p_wildcard=0, **RATES)
    agent.take("0", 0)
    agent.see("1").cover()
    assert list(agent.match_set) == [0]
    assert list(agent.previous_action_set) == [1]
    mean = (80 + 198) / 3
    agent.take("1", int(agent.action[0]))
    assert agent.strength == approx([0.8 * mean, 80 + 0.1 * mean, 198])


def test_a_strength_that_would_reach_zero_stays_on_the_floor(bench):
    agent = bench(RULES, beta=1, tau=1)
    agent.take("00", 0)
    assert list(agent.strength[:3]) == [1e-100] * 3


def test_one_payment_has_a_ceiling_so_that_a_diverging_run_stays_finite(bench):
    agent = bench([("0", 0, 1), ("1", 1, 1e150)], **RATES)
    agent.take("0", 0)
    agent.take("1", 1)
    assert agent.strength[0] == 1e100


@pytest.mark.parametrize(("reward", "message"), [(-1.0, "negative reward -1"), (1e101, "up to 1e\\+100")])
def test_a_reward_that_cannot_be_a_strength_is_refused(reward, message):
    agent = ZCS().build(Spaces((2,), 2), 0)
    agent.act((0,))
    with pytest.raises(InputError, match=message):
        agent.learn(reward, (0,), True, False)


def test_an_environment_that_announces_negative_rewards_is_refused_in_its_own_units():
    class Cliff:
        spaces, reward_scale = Spaces((2,), 2, lowest_reward=-100_000.0), 1000

    with pytest.raises(InputError, match=r"negative reward -100\.0:"):
        ZCS().review(Cliff())
