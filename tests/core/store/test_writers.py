"""Several writers in one folder, and file systems that lack something."""

import errno
import fcntl
import os
import stat
from pathlib import Path

import pytest

from lcs_analysis import load
from lcs_core.store.files import locks
from lcs_core.store.files.filesystem import LocalFiles, open_files
from lcs_core.store.reader import Store
from lcs_core.store.stages import Goal, Stage
from lcs_core.store.writer import Writer
from lcs_sweeps import sweep
from support.sweeps import QUICK, assert_same_results, planned, shards


def run(*overrides):
    return sweep([*QUICK, *overrides], quiet=True)


def refusing(number):
    def refuse(*_):
        raise OSError(number, os.strerror(number))

    return refuse


def before_writing(monkeypatch, folder, action):
    """Do something once, at the moment when a writer is about to put its first file into that folder."""
    real, waiting = LocalFiles.write, [action]

    def write(files, name, content):
        if name.startswith(folder) and waiting:
            waiting.pop()()
        real(files, name, content)

    monkeypatch.setattr(LocalFiles, "write", write)


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ([], ["run", *QUICK, "out=o"], 2),
        ([], ["resume", "o", "cluster=serial"], 2),
        (["share=0/2"], ["resume", "o", "share=2/2", "cluster=serial"], 2),
        (["share=0/2"], ["run", *QUICK, "share=1/2", "out=o"], 0),
        ([], ["run", *QUICK, "env=maze4", "out=o"], 0),
    ],
)
@pytest.mark.slow
def test_only_a_second_command_for_the_same_work_is_refused(lcs, monkeypatch, first, second, status):
    seen = []
    before_writing(monkeypatch, "runs/", lambda: seen.append(lcs(*second)))
    run(*first, "out=o")
    assert (seen[0].status, "is locked" in seen[0].err) == (status, status == 2)
    assert lcs("status", "o").status == 0
    assert not list(Path("o", locks.LOCKS).iterdir())


@pytest.mark.parametrize("flock", [refusing(errno.ENOSYS), refusing(errno.ENOLCK), "within a host"])
def test_without_locks_both_go_on_and_a_run_counts_once(lcs, monkeypatch, flock):
    def second_writer():
        (uncommitted,) = shards("o", "curves")
        assert run("out=o").succeeded == 3
        assert uncommitted.exists()

    run("out=whole")
    monkeypatch.setattr(fcntl, "flock", flock if callable(flock) else lambda *_: None)
    before_writing(monkeypatch, "runs/", second_writer)
    assert run("out=o").succeeded == 3
    assert load("o").curves().equals(load("whole").curves())
    done = lcs("status", "o")
    assert (done.status, "3 done, 0 failed, 0 missing" in done.out) == (0, True)


def test_a_writer_that_was_taken_for_dead_restores_what_was_removed(lcs, monkeypatch):
    def tidy():
        with Writer(open_files("o")) as writer:
            writer.remove_leftovers(writer.uncommitted())
        assert not shards("o", "curves")

    before_writing(monkeypatch, "runs/", tidy)
    assert_same_results(run("out=o"), run("out=whole"))


def test_writers_that_start_together_leave_one_plan(lcs, monkeypatch):
    configs = planned(*QUICK).configs
    with Writer(open_files("o")) as early, Writer(open_files("o")) as late:
        real = late.add_assets
        monkeypatch.setattr(late, "add_assets", lambda assets: (early.add_plan(configs, {}, {}, Stage()), real(assets)))
        late.add_plan(configs, {}, {}, Stage())
    assert len(shards("o", "plans")) == 1


def test_each_stage_is_kept_once_with_its_plan(lcs):
    first, second = (Stage("round", "abc", goals=(Goal("knowledge", "more"),), details={"number": n}) for n in (1, 2))
    with Writer(open_files("o")) as writer:
        for stage in (first, first, second):
            writer.add_plan(planned(*QUICK).configs, {}, {}, stage)
    assert [stored.stage for stored in Store("o").stages()] == [first, second]


def test_a_file_system_that_cannot_sync_a_folder_works(lcs, monkeypatch):
    real = os.fsync
    monkeypatch.setattr(
        os, "fsync", lambda file: refusing(errno.EINVAL)() if stat.S_ISDIR(os.fstat(file).st_mode) else real(file)
    )
    assert (lcs("run", *QUICK, "out=o").status, lcs("merge", "all", "o").status) == (0, 0)
    assert len(load("all").runs) == 3
