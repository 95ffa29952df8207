"""Plain worker processes: `cluster=local`, which is also called `cluster=processes`."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from lcs_analysis import load
from lcs_sweeps import SweepError, sweep
from lcs_sweeps.backends import processes
from lcs_sweeps.worker.batch import Batch
from support.clusters import descendants, is_alive
from support.sweeps import Driver, assert_same_results, shards, wait_until, write, write_walker

pytestmark = pytest.mark.slow

TWO = ("cluster=processes", "cluster.workers=2")


def workers_of(pid):
    return [child for child, command in descendants(pid).items() if "pool_worker" in command]


@pytest.mark.parametrize("cluster", ["processes", "local"])
def test_a_small_sweep_gives_the_serial_bits_without_ray_and_leaves_nothing(lcs, monkeypatch, cluster):
    overrides = ["algorithm.tau=0,0.1", "env=woods1,maze4", "budget.episodes=200", "record.population=true", "seeds=9"]
    monkeypatch.setitem(sys.modules, "ray", None)
    before = dict(os.environ)
    sweep([*overrides, f"cluster={cluster}", "cluster.workers=2", "out=o"], quiet=True)
    assert (workers_of(os.getpid()), dict(os.environ)) == ([], before)
    assert_same_results("o", sweep([*overrides, "cluster=serial", "out=serial"], quiet=True))


def test_a_run_that_crashes_hangs_or_kills_its_worker_fails_alone(lcs):
    faults = "algorithm.fault=exception,segfault,hang,kill_worker"
    assert lcs("run", *write_walker(), faults, *TWO, "cluster.run_timeout=4", "seeds=4", "out=o").status == 1
    runs = load("o").runs
    assert list(runs.status) == ["ok", "failed", "ok", "ok"] * 4
    causes = ["ZeroDivision", "signal 11", "time limit", "workers were lost"]
    assert all(cause in error for error, cause in zip(runs.error.dropna(), causes, strict=True))


@pytest.mark.parametrize(("number", "status"), [(signal.SIGHUP, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_however_the_driver_ends_its_workers_leave_no_process_or_file(tmp_path, number, status):
    (temporary := tmp_path / "temporary").mkdir()
    overrides = (*write_walker(tmp_path), "algorithm.fault=hang", *TWO, "seeds=1000000", "out=o")
    with Driver(tmp_path, "run", *overrides, env=os.environ | {"TMPDIR": str(temporary)}) as driver:
        driver.wait_for(lambda: shards(tmp_path / "o") and len(descendants(driver.process.pid)) == 4)
        started = descendants(driver.process.pid)  # two workers, each with its child
        driver.process.send_signal(number)
        assert "Traceback" not in driver.finish(status)
    wait_until(lambda: not any(map(is_alive, started)), 30)
    assert list(temporary.glob("*" if status == 130 else "lcs-run-*")) == []  # a killed driver leaves its own


def test_one_allowed_cpu_has_one_worker_which_is_replaced_if_killed_and_nohup_is_respected(tmp_path):
    def pin_under_nohup():
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    overrides = ("algorithm=random", "budget.episodes=1000", "seeds=1000000", "share=0/1", "out=o")
    with Driver(tmp_path, "run", *overrides, preexec_fn=pin_under_nohup) as driver:
        driver.wait_for(lambda: shards(tmp_path / "o"))
        [worker] = workers_of(driver.process.pid)
        driver.process.send_signal(signal.SIGHUP)
        psutil.Process(worker).kill()
        driver.wait_for(lambda: set(workers_of(driver.process.pid)) - {worker})
        driver.process.terminate()
        driver.finish(130)
    assert set(load(tmp_path / "o").runs.status) == {"ok"}


def test_workers_say_compiling_once_and_share_the_code_even_if_the_cache_is_read_only(lcs, monkeypatch):
    monkeypatch.setenv("LCS_CACHE_DIR", str(write("file", "").resolve() / "cache"))
    done = lcs("run", "algorithm=random", "budget.episodes=10", "seeds=8", *TWO, "out=o")
    assert (done.status, done.err.count("Compiling"), done.err.count("Cannot write to")) == (0, 1, 1)
    assert "[lcs notice]" not in done.err


def test_a_closed_pipe_does_not_end_a_sweep(tmp_path):
    command = [sys.executable, "-P", "-m", "lcs_sweeps", "run", "algorithm=random", "budget.episodes=10", "out=o"]
    reader, writer = os.pipe()
    os.close(reader)
    assert subprocess.run(command, cwd=tmp_path, stdout=writer, stderr=writer).returncode == 0
    os.close(writer)
    assert set(load(tmp_path / "o").runs.status) == {"ok"}


def compute_nothing(engine):
    with processes.Processes(engine, workers=1) as pool:
        pool.submit(Batch([], {}, None))
        wait_until(pool.collect)


def test_a_worker_with_another_engine_computes_nothing():
    with pytest.raises(SweepError, match=r"A new worker has engine digest \w+, not edited"):
        compute_nothing({"source_digest": "edited"})


def test_workers_that_cannot_start_are_not_started_for_ever(tmp_path, monkeypatch):
    write(tmp_path / "numpy.py", "raise ImportError('a broken install')")
    monkeypatch.setenv("PYTHONPATH", str(Path(tmp_path)))
    with pytest.raises(SweepError, match=r"(?s)Workers do not start.*cluster=serial.*a broken install"):
        compute_nothing({})
