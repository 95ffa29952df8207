import math

import pytest

from lcs_analysis import stats, summarize
from lcs_analysis.frames.metrics import metric_of
from lcs_analysis.stats.derived import with_metric
from lcs_core import Curve, GridWorld, InputError


@pytest.fixture
def results(folder):
    curves = [[10, 4, 6, 2], [10, 8, 7]]
    folder.add([*({"curves": {"steps": Curve("episode", 50, 50 * len(each) - 20, each)}} for each in curves), None])
    return folder.load()


@pytest.mark.parametrize(
    ("name", "values", "better"),
    [
        ("steps@100", [4, 8], "less"),
        ("steps@51", [4, 8], "less"),
        ("steps@180", [2, math.nan], "less"),
        ("area_steps", [1060 / 180, 1110 / 130], "less"),
        ("area_steps@75", [8, 700 / 75], "less"),
        ("time_to_steps@4.5", [100, 130], "less"),
        ("reached_steps@4.5", [1, 0], "more"),
        ("time_to_stay_steps@4.5", [180, 130], "less"),
    ],
)
def test_each_spelling_by_hand(results, name, values, better):
    runs = with_metric(results, name).runs
    metric = metric_of(runs, name)
    assert runs[name].tolist() == pytest.approx([*values, math.nan], nan_ok=True)
    assert (metric.better, name in results.runs) == (better, False)


def test_a_run_that_never_gets_there_does_not_win_by_ending_early(folder):
    folder.add([{"curves": {"steps": [9]}}] * 2, tau=0)
    slow = folder.add([{"curves": {"steps": [9, 9, 3]}}] * 2)
    summary = summarize(folder.load(), "time_to_steps@4")
    assert (summary["config_id"][0], summary["standing"].tolist()) == (slow, ["best", "unsolved"])
    assert summary["reached_steps@4"].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("stpes@5", "did you mean 'steps'"),
        ("steps@0", "above 0"),
        ("steps@x", "no metric"),
        ("misled_cells", "population"),
    ],
)
def test_a_metric_that_cannot_be_derived_is_explained(results, name, cause):
    with pytest.raises(InputError, match=cause):
        with_metric(results, name)


def test_misled_cells_are_those_whose_dominant_move_is_no_shortest(folder):
    folder.add([{"rules": [("#" * 16, "4", 5.0)]}], record={"population": True})
    results = folder.load()
    south = stats.move_strengths(results.populations(), GridWorld("woods1").cells).query("move == 'S'")
    assert with_metric(results, "misled_cells").runs["misled_cells"].tolist() == [(~south["shortest"]).sum()]
