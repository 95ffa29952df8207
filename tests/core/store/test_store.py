import random
import shutil
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lcs_analysis import load
from lcs_core import ZCS, InputError
from lcs_core.store.files.filesystem import STAGING, LocalFiles, open_files
from lcs_core.store.reader import Store
from lcs_core.store.rows import rows_of
from lcs_core.store.table_schemas import TABLES
from lcs_core.store.writer import Writer
from lcs_sweeps import sweep
from lcs_sweeps.components import instances
from support.sweeps import QUICK, assert_same_results, shards, write, write_walker

RULES = (*QUICK, "record.population=true")


def run(*overrides):
    return sweep([*RULES, *overrides], quiet=True)


def rewrite(folder, edit=lambda rows: rows, **provenance):
    """Write every shard again, with valid checksums, as someone covering their tracks or another engine would."""
    with Writer(open_files(folder)) as store:
        for shard in store.store.files("runs"):
            metadata = shard.metadata | {"provenance": shard.metadata["provenance"] | provenance}
            store.add_rows(edit(rows_of(shard)), metadata)
            shard.path.unlink()


def editing(table, column, change):
    def edit(rows):
        edited = getattr(rows, table).to_pydict()
        edited[column][0] = change(edited[column][0])
        return rows._replace(**{table: pa.table(edited, schema=TABLES[table])})

    return edit


NUDGED_METRIC = editing("runs", "metrics", lambda pairs: [(k, v + 1e-12 * (k == "final_steps")) for k, v in pairs])


@pytest.mark.parametrize("table", ["runs", "curves", "populations"])
@pytest.mark.parametrize("harm", ["flip", "truncate"])
@pytest.mark.slow
def test_a_damaged_shard_is_named_and_just_its_runs_are_recomputed(lcs, table, harm):
    run("out=o")
    victim = shards("o", table)[0]
    lost = len(pd.read_parquet(Path("o/runs", victim.name)))
    run("seeds=8", "out=o")
    content = bytearray(victim.read_bytes())
    content[len(content) // 2] ^= 1
    victim.write_bytes(content if harm == "flip" else content[:100])

    refused, status, verified = lcs("run", *RULES, "out=o"), lcs("status", "o"), lcs("verify", "o")
    assert (refused.status, status.status, verified.status) == (2, 1, 1)
    for message in (refused.err, status.out, verified.out):
        assert f"{victim} is damaged" in message
        assert "lcs resume o" in message
    done = lcs("resume", "o", "cluster=serial")
    assert (done.status, f"{8 - lost} stored, {lost} to do" in done.err) == (0, True)
    assert Path("o/damaged", table, victim.name).exists()
    assert_same_results("o", run("seeds=8", "out=whole"))


@pytest.mark.slow
def test_no_flipped_bit_goes_unnoticed(lcs):
    def read_everything():
        results = load("o")
        return results.curves(), results.populations()

    run("out=o")
    rng = random.Random(0)
    for file in rng.choices(sorted(Path("o").rglob("*.parquet")), k=40):
        content = file.read_bytes()
        position = rng.randrange(len(content))
        file.write_bytes(
            content[:position] + bytes([content[position] ^ 1 << rng.randrange(8)]) + content[position + 1 :]
        )
        with pytest.raises(InputError, match=file.name):
            read_everything()
        file.write_bytes(content)


def test_deleting_a_shard_makes_its_runs_missing(lcs):
    run("out=o")
    shards("o")[0].unlink()
    assert load("o").configs.missing.sum() > 0
    run("out=o")
    assert_same_results("o", run("out=whole"))


@pytest.mark.parametrize("writes", range(1, 8))
def test_dying_between_any_two_writes_loses_and_repeats_nothing(lcs, monkeypatch, writes):
    class Killed(BaseException):
        pass

    real, left = LocalFiles.write, iter(range(writes, -9, -1))

    def dying(files, name, content):
        if next(left) <= 1:
            files.make_folder(STAGING)
            (files.path / STAGING / f"lcs-draft-{'0' * 20}").write_bytes(content[:9])
            raise Killed
        real(files, name, content)

    with monkeypatch.context() as patch:
        patch.setattr(LocalFiles, "write", dying)
        with pytest.raises(Killed):
            run("out=o")
    run("out=o")
    assert_same_results("o", run("out=whole"))
    assert not list(Path("o", STAGING).iterdir())


def test_stray_files_are_passed_over_kept_and_pointed_out(lcs):
    run("out=o")
    strays = [write("o/curves/notes.txt", "mine"), Path(shutil.copy(shards("o")[0], "o/runs/copy.parquet"))]
    run("seeds=4", "out=o")
    assert list(load("o").runs.seed) == [0, 1, 2, 3]
    for stray in strays:
        assert f"{stray} is not a file of ours" in lcs("status", "o").out


@pytest.mark.parametrize(
    "command", ["run out=o", "plan out=o", "status o", "verify o", "merge new o", "merge o o", "export o x.csv"]
)
def test_a_newer_format_is_refused(lcs, command):
    write("o/store.json", '{"format": 99}')
    done = lcs(*command.split())
    assert (done.status, "format 99, which is newer" in done.err) == (2, True)
    assert list(Path().rglob("*")) == [Path("o"), Path("o/store.json")]


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (NUDGED_METRIC, "final_steps is stored as"),
        (
            editing("runs", "metrics", lambda pairs: [(k, v + (k == "optimal_steps")) for k, v in pairs]),
            "optimal_steps",
        ),
        (editing("runs", "total_steps", lambda steps: steps + 1), "counts, curves or rules differ"),
        (
            editing("curves", "values", lambda values: [values[0] + 1e-12, *values[1:]]),
            "counts, curves or rules differ",
        ),
        (editing("populations", "condition", lambda text: "#" * len(text)), "counts, curves or rules differ"),
    ],
)
def test_verify_catches_an_altered_result_even_under_a_valid_checksum(lcs, edit, expected):
    run("out=o")
    assert lcs("verify", "o").status == 0
    rewrite("o", edit)
    done = lcs("verify", "o")
    assert (done.status, expected in done.out, "seed 0" in done.out) == (1, True, True)


