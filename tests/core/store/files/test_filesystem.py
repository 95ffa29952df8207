"""No command removes or changes what is not ours, in a result folder or through a link in one."""

import os
from pathlib import Path

import pytest

from lcs_analysis import load
from lcs_core import InputError
from lcs_core.store.files.filesystem import LocalFiles
from support.sweeps import shards, write

SWEEP = ("algorithm=random", "budget.episodes=5", "cluster=serial")
FOLDERS = (".staging", ".locks", "runs", "curves", "populations", "plans", "assets", "shares", "damaged", "figures")
COMMANDS = (
    ("run", *SWEEP, "seeds=4", "out=o"),
    ("search", "algorithm=q_learning", "algorithm.gamma=0.3,0.9", "search.runs=40", *SWEEP[1:], "out=o"),
    ("resume", "o", "cluster=serial"),
    ("merge", "o", "other"),
    ("compact", "o", "--grace", "0"),
    ("verify", "o"),
    ("status", "o"),
    ("report", "o"),
)
HEX = "0123456789abcdef0123"
LIKE_OURS = {
    ".staging": f"lcs-draft-{HEX}",
    ".locks": f"writer-{HEX[:12]}-999999999-{HEX[:16]}",
    "curves": f"part-{HEX}.parquet",
    "populations": f"part-{HEX}.parquet",
}


def snapshot(paths):
    return {path: path.readlink() if path.is_symlink() else path.read_bytes() for path in paths}


@pytest.fixture
def folder(lcs):
    for seeds, out in (("[0]", "o"), ("[1]", "o"), ("[7]", "other")):
        assert lcs("run", *SWEEP, f"seeds={seeds}", f"out={out}").status == 0


@pytest.mark.slow
@pytest.mark.usefixtures("folder")
def test_every_command_leaves_a_users_files_and_links(lcs):
    planted = [write("mine/thesis.txt", "mine")]
    for name in (".", *FOLDERS):
        for own in ("notes.txt", HEX, "compact", "search", "writer-notes-1-old", ".lcs-tmp", "folder/deep.txt"):
            planted.append(write(Path("o", name, own), "mine"))
        for link in filter(None, ("link", LIKE_OURS.get(name))):
            planted.append(Path("o", name, link))
            planted[-1].symlink_to(planted[0].resolve())
    for path in planted:
        os.utime(path, (0, 0), follow_symlinks=False)
    before = snapshot(planted)
    for command in COMMANDS:
        assert lcs(*command).status == 0, command
        assert snapshot(planted) == before, command


@pytest.mark.slow
@pytest.mark.parametrize("name", FOLDERS)
@pytest.mark.usefixtures("folder")
def test_no_command_changes_anything_through_a_subfolder_that_is_a_link(lcs, name):
    if name == "damaged":
        shards("o", "curves")[0].write_bytes(b"torn")
    Path("o", name).mkdir(exist_ok=True)
    Path("o", name).rename("mine")
    Path("o", name).symlink_to("../mine")
    for own in ("notes.txt", *LIKE_OURS.values()) if name not in ("runs", "plans") else ("notes.txt",):
        os.utime(write(Path("mine", own), "mine"), (0, 0))
    before, refusals = snapshot(Path("mine").iterdir()), ""
    for command in COMMANDS:
        refusals += lcs(*command).err
        assert snapshot(Path("mine").iterdir()) == before, command
    assert f"o/{name} is a link" in refusals


@pytest.mark.usefixtures("folder")
def test_a_shard_that_is_a_link_is_read_and_stays_as_it_is(lcs):
    shard = shards("o")[0]
    shard.symlink_to(shard.rename("elsewhere.parquet").resolve())
    assert lcs("compact", "o").status == 0
    assert (shard.is_symlink(), len(shards("o")), len(load("o").runs)) == (True, 2, 2)


@pytest.mark.usefixtures("folder")
def test_a_link_under_a_shards_name_is_not_copied_into_the_folder_as_damage(lcs):
    Path("o/runs", f"part-{HEX}.parquet").symlink_to(write("private.txt", "mine").resolve())
    assert (lcs("resume", "o", "cluster=serial").status, Path("o/damaged").exists()) == (2, False)


@pytest.mark.usefixtures("folder")
def test_the_result_folder_as_a_whole_may_be_a_link(lcs):
    Path("link").symlink_to("o")
    assert (lcs("compact", "link").status, len(shards("o"))) == (0, 1)


@pytest.mark.parametrize("name", ["../outside", "assets/../../outside"])
def test_a_name_cannot_lead_out_of_the_folder(tmp_path, name):
    outside, files = write(tmp_path / "outside", "mine"), LocalFiles(tmp_path / "o")
    files.make_folder("assets")
    for change in (lambda: files.write(name, b"ours"), lambda: files.delete(name)):
        with pytest.raises(InputError):
            change()
    assert outside.read_text() == "mine"
