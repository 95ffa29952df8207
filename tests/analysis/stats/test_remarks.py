import warnings

import pytest

from lcs_analysis import stats, summarize
from lcs_analysis.stats.remarks import remarks


def test_a_summary_without_anything_to_be_wary_of_has_no_remark(folder):
    folder.add([3, 4])
    folder.add([5, 7], tau=0)
    assert remarks(summarize(folder.load())) == []


def test_a_share_outside_its_bounds_is_doubted(folder):
    folder.add([{"final_accuracy": 1.1}, {"final_accuracy": 1.2}], env="mine", measure="accuracy")
    (remark,) = remarks(summarize(folder.load()))
    assert "final_accuracy" in remark


def test_greedy_steps_under_the_shortest_path_come_with_a_word_of_the_loops(folder):
    folder.add([{"greedy_steps": steps, "greedy_loops": 0.2} for steps in (1.2, 1.3)])
    (remark,) = remarks(summarize(folder.load(), "greedy_steps"))
    assert "greedy_loops" in remark


def test_a_direction_that_nobody_declared_is_said(folder):
    folder.add([{"prediction_error": 1.0}] * 2, tau=0)
    folder.add([{"prediction_error": 2.0}] * 2)
    results = folder.load()
    for rank in (lambda **how: summarize(results, **how), lambda **how: stats.best_configuration(results.runs, **how)):
        with pytest.warns(UserWarning, match="less or more prediction_error is better, so more is assumed"):
            assert rank(metric="prediction_error")["mean"][0] == 2
        with warnings.catch_warnings(action="error"):
            assert rank(metric="prediction_error", lower_is_better=True)["mean"][0] == 1