def test_verify_catches_a_shard_that_was_saved_again_by_hand(lcs):
    run("out=o")
    pq.write_table(NUDGED_METRIC(rows_of(Store("o").files("runs")[0])).runs, shards("o")[0])
    assert lcs("verify", "o").status == 1


def test_a_sample_reaches_every_configuration_before_it_repeats_one(lcs):
    run("algorithm.tau=0", "seeds=30", "out=o")
    run("algorithm.tau=0.2", "seeds=1", "out=bad")
    rewrite("bad", NUDGED_METRIC)
    lcs("merge", "o", "bad")
    assert "Replayed 2 of 31 runs: 1 differ" in lcs("verify", "o", "--sample", "2").out


@pytest.mark.parametrize("change", [{"source_digest": "0" * 16}, {"versions": {"numpy": "1.0"}}])
@pytest.mark.slow
def test_resuming_under_another_engine_replays_first_and_refuses_to_mix(lcs, change):
    run("out=same")
    rewrite("same", **change)
    done = lcs("run", *RULES, "seeds=5", "out=same")
    assert (done.status, "The sample is identical" in done.err) == (0, True)

    run("out=other")
    rewrite("other", NUDGED_METRIC, **change)
    for overrides in (["seeds=5"], ["algorithm.tau=0.3"]):
        done = lcs("run", *RULES, *overrides, "out=other")
        assert (done.status, "Refusing to mix" in done.err) == (1, True)
    assert (len(load("other").runs), load("other").configs.missing.sum()) == (3, 0)


def test_a_new_revision_gets_new_ids_and_the_old_runs_are_not_replayed_as_its_own(lcs, monkeypatch, request):
    run("out=o")
    monkeypatch.setattr(ZCS, "revision", ZCS.revision + 1)
    instances._installed_revision.cache_clear()
    request.addfinalizer(instances._installed_revision.cache_clear)
    assert run("out=o").already_stored == 0
    assert load("o").runs.algorithm_revision.nunique() == 2
    done = lcs("verify", "o")
    assert (done.status, "3 runs cannot be replayed here" in done.out, "Replayed 3 of 6" in done.out) == (1, True, True)


