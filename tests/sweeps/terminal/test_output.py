"""What the terminal is told, and what happens when it stops listening."""

import errno
import os
import pty
import sys
from unittest import mock

import pytest

import lcs_core
from lcs_core import jit
from lcs_sweeps.terminal import notices
from lcs_sweeps.terminal.display import note, say
from lcs_sweeps.terminal.progress import Progress


@pytest.mark.parametrize("quiet", [False, True])
def test_workers_notices_are_given_once_and_quiet_keeps_only_the_warnings(capsys, monkeypatch, quiet):
    monkeypatch.setattr(notices, "_state", notices._State())
    with Progress("Running", 1, quiet):
        for _ in range(3):
            notices.relay("[lcs notice] Compiling it.\nprinted\n[lcs notice] Cannot write.\n")
    said = [line for line in capsys.readouterr().err.splitlines() if not line.startswith("Running")]
    assert said == ["Compiling it.", "Cannot write.", "printed", "printed", "printed"][quiet:]


def test_a_quiet_round_of_a_command_that_is_not_quiet_still_says_compiling(capsys, monkeypatch):
    monkeypatch.setattr(notices, "_state", notices._State())
    with notices.filtered(quiet=False), Progress("Running", 1, quiet=True):
        notices.relay("[lcs notice] Compiling it.\n")
    assert capsys.readouterr().err == "Compiling it.\n"


def test_a_terminal_that_is_closed_under_the_bar_ends_nothing(monkeypatch):
    window, terminal = pty.openpty()
    with os.fdopen(terminal, "w") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stream)
        with Progress("Running", 2, quiet=False) as progress:
            os.close(window)
            note("A run failed")
            progress.advance(2)
            progress.refresh()
        assert os.path.samestat(os.fstat(terminal), os.stat(os.devnull))  # noqa: PTH116


def test_a_full_disk_loses_a_note_but_an_answer_that_is_lost_is_an_error(monkeypatch):
    full = mock.Mock(write=mock.Mock(side_effect=OSError(errno.ENOSPC, "full")), fileno=mock.Mock(side_effect=OSError))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", full)
        patch.setattr(sys, "stdout", full)
        note("progress")
        with pytest.raises(OSError, match="full"):
            say("the table")


def test_the_rate_leaves_out_compilation_while_it_lasts_and_afterwards(monkeypatch, capsys):
    clock = mock.Mock(return_value=0)
    monkeypatch.setattr("lcs_sweeps.terminal.progress.time", mock.Mock(monotonic=clock))

    def line_at(second):
        clock.return_value = second
        progress.refresh()
        return capsys.readouterr().err

    with Progress("Running", 100, quiet=False) as progress:
        for clock.return_value in (1, 2):
            progress.advance(10)
        assert "10.00 runs/s, 0:00:08" in line_at(20)
        progress.restart_rate()
        for clock.return_value in (30, 32):
            progress.advance(10)
        assert "5.00 runs/s, 0:00:12" in line_at(32)


def test_only_a_run_that_loads_code_restarts_the_rate(lcs, monkeypatch):
    def run(*arguments, seed, **settings):
        if seed == 0:
            jit.registry.seconds += 1e-3
        return real(*arguments, seed=seed, **settings)

    command, real = ("run", "algorithm=random", "budget.episodes=2", "cluster=serial", "-q"), lcs_core.run
    lcs(*command, "seeds=1", "out=warm")
    monkeypatch.setattr(lcs_core, "run", run)
    monkeypatch.setattr(Progress, "restart_rate", restart := mock.Mock())
    assert lcs(*command, "seeds=20", "out=o").status == 0
    assert restart.call_count == 1
