"""Functions whose shares are known, with noise."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from scipy.stats import qmc

from lcs_analysis import stats
from lcs_analysis.report.analysis import Analysis
from lcs_analysis.stats.sensitivity.importance import sentence
from lcs_analysis.stats.summary import TERMINAL_COLUMNS, width_of
from lcs_core import InputError
from lcs_sweeps.terminal.summary import overview


def runs_at(points, values, noise, seeds=3, seed=0):
    """`points` has a column per parameter: a, b, c and so on."""
    points = pd.DataFrame(points).set_axis([f"algorithm.{name}" for name in "abcdefghijkl"[: len(points[0])]], axis=1)
    runs = points.assign(config_id=np.arange(len(points)), score=values).merge(
        pd.Series(range(seeds), name="seed"), "cross"
    )
    return runs.assign(score=runs["score"] + np.random.default_rng(seed).normal(0, noise, len(runs)))


def shares_of(runs, **how):
    return stats.importance(runs, "score", **how).set_index("term")


def sample(count, size, seed=0):
    return qmc.Sobol(size, rng=seed).random(count)


def linear(x):
    """Of uniform values from 0 to 1. The variances are 36, 9 and 9 parts of 12."""
    return 6 * x[:, 0] + 3 * x[:, 1] + 6 * math.sqrt(3) * (x[:, 1] - 0.5) * (x[:, 2] - 0.5)


LINEAR = {"a": 2 / 3, "b": 1 / 6, "b × c": 1 / 6, "c": 0, "d": 0}


def test_a_grid_by_hand():
    # a adds ±3, b adds ±1, and their product ±2: the variances are 9, 1 and 4. The second seed adds 2 everywhere.
    points = np.array([*itertools.product([-1, 1], repeat=2)])
    runs = runs_at(points, points @ [3, 1] + 2 * points.prod(axis=1), 0, seeds=2)
    table = shares_of(runs.assign(score=runs["score"] + 2 * runs["seed"]))
    assert table["share"].to_dict() == pytest.approx({"a": 9 / 14, "a × b": 4 / 14, "b": 1 / 14, "unexplained": 0})
    assert table["seed_noise"].tolist() == pytest.approx([2 / 16] * 4)
    assert table.loc["a × b", ["kind", "setting", "other"]].tolist() == ["pair", "algorithm.a", "algorithm.b"]


def test_ishigamis_shares_are_recovered_beside_parameters_without_effect():
    x = (sample(256, 5) * 2 - 1) * math.pi
    values = np.sin(x[:, 0]) + 7 * np.sin(x[:, 1]) ** 2 + 0.1 * x[:, 2] ** 4 * np.sin(x[:, 0])
    table = shares_of(runs_at(x, values, 2))
    known = {"a": 0.3139, "b": 0.4424, "a × c": 0.2437, "c": 0, "d": 0, "e": 0, "unexplained": 0}
    assert table["share"][list(known)].to_dict() == pytest.approx(known, abs=0.04)
    assert table["seed_noise"].iloc[0] == pytest.approx(4 / (4 + 13.84), abs=0.03)


@pytest.mark.slow
@pytest.mark.parametrize("design", ["grid", "sample"])
def test_shares_are_unbiased_and_their_intervals_hold(design):
    three = 0.5 + np.array([-1, 0, 1]) / math.sqrt(8)  # with the variance of a uniform value
    found = []
    for seed in range(60):
        x = np.array([*itertools.product(three, repeat=4)]) if design == "grid" else sample(128, 4, seed)
        found.append(shares_of(runs_at(x, linear(x), 1.5, seed=seed)).loc[list(LINEAR)].assign(known=pd.Series(LINEAR)))
    table = pd.concat(found)
    assert table.groupby("term")["share"].mean().to_dict() == pytest.approx(LINEAR, abs=0.025)
    matter = table[table["known"] > 0]
    assert matter["known"].between(matter["low"], matter["high"]).mean() > 0.9


def test_words_log_scales_and_a_parameter_that_only_one_word_has():
    x = sample(128, 3)
    is_on = x[:, 0] > 0.5
    points = [*zip(np.where(is_on, "on", "off"), 10 ** (-4 * x[:, 1]), np.where(is_on, x[:, 2], np.nan), strict=True)]
    values = 2 * is_on + math.sqrt(12) * x[:, 1] + math.sqrt(48) * is_on * (x[:, 2] - 0.5)
    table = shares_of(runs_at(points, values, 0.5))
    assert table["share"][["a", "b", "c"]].tolist() == pytest.approx([0.25, 0.25, 0.5], abs=0.04)


def test_a_search_that_closes_in_still_shows_what_matters():
    rng = np.random.default_rng(0)
    x = np.clip(0.3 + rng.normal(size=(200, 4)) * np.geomspace(0.4, 0.05, 200)[:, None], 0, 1)
    table = shares_of(runs_at(x, 9 * (x[:, 0] - 0.3) ** 2 + 0.3 * x[:, 1], 0.1, seeds=2))
    assert (table.index[0], table["share"][["c", "d"]].max() < 0.02) == ("a", True)


@pytest.mark.parametrize(
    ("count", "function", "words"),
    [
        (64, lambda x: np.sin(997 * x.sum(axis=1)) * 5, "too little to say"),
        (64, lambda x: 99 * (x - 0.5).prod(axis=1), "too little to say"),
        (64, lambda x: 0 * x[:, 0], "no more than the noise"),
        (4, lambda x: 9 * x[:, 0], "too few to say"),
    ],
)
def test_where_nothing_can_be_said_it_says_so(count, function, words):
    x = np.random.default_rng(1).random((count, 3))
    table = shares_of(runs_at(x, function(x), 0.3))
    assert table["share"].isna().all()
    assert words in table["note"].iloc[0]


def test_one_seed_twins_and_failures_are_noted():
    x = sample(32, 2)
    runs = runs_at(np.column_stack([x, 2 * x[:, 0]]), 5 * x[:, 0] + x[:, 1], 0.1, seeds=1)
    table = shares_of(runs.assign(status=["failed"] + ["ok"] * 31))
    for words in ("a varies with c, and stands for both", "counts as unexplained", "left out"):
        assert words in table["note"].iloc[0]
    assert (table["left_out"].iloc[0], table["seed_noise"].isna().all()) == (1, True)


def test_the_order_of_rows_changes_nothing():
    x = sample(32, 3)
    runs = runs_at(x, linear(x), 0.5)
    pd.testing.assert_frame_equal(shares_of(runs.sample(frac=1, random_state=0)), shares_of(runs), check_exact=True)


def test_the_logarithm_makes_a_product_additive_and_refuses_zero():
    points = np.array([*itertools.product([1, 100], [1, 10])])
    runs = runs_at(points, points.prod(axis=1), 0)
    assert shares_of(runs, log=True)["share"][["a", "b"]].tolist() == pytest.approx([0.8, 0.2])
    with pytest.raises(InputError, match="above 0"):
        shares_of(runs.assign(score=runs["score"] - 1), log=True)


def test_the_terminal_shows_the_best_of_a_sample_and_what_matters(folder):
    names = [f"parameter_{letter}" for letter in "abcdefghi"]
    for x in sample(32, 9):
        folder.add(
            [3 + 4 * x[8] + x[0], 3.1 + 4 * x[8] + x[0]], algorithm="mine", **dict(zip(names, x.tolist(), strict=True))
        )
    table, notes = overview(folder.load())
    assert (len(table), width_of(table) <= TERMINAL_COLUMNS) == (10, True)
    assert {"parameter_i", "parameter_a", "final_steps"} <= set(table)
    assert "10 of 32" in notes[0]
    assert "parameter_i 94%" in notes[-1]


def test_the_terminal_and_the_report_give_one_importance(folder):
    for env, (tau, gamma) in itertools.product(["woods1", "maze4"], sample(16, 2).tolist()):
        steps = 3 + tau + 2 * gamma if env == "woods1" else 4 * 30**gamma + tau
        folder.add([steps, 1.02 * steps], env=env, tau=tau, gamma=gamma)
    results = folder.load()
    linear, logarithmic = overview(results)[1][-2:]
    assert ("log scale" in linear, "log scale" in logarithmic) == (False, True)
    analysis = Analysis(results, None, {})
    assert [f"{env}: {sentence(rows)}" for env, rows in analysis.importance.groupby("env", sort=False)] == [
        linear,
        logarithmic,
    ]
