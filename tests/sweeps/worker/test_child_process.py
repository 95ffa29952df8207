import resource
import signal
from pathlib import Path

import pandas as pd
import pytest

from lcs_analysis import load
from lcs_sweeps import SweepError, sweep
from support.sweeps import QUICK, Driver, assert_same_results, shards, write_walker


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ("exception", 'ZeroDivisionError: division by zero\n.*File "walker.py", line'),
        ("sys_exit", "SystemExit"),
        ("hard_exit", "exited with status 3\nno such parameter"),
        ("segfault", "signal 11"),
        ("hang", "time limit of 5 s"),
    ],
)
@pytest.mark.slow
def test_a_fault_fails_its_own_run_and_no_other(lcs, fault, expected):
    walker = write_walker()
    done = lcs(
        "run", *walker, f"algorithm.fault={fault}", "cluster=serial", "cluster.run_timeout=5", "seeds=5", "out=o"
    )
    runs = load("o").runs
    assert (done.status, list(runs.status)) == (1, ["ok", "failed", "ok", "ok", "ok"])
    assert runs.error.str.contains(f"(?s){expected}")[1]
    assert "1 run failed" in done.err


@pytest.mark.slow
def test_a_failure_is_shown_kept_once_and_retried_until_it_succeeds(lcs):
    command = (
        "run",
        *write_walker(),
        "algorithm.fault=exception",
        "algorithm.unless=mended",
        "cluster=serial",
        "out=o",
    )
    assert lcs(*command).status == lcs(*command).status == 1
    assert list(pd.read_parquet("o/runs").status).count("failed") == 1
    status = lcs("status", "o")
    assert (status.status, "9 done, 1 failed, 0 missing" in status.out, "ZeroDivisionError" in status.out) == (
        1,
        True,
        True,
    )

    Path("mended").mkdir()
    done = lcs(*command)
    assert (done.status, "9 stored, 1 to do" in done.err) == (0, True)
    assert list(pd.read_parquet("o/runs").status) == ["ok"] * 10
    assert lcs("status", "o").status == 0


@pytest.mark.slow
def test_the_time_limit_ends_a_compiled_run(lcs):
    done = lcs("run", *QUICK, "budget.episodes=10,1e9", "record.bin=1e6", "seeds=1", "cluster.run_timeout=2", "out=o")
    assert (done.status, list(load("o").runs.status)) == (1, ["ok", "failed"])


@pytest.mark.slow
def test_compilation_does_not_count_against_the_time_limit(lcs, monkeypatch):
    monkeypatch.setenv("LCS_CACHE_DIR", str(Path("cold").resolve()))
    done = lcs("run", *QUICK, "algorithm=random", "cluster.run_timeout=1", "out=o")
    assert (done.status, done.err.count("Compiling")) == (0, 1)
    assert load("o").runs.cpu_s.max() < 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.slow
def test_a_signal_saves_what_is_done_and_says_how_to_resume(lcs, tmp_path, number):
    overrides = ("cluster=serial", "budget.episodes=1000", "seeds=1000000", "out=o")
    with Driver(tmp_path, "run", *overrides) as driver:
        driver.wait_for(lambda: shards("o"))
        second = lcs("run", *overrides)
        assert (second.status, "another lcs command" in second.err) == (2, True)
        assert "missing" in lcs("status", "o").out
        driver.process.send_signal(number)
        output = driver.finish(130)
    runs = load("o").runs
    assert f"{len(runs):,} of 1,000,000 runs are saved. To resume: lcs run {' '.join(overrides)}" in output
    assert "Traceback" not in output
    assert (set(runs.status), list(runs.seed)) == ({"ok"}, list(range(len(runs))))


@pytest.mark.slow
def test_a_disk_that_takes_no_more_leaves_the_folder_readable(lcs, tmp_path):
    overrides = [*QUICK, "record.population=true"]
    lcs("run", *overrides, "out=o")

    def shrink():  # the system then refuses a write halfway, as it does on a full disk
        resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))

    output = Driver(tmp_path, "run", *overrides, "seeds=40", "out=o", preexec_fn=shrink).finish(1)
    assert "The folder is intact" in output
    assert "Traceback" not in output
    assert 3 <= len(load("o").runs) == len(pd.read_parquet("o/runs")) < 40
    assert lcs("resume", "o", "cluster=serial").status == 0
    assert_same_results("o", sweep([*overrides, "seeds=40", "out=whole"], quiet=True))


def test_sweep_raises_for_failed_runs_once_the_others_are_stored(lcs):
    overrides = [*write_walker()[2:], "algorithm.fault=exception", "seeds=3", "cluster=serial", "out=o"]
    with pytest.raises(SweepError) as raised:
        sweep(overrides, config_dir="conf", quiet=True)
    assert (raised.value.result.succeeded, raised.value.result.failed) == (2, 1)
    assert list(load(raised.value.result).runs.status) == ["ok", "failed", "ok"]
