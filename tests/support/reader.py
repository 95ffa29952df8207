"""Does what a page of the manual or a notebook tells its reader to, in the current folder and with a small budget.

As a program, it follows the tutorial and its notebook with whichever lcs-sweeps its Python has.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from lcs_sweeps.cli import main
from lcs_sweeps.scheduling import sweep
from lcs_sweeps.searching import search
from lcs_sweeps.studies import study
from support.docs import steps_of
from support.slurm_stand_in import StandIn
from support.sweeps import write


def shrink(monkeypatch, seeds=lambda overrides: 2):
    """Make every sweep, search and study brief. One that is meant for SLURM still goes there."""
    prepare, read_request, design = sweep.prepare, search.read_request, study.StudyDesign

    def brief(overrides):
        serial = [] if "cluster=slurm" in overrides else ["cluster=serial"]
        return [*overrides, *serial, f"seeds={seeds(overrides)}", "budget.episodes=30", "budget.steps=600"]

    small = ["search.runs=30", "search.round_size=4"]
    monkeypatch.setattr(sweep, "prepare", lambda overrides, *others: prepare(brief(overrides), *others))
    monkeypatch.setattr(search, "read_request", lambda given, folder: read_request([*brief(given), *small], folder))
    tuning = ["tuning.runs=20", "tuning.round_size=4", "tuning.repeats=2"]
    monkeypatch.setattr(
        study, "StudyDesign", lambda name, given, *others: design(name, [*brief(given), *tuning], *others)
    )


def follow_page(page):
    variables = {}
    for kind, *details in steps_of(page):
        if kind == "file":
            write(*details)
        elif kind == "python":
            exec(compile(details[0], page.name, "exec"), variables)
        elif kind == "lcs":
            assert main(details[0]) == 0, details[0]
        elif details[0][0] == "cd":
            os.chdir(details[0][1])
        else:
            subprocess.run(details[0], check=True)


def follow_notebook(notebook):
    variables = {}
    for cell in json.loads(notebook.read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            python = "".join(line for line in cell["source"] if not line.startswith("%"))
            exec(compile(python, f"{notebook.name}, {cell['id']}", "exec"), variables)


if __name__ == "__main__":
    page, notebook = map(Path, sys.argv[1:])
    with pytest.MonkeyPatch.context() as patch:
        StandIn(Path.cwd() / "slurm", patch)
        shrink(patch, seeds=lambda overrides: 3 if "cluster=slurm" in overrides else 2)
        for folder, follow, file in (("page", follow_page, page), ("notebook", follow_notebook, notebook)):
            Path(folder).mkdir()
            with pytest.MonkeyPatch.context() as inside:
                inside.chdir(folder)
                follow(file)
