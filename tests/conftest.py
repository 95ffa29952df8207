import os
import secrets
from pathlib import Path
from typing import NamedTuple

import pytest

from lcs_sweeps.cli import main
from support.folders import Folder

# Ray lowers its workers' priority, and the tests that run beside them would starve them.
os.environ["RAY_worker_niceness"] = "0"  # noqa: SIM112 (Ray's spelling)


def pytest_collection_modifyitems(config, items):
    for item in items:
        # Conditions that are trees compile all of ZCS a second time, so the cases that are named for them are slow.
        if item.path.name == "test_trees.py" or "_tree" in item.name or "trees" in item.name:
            item.add_marker(pytest.mark.slow)
        if item.path.is_relative_to(Path(__file__).with_name("cluster")):
            item.add_marker(pytest.mark.cluster)
    if "cluster" not in config.option.markexpr:  # they run only when they are asked for by name
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("cluster")])
        items[:] = [item for item in items if not item.get_closest_marker("cluster")]


def pytest_terminal_summary(terminalreporter):
    """A machine that cannot host the cluster tests must not seem to have passed them."""
    skipped = [report for report in terminalreporter.stats.get("skipped", []) if "cluster" in report.keywords]
    if skipped:
        terminalreporter.section(f"CLUSTER TESTS THAT DID NOT RUN: {len(skipped)}", "!", red=True, bold=True)
        for reason in sorted({report.longrepr[2] for report in skipped}):
            terminalreporter.line(reason)


@pytest.fixture(autouse=True)
def own_account(tmp_path_factory, monkeypatch):
    """Each test starts with no code that its account has run."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.getbasetemp() / "state" / secrets.token_hex(8)))


class Finished(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def lcs(tmp_path, monkeypatch, capsys):
    """The command `lcs`, in this process, with an empty folder as the current one."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        capsys.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as error:  # from argparse
            status = error.code
        return Finished(status, *capsys.readouterr())

    return call


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "sweep")
