import itertools

import numpy as np
import pandas as pd
import pytest
import scipy.stats

from lcs_analysis import stats
from support.frames import scores_from


def test_aggregates_by_hand():
    scores = scores_from([[[0, 1, 2, 3], [4, 5, 6, 99]], [[1, 1, 1, 1], [0, 0, 7, 7]]])
    assert stats.aggregate_scores(scores)["iqm"].tolist() == [3.5, 1]
    assert stats.performance_profiles(scores, [1, 5])["share"].tolist() == [6 / 8, 2 / 8, 2 / 8, 2 / 8]
    # In the first task a wins 8 of 16 pairs and ties 4. In the second it wins 10.
    assert stats.probability_of_improvement(scores)["probability"].tolist() == [10 / 16, 6 / 16]
    assert "fewer than 5 runs in a task, or 10 in all" in set(stats.aggregate_scores(scores)["no_interval"])


def test_a_task_with_more_runs_weighs_no_more_and_one_that_a_method_lacks_is_left_out():
    scores = scores_from([[[0] * 9, [1], [50]], [[0], [1]]])
    assert stats.aggregate_scores(scores, "mean")[["tasks", "mean"]].to_numpy().ravel() == pytest.approx([2, 0.5] * 2)


def test_a_failed_run_beats_none():
    scores = scores_from([[[9, 9]], [[1, 1]]]).assign(sound=[False, True, True, True])
    assert stats.probability_of_improvement(scores)["probability"][0] == 0.5
    assert stats.mean_ranks(scores)["method"].tolist() == ["b", "a"]


def test_they_agree_with_scipy_in_any_order_of_rows():
    values = np.random.default_rng(0).normal(np.arange(4)[:, None, None] / 4, 1, (4, 9, 7)).round(0)
    scores = scores_from(values).sample(frac=1, random_state=0)
    found = stats.aggregate_scores(scores)
    pd.testing.assert_frame_equal(found, stats.aggregate_scores(scores_from(values)))
    assert found.sort_values("method")["iqm"].tolist() == pytest.approx(
        scipy.stats.trim_mean(values.reshape(4, -1), 0.25, 1)
    )
    wins = [scipy.stats.mannwhitneyu(x, y, axis=1).statistic.mean() / 49 for x, y in itertools.permutations(values, 2)]
    assert stats.probability_of_improvement(scores)["probability"].tolist() == pytest.approx(wins)
    ranks, totals = stats.mean_ranks(scores).sort_values("method"), values.sum(axis=2)
    assert ranks["mean_rank"].tolist() == pytest.approx(scipy.stats.rankdata(-totals, axis=0).mean(axis=1))
    assert ranks[["statistic", "p"]].iloc[0].tolist() == pytest.approx(list(scipy.stats.friedmanchisquare(*totals)))


@pytest.mark.slow
@pytest.mark.parametrize(("tasks", "runs"), [(4, 5), (6, 10)])
def test_intervals_across_tasks_hold_their_level_on_skewed_scores(tasks, runs):
    rng, methods = np.random.default_rng(runs), 8
    levels = np.linspace(0.7, 1, tasks)[:, None]

    def draw(*shape):
        return levels - rng.exponential(0.15, shape)

    everything = draw(tasks, 200_000)
    truths = {"iqm": scipy.stats.trim_mean(everything.ravel(), 0.25), "profile": (everything > 0.7).mean(), "wins": 0.5}
    held = {name: [] for name in truths}
    for _ in range(50):
        scores, how = scores_from(draw(methods, tasks, runs)), {"resamples": 500}
        tables = stats.aggregate_scores(scores, **how), stats.performance_profiles(scores, [0.7])
        for name, table in zip(truths, [*tables, stats.probability_of_improvement(scores, **how)], strict=True):
            shown = table.dropna(subset="low")
            held[name] += list((shown["low"] <= truths[name]) & (truths[name] <= shown["high"]))
    coverage = {name: np.mean(each) for name, each in held.items()}
    assert 0.92 < min(coverage.values()) <= max(coverage.values()) < 0.995


def test_a_task_that_is_left_out_is_named():
    scores = scores_from([[[0, 1], [1, 2], [50]], [[0, 3], [1, 5]]])
    for statistic in (
        stats.aggregate_scores,
        stats.performance_profiles,
        stats.probability_of_improvement,
        stats.mean_ranks,
    ):
        assert set(statistic(scores)["left_out"]) == {"t2"}


def test_runs_that_overlap_widen_the_interval():
    scores = scores_from(np.random.default_rng(0).normal(size=(1, 3, 13)))
    plain, wider = (
        stats.aggregate_scores(scores.assign(overlap=each), "mean").eval("high - low")[0] for each in (0, 3 / 13)
    )
    assert wider / plain == pytest.approx(2, rel=0.1)
