import numpy as np
import pandas as pd
import pytest

from lcs_analysis import stats, summarize
from lcs_analysis.frames.declarations import Declared, as_column
from lcs_analysis.stats.samples import Samples
from lcs_core import InputError
from lcs_core.declarations import Declarations
from support.frames import many, runs_of


def test_no_interval_passes_the_cap(folder):
    folder.add([20, 45], budget={"episodes": 50, "max_episode_steps": 50})
    results = folder.load()
    assert summarize(results)["high"][0] == stats.estimate(results.runs)["high"][0] == 50


@pytest.mark.slow
@pytest.mark.parametrize("worse", [0, 10])
def test_equal_configurations_are_seldom_marked_as_behind_however_many_others_are(worse):
    values = 1 + np.random.default_rng(worse).lognormal(1, 0.3, (150, 20, 10))
    values[:, :worse] += 3
    runs = many(values.reshape(-1, 10))
    runs = runs.assign(env=runs["config_id"] // 20, **{"algorithm.x": runs["config_id"] % 20})
    is_behind = (Samples.of(runs).standings["standing"].sort_index() == "behind").to_numpy().reshape(150, 20)
    assert is_behind[:, worse:].any(axis=1).mean() < 0.07  # with Holm's correction alone, 20%
    assert worse == 0 or is_behind[:, :worse].mean() > 0.8


def test_a_task_whose_runs_overlap_widens_every_interval():
    runs = many(np.random.default_rng(0).normal(1000, 1, (4, 12)).round(1))
    runs = runs.assign(**{"algorithm.x": runs["config_id"] % 2, "algorithm.y": runs["config_id"] // 2})
    shared = runs.assign(declarations=as_column([Declared(env=Declarations(overlap=0.25))] * len(runs)))
    for statistic in (stats.estimate, stats.compare, stats.marginal_means):
        plain, wider = (statistic(each).eval("high - low") for each in (runs, shared))
        assert (wider / plain).tolist() == pytest.approx([2 * 2.776 / 2.201] * len(plain), rel=0.01)  # t of 4 and 11
    assert stats.effects(shared)["F"].tolist() == pytest.approx((stats.effects(runs)["F"] / 4).tolist())
    assert stats.estimate(shared, statistic="median")["low"].isna().all()


def test_a_run_that_is_there_twice_is_refused():
    runs = runs_of({0: [1, 2]})
    with pytest.raises(InputError, match="only once"):
        stats.estimate(pd.concat([runs, runs]))


def test_each_configuration_stands_against_the_best_of_its_task(folder):
    for env in ("woods1", "woods7"):
        folder.add([3, 4, 5, 4], env=env)
        folder.add([4, 3, 6, 4], env=env, tau=0)
        folder.add([13, 15, 14, 13], env=env, algorithm="q_learning")
        folder.add([2, 2, 2, None], env=env, tau=0.2)
    table = stats.task_table(folder.load())
    assert table["standing"].tolist() == ["best", "not distinguishable", "behind", "unsound"] * 2
    assert table["gap"][2] == 9.75
    assert (table["method"].nunique(), table["task"].unique().tolist()) == (4, ["woods1", "woods7"])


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
