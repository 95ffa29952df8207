"""Each example through `lcs`, from a copy of its folder, with a small budget."""

import shutil
from pathlib import Path

import pytest

from lcs_analysis import load

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def sweep(lcs, tmp_path):
    def runs(example, *overrides):
        shutil.copytree(EXAMPLES / example, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("results"))
        done = lcs("run", "--config-dir", "conf", *overrides, "cluster=serial", "seeds=2", "out=out")
        assert done.status == 0, done.out + done.err
        return load("out").runs

    return runs


def test_own_mazes_are_swept_and_told_apart(sweep):
    runs = sweep("own_maze", "experiment=my_mazes", "budget.episodes=20")
    assert runs["env"].value_counts().to_dict() == {"two_rooms": 8, "spiral": 8}
    assert runs["optimal_steps"].nunique() == 4


def test_the_variant_is_swept_beside_zcs(sweep):
    runs = sweep("zcs_variant", "experiment=epsilon_or_roulette", "budget.episodes=20")
    assert runs["algorithm"].value_counts().to_dict() == {"epsilon_zcs": 4, "zcs": 2}
    assert set(runs["algorithm.epsilon"].dropna()) == {0.1, 0.3}


def test_the_variant_of_xcs_is_swept_beside_xcs(sweep):
    runs = sweep("xcs_variant", "experiment=tournament_size", "budget.episodes=20")
    assert runs["algorithm"].value_counts().to_dict() == {"tournament_xcs": 6, "xcs": 4}


def test_the_own_environment_takes_parameters_from_its_file_and_the_command(sweep):
    runs = sweep("own_environment", "env=corridor", "env.gust=0", "algorithm=q_learning", "budget.episodes=200")
    assert runs["greedy_steps"].tolist() == [7, 7]


def test_xcs_is_compared_with_the_built_ins_in_one_report(sweep, lcs):
    runs = sweep("xcs", "experiment=maze4_comparison", "budget.steps=500")
    names = {"xcs", "zcs", "yacs", "q_learning"}
    assert set(runs["algorithm"]) == names
    assert runs["greedy_loops"].notna().all()
    assert lcs("verify", "out").status == 0
    assert lcs("report", "out").status == 0
    report = Path("out/report.html").read_text(encoding="utf-8")
    assert all(name in report for name in names)
