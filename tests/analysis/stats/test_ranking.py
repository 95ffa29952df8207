import itertools
import math

import numpy as np
import pandas as pd
import pytest

from lcs_analysis import stats, summarize
from support.summaries import summary_for_terminal


def random_folder(folder, seed):
    """Three tasks by five methods, with ties, and with runs that failed, are missing, loop or were cut short."""
    rng = np.random.default_rng(seed)
    for env, tau in itertools.product(["woods1", "woods7", "maze4"], [0, 0.1, 0.2, 0.3, 0.4]):
        runs = []
        for _ in range(3):
            steps, loops = rng.choice([3.1, 4.7, 19.0]), rng.choice([0, 0, 0, 0.2])
            run = {"final_steps": steps, "greedy_steps": rng.choice([2, 3]), "greedy_loops": loops}
            runs.append(None if rng.random() < 0.05 else run | {"truncated": rng.choice([0, 20])})
        budget = {"episodes": 100, "max_episode_steps": 20}
        folder.add(runs, env=env, tau=tau, budget=budget, planned=3 + int(rng.random() < 0.1))
    return folder.load()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("metric", ["final_steps", "greedy_steps"])
def test_one_order_holds_for_means_rows_and_ranks_across_tasks(folder, seed, metric):
    results = random_folder(folder, seed)
    table = stats.task_table(results, metric)
    assert set(table["config_id"]) == set(results.configs["config_id"])
    assert (table["rank"].isna() == table[["failed", "missing"]].any(axis="columns")).all()
    shown = ["mean"] if metric == "final_steps" else ["greedy_loops", "mean"]
    for _, rows in table.dropna(subset="rank").groupby("task"):
        keys = rows[shown].round(9).apply(tuple, axis="columns").tolist()
        assert keys == sorted(keys)
        assert rows["rank"].tolist() == [keys.index(key) + 1 for key in keys]

    shuffled = results.runs.sample(frac=1, random_state=seed)
    for statistic in (stats.best_configuration, stats.estimate):
        before, after = (
            statistic(runs, metric).set_index("config_id").sort_index() for runs in (results.runs, shuffled)
        )
        pd.testing.assert_frame_equal(before, after, check_exact=True)

    whole = table[table.groupby("method")["rank"].transform("count") == 3]
    scores = stats.normalized_scores(results, metric).sample(frac=1, random_state=seed)
    across = stats.mean_ranks(scores).set_index("method")["mean_rank"]
    within = (whole["rank"] + whole["tied"] / 2).groupby(whole["method"]).mean()
    assert across[within.index].tolist() == pytest.approx(within.tolist())


def test_one_run_that_was_cut_short_does_not_outweigh_the_mean(folder):
    budget = {"episodes": 100, "max_episode_steps": 20}
    folder.add([3.4, 3.5, 3.5], budget=budget)
    folder.add([2, 2, {"final_steps": 4.2, "truncated": 9}], tau=0.2, budget=budget)
    results = folder.load()
    assert summarize(results)["rank"].tolist() == [1, 2]
    assert summary_for_terminal(results)["final_steps"].tolist() == ["≥2.73", "3.47"]


def test_nothing_is_best_where_most_episodes_were_cut_short(folder):
    for tau in (0.1, 0.2):
        folder.add([{"final_steps": 1, "truncated": 97}] * 4, tau=tau, budget={"episodes": 100, "max_episode_steps": 1})
    results = folder.load()
    assert summarize(results)["standing"].tolist() == ["unsolved"] * 2
    assert stats.best_configuration(results.runs).empty


@pytest.mark.parametrize("bad", [None, math.nan])
def test_a_configuration_does_not_win_on_its_survivors(folder, bad):
    folder.add([2, bad, 2, 2], tau=0)
    whole = folder.add([9, 9, 9, 9])
    results = folder.load()
    assert summarize(results)["config_id"][0] == stats.best_configuration(results.runs)["config_id"][0] == whole


def test_a_configuration_does_not_win_on_the_runs_that_finished_first(folder):
    folder.add([2], tau=0, planned=4)
    folder.add([], tau=0.2, planned=4)
    folder.add([9, 9, 9, 9])
    summary = summarize(folder.load())
    assert (summary["n"].tolist(), summary["rank"].fillna(0).tolist()) == ([4, 1, 0], [1, 0, 0])


@pytest.mark.parametrize("loops", [0.8, math.nan])
def test_a_policy_that_loops_is_not_the_best(folder, loops):
    folder.add([{"greedy_steps": 1.2, "greedy_loops": loops}] * 4, tau=0)
    arrives = folder.add([{"greedy_steps": 3.5, "greedy_loops": 0.1}] * 4)
    assert summarize(folder.load(), "greedy_steps")["config_id"][0] == arrives


def test_a_low_cap_is_another_task_and_wins_nothing(folder):
    folder.add([{"final_steps": 1.9, "truncated": 90}] * 2, budget={"episodes": 100, "max_episode_steps": 2})
    folder.add([6, 7], budget={"episodes": 100})
    results = folder.load()
    assert summarize(results)[["rivals", "standing"]].to_numpy().tolist() == [[0, "unsolved"], [0, "best"]]
    assert stats.compare(results.runs).empty


def test_a_small_model_that_knows_little_is_not_the_best(folder):
    folder.add([{"classifiers": 20, "knowledge": 0.4}] * 4, algorithm="yacs", trace_length=3)
    complete = folder.add([{"classifiers": 123, "knowledge": 1}] * 4, algorithm="yacs", trace_length=5)
    folder.add([{"classifiers": 130, "knowledge": 1}] * 4, algorithm="yacs", trace_length=7)
    results = folder.load()
    assert list(summarize(results)["mean"]) == [123, 130, 20]
    assert list(stats.best_configuration(results.runs, "classifiers").config_id) == [complete]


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
