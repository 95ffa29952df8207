"""The batch script under bash, with a stand-in for the sweep, and the signals that SLURM would send."""

import os
import signal
import subprocess

import pytest

from lcs_sweeps.slurm.script import batch_script
from support import slurm_stand_in
from support.sweeps import wait_until, write

# Like lcs, it takes a moment to save when it is told to stop.
SWEEP = ["sh", "-c", "trap 'sleep 0.1; touch saved; exit 130' TERM; touch begun; while :; do sleep 0.02; done"]


@pytest.fixture
def job(tmp_path, monkeypatch):
    """Run share 2 of 5, which may be requeued twice. Returns the status, the log, and what scontrol was told."""
    slurm_stand_in.install(tmp_path, monkeypatch)

    def run(command, signals=(), restarts=0):
        script = tmp_path / "job.sh"
        script.write_text(batch_script(command, 5, 2))
        variables = {"SLURM_ARRAY_JOB_ID": "77", "SLURM_ARRAY_TASK_ID": "2"}
        variables |= {"SLURM_RESTART_COUNT": str(restarts)} if restarts else {}
        process = subprocess.Popen(["bash", script], cwd=tmp_path, env=os.environ | variables, stdout=subprocess.PIPE)
        for number in signals:
            wait_until((tmp_path / "begun").exists)
            process.send_signal(number)
        log = process.communicate()[0].decode()
        return process.returncode, log, (tmp_path / "scontrol.log").read_text()

    return run


@pytest.mark.parametrize("status", [0, 1, 2, 139])
def test_a_sweep_that_ends_by_itself_gives_the_job_its_status(job, status):
    assert job(["sh", "-c", f"exit {status}"])[::2] == (status, "")


def test_near_the_time_limit_the_sweep_saves_and_the_job_is_requeued(job, tmp_path):
    assert job(SWEEP, [signal.SIGUSR1], restarts=1)[::2] == (130, "requeue 77_2\n")
    assert (tmp_path / "saved").exists()


def test_a_sweep_that_finishes_as_time_runs_out_is_not_requeued(job):
    assert job([word.replace("exit 130", "exit 0") for word in SWEEP], [signal.SIGUSR1])[::2] == (0, "")


def test_a_cancelled_job_saves_and_stays_cancelled(job, tmp_path):
    assert job(SWEEP, [signal.SIGTERM])[::2] == (130, "")
    assert (tmp_path / "saved").exists()


@pytest.mark.parametrize("answer", ["2030-01-01T10:00:00 None", "N/A TimeLimit"])
def test_a_job_that_is_preempted_or_out_of_time_without_warning_saves_and_is_requeued(job, tmp_path, answer):
    write(tmp_path / "why", answer)
    assert job(SWEEP, [signal.SIGTERM])[::2] == (130, "requeue 77_2\n")
    assert (tmp_path / "saved").exists()


def test_a_preempted_job_is_requeued_though_the_controller_fails_once(job, tmp_path, monkeypatch):
    monkeypatch.setattr("lcs_sweeps.slurm.script.RETRY_SECONDS", [0])
    write(tmp_path / "why", "2030-01-01T10:00:00 None")
    for program in ("squeue", "scontrol"):
        write(tmp_path / f"{program}.once", "Socket timed out")
    assert job(SWEEP, [signal.SIGTERM])[::2] == (130, "requeue 77_2\n")


def test_a_job_that_may_have_been_cancelled_is_not_requeued(job, tmp_path, monkeypatch):
    monkeypatch.setattr("lcs_sweeps.slurm.script.RETRY_SECONDS", [0])
    write(tmp_path / "squeue.error", "Socket timed out after 10 s")
    assert job(SWEEP, [signal.SIGTERM])[::2] == (130, "")


def test_the_last_start_saves_and_gives_up(job, tmp_path):
    status, log, requeued = job(SWEEP, [signal.SIGUSR1], restarts=2)
    assert (status, requeued) == (1, "")
    assert "cluster.requeues=2" in log
    assert (tmp_path / "saved").exists()


def test_a_job_that_slurm_itself_has_requeued_too_often_does_not_begin(job, tmp_path):
    status, log, _ = job(["touch", "begun"], restarts=3)
    assert status == 1
    assert "cluster.requeues=2" in log
    assert not (tmp_path / "begun").exists()


def test_users_text_stays_text(job, tmp_path):
    texts = ["a b", "$(touch ran)", "`touch ran`", "'; touch ran; '", '"', "x\n#SBATCH --qos=x", "{shares}", "é*", ""]
    status, log, _ = job(["printf", r"%s\0", *texts])
    assert (status, log.partition("\n")[2].split("\0")) == (0, [*texts, "share=2/5", ""])
    assert not (tmp_path / "ran").exists()
    # sbatch looks for directives only until the first command.
    assert batch_script(texts, 5, 2).startswith("#!/bin/bash\nset -- ")
