import itertools
import math

import numpy as np
import pytest
from statsmodels.stats.power import TTestIndPower, TTestPower

from lcs_analysis import stats
from lcs_core import InputError
from support.frames import many, runs_of


def test_compare_chooses_a_baseline_that_has_the_metric_in_any_order(folder):
    for tau in (0.1, 0.2, 0.4):
        folder.add([3, 4, 5], tau=tau)
    ids = [folder.add([{"knowledge": 0.1 * length}] * 3, algorithm="yacs", trace_length=length) for length in (3, 5)]
    runs = folder.load().runs
    for rows in (runs, runs[::-1]):
        assert set(stats.compare(rows, metric="knowledge")["baseline_id"]) == {ids[1]}


def test_of_equally_near_baselines_the_first_asked_for_is_chosen_in_any_order(folder):
    first = folder.add([3, 4])
    folder.add([30, 40], algorithm="random")
    runs = folder.load().runs
    assert {stats.compare(rows)["baseline_id"][0] for rows in (runs, runs[::-1])} == {first}


def test_holm_multiplies_the_smallest_p_most_and_skips_what_was_not_tested():
    samples = {0: [0, 0, 0], 1: [1, 2, 3], 2: [9, 10, 11], 3: [-1, 0, 2], 4: [5]}
    table = stats.compare(runs_of(samples), {"algorithm.tau": 0})
    assert table["p_holm"].tolist() == pytest.approx((table["p"] * [2, 3, 1, math.nan]).tolist(), nan_ok=True)


def test_each_configuration_meets_the_baseline_that_is_most_like_it(folder):
    for env, tau, gamma in itertools.product(["woods1", "woods7"], [0, 0.1], [0.3, 0.71]):
        folder.add([len(env) * gamma + 10 * tau + int(env[-1])] * 2, env=env, tau=tau, gamma=gamma)
    runs = folder.load().runs
    assert stats.compare(runs, {"algorithm.tau": "0.10"})["difference"].tolist() == pytest.approx([-1] * 4)
    assert stats.compare(runs, {"env": "woods1"})["difference"].tolist() == pytest.approx([6] * 4)
    assert stats.compare(runs)["difference"].tolist() == pytest.approx([-3.46, -1, -2.46] * 2)


def test_the_default_baseline_is_of_the_most_swept_algorithm(folder):
    folder.add([1], algorithm="random")
    folder.add([1], tau=0.9)
    nearest = folder.add([1], tau=0.2)
    assert set(stats.compare(folder.load().runs)["baseline_id"]) == {nearest}


@pytest.mark.parametrize(
    ("baseline", "message"),
    [
        ({"tau": 0}, "did you mean 'algorithm.tau'"),
        ({"algorithm.tau": "0,1"}, "its values are: 0, 0.1"),
        ({"algorithm.tau": 0, "algorithm.gamma": 0.5}, "together"),
    ],
)
def test_a_baseline_that_is_not_there_is_explained(folder, baseline, message):
    folder.add([1], tau=0)
    folder.add([1], gamma=0.5)
    with pytest.raises(InputError, match=message):
        stats.compare(folder.load().runs, baseline)


def test_the_best_is_chosen_on_even_seeds_and_scored_on_odd_ones():
    runs = runs_of({0: [1, 8, 1, 10], 1: [2, 2, 2, 2]})
    row = stats.best_configuration(runs).iloc[0]
    assert row[["algorithm.tau", "candidates", "chosen_mean", "n", "mean"]].tolist() == [0, 2, 1, 2, 9]
    assert stats.best_configuration(runs, lower_is_better=False)["algorithm.tau"].tolist() == [1]


def test_the_score_of_the_best_of_equal_configurations_is_not_flattered():
    runs = many(np.random.default_rng(5).normal(size=(4000, 8)))
    best = stats.best_configuration(runs.assign(env=runs["config_id"] // 20))
    assert best["chosen_mean"].mean() < -0.8
    assert abs(best["mean"].mean()) < 3 * 0.5 / math.sqrt(200)


@pytest.mark.parametrize("size", [0.1, 0.5, 1, 2])
def test_seeds_needed_agree_with_statsmodels(size):
    assert stats.seeds_needed(size * 3, 3) == math.ceil(TTestIndPower().solve_power(size, alpha=0.05, power=0.8))
    paired = math.ceil(TTestPower().solve_power(size, alpha=0.01, power=0.9))
    assert stats.seeds_needed(-size, 1, paired=True, alpha=0.01, power=0.9) == paired


def test_seeds_needed_at_the_extremes():
    assert stats.seeds_needed(1e6, 1) == 2
    for difference, sd in [(0, 1), (1, 0), (math.nan, 1), (1e-9, 1)]:
        with pytest.raises(InputError):
            stats.seeds_needed(difference, sd)


def test_a_comparison_is_not_won_by_runs_that_were_lost_or_cut_short(folder):
    budget = {"episodes": 100, "max_episode_steps": 30}
    folder.add([19, 19.1, 19.2, 19], budget=budget)
    folder.add([2, 2.2, 2.1, None], tau=0, budget=budget)
    folder.add([{"final_steps": 9 + seed / 99, "truncated": 10} for seed in range(4)], tau=0.2, budget=budget)
    for tau, runs in {0.3: [2, 2.2, 2.1, 2], 0.4: [25, 25.2, 25.1, None], 0.5: [19.5, 18, 19, 20]}.items():
        folder.add(runs, tau=tau, budget=budget)
    verdicts = stats.compare(folder.load().runs)["verdict"].tolist()
    assert verdicts == ["flattered", "flattered", "better", "worse", "unclear"]


def test_runs_are_paired_only_where_their_seeds_agree():
    table = stats.compare(runs_of({0: [2, 4, 6], 1: [3, 6, 9], 2: [3, 6, 9]}, {2: 1}), {"algorithm.tau": 0})
    assert (table["paired"].tolist(), table["p"][0] < table["p"][1]) == ([True, False], True)


def test_protocols_are_compared_only_if_the_baseline_names_one():
    runs = runs_of({0: [5, 6], 1: [2, 3]}).assign(protocol=["continuous"] * 2 + ["alternate"] * 2)
    assert stats.compare(runs).empty
    assert stats.compare(runs, {"protocol": "continuous"})["difference"].tolist() == [-3]
