import shutil
import sys
from pathlib import Path

import pytest

from lcs_analysis import load
from lcs_sweeps import sweep
from lcs_sweeps.components import plugins
from support.sweeps import ROOT, WALKER, ids, write, write_walker

CORRIDOR = """
    from pathlib import Path
    from lcs_core import Spaces

    class Corridor:
        measure = "steps"

        def __init__(self, extra: int = 0, scale=1.0):
            from parts.rules import PRIZE

            self.length = int(Path(__file__).with_name("length.txt").read_text()) + extra
            self.prize, self.spaces = PRIZE * scale, Spaces((self.length + 1,), 1)

        def reset(self, seed=None):
            self.place = 0
            return (0,)

        def step(self, action):
            self.place += 1
            return (self.place,), self.prize * (self.place == self.length), self.place == self.length, False
"""


def write_corridor():
    write("corridor.py", CORRIDOR)
    write("parts/__init__.py", "")
    write("parts/rules.py", "from .numbers import PRIZE")
    write("parts/numbers.py", "PRIZE = 1000")
    write("length.txt", "3")
    write("conf/env/corridor.yaml", "_target_: corridor.Corridor\n_files_: [length.txt]")


def corridor_ids(*overrides):
    return ids("env=corridor", *overrides, config_dir="conf")


@pytest.mark.slow
def test_an_environment_is_swept_stored_and_replayed_without_its_folder(lcs):
    before = sys.modules.get("corridor")
    write_corridor()
    overrides = ["env=corridor", "env.extra=0,2", "algorithm=random", "budget.episodes=5", "seeds=2", "cluster=serial"]
    runs = load(sweep([*overrides, "out=o"], config_dir="conf")).runs
    assert (list(runs.final_steps), list(runs["env.extra"]), set(runs.env)) == (
        [3, 3, 5, 5],
        [0, 0, 2, 2],
        {"corridor"},
    )
    for name in ("parts", "conf"):
        shutil.rmtree(name)
    write("corridor.py", "raise SystemExit")
    assert lcs("verify", "o").status == 0
    assert sys.modules.get("corridor") is before


@pytest.mark.parametrize("file", ["corridor.py", "parts/numbers.py", "length.txt"])
def test_editing_the_code_its_imports_or_its_data_gives_new_ids(lcs, file):
    write_corridor()
    before = corridor_ids()
    Path(file).write_text(Path(file).read_text() + "\n")
    assert corridor_ids() != before


def test_ids_depend_on_neither_place_line_ends_nor_unrelated_files(lcs):
    write_corridor()
    before = corridor_ids()
    write("analysis.py", "raise SystemExit")
    Path("corridor.py").write_text(Path("corridor.py").read_text(), encoding="utf-8-sig", newline="\r\n")
    for name in ("corridor.py", "parts", "length.txt"):
        shutil.move(name, "conf/env")
    assert corridor_ids() == corridor_ids("env.scale=1") == before


@pytest.mark.slow
def test_an_edit_between_two_sweeps_of_one_process_is_run_and_never_pooled(lcs):
    write_corridor()
    overrides = ["env=corridor", "algorithm=random", "budget.episodes=5", "seeds=1", "cluster=serial", "out=o"]
    sweep(overrides, config_dir="conf")
    write("corridor.py", CORRIDOR.replace("+ extra", "+ extra + 1"))
    runs = load(sweep(overrides, config_dir="conf")).runs
    assert (list(runs.final_steps), runs.env_revision.nunique()) == ([3, 4], 2)
    assert lcs("verify", "o").status == 0


def test_opening_a_folder_never_runs_its_code(lcs, tmp_path):
    walker = write_walker()
    write("walker.py", WALKER + f"\n    open({str(tmp_path / 'imported')!r}, 'w').close()")
    assert lcs("run", *walker, "cluster=serial", "seeds=3", "out=o").status == 0
    Path("imported").unlink()
    plugins._unpacked.cache_clear()
    load("o").curves()
    for command in ("status o", "report o", "export o runs.csv", "merge joined o"):
        assert lcs(*command.split()).status == 0
    assert not Path("imported").exists()


@pytest.mark.parametrize(
    ("yaml", "source", "expected"),
    [
        ("pause: 1", "", "needs a line such as `_target_"),
        ("_target_: absent.Thing", "", "there is no absent.py"),
        ("_target_: walker.Walkr", WALKER, "did you mean 'Walker'"),
        ("_target_: lcs_core.ZSC", "", "did you mean 'ZCS'"),
        ("_target_: walker.Walker\npaus: 1", WALKER, "did you mean 'pause'"),
        ("_target_: walker.Walker\npause: soon", WALKER, "algorithm.pause must be a number"),
        ("_target_: walker.Walker\n_files_: [../x]", WALKER, "not a file inside"),
        ("_target_: walker.Walker", "class Walker(:", "line 1"),
        ("_target_: walker.Walker", "import absent_library", "absent_library' (walker.py, line 1)"),
        ("_target_: walker.Walker", "raise SystemExit(0)", "SystemExit"),
        ("_target_: walker.Walker", "class Walker: pass", "needs build("),
        ("_target_: walker.Walker", "def Walker(rate): pass", "needs a value for algorithm.rate"),
        ("_target_: random.Random", "", "belongs to Python"),
        ("defaults: [absent]", "", "absent"),
    ],
)
def test_a_faulty_plugin_is_refused_with_its_cause(lcs, yaml, source, expected):
    write("conf/algorithm/mine.yaml", yaml)
    write("walker.py", source)
    done = lcs("run", "--config-dir", "conf", "algorithm=mine", "cluster=serial")
    assert (done.status, expected in done.err) == (2, True), done.err


