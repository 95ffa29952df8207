import os
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from lcs_analysis import load
from lcs_core import InputError
from lcs_core.store import compaction
from lcs_core.store.files import locks
from lcs_core.store.files.filesystem import LocalFiles
from lcs_core.store.reader import Store
from lcs_core.store.rows import rows_of
from lcs_core.store.writer import Writer
from lcs_sweeps import sweep
from support.stores import every_row
from support.sweeps import QUICK, ROOT, shards, write, write_walker

RULES = (*QUICK, "record.population=true", "algorithm.population_size=10")

DRAFT = f".staging/lcs-draft-{'0' * 20}"


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """Six runs: `whole` has each once, and `o` has them in four shards, two of them twice."""
    top = tmp_path_factory.mktemp("folders")
    for out, seeds in (("whole", "6"), ("o", "[0,1]"), ("o", "[2,3]"), ("o", "[4,5]"), ("other", "[1,2]")):
        sweep([*RULES, f"seeds={seeds}", f"out={top / out}"], quiet=True)
    shutil.copytree(top / "other", top / "o", dirs_exist_ok=True)
    return top


@pytest.fixture
def scattered(lcs, folders):
    shutil.copytree(folders, ".", dirs_exist_ok=True)


def during(monkeypatch, method, when, action):
    """Do something once, just before the first such operation on a name that begins so."""
    real, waiting = getattr(LocalFiles, method), [action]

    def operation(files, name, *rest, **options):
        if name.startswith(when) and waiting:
            waiting.pop()()
        return real(files, name, *rest, **options)

    monkeypatch.setattr(LocalFiles, method, operation)
    return waiting


def compact(folder="o"):
    with Writer(Store(folder).folder) as writer:
        return compaction.compact(writer, 3600)


def test_many_shards_become_one_with_every_run_once_and_all_their_provenance(lcs, scattered):
    before = load("o")
    assert "lcs compact o" in lcs("status", "o").out
    assert lcs("compact", "o").out == "o had 4 shards, and has 1. Dropped 2 repeated runs and 0 leftover files.\n"
    assert every_row("o") == every_row("whole")
    after, names = load("o"), sorted(Path("o").rglob("*"))
    assert (after.provenance, after.commands, len(before.provenance)) == (before.provenance, before.commands, 4)
    assert lcs("verify", "o", "--all").status == 0
    assert (lcs("compact", "o").status, sorted(Path("o").rglob("*"))) == (0, names)


def test_results_that_were_opened_before_still_give_curves_and_rules(scattered):
    opened, whole = load("o"), load("whole")
    compact()
    pd.testing.assert_frame_equal(opened.curves(), whole.curves())
    pd.testing.assert_frame_equal(opened.populations(opened.runs[2:5]), whole.populations(whole.runs[2:5]))
    shards("o")[0].unlink()
    with pytest.raises(InputError, match="no longer"):
        opened.curves()


@pytest.mark.parametrize("when", ["runs/", "curves/", "plans/"])
@pytest.mark.parametrize(
    ("command", "expected"),
    [("status o", "6 done"), ("verify o --all", "Replayed 6 of 6 runs: all"), ("merge new o", "new has 6 runs")],
)
@pytest.mark.slow
def test_a_command_is_not_disturbed_by_a_compaction(lcs, scattered, monkeypatch, when, command, expected):
    waiting = during(monkeypatch, "read", when, compact)
    done = lcs(*command.split())
    assert (done.status, expected in done.out, waiting) == (0, True, []), done


def test_a_listing_that_sees_neither_the_old_nor_the_new_shard_loses_nothing(scattered, monkeypatch):
    real, torn = LocalFiles.names, ["runs"]
    monkeypatch.setattr(LocalFiles, "names", lambda files, name: [torn.pop()] if [name] == torn else real(files, name))
    assert (len(load("o").runs), torn) == (6, [])


@pytest.mark.parametrize(("method", "when"), [("read", "curves/"), ("write", "runs/"), ("delete", "runs/")])
def test_two_compactors_lose_nothing(scattered, monkeypatch, method, when):
    waiting = during(monkeypatch, method, when, compact)
    compact()
    assert (len(load("o").runs), waiting) == (6, [])
    compact()
    assert every_row("o") == every_row("whole")


