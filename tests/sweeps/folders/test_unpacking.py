import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

from lcs_analysis import load
from lcs_sweeps.folders.unpacking import _inside
from support.sweeps import write, write_walker

BRIEF = ("cluster=serial", "budget.episodes=5", "seeds=1", "out=o")


def follow(lcs, monkeypatch, printed):
    for program, *arguments in map(shlex.split, printed.splitlines()):
        if program == "cd":
            monkeypatch.chdir(*arguments)
        else:
            done = lcs(*arguments)
            assert done.status == 0, done.err


@pytest.mark.slow
@pytest.mark.parametrize("place", ["", "ABSOLUTE/"])
def test_an_archived_folders_command_can_be_given_again(lcs, monkeypatch, tmp_path, place):
    work = tmp_path / "work"
    write_walker(work)
    write(work / "conf/shared/slow.yaml", "beta: 0.1")
    write(work / "conf/algorithm/slow.yaml", "defaults: [zcs, /shared@_here_: slow]")
    write(work / "conf/experiment/study.yaml", "algorithm: [walker, slow]\nenv: map\nenv.symbols.empty: O")
    for name, cells in (("a", "TOOF"), ("same as a", "toof"), ("b", "TOFOT")):
        write(work / f"maps/{name}.txt", cells)
    monkeypatch.chdir(work)
    place = place.replace("ABSOLUTE", str(work))
    assert lcs("run", "-cd", f"{place}conf", "experiment=study", f"env.path={place}maps/*.txt", *BRIEF).status == 0
    archive = shutil.move("o", tmp_path / "archive")
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(work)

    follow(lcs, monkeypatch, lcs("unpack", archive, "again").out)
    again, first = (load(folder).runs.drop(columns=["cpu_s", "env.path"]) for folder in (tmp_path / "again/o", archive))
    pd.testing.assert_frame_equal(again, first, check_exact=True)
    assert len(first) == 4


def test_commands_between_which_a_file_was_edited_get_a_folder_each(lcs):
    for cells in ("F..", "F..."):
        write("m.txt", cells)
        lcs("run", "env=map", "env.path=m.txt", "algorithm=random", *BRIEF)
    assert [asset.suffix for asset in Path("o/assets").iterdir()] == [".txt", ".txt"]
    assert lcs("unpack", "o", "again").out.count("lcs run") == 2
    assert [Path(f"again/{number}/m.txt").read_text() for number in (1, 2)] == ["F..", "F..."]
    done = lcs("unpack", "o", "again")
    assert (done.status, "not an empty folder" in done.err) == (2, True)


@pytest.mark.parametrize("path", ["/etc/x", "//x", "../x", "a/../../x", "~/x"])
def test_nothing_is_written_outside_the_folder(path, tmp_path):
    assert (tmp_path / _inside(path)).resolve().is_relative_to(tmp_path / "elsewhere")
