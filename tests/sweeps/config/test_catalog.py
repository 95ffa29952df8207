"""A user's file that has the name of a built-in one, which a later release added."""

import shutil
from pathlib import Path

import pytest

from lcs_core import InputError
from lcs_core.store.schema import MAP_SOURCE
from lcs_sweeps.config import catalog, composition
from lcs_sweeps.config.request import read_request, request_of
from lcs_sweeps.planning.plan import make_plan
from support.sweeps import ids, planned, write

LATER = {
    "algorithm/newer.yaml": "_target_: lcs_core.QLearning",
    "algorithm/newer_slow.yaml": "defaults: [newer, _self_]\nbeta: 0.01",
    "env/forest.yaml": "_target_: lcs_core.GridWorld\ncells: maze6",
    "cluster/queue.yaml": "kind: local",
    "experiment/suite.yaml": "algorithm: [newer, newer_slow]\nenv: forest",
    "experiment/suites.yaml": "include: [suite]",
    "schedule/fast.yaml": "episodes: 5",
}


@pytest.fixture(autouse=True)
def later_release(tmp_path, monkeypatch):
    folder = shutil.copytree(catalog._BUILT_IN, tmp_path / "shipped")
    for place, text in LATER.items():
        write(folder / place, text)
    monkeypatch.setattr(catalog, "_BUILT_IN", folder)
    monkeypatch.setattr(composition, "_ALSO_BUILT_IN", f"hydra.searchpath=[file://{folder}]")
    monkeypatch.chdir(tmp_path)
    write("conf/algorithm/newer.yaml", "defaults: [zcs, _self_]\ntau: 0.3")
    write("conf/env/forest.yaml", "defaults: [maze4, _self_]")


def test_the_users_option_wins_also_where_another_of_theirs_builds_on_it():
    write("conf/schedule/fast.yaml", "beta: 0.9")
    write("conf/algorithm/mine.yaml", "defaults: [newer, /schedule@_here_: fast, /blank@_here_, _self_]")
    write("conf/blank.yaml", "# nothing yet")
    write("conf/cluster/queue.yaml", "kind: serial")
    plan = planned("algorithm=newer,mine", "env=forest", config_dir="conf")
    assert [c.config_id for c in plan.configs] == ids("algorithm.tau=0.3", "algorithm.beta=0.2,0.9", "env=maze4")
    used = ["algorithm/mine", "algorithm/newer", "blank", "env/forest", "schedule/fast"]
    assert list(plan.sources) == [f"{place}.yaml" for place in used]
    assert read_request(["cluster=queue"], "conf").cluster.kind == "serial"


def test_built_in_experiments_and_presets_keep_meaning_the_built_ins():
    write("conf/experiment/suite.yaml", "env: forest")
    assert ids("experiment=suite", config_dir="conf") == ids("env=maze4")
    built_in = ids("algorithm=q_learning", "algorithm.beta=0.2,0.01", "env=maze6")
    assert ids("experiment=suites", config_dir="conf") == built_in


def test_a_prefix_chooses_the_built_in_option_and_a_glob_the_users():
    both = planned("algorithm=newer,builtin:newer,builtin:zcs", config_dir="conf").configs
    assert [c.config_id for c in both] == ids("algorithm.tau=0.3") + ids("algorithm=q_learning,zcs")
    assert catalog.Catalog("conf").choices("algorithm", "builtin:zcs") == ["zcs"]
    assert ids("env=glob(*forest)", config_dir="conf") == ids("env=maze4")


def test_a_built_in_preset_never_builds_on_the_users_file():
    write("conf/algorithm/mine.yaml", "defaults: [newer_slow]")
    with pytest.raises(
        InputError, match=r"newer\.yaml hides the built-in file on which the built-in algorithm/newer_slow"
    ):
        ids("algorithm=mine", config_dir="conf")


def test_a_users_file_that_is_not_read_is_pointed_out():
    assert "add --config-dir conf" in planned("env=forest").warnings[0]
    Path("conf/env/forest.yaml").rename("conf/env/forest.yml")
    with pytest.raises(InputError, match=r"end in \.yaml"):
        ids("env=forest", config_dir="conf")


def test_show_takes_a_file_before_a_name(lcs):
    write("forest", "O.F.O")
    assert "O.F.O" in lcs("show", "forest").out


def test_a_default_is_the_built_in_option_whatever_the_user_has_under_its_name():
    write("conf/env/woods1.yaml", "defaults: [maze4, _self_]")
    assert ids(config_dir="conf") == ids()
    assert ids("env=woods1", config_dir="conf") == ids("env=maze4")


def test_a_root_config_that_would_not_be_read_is_refused():
    write("conf/config.yaml", "seeds: 3")
    with pytest.raises(InputError, match=r"config\.yaml"):
        ids(config_dir="conf")


@pytest.mark.parametrize("file", ["up.YAML", "up.yml", "up.Yml", "up.yaml.txt"])
@pytest.mark.parametrize("with_suffix", [False, True])
def test_a_file_with_another_suffix_is_named(lcs, file, with_suffix):
    write(f"conf/experiment/{file}", "seeds: 2")
    done = lcs("plan", "--config-dir", "conf", f"experiment={file if with_suffix else 'up'}")
    assert (done.status, f"experiment/{file}" in done.err) == (2, True)


def test_a_forgotten_flag_or_a_short_extension_gets_a_hint(lcs):
    write("conf/experiment/mine.yaml", "seeds: 1")
    write("conf/experiment/short.yml", "seeds: 1")
    assert "--config-dir conf" in lcs("plan", "experiment=mine").err
    assert "end in .yaml" in lcs("plan", "--config-dir", "conf", "experiment=short").err


@pytest.mark.parametrize(("name", "source"), [("mine", "study/mine.yaml"), ("here.yaml", MAP_SOURCE + "here.yaml")])
def test_a_study_is_found_by_name_or_path_and_kept_among_the_sources(name, source):
    for file in ("conf/study/mine.yaml", "here.yaml"):
        write(file, "question: Why?")
    files = catalog.Catalog("conf")
    assert files.study(name)[1] == {"question": "Why?"}
    assert make_plan(request_of(files, {}, [])).sources == {source: b"question: Why?"}
    with pytest.raises(InputError, match="'mine'"):
        files.study("mien")
