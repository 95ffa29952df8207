import math
import subprocess
import sys

import pytest

from lcs_analysis import summarize
from lcs_analysis.stats.summary import as_text
from lcs_core import GridWorld, InputError
from lcs_core.store.seeds import Seeds
from support.summaries import summary_for_terminal


def add(folder, env, **settings):
    folder.add([{"final_steps": steps, **GridWorld(env).references()} for steps in (4, 5)], env=env, **settings)


def test_the_interval_is_students(folder):
    folder.add([22, 24, 26])
    row = summarize(folder.load()).iloc[0]
    half = 4.302653 * 2 / math.sqrt(3)
    assert (row["n"], row["mean"], row["sd"]) == (3, 24, 2)
    assert (row["low"], row["high"]) == pytest.approx((24 - half, 24 + half))


def test_one_run_has_no_interval(folder):
    folder.add([2])
    assert summary_for_terminal(folder.load()).iloc[0].to_dict() == {
        "env": "woods1",
        "algorithm": "zcs",
        "n": "1",
        "final_steps": "2.00",
        "95% interval": "",
        "shortest": "1.69",
        "random": "29.1",
    }


def test_runs_outside_the_mean_are_counted(folder):
    folder.add([2, None, math.nan, {"final_steps": 4, "truncated": 7}], planned=6)
    row = summary_for_terminal(folder.load()).iloc[0]
    assert row[["n", "final_steps", "failed", "missing", "undefined", "truncated"]].tolist() == [
        *("2", "≥3.00"),
        *("1", "2", "1", "1"),
    ]


def test_each_environment_ranks_by_its_own_measure(folder):
    for tau, steps, accuracy in [(0, 9, 0.5), (0.1, 3, 0.9), (0.2, None, 0.7)]:
        folder.add([steps], tau=tau)
        folder.add([{"final_steps": 1, "final_accuracy": accuracy}], tau=tau, env="multiplexer", measure="accuracy")
    table = summary_for_terminal(folder.load())
    assert table["tau"].tolist() == ["0.1", "0", "0.2", "0.1", "0.2", "0"]
    assert table["mean"].tolist() == ["3.00", "9.00", "", "0.900", "0.700", "0.500"]


def test_yacs_on_a_random_walk_is_ranked_by_its_model(folder):
    for generalization, size in [(False, 127), (True, 123)]:
        run = {"final_steps": 130, "classifiers": size, "knowledge": 1, "greedy_steps": 3.5}
        folder.add([run], algorithm="yacs", env="maze4", generalization=generalization)
    table = summary_for_terminal(folder.load())
    shown = ["generalization", "classifiers", "knowledge", "greedy_steps", "shortest"]
    assert table[shown].iloc[0].tolist() == ["true", "123.0", "1.00", "3.50", "3.50"]
    folder.add([9], env="maze4")
    mixed = summary_for_terminal(folder.load())[["final_steps", "greedy_steps"]]
    assert mixed.to_numpy().tolist() == [["9.00", ""], ["130.0", "3.50"], ["130.0", "3.50"]]


def test_greedy_steps_never_stand_without_the_loops_that_they_leave_out(folder):
    folder.add([{"greedy_steps": 1.5, "greedy_loops": 0.25}])
    assert summarize(folder.load(), "greedy_steps")["greedy_loops"].tolist() == [0.25]


def test_references_are_exact_whatever_the_number_of_runs(folder):
    for n in range(1, 40):
        folder.add([3] * n, population_size=n + 1)
    assert set(summarize(folder.load())["random_steps"]) == {GridWorld("woods1").references()["random_steps"]}


def test_only_the_planned_configurations_and_seeds_are_shown(folder):
    wanted = folder.add([1, 3, 100], tau=0.2)
    folder.add([5, 5, 5])
    results = folder.load()
    table = summary_for_terminal(
        results.only([results.store.planned()[wanted]._replace(seeds=Seeds(((0, 2), (7, 8))))])
    )
    assert table[["n", "final_steps", "missing"]].to_numpy().tolist() == [["2", "2.00", "1"]]


def test_empty_and_all_failed_folders_have_summaries(folder):
    assert summary_for_terminal(folder.load()).empty
    folder.add([], planned=2)
    assert summary_for_terminal(folder.load())["missing"].tolist() == ["2"]
    folder.add([None, None])
    assert summary_for_terminal(folder.load())[["n", "failed"]].to_numpy().tolist() == [["0", "2"]]


def test_revisions_are_never_pooled(folder):
    folder.add([1, 1], revision="1")
    folder.add([5, 5], revision="2", first_seed=2)
    table = summary_for_terminal(folder.load())
    assert table[["algorithm_revision", "final_steps"]].to_numpy().tolist() == [["1", "1.00"], ["2", "5.00"]]


def test_many_axes_share_one_column(folder):
    folder.add([1, 2])
    for change in ({"population_size": 9}, {"initial_strength": 9}, {"p_wildcard": 0}, {"memory_bits": 1}):
        folder.add([2, 3], **change)
    table = summary_for_terminal(folder.load())
    assert table["settings"].tolist()[:2] == ["defaults", "population_size=9"]


def test_a_plug_ins_parameter_cannot_hide_a_column(folder):
    folder.add([1, 2], algorithm="mine", n=7)
    folder.add([3, 4], algorithm="mine", n=None)
    assert summary_for_terminal(folder.load())[["algorithm.n", "n"]].to_numpy().tolist() == [["7", "2"], ["", "2"]]


def test_a_misspelt_metric_gets_a_suggestion(folder):
    folder.add([1])
    with pytest.raises(InputError, match="did you mean 'final_steps'"):
        summarize(folder.load(), "final_step")


def test_the_summary_loads_nothing_heavy():
    code = "import sys, lcs_analysis.stats.summary; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"matplotlib", "statsmodels", "scipy.stats", "ray", "numba"} & set(loaded)


def test_attainable_steps_are_shown_where_they_are_not_the_shortest_path(folder):
    add(folder, "maze4")
    assert "attainable" not in as_text(summarize(folder.load()))
    add(folder, "woods101")
    assert sorted(map(float, as_text(summarize(folder.load()))["attainable"])) == [2.9, 3.5]


def test_under_a_tight_limit_they_are_limited_or_left_out(folder):
    for env in ("maze4", "woods101"):
        add(folder, env, budget={"episodes": 100, "max_episode_steps": 3})
    summary = summarize(folder.load()).set_index("env")
    assert summary.loc["maze4", "attainable_steps"] == summary.loc["maze4", "optimal_steps"] < 3
    assert math.isnan(summary.loc["woods101", "attainable_steps"])
