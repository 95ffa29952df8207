from pathlib import Path

import pytest

from lcs_core import InputError
from lcs_sweeps.config.catalog import Catalog
from lcs_sweeps.config.request import read_request, request_of
from lcs_sweeps.planning.plan import make_plan
from support.sweeps import QUICK, assert_refused, ids, write


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ("cluster=serail", ["did you mean 'serial'"]),
        ("cluster.worker=2", ["did you mean 'cluster.workers'"]),
        ("cluster=serial,local", ["cluster takes one value"]),
        ("algorithm.tau", ["KEY=VALUE"]),
        ("seeds=0", ["seeds"]),
        ("seeds=2.5", ["seeds"]),
        ("seeds=[-1]", ["seeds"]),
        ("seeds=[]", ["seeds"]),
        ("seeds=range(5,5)", ["seeds", "empty"]),
        ("out=", ["out is empty"]),
        ("env=map", ["env.path"]),
        ("env.path=a.txt", ["env=map"]),
        ("env=map env.path=absent.txt", ["absent.txt"]),
        ("env=multiplexer env.bits=7", ["env.bits", "6, 11, 20"]),
        ("env=gymnasium", ["env.id"]),
        ("cluster=remote", ["cluster.address"]),
        ("cluster=remote cluster.address=local", ["cluster.address", "HOST:PORT"]),
        ("cluster=local cluster.address=127.0.0.1:1", ["cluster=remote"]),
        ("env=map env.path=~nobody_here/a.txt", ["~nobody_here/a.txt"]),
        ("env=map env.path=[a.txt,b.txt]", ["env.path=a.txt,b.txt"]),
        ("algorithm.tau=0, seeds=1", ["no spaces"]),
        ("--config-dir ~nobody_here", ["no such folder"]),
        pytest.param("seeds=" + "9" * 5000, ["seeds"], id="5000 digits"),
        ("--config-dir absent", ["absent", "no such folder"]),
    ],
)
def test_a_bad_request_is_refused_by_name(lcs, overrides, expected):
    assert_refused(lcs, overrides, expected)


def test_a_folder_with_files_that_ours_would_mix_with_is_refused(lcs):
    notes = write("mine/runs/notes.txt", "keep me")
    done = lcs("run", *QUICK, "out=mine")
    assert (done.status, "not a result folder" in done.err) == (2, True)
    assert [path for path in Path("mine").rglob("*") if path.is_file()] == [notes]


@pytest.mark.parametrize("out", ["file", "file/below"])
def test_out_that_cannot_be_a_folder_is_refused(lcs, out):
    write("file", "keep me")
    assert lcs("run", *QUICK, f"out={out}").status == 2
    assert Path("file").read_text() == "keep me"


@pytest.mark.parametrize("command", ["status", "verify", "resume", "report"])
def test_a_folder_that_holds_no_results_is_named(lcs, command):
    done = lcs(command, "nowhere")
    assert (done.status, "nowhere is not a result folder" in done.err) == (2, True)
    assert not Path("nowhere").exists()


@pytest.mark.parametrize("name", ["2024", "010", "a,b", "résultats (1)", "a=b"])
def test_out_is_taken_as_typed(name):
    assert read_request([f"out={name}"]).out == Path(name)


def layered(*layers, overrides=()):
    labelled = {f"layer {number}": layer for number, layer in enumerate(layers, 1)}
    return make_plan(request_of(Catalog(), labelled, overrides))


def test_later_layers_win_and_the_overrides_win_over_all():
    shared = {"env": ["woods1", "woods7"], "budget": {"episodes": 50}, "algorithm.tau": 0.3, "seeds": 2}
    plan = layered(shared, {"algorithm.tau": "range(0,0.2,0.1)", "seeds": 5}, overrides=["budget.episodes=7"])
    assert [each.config_id for each in plan.configs] == ids(
        "env=woods1,woods7", "algorithm.tau=0,0.1", "budget.episodes=7"
    )
    assert plan.runs == 20


@pytest.mark.parametrize(
    ("layers", "place"),
    [
        ([{"algorithm.tua": 0}, {"algorithm": "zcs"}], "layer 1"),
        ([{"algorithm.tau": 2}, {"algorithm.beta": 0.5}], "layer 1"),
        ([{"algorithm.tau": 0}, {"algorithm.tau": 2}], "layer 2"),
        ([{"seeds": 2}, {"algorithm": "random", "algorithm.tau": 0}], "layer 2"),
        ([{"seeds": 2}, {"algorithm": "zsc"}], "layer 2"),
        ([{"seeds": 0}, {"algorithm": "zcs"}], "layer 1"),
        ([{"sedes": 2}, {}], "layer 1"),
        ([{}, {"algorithm.tau": []}], "layer 2"),
        ([{}, {"algorithm.tau": "interval(0,2)", "samples": 2}], "layer 2"),
        ([{"cluster.workers": 0}, {}], "layer 1"),
        ([{"protocol.learn": False}, {}], "layer 1"),
        ([{}, {"include": ["absent"]}], "layer 2"),
    ],
)
def test_an_error_starts_with_the_place_of_its_key(layers, place):
    with pytest.raises(InputError, match=f"^{place}: (?!layer)"):
        layered(*layers)


def test_a_typed_mistake_is_not_laid_on_a_layer():
    with pytest.raises(InputError, match=r"^algorithm\.tau"):
        layered({"algorithm.tau": 0}, overrides=["algorithm.tau=2"])


def test_a_shared_parameter_is_left_out_for_a_later_layers_algorithm_that_lacks_it():
    plan = layered({"algorithm.theta_ga": 50}, {"algorithm": "zcs"})
    assert [each.config_id for each in plan.configs] == ids()
    assert "algorithm.theta_ga" in plan.warnings[0]
