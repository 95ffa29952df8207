import numpy as np
import pytest

from lcs_analysis.claims.evidence import Units, estimate, over_tasks
from lcs_analysis.claims.record import Claim
from lcs_analysis.claims.verdicts import prediction, verdict_of, verdicts_of

LESS = Claim("less", "", "direction", highest=0)


def around(mean, sd, n=40):
    """Exactly this mean and standard deviation."""
    values = mean + sd * np.sqrt((n - 1) / n) * np.resize([1, -1], n)
    return Units(values, spread=sd)


def verdict(claim, *units):
    return verdict_of(claim, [estimate(*units)], 0.95)


# With 40 runs of sd 0.4 our mean is known to 0.128, and a mean of 10 others has a luck of 0.256: together 0.286.
@pytest.mark.parametrize(
    ("mean", "expected"),
    [(2.51, "differs"), (2.52, "undecided"), (2.67, "undecided"), (2.68, "reproduced"), (3.49, "differs")],
)
def test_a_published_mean_is_allowed_its_own_luck(mean, expected):
    claim = Claim("it", "", "value", lowest=2.8, highest=3.2, of_runs=10)
    assert verdict(claim, around(mean, 0.4)) == expected
    assert prediction(claim, estimate(around(mean, 0.4))) == pytest.approx((mean - 0.286, mean + 0.286), abs=1e-3)


def test_a_wide_interval_reproduces_nothing():
    assert verdict(Claim("it", "", "value", lowest=2.8, highest=3.2), around(3, 0.4, 4)) == "undecided"


@pytest.mark.parametrize(("mean", "expected"), [(2, "reproduced"), (2.99, "undecided"), (4, "differs")])
def test_a_direction_needs_its_interval_on_one_side(mean, expected):
    assert verdict(LESS, around(mean, 0.1), around(3, 0.4)) == expected


@pytest.mark.parametrize(("mean", "expected"), [(3.05, "reproduced"), (3.2, "undecided"), (3.5, "differs")])
def test_the_same_needs_its_interval_within_the_margin(mean, expected):
    assert verdict(Claim("it", "", "same", lowest=-0.2, highest=0.2), around(mean, 0.1), around(3, 0.4)) == expected


@pytest.mark.parametrize(("n", "expected"), [(4, "undecided"), (10, "reproduced")])
def test_runs_that_all_agree_show_a_constant_only_if_there_are_enough(n, expected):
    assert (
        verdict(Claim("it", "", "value", lowest=123, highest=123), Units(np.full(n, 123.0), "seeds", spread=0))
        == expected
    )


def test_a_claim_of_several_tasks_must_hold_in_each():
    holds, unclear, fails = (estimate(around(mean, 0.1), around(3, 0.1)) for mean in (2, 3, 4))
    found = [verdict_of(LESS, [holds, other], 0.95) for other in (holds, unclear, fails)]
    assert found == ["reproduced", "undecided", "differs"]


def test_only_the_claims_that_are_still_undecided_share_the_level():
    narrow, clear, null = (estimate(around(mean, 0.4), around(3, 0.4)) for mean in (2.81, 2, 3))
    claims = [Claim(str(number), "", "direction", highest=0) for number in range(5)]
    for others, expected in ((clear, "reproduced"), (null, "undecided")):
        family = zip(claims, [[narrow], *[[others]] * 4], strict=True)
        assert verdicts_of(list(family))["0"] == expected


@pytest.mark.parametrize("n", [5, 20])
def test_of_studies_with_five_false_directions_and_five_true_values_few_have_a_wrong_verdict(n):
    rng, wrong = np.random.default_rng(n), 0

    def skewed():
        values = 1 + rng.lognormal(0, 0.4, n)
        return Units(values, bounds=(1, np.inf), spread=values.std(ddof=1))

    truth = 1 + np.exp(0.08)
    for _ in range(200):
        family = [(Claim(f"d{i}", "", "direction", highest=0), [estimate(skewed(), skewed())]) for i in range(5)]
        family += [(Claim(f"v{i}", "", "value", lowest=truth, highest=truth), [estimate(skewed())]) for i in range(5)]
        wrong += any(
            found == ("reproduced" if name[0] == "d" else "differs") for name, found in verdicts_of(family).items()
        )
    assert wrong <= 10


def test_a_mean_over_tasks_allows_for_the_luck_that_they_share():
    rng, wrong = np.random.default_rng(0), 0
    for _ in range(100):
        arms = rng.normal(0, 1, (2, 1, 5)) + rng.normal(0, 0.3, (2, 8, 5))  # by arm, task and search
        low, high = over_tasks([[Units(each, spread=1) for each in task] for task in arms.swapaxes(0, 1)]).interval(
            0.95
        )
        wrong += not low < 0 < high
    assert wrong <= 5
