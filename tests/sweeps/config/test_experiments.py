import itertools
import json
import re
from pathlib import Path

import pytest

from lcs_core import InputError
from lcs_sweeps.config.composition import compose
from support.sweeps import ids, ids_of, plan_of, planned, write

UNION = """
    # Two grids
    seeds: 4
    budget: {episodes: 100}
    sweep:
      - env: [woods1, woods7]
        algorithm.tau: [0, 0.2]
      - algorithm: q_learning
        seeds: range(10,12)
        paired:
          algorithm.beta: [0.1, 0.5]
          env: [maze4, maze5]
"""

OVERLAY = """
    # @package _global_
    defaults:
      - override /algorithm: zcs_qbb
      - override /env: woods7
      - _self_
    algorithm:
      mu: 1e-3
    hydra:
      sweeper:
        params:
          algorithm.tau: 0,0.2
"""


def own(*overrides):
    return ids("experiment=mine", *overrides, config_dir="conf")


def test_an_experiment_is_a_union_of_grids_and_pairs_advance_together(lcs):
    write("conf/experiment/mine.yaml", UNION)
    short = "budget.episodes=100"
    assert own() == [
        *ids("env=woods1,woods7", "algorithm.tau=0,0.2", short),
        *ids("algorithm=q_learning", "algorithm.beta=0.1", "env=maze4", short),
        *ids("algorithm=q_learning", "algorithm.beta=0.5", "env=maze5", short),
    ]
    seeds = [list(config.seeds) for config in planned("experiment=mine", config_dir="conf").configs]
    assert seeds == [[0, 1, 2, 3]] * 4 + [[10, 11]] * 2


def test_an_override_replaces_the_key_in_every_grid(lcs):
    write("conf/experiment/mine.yaml", UNION)
    assert own("env=woods14", "algorithm.tau=0.3", "~budget.episodes") == [
        *ids("env=woods14", "algorithm.tau=0.3"),
        *ids("env=woods14", "algorithm=q_learning", "algorithm.beta=0.1,0.5"),
    ]
    assert own("algorithm=random", "env=woods1") == ids("algorithm=random", "budget.episodes=100")


def test_a_configuration_in_two_grids_gets_the_seeds_of_both_once(lcs):
    write("conf/experiment/mine.yaml", "sweep: [{seeds: 3}, {seeds: [2, 7], algorithm.tau: 0.1}]")
    (config,) = planned("experiment=mine", config_dir="conf").configs
    assert list(config.seeds) == [0, 1, 2, 7]


def test_an_experiment_can_include_another_or_build_on_one(lcs):
    write("conf/experiment/base.yaml", "env: maze4\nalgorithm.tau: [0, 0.2]")
    write("conf/experiment/mine.yaml", "include: [base]\nalgorithm.beta: 0.5\nsweep: [{env: maze5}]")
    assert own() == ids("env=maze5", "algorithm.beta=0.5") + ids(
        "env=maze4", "algorithm.beta=0.5", "algorithm.tau=0,0.2"
    )
    write("conf/experiment/mine.yaml", "defaults: [base]\nenv: maze6")
    assert own() == ids("env=maze6", "algorithm.tau=0,0.2")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_files_in_hydras_own_style_work_however_they_are_saved(lcs, encoding, newline):
    files = [
        write("conf/experiment/mine.yaml", OVERLAY),
        write("conf/algorithm/slow.yaml", "defaults: [zcs, _self_]\nbeta: 0.1 # é"),
    ]
    for file in files:
        file.write_text(file.read_text(), encoding=encoding, newline=newline)
    assert own() == ids("algorithm.credit=qbb", "env=woods7", "algorithm.mu=0.001", "algorithm.tau=0,0.2")
    assert ids("algorithm=slow", config_dir="conf") == ids("algorithm.beta=0.1")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("algorithm.gamma: 0,71", "decimal comma"),
        ("algorithm.gamma: [0,71, 0,9]", "decimal comma"),
        ("algorithm.tau: 0.1, 0.2", "list in brackets"),
        ("algorithm: {tua: 1}", "did you mean 'algorithm.tau'"),
        ("sweeps: [{seeds: 1}]", "did you mean 'sweep'"),
        ("", "holds nothing"),
        ("sweep: []", "is empty"),
        ("paired: [{seeds: 1}]", "a list under each key"),
        ("env: woods1,woods7", "env: [woods1,woods7]"),
        ("algorithm.population_size: 0400", "line 1: YAML can read 0400"),
        ("algorithm.initial_strength: [0.5, 1,05]", "decimal comma"),
        ("out: 1.10", "quotes"),
        ("sweep: [{algorithm.tau: 0}, {algorithm: random, algorithm.tau: 0}]", "'algorithm.tau' for random"),
        pytest.param(
            "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)),
            "limit",
            id="aliases",
        ),
        ("sweep: [3]", "mine.yaml"),
        ("algorithm.tau: []", "empty list"),
        ("algorithm.tau: 0\nalgorithm: {tau: 1}", "set twice"),
        ("seeds: 1\nseeds: 2", "duplicate key"),
        ("paired: {algorithm.tau: [0, 1], algorithm.chi: [0]}", "equally long"),
        ("paired: {algorithm.tau: 0}", "must be a list"),
        ("include: [mine]", "includes itself"),
        ("sweep: [{out: a}, {out: b}]", "same for every grid"),
        ("seeds: 1\n\talgorithm: zcs", "line 2"),
        ("- seeds: 1", "holds a list"),
        ("42", "mine.yaml"),
        pytest.param("#" * 1_000_001, "limit", id="huge"),
    ],
)
def test_a_faulty_experiment_is_refused_with_its_cause(lcs, text, expected):
    write("conf/experiment/mine.yaml", text)
    done = lcs("plan", "--config-dir", "conf", "experiment=mine")
    assert (done.status, expected in done.err) == (2, True), done.err


