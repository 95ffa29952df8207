"""Runs that did badly must not look good, or vanish."""

import math
import warnings

import pytest

from lcs_analysis import load, stats, summarize
from lcs_analysis.frames.reading import number
from lcs_analysis.report import write_report
from lcs_analysis.stats.remarks import remarks
from lcs_sweeps import sweep
from lcs_sweeps.terminal.summary import show_summary


def test_a_small_model_that_knows_little_is_not_the_best(folder):
    folder.add([{"classifiers": 20, "knowledge": 0.4}] * 4, algorithm="yacs", trace_length=3)
    complete = folder.add([{"classifiers": 123, "knowledge": 1}] * 4, algorithm="yacs", trace_length=5)
    folder.add([{"classifiers": 130, "knowledge": 1}] * 4, algorithm="yacs", trace_length=7)
    results = folder.load()
    assert list(summarize(results)["mean"]) == [123, 130, 20]
    assert list(stats.best_configuration(results.runs, "classifiers").config_id) == [complete]


def test_a_policy_that_loops_is_not_the_best_and_the_report_says_why(folder):
    folder.add([{"greedy_steps": 1.2, "greedy_loops": 0.8}] * 4, tau=0)
    arrives = folder.add([{"greedy_steps": 3.5, "greedy_loops": 0}] * 4)
    results = folder.load()
    assert summarize(results, "greedy_steps").config_id[0] == arrives
    assert list(stats.best_configuration(results.runs, "greedy_steps").config_id) == [arrives]
    assert (
        "fall short in greedy_loops, which flatters greedy_steps"
        in write_report(results, metric="greedy_steps").read_text()
    )


@pytest.mark.slow
def test_runs_in_which_no_episode_ended_are_counted_as_cut_short_and_as_slow(tmp_path):
    overrides = "algorithm=random env=woods14 budget.steps=300 record.bin=1 seeds=20 cluster=serial"
    results = load(sweep(f"{overrides} out={tmp_path}", quiet=True))
    runs = results.runs
    stuck = runs.episodes == 0
    assert 10 < stuck.sum() < 20
    assert set(runs.unfinished_steps[stuck]) == {300}
    assert summarize(results).truncated[0] == (runs.unfinished_steps > 30).sum() >= stuck.sum()
    times = stats.time_to_threshold(results.curves(curve="steps"), runs, 200)
    assert (len(times), set(times.time[stuck])) == (20, {math.inf})


def test_a_share_below_one_never_reads_as_one():
    assert [number(value) for value in (0.999826, 0.9999999, 0.9994, 1.0)] == ["0.99983", "0.99999", "0.999", "1.00"]


def test_slip_is_shown_even_where_each_map_has_only_one_value_of_it(folder):
    folder.add([3, 4], world={"slip": 0.3})
    folder.add([5, 6], env="woods7")
    assert list(summarize(folder.load())["env.slip"]) == [0.3, 0]


@pytest.mark.slow
def test_the_baseline_is_a_configuration_that_has_the_metric(folder):
    for tau in (0.1, 0.2, 0.4):  # ZCS is the most swept algorithm, and would otherwise give the baseline
        folder.add([3, 4, 5], tau=tau)
    for length, knowledge in ((3, 0.25), (5, 0.75)):
        folder.add([{"knowledge": knowledge + seed / 100} for seed in range(3)], algorithm="yacs", trace_length=length)
    assert "-0.500" in write_report(folder.load(), metric="knowledge").read_text()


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


def test_a_comparison_is_not_won_by_unsound_runs(folder):
    folder.add([9, 9.1, 9.2, 9])
    folder.add([2, 2.2, 2.1, None], tau=0)
    folder.add([{"final_steps": 1.9 + seed / 99, "truncated": 90} for seed in range(4)], tau=0.2)
    folder.add([2, 2.2, 2.1, 2], tau=0.3)
    folder.add([20, 22, 21, None], tau=0.4)
    folder.add([9.5, 8, 9, 10], tau=0.5)
    verdicts = stats.compare(folder.load().runs)["verdict"].tolist()
    assert verdicts == ["flattered", "flattered", "better", "worse", "unclear"]


def test_a_direction_that_nobody_declared_is_said(folder):
    folder.add([{"prediction_error": 1.0}] * 2, tau=0)
    folder.add([{"prediction_error": 2.0}] * 2)
    results = folder.load()
    for rank in (lambda **how: summarize(results, **how), lambda **how: stats.best_configuration(results.runs, **how)):
        with pytest.warns(UserWarning, match="less or more prediction_error is better, so more is assumed"):
            assert rank(metric="prediction_error")["mean"][0] == 2
        with warnings.catch_warnings(action="error"):
            assert rank(metric="prediction_error", lower_is_better=True)["mean"][0] == 1


@pytest.mark.parametrize("accuracy", [0.0004, 1.8, -0.3])
def test_an_accuracy_from_other_rewards_is_doubted(folder, accuracy):
    folder.add([{"final_accuracy": accuracy}], env="mine", measure="accuracy")
    with pytest.warns(UserWarning, match="Pay 1000 for a right answer"):
        summarize(folder.load())


def test_the_terminal_says_what_to_be_wary_of(folder, capsys):
    ids = [folder.add([3, 3], tau=tau) for tau in (0, 0.1)]
    ids.append(folder.add([{"final_steps": 2, "truncated": 50}] * 2, tau=0.2))
    show_summary(folder.load())
    said = capsys.readouterr().out
    for words in ("flatter 2 runs", "ranks after those", "first place in woods1 (2 at 3.00)", "all runs are equal"):
        assert words in said


@pytest.mark.slow
def test_a_cap_under_the_shortest_path_does_not_win(tmp_path):
    overrides = "env=maze4 budget.max_episode_steps=2,10000 seeds=6 budget.episodes=500 cluster=serial"
    results = load(sweep(f"{overrides} out={tmp_path}", quiet=True))
    summary = summarize(results)
    assert summary[["budget.max_episode_steps", "cut_short"]].to_numpy().tolist() == [[10_000, 0], [2, 6]]
    assert summary["mean"][1] < 2
    assert stats.best_configuration(results.runs)["budget.max_episode_steps"].tolist() == [10_000]


def test_scores_under_different_protocols_are_said_to_be(folder):
    folder.add([5, 6])
    folder.add([2, 3], algorithm="mine")
    results = folder.load()
    results.configs["protocol"] = ["continuous", "alternate"]
    assert "scored under different protocols (alternate, continuous)" in " ".join(remarks(summarize(results)))
    assert stats.compare(results.runs)[["label", "same_protocol"]].to_numpy().tolist() == [
        ["mine, protocol=alternate", False]
    ]
