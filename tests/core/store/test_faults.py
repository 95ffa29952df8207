"""Whatever happens to a command or to its disk, the folder stays right and the message names the cause."""

import contextlib
import errno
import fcntl
import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lcs_analysis import load
from lcs_core.store.files.filesystem import STAGING, LocalFiles
from lcs_core.store.reader import Store
from lcs_core.store.stored_runs import StoredRuns
from lcs_sweeps import SweepError, sweep
from lcs_sweeps.scheduling.sweep import complete, prepare
from support.stores import every_row
from support.sweeps import QUICK, ROOT, shards

RULES = (*QUICK, "record.population=true", "algorithm.population_size=10")
OPERATIONS = [
    *((LocalFiles, name) for name in ("exists", "names", "times", "read", "write", "delete", "make_folder")),
    *((os, name) for name in ("fsync", "replace")),
    (fcntl, "flock"),
]


def run(*overrides):
    return sweep([*RULES, *overrides], quiet=True)


@contextlib.contextmanager
def failing(turn, is_lasting):
    """That file operation fails; or it and all after it, as when the process has died. Yields those that did."""
    turns, failed = itertools.count(), []

    def counted(real):
        def operation(*arguments, **options):
            if next(turns) == turn or (failed and is_lasting):
                failed.append(real.__name__)
                raise OSError(errno.EIO, os.strerror(errno.EIO))
            return real(*arguments, **options)

        return operation

    with pytest.MonkeyPatch.context() as patch:
        for owner, name in OPERATIONS:
            patch.setattr(owner, name, counted(getattr(owner, name)))
        yield failed


def seeds_in(folder):
    stored_runs = StoredRuns(Store(folder))
    assert not stored_runs.damaged
    return {seed for seeds in stored_runs.seeds.values() for seed in seeds.tolist()}


@pytest.mark.slow
def test_each_of_the_writers_file_operations_may_fail(lcs):
    expected, request, met = every_row(run("seeds=1", "out=whole")), prepare([*RULES, "seeds=1", "out=o"], None), set()
    for turn in itertools.count():
        shutil.rmtree("o", ignore_errors=True)
        with failing(turn, is_lasting=False) as failed, contextlib.suppress(SweepError):
            complete(*request, quiet=True)
            assert failed in ([], ["flock"], ["delete"])  # but for a lock and the sign, no failure goes unreported
        if not failed:
            break
        met.add(failed[0])
        complete(*request, quiet=True)
        assert (every_row("o"), list(Path("o", STAGING).iterdir())) == (expected, []), (turn, failed)
    assert met >= {"exists", "names", "read", "write", "make_folder", "fsync", "replace", "flock"}


@pytest.mark.slow
def test_each_of_the_compactors_file_operations_may_fail(lcs):
    expected, met = every_row(run("out=whole")), set()
    shutil.copytree(run("seeds=[1,2]", "out=b"), run("seeds=[0,1]", "out=a"), dirs_exist_ok=True)
    for turn in itertools.count():
        shutil.rmtree("o", ignore_errors=True)
        shutil.copytree("a", "o")
        with failing(turn, is_lasting=True) as failed:
            done = lcs("compact", "o")
        if not failed:
            break
        met.add(failed[0])
        if done.status == 0:
            assert failed == ["delete"]  # of its sign, when all was done
        else:
            assert (done.status, "Input/output error" in done.err) == (1, True), (turn, failed)
        assert seeds_in("o") == {0, 1, 2}, (turn, failed)
        assert (lcs("compact", "o", "--grace", "0").status, every_row("o")) == (0, expected), (turn, failed)
    assert met >= {"exists", "names", "times", "read", "write", "delete", "fsync", "replace", "flock"}