def test_merge_joins_overlapping_folders_without_duplicates(lcs):
    run("seeds=4", "out=a")
    run("seeds=range(2,7)", "out=b")
    run("seeds=7", "env=maze4", "out=c")
    assert lcs("merge", "all", "a", "b", "a").out == "all has 7 runs. 6 duplicates left out.\n"
    assert lcs("merge", "all", "c", "all", "b").status == 0
    assert_same_results("all", run("seeds=7", "env=woods1,maze4", "out=whole"))
    assert len(load("all").commands) == 3
    assert lcs("verify", "all", "--all").status == 0
    assert run("seeds=7", "env=woods1,maze4", "out=all").succeeded == 0


def test_merge_refuses_folders_that_disagree(lcs):
    run("out=a")
    run("out=b")
    rewrite("b", editing("runs", "digest", lambda _: "0" * 16))
    done = lcs("merge", "all", "a", "b")
    assert (done.status, "results that differ" in done.err, Path("all").exists()) == (2, True, False)


@pytest.mark.parametrize("order", ["ab", "ba"])
@pytest.mark.slow
def test_in_a_merge_a_success_replaces_a_failure(lcs, order):
    command = ("run", *write_walker(), "algorithm.fault=exception", "algorithm.unless=mended", "cluster=serial")
    lcs(*command, "out=a")
    Path("mended").mkdir()
    lcs(*command, "seeds=2", "out=b")
    lcs("merge", "all", *order)
    assert list(pd.read_parquet("all/runs").status) == ["ok"] * 10


@pytest.mark.slow
def test_merging_twice_keeps_a_failure_that_nothing_has_made_good(lcs):
    command = ("run", *write_walker(), "algorithm.fault=exception", "algorithm.unless=mended", "cluster=serial")
    lcs(*command, "algorithm.pause=0,1e-6,1e-5,1e-4", "seeds=[1]", "out=a")
    Path("mended").mkdir()
    lcs(*command, "algorithm.pause=1e-6,1e-4", "seeds=[1]", "out=b")
    for _ in range(2):
        lcs("merge", "all", "a", "b")
        assert sorted(pd.read_parquet("all/runs").status) == ["failed", "failed", "ok", "ok"]


@pytest.mark.parametrize(("pattern", "expected"), [("plans/*", "plans/ is gone"), ("assets/*", "is missing")])
def test_a_lost_plan_or_map_is_named_and_the_same_command_restores_it(lcs, pattern, expected):
    run("out=o")
    next(Path("o").glob(pattern)).unlink()
    for command, status in (("status o", 1), ("verify o", 1), ("merge new o", 2)):
        done = lcs(*command.split())
        assert (done.status, expected in done.out + done.err) == (status, True)
    assert run("out=o").succeeded == 0
    assert lcs("verify", "o").status == 0


def test_two_results_for_one_run_are_an_error(lcs):
    run("out=a")
    run("out=b")
    rewrite("b", editing("runs", "digest", lambda _: "0" * 16))
    shutil.copytree("b", "a", dirs_exist_ok=True)
    for command, status in (("status a", 1), ("verify a", 1), ("merge new a", 2), ("export a x.csv", 2)):
        done = lcs(*command.split())
        assert (done.status, "different results for seed" in done.out + done.err) == (status, True)


def test_folders_copied_over_each_other_are_pointed_out_and_merge_mends_them(lcs):
    run("out=a")
    shutil.copytree(run("seeds=5", "out=b"), "a", dirs_exist_ok=True)
    done = lcs("status", "a")
    assert (done.status, "3 runs twice" in done.out, "5 done" in done.out) == (0, True, True)
    lcs("merge", "mended", "a")
    assert_same_results("mended", "b")


@pytest.mark.slow
def test_the_sample_before_resuming_reaches_the_one_configuration_that_is_to_grow(lcs):
    run("algorithm.tau=range(0,1,0.01)", "seeds=1", "budget.episodes=5", "out=o")
    rewrite("o", source_digest="0" * 16)
    run("env=maze4", "seeds=1", "out=changed")
    rewrite("changed", NUDGED_METRIC, source_digest="0" * 16)
    lcs("merge", "o", "changed")
    assert "Refusing to mix" in lcs("run", *RULES, "env=maze4", "out=o").err
