import math

import numpy as np
import pytest

from lcs_analysis import load
from lcs_core import Curve, GridWorld, InputError


def steps(*values):
    return {"curves": {"steps": list(values)}}


def test_runs_have_their_settings_and_metrics_in_the_order_of_the_plan(folder):
    folder.add([3, None], tau=0.4)
    folder.add([{"final_steps": 5, "knowledge": 1}], algorithm="random", env="maze4")
    runs = folder.load().runs
    assert runs[["seed", "status", "algorithm", "env"]].to_numpy().tolist() == [
        [0, "ok", "zcs", "woods1"],
        [1, "failed", "zcs", "woods1"],
        [0, "ok", "random", "maze4"],
    ]
    expected = [[0.4, 3, math.nan, 1.6875], [0.4, math.nan, math.nan, math.nan], [math.nan, 5, 1, 3.5]]
    np.testing.assert_equal(runs[["algorithm.tau", "final_steps", "knowledge", "optimal_steps"]].to_numpy(), expected)


def test_a_run_in_two_shards_counts_once(folder):
    folder.add([steps(1), steps(2)])
    folder.load()
    folder.add([steps(2), steps(3)], first_seed=1, planned=4)
    results = folder.load()
    assert results.configs[["planned", "ok", "failed", "missing"]].to_numpy().tolist() == [[5, 3, 0, 2]]
    assert results.curves()["value"].tolist() == [1, 2, 3]


def test_a_run_with_two_different_results_is_refused(folder):
    folder.add([1, 2])
    folder.load()
    folder.add([1, 3])
    with pytest.raises(InputError, match="different results for seed 1"):
        folder.load()


def test_an_empty_folder_gives_empty_frames(folder):
    results = folder.load()
    assert [len(frame) for frame in (results.runs, results.curves(), results.mean_curves(), results.populations())] == [
        0
    ] * 4


def test_another_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a result folder"):
        load(tmp_path)


def test_a_plug_ins_metric_replaces_no_column(folder):
    folder.add([{"seed": 7, "env": 8, "algorithm.tau": 9}])
    row = folder.load().runs.iloc[0]
    assert row[["seed", "env", "algorithm.tau", "metric.seed", "metric.algorithm.tau"]].tolist() == [
        *(0, "woods1", 0.1),
        *(7, 9),
    ]


def test_nested_settings_have_their_dotted_keys(folder):
    folder.add([1], algorithm="mine", ea={"rates": {"cross": 0.8}, "layers": [4, 2]})
    assert folder.load().runs.iloc[0][["algorithm.ea.rates.cross", "algorithm.ea.layers"]].tolist() == [0.8, "[4, 2]"]


def test_two_maps_with_one_name_stay_apart(folder):
    first = folder.add([1], env="mine", cells="woods1")
    folder.add([1], env="mine", cells="maze4")
    results = folder.load()
    assert results.configs["env"].nunique() == 2
    assert results.cells(first) == GridWorld("woods1").cells


def test_curves_and_rules_are_read_for_a_selection(folder):
    run = {"curves": {"steps": Curve("episode", 50, 120, [9, 5, 4]), "other": [1]}, "rules": [("0#", "3", 2.0)]}
    folder.add([run, run])
    folder.add([run], tau=0)
    results = folder.load()
    curve = results.curves(results.runs[1:2], "steps")
    assert curve[["seed", "x", "value"]].to_numpy().tolist() == [[1, 50, 9], [1, 100, 5], [1, 120, 4]]
    assert results.populations(results.configs[:1])["seed"].tolist() == [0, 1]
