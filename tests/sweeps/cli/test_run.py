import json
import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lcs_core
from lcs_analysis import load
from lcs_core.jit import source_digest
from lcs_sweeps import sweep
from lcs_sweeps.worker import batch
from support.sweeps import QUICK, assert_same_results, shards, write


def test_a_stored_run_is_what_the_engine_gives(lcs):
    done = lcs("run", *QUICK, "algorithm.tau=0,0.2", "env=woods7", "record.population=true", "out=o")
    assert done.status == 0
    results = load("o")
    (run,) = results.runs[(results.runs["algorithm.tau"] == 0.2) & (results.runs.seed == 2)].index
    row = results.runs.loc[run]
    direct = lcs_core.run(
        lcs_core.ZCS(tau=0.2),
        lcs_core.GridWorld("woods7"),
        lcs_core.Budget(episodes=100),
        2,
        lcs_core.Record(population=True),
    )
    assert (row.status, row.algorithm, row.env) == ("ok", "zcs", "woods7")
    assert (row.final_steps, row.total_steps) == (direct.final_steps, direct.total_steps)
    assert (round(row.optimal_steps, 4), round(row.random_steps, 2)) == (2.1844, 43.69)
    assert row.cpu_s > 0
    selection = results.runs.loc[[run]]
    np.testing.assert_array_equal(results.curves(selection).value, direct.curves["steps"].values)
    assert list(results.populations(selection).strength) == [rule.strength for rule in direct.rules]
    assert "95% interval" in done.out


def test_the_same_command_again_runs_and_writes_nothing(lcs):
    lcs("run", *QUICK)
    files = {path: path.stat().st_mtime_ns for path in Path("results").rglob("*.parquet")}
    done = lcs("run", *QUICK, "cluster=local")
    assert "3 stored, 0 to do" in done.err
    assert {path: path.stat().st_mtime_ns for path in Path("results").rglob("*.parquet")} == files


def test_going_from_30_to_50_seeds_runs_20_per_configuration(lcs):
    overrides = [*QUICK, "algorithm.tau=0,0.2"]
    sweep([*overrides, "seeds=30", "out=o"], quiet=True)
    assert "60 stored, 40 to do" in lcs("plan", *overrides, "seeds=50", "out=o").out
    before = set(shards("o"))
    result = sweep([*overrides, "seeds=50", "out=o"], quiet=True)
    assert (result.already_stored, result.succeeded, result.failed) == (60, 40, 0)
    new = pd.concat(map(pd.read_parquet, set(shards("o")) - before))
    assert sorted(new.seed) == sorted([*range(30, 50)] * 2)
    assert_same_results(result, sweep([*overrides, "seeds=50", "out=whole"], quiet=True))


@pytest.mark.slow
def test_results_do_not_depend_on_batches_or_their_order(lcs, monkeypatch):
    common = [*QUICK, "record.population=true"]
    sweep([*common, "algorithm=zcs,q_learning", "env=woods1,maze4", "seeds=6", "out=a"], quiet=True)
    monkeypatch.setattr(batch, "MAX_SECONDS", 0)
    for seeds in ("[5,1]", "[4]", "6"):
        sweep([*common, "env=maze4,woods1", "algorithm=q_learning,zcs", f"seeds={seeds}", "out=b"], quiet=True)
    sweep([*common, "algorithm=zcs,q_learning", "env=woods1,maze4", "seeds=6", "cluster.run_timeout=200", "out=c"])
    assert_same_results("b", "a")
    assert_same_results("c", "a")


def test_pandas_reads_the_runs_without_our_code(lcs):
    lcs("run", *QUICK, "algorithm=zcs,random", "out=o")
    lcs("run", *QUICK, "algorithm=q_learning", "env=multiplexer", "out=o")
    runs = pd.read_parquet("o/runs").set_index(["algorithm", "seed"])
    assert len(runs) == 9
    assert json.loads(runs.parameters["zcs", 0])["algorithm.tau"] == 0.1
    assert 0 <= dict(runs.metrics["q_learning", 0])["final_accuracy"] <= 1


def test_the_summary_is_of_the_command_and_not_of_the_whole_folder(lcs):
    lcs("run", *QUICK, "env=woods7", "out=o")
    assert "woods7" not in lcs("run", *QUICK, "env=woods1,maze4", "out=o").out


def test_provenance_says_what_computed_the_runs(lcs):
    lcs("run", *QUICK, "out=two words")
    (provenance,) = load("two words").provenance
    assert provenance["command"] == "lcs run cluster=serial budget.episodes=100 seeds=3 'out=two words'"
    assert (provenance["source_digest"], provenance["versions"]["numpy"]) == (source_digest(), np.__version__)
    assert provenance["host"] == os.uname().nodename


def test_maps_are_told_apart_and_travel_with_the_folder(lcs):
    write("a/maze.txt", "F..\n...\n...")
    write("b/maze.txt", "FO..\n....\n....")
    write("other.txt", "F...\n....")
    lcs("run", *QUICK, "env=map", "env.path=a/maze.txt,b/maze.txt,other.txt", "out=o")
    configs = load("o").configs
    assert configs.env.nunique() == 3
    assert list(configs.env.str.partition("@")[0]) == ["maze", "maze", "other"]
    shutil.rmtree("a")
    Path("o").rename("moved")
    assert lcs("verify", "moved", "--all").out == "Replayed 9 of 9 runs: all are identical, bit for bit.\n"


def test_the_largest_seed_is_stored_exactly(lcs):
    assert lcs("run", *QUICK, f"seeds=[{2**63 - 1}]", "out=o").status == 0
    assert list(load("o").runs.seed) == [2**63 - 1]
    assert "1 stored, 0 to do" in lcs("plan", *QUICK, f"seeds=[{2**63 - 1}]", "out=o").out


def test_sweep_raises_on_bad_input_and_takes_a_string(lcs):
    with pytest.raises(lcs_core.InputError, match=r"algorithm\.tau"):
        sweep(["algorithm.tau=2"])
    assert len(load(sweep(" ".join(QUICK), quiet=True)).runs) == 3


@pytest.mark.slow
def test_progress_is_a_bar_on_a_terminal_and_plain_lines_elsewhere(lcs):
    assert "Running: 3/3 runs" in (plain := lcs("run", *QUICK).err)
    assert "\x1b" not in plain
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "lcs_sweeps", "run", *QUICK, "seeds=20"]
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm", "COLUMNS": "100"}):
        os.close(theirs)
        shown = b""
        while b"Results are in" not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    assert "━".encode() in shown
    assert b"runs/s" in shown
    assert b"left" in shown
