import math

import numpy as np
import pytest
import scipy.stats

from lcs_analysis import stats
from support.frames import many, runs_of

# Steps, which cannot be under 1. The least coverage is what docs/analysis.md states for a mean.
SHAPES = {
    "normal": (scipy.stats.norm(10, 1), 0.935),
    "log-normal 0.5": (scipy.stats.lognorm(0.5, loc=1), 0.92),
    "exponential": (scipy.stats.expon(loc=1), 0.92),
    "log-normal 1": (scipy.stats.lognorm(1, loc=1), 0.90),
    "log-normal 1, far from the bound": (scipy.stats.lognorm(1, loc=99), 0.86),
}


@pytest.mark.parametrize(("statistic", "expected"), [("mean", 17), ("median", 4.5), ("iqm", 5)])
def test_estimates_by_hand(statistic, expected):
    row = stats.estimate(runs_of({0: [100, 1, 2, 3, 4, 5, 8, 13]}), statistic=statistic).iloc[0]
    assert row[statistic] == expected
    assert 1 <= row["low"] < expected < row["high"] <= (100 if statistic != "mean" else 17 + 4 * 2.365 * 11.94)


@pytest.mark.parametrize("n", [2, 3, 5, 6, 7, 12])
def test_median_and_iqm_agree_with_scipy(n):
    values = np.random.default_rng(n).normal(size=(3, n))
    assert stats.estimate(many(values), statistic="median")["median"].tolist() == np.median(values, axis=1).tolist()
    expected = scipy.stats.trim_mean(values, 0.25, axis=1)
    assert stats.estimate(many(values), statistic="iqm")["iqm"].tolist() == pytest.approx(expected)


@pytest.mark.parametrize("statistic", ["mean", "median", "iqm"])
@pytest.mark.parametrize("n", [10, 30])
def test_bootstrap_intervals_cover_at_about_their_rate(statistic, n):
    table = stats.estimate(many(np.random.default_rng(1).normal(size=(1000, n))), statistic=statistic, resamples=1000)
    # The standard error of this share is 0.007. A median's interval ends on data points, and so errs on the wide side.
    assert 0.925 < ((table["low"] <= 0) & (table["high"] >= 0)).mean() < (0.99 if statistic == "median" else 0.975)


@pytest.mark.parametrize(("statistic", "row"), [("mean", 1), ("iqm", 2)])
def test_an_estimate_depends_on_its_own_values_and_the_seed_alone(statistic, row):
    runs, columns = many(np.random.default_rng(3).normal(size=(4, 20))), [statistic, "low", "high"]
    together = stats.estimate(runs, statistic=statistic).iloc[row][columns].tolist()
    alone = runs[runs["config_id"] == row][::-1]
    assert stats.estimate(alone, statistic=statistic).iloc[0][columns].tolist() == together
    assert (stats.estimate(alone, statistic=statistic, seed=1).iloc[0]["low"] != together[1]) == (statistic == "iqm")


def test_estimates_count_the_runs_that_they_leave_out(folder):
    folder.add([2, None, math.nan, {"final_steps": 4, "truncated": 1}])
    folder.add([None], tau=0)
    table = stats.estimate(folder.load().runs)
    assert table[["n", "failed", "undefined", "truncated"]].to_numpy().tolist() == [[2, 1, 1, 1], [0, 1, 0, 0]]
    assert table["mean"].tolist() == pytest.approx([3, math.nan], nan_ok=True)


@pytest.mark.parametrize(
    "shape", [pytest.param(name, marks=[pytest.mark.slow] * (name != "exponential")) for name in SHAPES]
)
@pytest.mark.parametrize("statistic", ["mean", "median", pytest.param("iqm", marks=pytest.mark.slow)])
def test_intervals_hold_their_level_from_two_seeds_up(shape, statistic):
    law, least = SHAPES[shape]
    middle = law.ppf(np.linspace(0.25, 0.75, 2001)).mean()
    truth = {"mean": law.mean(), "median": law.median(), "iqm": middle}[statistic]
    for n in (2, 3, 5, 6, 10, 30):
        values = law.rvs((1500, n), np.random.default_rng(n))
        table = stats.estimate(many(values), statistic=statistic, resamples=400)
        if statistic != "mean" and n < 6:
            assert table["low"].isna().all()
            assert set(table["no_interval"]) == {"fewer than 6 runs"}
            continue
        assert table["low"].min() >= 1
        covered = ((table["low"] <= truth) & (truth <= table["high"])).mean()  # its standard error is 0.006
        assert covered > (least if statistic == "mean" else 0.93), n


@pytest.mark.parametrize(("n", "ends"), [(6, [1, 6]), (10, [2, 9]), (17, [5, 13]), (100, [40, 61])])
def test_a_medians_interval_is_that_of_the_sign_tests_tables(n, ends):
    table = stats.estimate(many(np.arange(1.0, n + 1)[None]), statistic="median")
    assert table[["low", "high"]].iloc[0].tolist() == ends