@pytest.mark.parametrize("group", ["experiment", "algorithm"])
def test_utf16_is_refused_by_name(lcs, group):
    write(f"conf/{group}/mine.yaml", "").write_text("seeds: 3", encoding="utf-16")
    done = lcs("plan", "--config-dir", "conf", f"{group}=mine")
    assert (done.status, "mine.yaml is not UTF-8" in done.err) == (2, True)


GLOBAL = "# @package _global_\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("order", [*itertools.permutations(["one", "other", "_self_"]), ("one", "other")])
@pytest.mark.filterwarnings("ignore:.*missing `_self_`")
def test_the_last_file_of_a_defaults_list_wins_as_in_hydra(order):
    write("conf/experiment/one.yaml", GLOBAL + "algorithm: {tau: 0.01, beta: 0.01, chi: 0.01}")
    write("conf/experiment/other.yaml", GLOBAL + "algorithm: {tau: 0.02, beta: 0.02, mu: 0.02}")
    (config,) = plan_of(GLOBAL + f"defaults: [{', '.join(order)}]\nalgorithm: {{tau: 0.03, chi: 0.03}}").configs
    hydras = compose(Path("conf"), "experiment/mine", [])["algorithm"]
    assert len(hydras) == 4
    assert hydras.items() <= json.loads(config.algorithm)["parameters"].items()


def test_an_override_in_the_defaults_list_wins_over_a_bases_choice_wherever_self_stands():
    write("conf/experiment/base.yaml", "defaults: [override /env: maze4]")
    assert ids_of("defaults: [_self_, base, override /env: maze5]") == ids("env=maze5")


@pytest.mark.parametrize("base", ["base", "base.yaml", "/experiment/lab/base", "base@_global_"])
def test_a_base_is_found_beside_the_file(base):
    write("conf/experiment/base.yaml", "algorithm.tau: 0.3")
    write("conf/experiment/lab/base.yaml", "algorithm.tau: 0.4")
    write("conf/experiment/lab/mine.yaml", f"defaults: [{base}]")
    assert ids("experiment=lab/mine", config_dir="conf") == ids("algorithm.tau=0.4")


def test_a_base_holds_for_included_grids_too():
    write("conf/experiment/base.yaml", "env: maze4")
    write("conf/experiment/part.yaml", "algorithm.tau: 0.4")
    assert ids_of("defaults: [base]\ninclude: [part]") == ids("env=maze4", "algorithm.tau=0.4")


def test_the_sweepers_params_are_overrides_and_win_over_plain_values():
    params = "hydra: {sweeper: {params: {algorithm.tau: '0,0.2'}}}\n"
    write("conf/experiment/base.yaml", params)
    for text in (params, "defaults: [base]\n"):
        assert ids_of(text + "algorithm: {tau: 0.5}") == ids("algorithm.tau=0,0.2")


def test_a_cast_or_a_tag_around_a_sweep_is_a_sweep():
    assert ids_of("algorithm.tau: tag(x,float(choice(0,1)))") == ids("algorithm.tau=0,1")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("defaults: [override /env: [woods1, woods7]]", "Hydra merges the options in a list"),
        ("defaults: [optional /env: woods7]", "`optional /env` is not supported"),
        ("defaults: [/env@other: woods7]", "package after @"),
        ("defaults: [override /hydra/launcher: joblib]", "cluster="),
        ("defaults: [_self_, _self_]", "_self_ twice"),
        ("# @package algorithm\nseeds: 3", "`@package algorithm` is not supported"),
        ("hydra: {run: {dir: x}}", "out="),
        ("algorithm:\n  tau: ???", "must be given"),
        ("algorithm: {tau: []}", "empty list"),
        ("env: woods1\nseeds:\xa03\nalgorithm: zcs", "no-break spaces"),
        ("algorithm.tau: 0:0.5", "another base"),
    ],
)
def test_a_form_that_we_do_not_support_is_refused_by_name(text, expected):
    with pytest.raises(InputError, match=re.escape(expected)):
        plan_of(text)


def test_a_log_range_in_a_file_is_a_sweep():
    assert ids_of("algorithm.mu: logrange(0.001,0.1,3)") == ids("algorithm.mu=0.001,0.01,0.1")
