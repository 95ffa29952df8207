"""A folder holds its tables, so that its runs can be made anywhere without the user's files."""

import shutil
from pathlib import Path

import pytest

from lcs_analysis import load
from support.slurm_stand_in import StandIn
from support.sweeps import assert_same_results, write
from support.tables import as_text, mixed_rows

pytestmark = pytest.mark.slow

SUITE = ("run", "algorithm=q_learning", "env=table", "env.path=data/*", "env.target=class", "env.ignore=[weight]")
SUITE += ("seeds=3", "budget.episodes=100")


@pytest.fixture
def serial(lcs):
    write("data/one.csv", as_text(mixed_rows(seed=1)))
    write("data/two.tsv", as_text(mixed_rows(seed=2), delimiter="\t"))
    assert lcs(*SUITE, "cluster=serial", "out=serial").status == 0
    assert load("serial").configs["env"].tolist() == ["one", "two"]


def test_the_shares_of_a_job_array_give_the_same_runs(lcs, serial, tmp_path, monkeypatch):
    StandIn(tmp_path / "bin", monkeypatch)
    assert lcs(*SUITE, "cluster=slurm", "cluster.jobs=2", "out=out").status == 0
    assert_same_results("out", "serial")


@pytest.mark.parametrize("bucket", ["moto"], indirect=True)
def test_a_bucket_is_verified_and_unpacked_without_the_files(lcs, serial, bucket, monkeypatch):
    assert lcs(*SUITE, "cluster=serial", f"out={bucket}/out").status == 0
    shutil.rmtree("data")
    assert lcs("verify", f"{bucket}/out", "cluster=serial").status == 0
    assert lcs("unpack", f"{bucket}/out", "again").status == 0
    monkeypatch.chdir("again")
    assert lcs(*SUITE, "cluster=serial", "out=out").status == 0
    assert_same_results("out", Path("../serial"))


def test_a_file_of_a_pattern_that_lacks_the_target_is_named(lcs, serial):
    write("data/three.csv", as_text(mixed_rows()).replace("class", "kind"))
    refused = lcs(*SUITE, "out=out")
    assert refused.status == 2
    assert "three.csv" in refused.err