def test_a_target_that_takes_any_keyword_needs_a_plus_for_a_new_one(lcs):
    write("walker.py", WALKER + "\n    def make(**options):\n        return Walker(**options)")
    write("conf/algorithm/mine.yaml", "_target_: walker.make\npause: 0.0")
    command = ("plan", "--config-dir", "conf", "algorithm=mine")
    assert "1 configuration," in lcs(*command, "algorithm.pause=0,0.0").out
    assert "+algorithm.bad_seed" in lcs(*command, "algorithm.bad_seed=1,2").err
    assert "2 configurations" in lcs(*command, "+algorithm.bad_seed=1,2").out
    assert "finite" in lcs(*command, "+algorithm.bad_seed=nan").err


@pytest.mark.slow
def test_a_metric_cannot_replace_a_column_of_ours(lcs):
    walker = write_walker()
    write("walker.py", WALKER + "\n        def metrics(self):\n            return {'seed': 99, 'own': 1}")
    lcs("run", *walker, "cluster=serial", "seeds=1", "out=o")
    assert load("o").runs.loc[0, ["seed", "metric.seed", "own"]].tolist() == [0, 99, 1]


@pytest.mark.slow
def test_check_passes_a_sound_plugin_and_names_what_is_wrong_with_another(lcs):
    write_walker()
    write_corridor()
    for target in ("algorithm=walker", "walker", "walker.Walker", "env=corridor", "zcs"):
        assert lcs("check", "--config-dir", "conf", target).status == 0
    write("walker.py", WALKER.replace("random.Random(seed)", "random.Random()"))
    done = lcs("check", "walker.Walker")
    assert (done.status, "FAILED" in done.out) == (1, True)


@pytest.mark.slow
def test_xcsf_leaving_the_interpreter_over_a_misspelt_parameter_fails_only_its_own_runs(lcs):
    options = ("--config-dir", ROOT / "examples/xcs/conf", "algorithm=xcs,random", "+algorithm.pop_sise=100")
    done = lcs("run", *options, "budget.steps=50", "seeds=2", "cluster=serial", "out=o")
    runs = load("o").runs
    assert (done.status, list(runs.status)) == (1, ["failed", "failed", "ok", "ok"])
    assert "pop_sise" in runs.error[0]


@pytest.mark.slow
def test_a_subclass_with_its_own_constructor_runs_as_it_was_planned(lcs):
    write(
        "mine.py",
        """
        from __future__ import annotations
        from typing import TYPE_CHECKING
        from lcs_core import GridWorld

        if TYPE_CHECKING:
            from collections.abc import Sequence

        class Maze(GridWorld):
            def __init__(self, bits: int = 0, unused: Sequence[int] = (), **others):
                super().__init__(others.get("cells", "maze4"), bits)
    """,
    )
    write("conf/env/mine.yaml", "_target_: mine.Maze")
    options = ("--config-dir", "conf", "env=mine", "algorithm=random", "budget.episodes=1", "cluster=serial", "out=o")
    assert lcs("run", *options, "env.bits=1", "seeds=1").status == 0
    assert list(load("o").runs.optimal_steps) == [3.5]
    assert "a whole number" in lcs("plan", *options, "env.bits=0.5").err


def test_a_helper_anywhere_on_pythons_path_is_part_of_the_revision(lcs, monkeypatch):
    write_corridor()
    shutil.move("parts", write("elsewhere/README", "").parent)
    monkeypatch.syspath_prepend(Path("elsewhere").resolve())
    before = corridor_ids()
    write("elsewhere/parts/numbers.py", "PRIZE = 10")
    assert corridor_ids() != before


@pytest.mark.slow
def test_an_algorithm_and_an_environment_can_share_a_package(lcs):
    write("lab/__init__.py", "")
    write("lab/lazy.py", "")
    write("lab/walker.py", WALKER.replace("time.sleep(self.pause)", "from . import lazy"))
    write("lab/world.py", "from lcs_core import GridWorld\ndef make(): return GridWorld()")
    write("conf/algorithm/a.yaml", "_target_: lab.walker.Walker")
    write("conf/env/e.yaml", "_target_: lab.world.make")
    options = ("--config-dir", "conf", "algorithm=a", "env=e", "budget.episodes=1", "seeds=1", "cluster=serial")
    assert lcs("run", *options).status == 0
    assert lcs("check", "lab.world.make").out.startswith("env=")


def test_a_parameter_whose_default_is_an_array_can_be_set(lcs):
    write("walker.py", WALKER + "\n    import numpy\n    def make(weights=numpy.ones(2)):\n        return Walker()")
    write("conf/algorithm/mine.yaml", "_target_: walker.make")
    assert len(ids("algorithm=mine", "algorithm.weights=[1,1],[1,2]", config_dir="conf")) == 2


@pytest.mark.slow
def test_mending_a_plugin_leaves_its_folder_in_order(lcs):
    command = ("run", *write_walker(), "algorithm.fault=exception", "cluster=serial", "seeds=2", "out=o")
    assert lcs(*command).status == 1
    write("walker.py", WALKER.replace("1 / 0", "1"))
    assert lcs(*command).status == lcs("resume", "o", "cluster=serial").status == 0
    done = lcs("status", "o")
    assert (done.status, "1 failed" in done.out, "edited since" in done.out) == (0, True, True)
