import pytest

from lcs_analysis import load
from lcs_sweeps.config.catalog import Catalog
from support.sweeps import ids, planned, write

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


def test_a_forgotten_flag_or_a_short_extension_gets_a_hint(lcs):
    write("conf/experiment/mine.yaml", "seeds: 1")
    write("conf/experiment/short.yml", "seeds: 1")
    assert "--config-dir conf" in lcs("plan", "experiment=mine").err
    assert "end in .yaml" in lcs("plan", "--config-dir", "conf", "experiment=short").err


@pytest.mark.parametrize("name", Catalog().options("experiment"))
@pytest.mark.slow
def test_every_shipped_experiment_runs_without_a_warning(lcs, name):
    brief = ["seeds=1", "budget.episodes=20", "budget.steps=500", *["samples=8"] * name.startswith("search_")]
    done = lcs("run", f"experiment={name}", *brief, "cluster=serial")
    assert (done.status, "Warning" in done.err) == (0, False), done.err
    assert set(load(f"results/{name}").runs.status) == {"ok"}
    assert Catalog().description("experiment", name)


@pytest.mark.slow
def test_every_shipped_algorithm_runs_on_every_kind_of_task(lcs):
    done = lcs(
        "run", "algorithm=glob(*)", "env=woods1,at_least", "seeds=1", "budget.steps=200", "cluster=serial", "out=o"
    )
    assert done.status == 0, done.err
    assert len(load("o").runs) == 2 * len(Catalog().options("algorithm"))


@pytest.mark.parametrize(
    "text",
    [
        "# @package _global_\nalgorithm: {_target_: lcs_core.ZCS}\nenv: {slip: 0.2}",
        "\ufeff# @package _global_\nalgorithm: {_target_: lcs_core.ZCS}",
        "defaults: [zcs, /env@_global_.env: woods7]",
    ],
)
def test_an_option_cannot_change_the_options_that_it_is_swept_beside(lcs, text):
    write("conf/algorithm/mine.yaml", text)
    done = lcs("plan", "--config-dir", "conf", "algorithm=zcs,mine")
    assert (done.status, "reaches outside its group" in done.err) == (2, True), done.err