def survives_a_crowd(lcs, out, kills, seeds):
    overrides = [*RULES, "algorithm.tau=0,0.1", f"seeds={seeds}"]
    command = [sys.executable, "-m", "support.crowd", out, str(kills), *overrides]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": str(ROOT / "tests")}, capture_output=True, text=True)
    assert (done.returncode, "killed a writer" in done.stdout) == (0, True), done.stderr
    assert lcs("compact", out).status == 0
    assert every_row(out) == every_row(sweep([*overrides, "out=serial"], quiet=True))
    assert (len(Store(out).shards()), len(Store(out).plans())) == (1, 1)
    print(done.stdout)


@pytest.mark.slow
def test_eight_writers_are_killed_at_random_beside_a_compactor_and_a_reader(lcs):
    survives_a_crowd(lcs, "o", kills=12, seeds=24)


def test_eight_writers_are_killed_at_random_in_a_bucket(lcs, bucket, request):
    size = 4 if request.node.get_closest_marker("cluster") else 1  # moto is slow
    survives_a_crowd(lcs, f"{bucket}/o", kills=4 * size, seeds=8 * size)


@pytest.mark.parametrize("when", ["plans/", "curves/", "runs/"])
def test_a_folder_that_is_deleted_during_a_sweep_is_named_as_the_cause(lcs, monkeypatch, when):
    real = LocalFiles.write

    def write(files, name, content):
        if name.startswith(when):
            shutil.rmtree("o")
        real(files, name, content)

    monkeypatch.setattr(LocalFiles, "write", write)
    done = lcs("run", *QUICK, "out=o")
    assert (done.status, "o was deleted or moved" in done.err, "intact" in done.err) == (1, True, False)
    assert not Path("o").exists()


@pytest.mark.parametrize("command", [["run", *RULES, "out=o"], ["resume", "o", "cluster=serial"], ["compact", "o"]])
@pytest.mark.slow
def test_a_missing_marker_hinders_no_reader_and_a_writer_restores_it(lcs, command):
    marker = run("out=o").path / "store.json"
    content = marker.read_text()
    marker.unlink()
    done = lcs("status", "o")
    assert (done.status, "store.json is missing" in done.out, len(load("o").runs)) == (0, True, 3)
    assert (lcs(*command).status, marker.read_text()) == (0, content)


def test_a_newer_format_is_refused_without_its_marker_too(lcs, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("lcs_core.store.schema.FORMAT", 99)
        (run("out=o").path / "store.json").unlink()
    assert "format 99, which is newer" in lcs("resume", "o").err


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EDQUOT])
@pytest.mark.slow
def test_a_full_disk_is_no_bad_input(lcs, monkeypatch, number):
    def full(*_, **__):
        raise OSError(number, os.strerror(number))

    run("out=o")
    run("seeds=4", "out=o")
    monkeypatch.setattr(os, "replace", full)
    commands = ["merge new o", "export o x.csv", "compact o", f"run {' '.join(QUICK)} out=fresh"]
    for command in [*commands, f"run {' '.join(QUICK)} out=o", "report o"][: 5 + (number == errno.ENOSPC)]:
        done = lcs(*command.split())
        assert (done.status, os.strerror(number) in done.err) == (1, True), command
    with pytest.raises(SweepError):
        run("out=fresh")
    assert len(load("o").runs) == 4


@pytest.mark.slow
def test_a_place_that_cannot_be_written_to_is_bad_input(lcs):
    run("out=o")
    for command in ("run out=o/store.json/x", "merge o/store.json/x o", "export o o/store.json/x.csv"):
        assert lcs(*command.split()).status == 2, command


@pytest.mark.slow
def test_resuming_without_a_plan_says_so(lcs):
    run("out=o")
    run("env=maze4", "out=o")
    shards("o", "plans")[0].unlink()
    done = lcs("resume", "o", "-q", "cluster=serial")
    assert (done.status, "plans/ is gone" in done.err) == (2, True)
    shutil.rmtree("o/plans")
    done = lcs("resume", "o", "cluster=serial")
    assert (done.status, "nothing in plans/" in done.err) == (2, True)
