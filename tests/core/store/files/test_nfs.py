import errno
import os
from pathlib import Path

import pytest

from lcs_analysis import load
from lcs_core.store.files.filesystem import LocalFiles
from lcs_sweeps import sweep
from support.sweeps import QUICK, write


def go_stale(monkeypatch, method, meanwhile=lambda path: None, times=1):
    """The next calls of this method of `Path` on a file in runs/ fail as on NFS."""
    real, left = getattr(Path, method), [times]

    def stale(path, **options):
        if path.parent.name == "runs" and left[0]:
            left[0] -= 1
            meanwhile(path)
            raise OSError(errno.ESTALE, os.strerror(errno.ESTALE))
        return real(path, **options)

    monkeypatch.setattr(Path, method, stale)


@pytest.fixture
def files(tmp_path):
    write(tmp_path / "runs/a", "content")
    return LocalFiles(tmp_path)


@pytest.mark.slow
def test_a_shard_that_another_host_compacts_away_loses_no_run(lcs, monkeypatch):
    for seeds in (2, 4):
        sweep([*QUICK, f"seeds={seeds}", "out=out"], quiet=True)
    compactions = []
    go_stale(monkeypatch, "read_bytes", lambda path: compactions.append((lcs("compact", "out").status, path.exists())))
    assert sorted(load("out").runs.seed) == [0, 1, 2, 3]
    assert compactions == [(0, False)]


def test_a_file_that_was_replaced_is_read_again(files, monkeypatch):
    go_stale(monkeypatch, "read_bytes")
    assert files.read("runs/a") == b"content"


def test_a_file_that_stays_stale_is_not_taken_for_removed(files, monkeypatch):
    go_stale(monkeypatch, "read_bytes", times=100)
    with pytest.raises(OSError, match=os.strerror(errno.ESTALE)):
        files.read("runs/a")


@pytest.mark.parametrize(
    ("method", "action", "name", "expected"),
    [("stat", "exists", "runs/a", False), ("stat", "times", "runs", {}), ("unlink", "delete", "runs/a", None)],
)
def test_a_file_that_another_host_removes_is_gone(files, monkeypatch, method, action, name, expected):
    go_stale(monkeypatch, method, os.remove)
    assert getattr(files, action)(name) == expected
