import math

import pytest

from lcs_analysis import stats
from lcs_core import Curve


def steps(*values):
    return {"curves": {"steps": list(values)}}


def test_the_area_under_a_curve_is_its_mean_height_as_far_as_all_runs_got(folder):
    folder.add([{"curves": {"steps": Curve("episode", 50, 120, [10, 4, 1])}}, None])
    folder.add([{"curves": {"steps": Curve("episode", 100, 200, [7, 1])}}], tau=0)
    results = folder.load()
    areas = stats.area_under_curve(results.curves(), results.runs)
    assert areas["area_steps"].tolist() == pytest.approx([720 / 120, math.nan, 720 / 120], nan_ok=True)
    areas = stats.area_under_curve(results.curves(), results.runs, until=200)
    assert areas["area_steps"].tolist() == pytest.approx([math.nan, math.nan, 4], nan_ok=True)


def test_time_to_a_threshold_keeps_the_runs_that_never_get_there(folder):
    folder.add([steps(9, 4, 5, 3), steps(3, 3, 3, 3), steps(9, 9, 4, 9), steps(9, 9, 9, 9)])
    curves = folder.load().curves()
    runs = curves[["config_id", "seed"]].drop_duplicates()
    first = stats.time_to_threshold(curves, runs, 4)
    assert first["time"].tolist() == [100, 50, 150, math.inf]
    assert stats.time_to_threshold(curves, runs, 4, stay=True)["time"].tolist() == [200, 50, math.inf, math.inf]
    assert stats.time_to_threshold(curves, runs, 9, lower_is_better=False)["reached"].tolist() == [
        True,
        False,
        True,
        True,
    ]
    median = stats.estimate(first, "time", "median", level=0.8)
    assert median[["n", "median", "high"]].iloc[0].tolist() == [4, 125, math.inf]
