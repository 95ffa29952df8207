"""The product as users install it, away from the checkout. The dependencies are borrowed from the tests' Python."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pandas as pd
import pytest
import yaml

from lcs_analysis import load
from support.clusters import loopback_cluster
from support.docs import steps_of, write_files
from support.sweeps import ROOT, Driver, assert_same_results, write

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("install")]

PIP = ["-m", "pip", "--disable-pip-version-check", "--quiet"]
OFFLINE = ["--no-deps", "--no-index", "--no-build-isolation"]
GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]

STUDY = """
env: woods1
budget.episodes: 200
seeds: 10
arms:
  paper: {algorithm: zcs}
  tuned: {algorithm: zcs, tune: search_zcs}
tuning: {runs: 20, round_size: 4, repeats: 2}
claims:
  learns: {says: ZCS beats the 28 steps of a random walk., arm: paper, range: [null, 28]}
"""


def call(*command, cwd=None, env=None):
    done = subprocess.run([*map(str, command)], cwd=cwd, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(folder, what):
    venv.create(folder, symlinks=True)
    python = folder / "bin/python"
    site = call(python, "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").strip()
    write(Path(site, "dependencies.pth"), str(Path(pytest.__file__).parents[1]))
    call(python, *PIP, "install", *OFFLINE, "--ignore-installed", what)
    assert call(python, "-c", "import lcs_core; print(lcs_core.__file__)", cwd=folder).startswith(str(folder))
    return folder / "bin"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in ("lcs_core", "analysis", "sweeps", "conf"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for arguments in (["init"], ["add", "."], ["commit", "-m", "All"]):
        call(*GIT, *arguments, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def from_wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(sys.executable, *PIP, "wheel", *OFFLINE, "--wheel-dir", folder, source)
    return install(folder / "venv", next(folder.glob("*.whl")))


def study_among_the_users_files(programs, folder):
    for name in ("analysis.py", "sweeps.py", "conf/__init__.py"):
        write(folder / name, "raise SystemExit('the user\\'s own file was imported')")
    write(folder / "conf/algorithm/zcs.yaml", "not: ours")
    write(folder / "mine.yaml", STUDY)
    assert "reproduced" in call(programs / "lcs", "study", "mine.yaml", "cluster=serial", "out=o", cwd=folder)
    assert (folder / "o/report.html").exists()
    return load(folder / "o")


def test_the_wheel_runs_a_study_in_a_folder_with_the_users_own_analysis_and_conf(from_wheel, tmp_path):
    assert set(study_among_the_users_files(from_wheel, tmp_path).runs.status) == {"ok"}


def test_the_tutorial_and_its_notebook_do_one_study_from_the_wheel(from_wheel, tmp_path):
    files = ROOT / "docs/tutorial.md", ROOT / "examples/tutorial.ipynb"
    with_support = os.environ | {"PYTHONPATH": str(ROOT / "tests")}
    output = call(from_wheel / "python", "-m", "support.reader", *files, cwd=tmp_path, env=with_support)
    assert "all are identical" in output

    page, notebook = tmp_path / "page", tmp_path / "notebook"
    made = ["results/sweep/report.html", "heat.png", "results/gap/tables/means.tex", "results/gap/figures/gap.pdf"]
    assert [name for name in made if not (page / name).exists()] == []
    assert_same_results(notebook / "results/sweep", page / "results/sweep")
    unpacked, written = (yaml.safe_load(file.read_bytes()) for file in (page / "again/gap.yaml", notebook / "gap.yaml"))
    assert unpacked == written

    grown, before_slurm = (pd.read_csv(folder / "results/gap/arms.csv") for folder in (page, notebook))
    assert list(grown.config_ids) == list(before_slurm.config_ids)
    assert [set(arms.query("unit == 'run'").n) for arms in (before_slurm, grown)] == [{2}, {3}]
    assert list((page / "results/gap/logs").iterdir())


def test_the_wheel_has_every_file_of_the_packages(from_wheel, source):
    site = next(from_wheel.parent.glob("lib/*/site-packages"))
    folders = {"lcs_core": "lcs_core", "analysis": "lcs_analysis", "sweeps": "lcs_sweeps", "conf": "lcs_sweeps/conf"}
    for folder, installed in folders.items():
        files = [path.relative_to(source / folder) for path in (source / folder).rglob("*") if path.is_file()]
        assert [file for file in files if not (site / installed / file).exists()] == []


def test_an_install_from_a_git_url_runs_a_study_and_records_its_commit(source, tmp_path):
    programs = install(tmp_path / "venv", f"git+{source.as_uri()}")
    (provenance,) = study_among_the_users_files(programs, tmp_path).provenance
    assert provenance["git_commit"] == call("git", "rev-parse", "HEAD", cwd=source).strip()


@pytest.mark.ray
def test_the_guides_plugin_runs_from_the_wheel_on_two_nodes_that_lack_its_folder(from_wheel, tmp_path, monkeypatch):
    guide, user = ROOT / "docs/extending.md", tmp_path / "user"
    write_files(guide, user)
    command = next(step[1] for step in steps_of(guide) if step[0] == "lcs" and step[1][0] == "run")
    python = str(from_wheel / "python")
    Driver(user, *command, "cluster=serial", f"out={tmp_path / 'serial'}", python=python).finish()

    monkeypatch.setattr(sys, "executable", python)  # the nodes start their workers with it
    with loopback_cluster() as cluster:
        remote = ("cluster=remote", f"cluster.address={cluster.address}", f"out={tmp_path / 'remote'}")
        with Driver(user, *command, *remote, python=python) as driver:
            driver.wait_for(lambda: "no workers" in driver.output)
            for file in [*user.rglob("*.py"), *user.rglob("*.yaml")]:
                file.unlink()
            for _ in range(2):
                cluster.add_node(num_cpus=1)
            driver.finish()
    assert_same_results(tmp_path / "remote", tmp_path / "serial")