def test_a_shard_is_bounded_and_a_full_one_is_rewritten_only_for_a_repeat(scattered, monkeypatch):
    monkeypatch.setattr(compaction, "SHARD_BYTES", 1.2 * rows_of(Store("o").shards()[0]).nbytes)
    compact()
    names = shards("o")
    assert (len(names) in (2, 3), every_row("o")) == (True, every_row("whole"))
    compact()
    assert shards("o") == names
    shutil.copytree("whole", "o", dirs_exist_ok=True)
    assert (compact().repeats, every_row("o")) == (6, every_row("whole"))


@pytest.mark.slow
def test_shares_stay_apart_until_all_are_finished(lcs):
    for seeds, share in ((3, 0), (3, 1), (6, 0), (6, 1)):
        sweep([*QUICK, f"seeds={seeds}", f"share={share}/3", "out=o"], quiet=True)
    assert "3 shares stay in separate files" in lcs("compact", "o").out
    assert sorted(shard.share for shard in Store("o").shards()) == [(0, 3), (1, 3)]
    lcs("resume", "o", "share=2/3", "cluster=serial")
    assert "and has 1." in lcs("compact", "o").out
    assert sweep([*QUICK, "seeds=6", "share=1/3", "out=o"], quiet=True).already_stored == 2


def test_what_a_writer_on_another_host_may_need_is_kept_until_it_is_old(lcs, scattered):
    names = [f"{locks.LOCKS}/writer-{'e' * 12}-1-{'a' * 16}", DRAFT, f"curves/part-{'0' * 20}.parquet"]
    files = [write(Path("o", name), "") for name in names]
    assert "Kept 2 uncommitted files" in lcs("compact", "o").out
    assert all(file.exists() for file in files)
    for file in files:
        os.utime(file, (0, 0))
    assert "2 leftover files" in lcs("compact", "o").out
    assert not any(file.exists() for file in files)


def test_what_a_dead_writer_of_this_host_left_goes_at_once(lcs, scattered):
    with subprocess.Popen(["true"]) as dead:
        sign = locks.new_sign().replace(f"-{os.getpid()}-", f"-{dead.pid}-")
    files = [write(Path("o", name), "") for name in (f"{locks.LOCKS}/{sign}", DRAFT)]
    assert "1 leftover file." in lcs("compact", "o").out
    assert not any(file.exists() for file in files)


def test_damage_or_two_results_for_one_run_are_refused_and_kept(lcs, scattered):
    shutil.copytree("o", "damaged")
    shards("damaged", "curves")[0].write_bytes(b"")
    with Writer(Store("o").folder) as writer:
        shard = writer.store.shards()[0]
        rows = rows_of(shard)
        writer.add_rows(
            rows._replace(runs=rows.runs.drop_columns("digest").append_column("digest", [["a", "b"]])), shard.metadata
        )
    for folder, expected in (("damaged", "is damaged"), ("o", "different results")):
        names, done = shards(folder), lcs("compact", folder)
        assert (done.status, expected in done.err, shards(folder)) == (2, True, names)


@pytest.mark.slow
def test_a_folder_in_format_1_is_compacted_and_its_engine_stays_apart(lcs):
    old = shutil.copytree(ROOT / "tests/fixtures/format-1", "old")
    with Writer(Store(old).folder) as writer:
        for shard in writer.store.shards():
            writer.add_rows(rows_of(shard), shard.metadata | {"written": "2100"})
    sweep([*QUICK, f"out={old}"], quiet=True)
    before = load(old)
    frames = before.runs, before.curves(), before.populations()
    assert lcs("compact", old).status == 0
    after = load(old)
    for one, other in zip(frames, (after.runs, after.curves(), after.populations()), strict=True):
        pd.testing.assert_frame_equal(one, other)
    assert sorted(len(shard.read()) for shard in Store(old).shards()) == [1, 3, 7]


@pytest.mark.slow
def test_failures_are_joined_too(lcs):
    command = ("run", *write_walker(), "algorithm.fault=exception", "cluster=serial", "seeds=2", "out=o")
    for pause in ("0", "1e-6"):
        lcs(*command, f"algorithm.pause={pause}")
    before = every_row("o")
    assert "had 4 shards, and has 2" in lcs("compact", "o").out
    assert (every_row("o"), "2 done, 2 failed" in lcs("status", "o").out) == (before, True)
