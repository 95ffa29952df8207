"""An interval holds its level and stays within the metric's bounds, or is left out with the reason."""

import math

import numpy as np
import pandas as pd
import pytest
import scipy.stats

from lcs_analysis import stats, summarize
from lcs_analysis.stats.comparisons import difference
from lcs_analysis.stats.samples import Sample

# Steps, which cannot be under 1. The least coverage is what docs/analysis.md states for a mean.
SHAPES = {
    "normal": (scipy.stats.norm(10, 1), 0.935),
    "log-normal 0.5": (scipy.stats.lognorm(0.5, loc=1), 0.92),
    "exponential": (scipy.stats.expon(loc=1), 0.92),
    "log-normal 1": (scipy.stats.lognorm(1, loc=1), 0.90),
    "log-normal 1, far from the bound": (scipy.stats.lognorm(1, loc=99), 0.86),
}


def many(values, metric="final_steps"):
    configs, n = values.shape
    ids = np.repeat(np.arange(configs), n)
    return pd.DataFrame(
        {"config_id": ids, "seed": np.tile(np.arange(n), configs), "algorithm.x": ids, metric: values.ravel()}
    )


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


def test_no_interval_leaves_the_bounds(folder):
    for tau, values in [(0, (0.6, 0.99)), (0.1, (0.99, 0.2))]:
        runs = [{"final_accuracy": value, "curves": {"accuracy": [value]}} for value in values * 2]
        folder.add(runs[: 2 + 2 * (tau > 0)], env="bits", measure="accuracy", tau=tau)
    results = folder.load()
    runs, metric = results.runs, "final_accuracy"
    for table in (
        summarize(results),
        results.mean_curves(),
        stats.estimate(runs, metric),
        stats.marginal_means(runs, metric),
    ):
        assert (table["low"].min(), table["high"].max()) == (0, 1)
    assert stats.compare(runs[runs["seed"] < 2], metric=metric)[["low", "high"]].iloc[0].tolist() == [-1, 1]


def test_a_mean_without_an_interval_says_why(folder):
    for tau, values in enumerate([[3], [4.1, 4.1, 4.1], [5, 5.1]]):
        folder.add(values, tau=tau / 10)
    results = folder.load()
    for table in (summarize(results), stats.estimate(results.runs)):
        assert table["no_interval"].tolist() == ["fewer than 2 runs", "all runs are equal", ""]
        assert table["low"].isna().tolist() == [True, True, False]


@pytest.mark.parametrize("correlation", [0, 0.5, 0.9])
def test_hedges_g_of_paired_runs_is_unbiased(correlation):
    pairs = np.random.default_rng(0).multivariate_normal([2, 0], [[1, correlation], [correlation, 1]], (2000, 5))
    sizes = [difference(*(Sample(np.arange(5), side) for side in pair.T)).effect_size for pair in pairs]
    assert math.isclose(np.mean(sizes), 2, rel_tol=0.04)
