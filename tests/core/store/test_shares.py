import random
import shutil
from pathlib import Path

import numpy as np
import pytest

from lcs_analysis import load
from lcs_core.store.files.filesystem import LocalFiles
from lcs_core.store.reader import Store
from lcs_core.store.schema import Planned
from lcs_core.store.seeds import Seeds
from lcs_core.store.shares import Share, shares_of, sizes_of
from lcs_core.store.stored_runs import StoredRuns
from lcs_core.store.writer import Writer
from lcs_sweeps import provenance, sweep
from lcs_sweeps.config.request import read_request
from lcs_sweeps.scheduling.sweep import prepare
from support.sweeps import assert_same_results, shards, write_walker

SWEEP = ("algorithm.tau=0,0.1", "budget.episodes=20", "seeds=8", "cluster=serial")


def config(seeds, config_id="0123456789abcdef"):
    return Planned(config_id, "", "", "", "", "steps", Seeds.joining(seeds))


def test_shares_are_disjoint_and_whole_and_every_way_of_counting_them_agrees():
    rng = random.Random(0)
    for _ in range(200):
        starts = [rng.choice([0, 2**63 - 200]) + rng.randrange(100) for _ in range(rng.randint(1, 4))]
        planned = config([(start, start + rng.randint(1, 40)) for start in starts], f"{rng.getrandbits(64):016x}")
        parts, seeds = rng.randint(1, 30), np.array(list(planned.seeds))
        numbers = shares_of(planned.config_id, seeds, parts)
        dealt = [list(Share(number, parts).seeds_of(planned)) for number in range(parts)]
        assert dealt == [seeds[numbers == number].tolist() for number in range(parts)]
        sizes = [Share(number, parts).size_of(planned) for number in range(parts)]
        assert sizes == list(map(len, dealt)) == sizes_of([planned], parts).tolist()
        assert sum(sizes) == len(seeds)


def test_every_share_gets_as_many_seeds_of_a_configuration():
    assert set(sizes_of([config([(0, 103)])], 10)) == {10, 11}


def test_seeds_in_steps_of_the_number_of_shares_do_not_all_fall_to_one():
    assert sizes_of([config([(seed, seed + 1) for seed in range(0, 8000, 8)])], 8).min() > 90


def test_the_rule_is_part_of_the_format():
    assert shares_of("0123456789abcdef", np.arange(10), 4).tolist() == [3, 0, 1, 2, 1, 2, 3, 0, 2, 3]


def test_shares_add_up_to_the_sweep_and_status_names_the_unfinished(lcs):
    for share in ("1/4", "4/4"):
        done = lcs("run", *SWEEP, f"share={share}", "out=o")
        assert (done.status, "16 runs, of which share" in done.err, "0 stored, 4 to do" in done.err) == (0, True, True)
    assert "share 0/4 has 4: 4 stored, 0 to do" in lcs("plan", *SWEEP, "share=0/4", "out=o").out
    status = lcs("status", "o").out
    assert "8 done, 0 failed, 8 missing\n2 of 4 shares are finished. Unfinished: 2-3\n" in status
    assert "lcs resume o share=2/4" in status
    assert lcs("resume", "o", "share=2/4", "cluster=serial").status == 0
    assert sweep([*SWEEP, "share=3/4", "out=o"], quiet=True).succeeded == 4
    assert "All 4 shares are finished" in lcs("status", "o").out
    assert_same_results("o", sweep([*SWEEP, "out=whole"], quiet=True))
    assert (len(shards("o", "plans")), load("o").commands) == (1, [f"lcs run {' '.join(SWEEP)} out=o"])


@pytest.mark.slow
def test_another_number_of_shares_takes_up_what_is_stored(lcs):
    first = sweep([*SWEEP, "share=0/2", "out=o"], quiet=True).succeeded
    rest = [sweep([*SWEEP, f"share={number}/3", "out=o"], quiet=True).succeeded for number in range(3)]
    assert (first, sum(rest)) == (8, 8)


@pytest.mark.slow
def test_a_share_reads_few_of_the_others_shards(lcs, monkeypatch):
    for number in range(1, 8):
        sweep([*SWEEP, f"share={number}/8", "out=o"], quiet=True)
    real, read = LocalFiles.read, set()
    monkeypatch.setattr(LocalFiles, "read", lambda files, name: read.add(name) or real(files, name))
    assert lcs("resume", "o", "share=0/8", "cluster=serial").status == 0
    assert len([name for name in read if name.startswith("runs/")]) == 4


@pytest.mark.slow
def test_a_stored_plan_is_computed_from_the_folder_alone_and_apart_from_the_others(lcs):
    for env in ("maze4", "woods1"):
        whole, invocation = prepare([*SWEEP, f"env={env}", "out=o"], None)
        with Writer(invocation.folder) as writer:
            writer.add_assets(whole.assets)
            plan = writer.add_plan(whole.configs, provenance.describe("lcs run"), {}, whole.stage)
            writer.add_division([plan] * (env == "woods1"), 2)
    assert "0 of 2 shares are finished. Unfinished: 0-1" in lcs("status", "o").out
    store = Store(shutil.move("o", "moved"))
    following = StoredRuns(store, check=False)
    assert lcs("resume", "moved", f"plan={plan}", "share=1/2", "cluster=serial").status == 0
    following.update()
    assert np.array(following.by_share(store.planned(plan).values(), 2)).tolist() == [[8, 8], [0, 8], [0, 0]]
    assert set(load("moved").runs.env) == {"woods1"}
    done = lcs("resume", "moved", "plan=12e34")
    assert (done.status, "no plan '12e34'" in done.err) == (2, True)


def test_a_share_needs_no_ray_and_may_be_numbered_by_a_variable(monkeypatch):
    monkeypatch.setenv("TASK", "3")
    request = read_request(["share=${oc.env:TASK}/8"])
    assert (request.share, request.cluster.kind) == ((3, 8), "local")


@pytest.mark.parametrize("share", ["3", "9/8", "0/0", "-1/8", "/8", "0.5", "0/2,1/2", "1/2000000", "a/b"])
def test_a_share_that_is_none_is_refused(lcs, share):
    done = lcs("run", f"share={share}", "out=o")
    assert (done.status, "share" in done.err, Path("o").exists()) == (2, True, False)


@pytest.mark.slow
def test_a_share_makes_good_its_own_failures_and_leaves_the_others(lcs):
    command = ("run", *write_walker(), "algorithm.fault=exception", "algorithm.unless=mended", "cluster=serial")
    command += ("algorithm.pause=range(0,0.00008,0.00001)", "seeds=[1]", "out=o")
    assert lcs(*command).status == 1
    planned = len(load("o").runs)
    Path("mended").mkdir()
    assert lcs(*command, "share=0/2").status == 0
    ok = (load("o").runs.status == "ok").sum()
    assert len(load("o").runs) == planned
    assert sum(len(shard.read()) for shard in Store("o").shards()) == planned
    assert f"{ok} done, {planned - ok} failed" in lcs("status", "o").out
