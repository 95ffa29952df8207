"""The one definition of better, through each function that uses it."""

import math

import numpy as np
import pandas as pd
import pytest

from lcs_analysis import stats, summarize
from lcs_analysis.frames.swept_settings import swept
from lcs_analysis.stats.ranking import configuration_means, judge, places, ranked

CAP = "budget.max_episode_steps"


def run(steps, truncated=0, cap=200, episodes=10_000, **more):
    total = max(steps * episodes, truncated * cap + episodes - truncated)
    counts = {"episodes": episodes, "truncated_episodes": truncated, "total_steps": total}
    return {"status": "ok", "final_steps": steps, CAP: cap} | counts | more


def frame(configurations):
    return pd.DataFrame(
        each | {"config_id": f"c{tau}", "algorithm.tau": tau, "seed": seed}
        for tau, runs in enumerate(configurations)
        for seed, each in enumerate(runs)
    )


def ranks(runs):
    return places(configuration_means(judge(runs, "final_steps"), runs["config_id"]))["rank"]


def spoilt(rng):
    """A run that failed, has no value or was cut short, with a value that would often win."""
    cap = int(rng.integers(2, 6))
    return [
        run(1.0, status="failed"),
        run(math.nan),
        run(float(rng.uniform(1.5, cap)), int(rng.integers(1000, 10_000)), cap),
        run(1.0, unfinished_steps=9000),
    ][rng.integers(4)]


@pytest.mark.parametrize("seed", [*range(8), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(8, 60))])
def test_shuffling_rows_and_adding_spoilt_runs_never_improve_a_rank(seed):
    rng = np.random.default_rng(seed)
    configurations = [
        [spoilt(rng) if rng.random() < flaws else run(rng.choice([3.1, 3.2, 4.7])) for _ in range(rng.integers(1, 5))]
        for flaws in rng.choice([0, 0, 0.4, 1], 6)
    ]
    runs = frame(configurations).drop(columns="algorithm.tau")
    before = ranks(runs)
    shuffled = runs.sample(frac=1, random_state=seed)
    pd.testing.assert_series_equal(ranks(shuffled), before)
    runs = frame(configurations).assign(**{CAP: 200})
    shuffled = runs.sample(frac=1, random_state=seed)
    pd.testing.assert_frame_equal(stats.best_configuration(shuffled), stats.best_configuration(runs), check_exact=True)
    for index in rng.integers(6, size=6):
        configurations[index].append(spoilt(rng))
        after = ranks(frame(configurations))
        assert after[f"c{index}"] >= before[f"c{index}"]
        before = after


@pytest.mark.parametrize(
    ("each", "metric", "is_cut_short"),
    [
        (run(1.91, 450, cap=2, episodes=500), "final_steps", True),
        (run(4.2, 40), "final_steps", False),  # truncated while it knew nothing
        (run(4.2, 1, episodes=50), "final_steps", False),  # five episodes of 4.2 steps have no room for one of 200
        (run(9.0, 300), "final_steps", True),
        (run(9.0, 300, final_truncated=0.0), "final_steps", False),
        (run(9.0, 30, final_truncated=0.03), "final_steps", True),
        (run(20.0, 5000, cap=10_000, total_steps=200_000), "final_steps", True),  # by the task's own limit
        (run(4.0, unfinished_steps=8000), "final_steps", True),
        (run(5.0, 10_000, cap=5, final_return=-5.0), "final_return", True),
        (run(200.0, 10_000, final_return=200.0), "final_return", False),  # a pole that stays up
        (run(150.0, 5000, cap=10_000, total_steps=2e6, final_return=-150.0), "final_return", False),
        (run(43.0, 7000, cap=50, greedy_steps=3.5), "greedy_steps", False),
        (run(1.91, 450, cap=2, episodes=500, time=50.0), "time", True),
    ],
)
def test_a_run_is_cut_short_only_where_that_flatters_it(each, metric, is_cut_short):
    assert judge(frame([[each]]), metric)["cut_short"].tolist() == [is_cut_short]


def test_an_early_truncated_episode_costs_a_good_learner_nothing():
    assert ranks(frame([[run(5.0)] * 2, [run(3.0, 1), run(3.0, 20)]])).tolist() == [2, 1]


def test_where_all_are_cut_short_the_lowest_cap_does_not_win():
    assert ranks(frame([[run(1.91, 9100, cap=2)], [run(4.3, 7000, cap=5)]])).tolist() == [2, 1]


@pytest.mark.parametrize("bad", [None, math.nan, {"final_steps": 1.9, "truncated": 90}])
@pytest.mark.parametrize("bad_seed", [0, 1])
def test_a_configuration_does_not_win_on_its_survivors(folder, bad, bad_seed):
    folder.add([bad if seed == bad_seed else 2 for seed in range(4)], tau=0)
    whole = folder.add([9, 9, 9, 9])
    results = folder.load()
    assert summarize(results)["config_id"][0] == stats.best_configuration(results.runs)["config_id"][0] == whole


def test_a_configuration_does_not_win_on_the_runs_that_finished_first(folder):
    folder.add([2], tau=0, planned=4)
    folder.add([], tau=0.2, planned=4)
    folder.add([9, 9, 9, 9])
    assert summarize(folder.load())[["n", "rank"]].to_numpy().tolist() == [[4, 1], [1, 2], [0, 3]]


def test_a_missing_value_of_what_a_metric_needs_does_not_win():
    runs = frame([[run(3, greedy_steps=1.0, greedy_loops=math.nan)], [run(3, greedy_steps=4.0, greedy_loops=0.1)]])
    assert ranked(configuration_means(judge(runs, "greedy_steps"), runs["config_id"]), swept(runs)).index[0] == "c1"


def test_a_tie_is_stated_and_goes_to_the_defaults_in_any_order(folder):
    folder.add([1.1, 5, 1.2, 5, 1.3], tau=0)
    default = folder.add([1.3, 5, 1.1, 5, 1.2])
    folder.add([7, 7, 7, 7, 7], tau=0.2)
    results = folder.load()
    for runs in (results.runs, results.runs.iloc[::-1]):
        assert stats.best_configuration(runs)[["config_id", "tied"]].to_numpy().tolist() == [[default, 1]]
    summary = summarize(results)
    assert summary[["rank", "tied"]].to_numpy().tolist() == [[1, 1], [1, 1], [3, 0]]
    assert summary["config_id"][0] == default
