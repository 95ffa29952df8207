import math

import numpy as np
import pandas as pd
import pytest
import scipy.stats

from lcs_analysis.numerics.intervals import difference_interval, mean_interval


def test_without_skew_a_mean_has_students_interval():
    half = 4.302653 * 2 / math.sqrt(3)
    assert mean_interval([22, 24, 26])[:5] == pytest.approx((3, 24, 2, 24 - half, 24 + half))


@pytest.mark.parametrize("sign", [1, -1])
def test_only_the_side_of_the_long_tail_is_stretched(sign):
    values = sign * np.array([3, 3.1, 3.2, 3.3, 3.1, 3.4, 3.2, 6])
    students = scipy.stats.ttest_1samp(values, 0).confidence_interval()
    near, far = (mean_interval(values)[3:5] - np.array(students))[::sign]
    assert (near, sign * far > 0.5) == (pytest.approx(0), True)


def test_a_paired_difference_by_hand():
    # The differences 1, 2, 3 have the standard error 1/√3, and with two degrees of freedom p = 1 - t/√(2 + t²).
    half, found = 4.302653 / math.sqrt(3), difference_interval([3, 6, 9], [2, 4, 6], paired=True)
    assert found[:4] == pytest.approx((2, 2 - half, 2 + half, 1 - math.sqrt(12 / 14)))
    assert found.effect_size == pytest.approx(2 / math.sqrt(6.5) * 4 / 7)  # r = 1 leaves two degrees of freedom


def test_an_unpaired_difference_is_welchs():
    first, second = [2, 4, 6, 8], [3, 11, 19]
    expected = scipy.stats.ttest_ind(second, first, equal_var=False)
    found = difference_interval(second, first, paired=False)
    assert (found.low, found.high, found.p) == pytest.approx((*expected.confidence_interval(), expected.pvalue))


def test_a_difference_without_spread_has_the_sign_test_and_no_interval():
    found = difference_interval([161] * 8, [123] * 8, paired=True)
    assert (found.difference, found.p, math.isnan(found.low), bool(found.no_interval)) == (38, 2 / 256, True, True)


def test_overlap_is_nadeau_and_bengios_correction():
    values, ratio = np.arange(10.0), math.sqrt(1 + 10 / 9)
    for interval in (mean_interval, lambda each, **how: difference_interval(2 * each, each, paired=True, **how)):
        plain, corrected = interval(values), interval(values, overlap=1 / 9)
        assert corrected.high - corrected.low == pytest.approx(ratio * (plain.high - plain.low))


@pytest.mark.parametrize("paired", [True, False])
def test_differences_of_skewed_runs_are_covered_and_p_agrees_with_the_interval(paired):
    rng = np.random.default_rng(4)
    pairs = [(1 + rng.lognormal(1, 1, 10), 1 + rng.lognormal(0, 0.3, 10)) for _ in range(400)]
    found = pd.DataFrame([difference_interval(*pair, paired=paired, bounds=(1, math.inf)) for pair in pairs])
    truth = math.exp(1.5) - math.exp(0.045)
    assert ((found["low"] <= truth) & (truth <= found["high"])).mean() > 0.93  # Student's covers 84%
    assert ((found["p"] < 0.05) == ((found["low"] > 0) | (found["high"] < 0))).all()


@pytest.mark.parametrize("correlation", [0, 0.9])
def test_hedges_g_of_paired_runs_is_unbiased(correlation):
    pairs = np.random.default_rng(0).multivariate_normal([2, 0], [[1, correlation], [correlation, 1]], (1500, 5))
    sizes = [difference_interval(*pair.T, paired=True).effect_size for pair in pairs]
    assert math.isclose(np.mean(sizes), 2, rel_tol=0.04)


def test_pairs_go_by_position_whatever_the_index_of_a_series():
    values, baseline = pd.Series([3, 6, 9], [7, 8, 9]), pd.Series([2, 4, 6])
    assert difference_interval(values, baseline, paired=True) == difference_interval([3, 6, 9], [2, 4, 6], paired=True)
