"""cluster=slurm against stand-ins. tests/cluster/ has the same under a real SLURM."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import lcs_sweeps
from lcs_analysis import load
from support.slurm_stand_in import StandIn
from support.sweeps import WALKER, assert_same_results, write, write_walker

pytestmark = pytest.mark.slow

SWEEP = ("run", "budget.episodes=5", "seeds=6", "out=out")
ON_SLURM = (*SWEEP, "cluster=slurm", "cluster.jobs=3")


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    return StandIn(tmp_path / "bin", monkeypatch)


def press_ctrl_c():
    raise KeyboardInterrupt


def leave(lcs, slurm, *arguments):
    slurm.steps.append(press_ctrl_c)
    done = lcs(*arguments)
    assert done.status == 130, done.err
    return done


def test_one_command_submits_follows_and_summarizes(lcs, slurm):
    settings = ["cpus=2", "workers=5", "time=2h", "partition=long", "account=lab", "options.mem=4G", "run_timeout=99"]
    done = lcs(*ON_SLURM, *(f"cluster.{setting}" for setting in settings), "cluster.options.exclusive=true")
    assert done.status == 0, done.err
    expected = {"array": "0-2%2", "cpus-per-task": "2", "time": "120", "signal": "B:USR1@120", "partition": "long"}
    assert (expected | {"account": "lab", "mem": "4G", "exclusive": ""}).items() <= slurm.arrays[101].items()
    assert "cluster.workers=2 cluster.run_timeout=99.0" in slurm.script(101).read_text()
    for text in ("Submitted 3 jobs (101_[0-2])", "3 pending (Priority)", "6/6 runs", "10 hours left"):
        assert text in done.err
    serial = lcs(*SWEEP, "cluster=serial", "out=serial")
    assert done.out == serial.out.replace("serial", "out")
    assert_same_results("out", "serial")
    assert "All 3 shares are finished" in lcs("status", "out").out
    assert lcs(*ON_SLURM).out == done.out
    assert list(slurm.arrays) == [101]


@pytest.mark.parametrize("jobs", [1, 40])
def test_only_shares_with_runs_are_submitted(lcs, slurm, jobs):
    result = lcs_sweeps.sweep([*ON_SLURM[1:], "seeds=2", f"cluster.jobs={jobs}"], quiet=True)
    assert (result.already_stored, result.succeeded, result.failed) == (0, 2, 0)
    assert len(slurm.states) == min(jobs, 2)


@pytest.mark.parametrize("again", [(*ON_SLURM, "cluster.jobs=5"), ("resume", "./out/", "cluster=slurm")])
def test_a_sweep_is_left_and_joined_without_submitting_twice(lcs, slurm, monkeypatch, again):
    monkeypatch.setenv("SQUEUE_PARTITION", "another")
    slurm.steps.extend([lambda: (slurm.run(101, 0), slurm.set(101, 1, "RUNNING"))])
    left = leave(lcs, slurm, *ON_SLURM).err
    assert "2 of 6 runs are saved. To go on: lcs run" in left
    assert "still has 2 jobs (101_[1-2]): 1 running, 1 pending (Priority). To cancel: scancel 101" in left
    done = lcs(*again)
    assert done.status == 0, done.err
    assert "Following 2 jobs (101_[1-2])" in done.err
    assert (list(slurm.arrays), len(load("out").runs)) == ([101], 6)


def test_a_job_that_fails_has_its_log_named_and_alone_is_submitted_again(lcs, slurm):
    slurm.steps.append(lambda: (write(slurm.log(101, 1), "killed: no memory"), slurm.set(101, 1, "OUT_OF_MEMORY")))
    done = lcs(*ON_SLURM)
    assert done.status == 1
    assert f"OUT_OF_MEMORY. Its log is {Path('out/logs/101_1.log').resolve()}\n    killed: no memory" in done.err
    assert "1 job left runs undone" in done.err
    assert "4 of 6 runs are saved" in done.err
    assert lcs("resume", "out", "cluster=slurm").status == 0
    assert slurm.arrays[102]["array"] == "1"
    assert len(load("out").runs) == 6


def test_a_job_that_was_just_cancelled_is_replaced_while_the_others_go_on(lcs, slurm):
    leave(lcs, slurm, *ON_SLURM)
    slurm.set(101, 2, "COMPLETING")
    slurm.steps.append(lambda: slurm.set(101, 2, "CANCELLED"))
    assert lcs(*ON_SLURM).status == 0
    assert slurm.arrays[102]["array"] == "2"


def test_a_larger_sweep_waits_for_jobs_that_have_some_of_its_runs_and_another_does_not(lcs, slurm):
    leave(lcs, slurm, *ON_SLURM)
    assert "Following 3 jobs" in leave(lcs, slurm, *ON_SLURM, "seeds=4").err
    leave(lcs, slurm, *ON_SLURM, "seeds=range(6,9)")
    leave(lcs, slurm, *ON_SLURM, "out=elsewhere")
    leave(lcs, slurm, *ON_SLURM, "seeds=7", "cluster.options.dependency=afterok:9")
    waits = [options.get("dependency") for options in slurm.arrays.values()]
    assert waits == [None, None, None, "afterok:9,afterany:101:102"]


def test_resume_submits_all_the_plans_of_a_folder_as_one(lcs, slurm):
    for tau in (0, 0.2):
        assert lcs(*SWEEP, f"algorithm.tau={tau}", "share=0/2", "cluster=serial").status == 0
    assert lcs("resume", "out", "cluster=slurm", "cluster.jobs=2").status == 0
    assert (list(slurm.states), len(load("out").runs)) == ([(101, 1)], 12)


def test_a_plug_in_that_failed_is_tried_again_when_its_edit_is_taken_back(lcs, slurm):
    sweep = ["run", *write_walker(), "algorithm.fault=exception", "seeds=2", "out=out"]
    sweep.append(f"algorithm.unless={Path('mended').resolve()}")
    assert lcs(*sweep, "cluster=serial").status == 1
    write("walker.py", WALKER + "    # edited\n")
    assert lcs(*sweep, "cluster=serial", "seeds=1").status == 0
    write_walker()
    Path("mended").mkdir()
    done = lcs(*sweep, "cluster=slurm")
    assert done.status == 0, done.err


def test_a_refusal_by_sbatch_is_passed_on(lcs, slurm):
    write(slurm.folder / "sbatch.error", "sbatch: error: invalid partition specified: lnog")
    done = lcs(*ON_SLURM, "cluster.partition=lnog")
    assert done.status == 2
    assert "sbatch: error: invalid partition specified: lnog" in done.err
    assert "scancel" not in done.err


def test_nothing_is_submitted_while_the_queue_cannot_be_seen(lcs, slurm):
    write(slurm.folder / "squeue.error", "Unable to contact slurm controller")
    done = lcs(*ON_SLURM)
    assert (done.status, slurm.arrays) == (2, {})
    assert "Unable to contact slurm controller" in done.err


def test_one_failure_of_squeue_does_not_keep_the_jobs_from_being_submitted(lcs, slurm):
    write(slurm.folder / "squeue.once", "Socket timed out")
    assert lcs(*ON_SLURM).status == 0
    assert (list(slurm.arrays), len(load("out").runs)) == ([101], 6)


def test_sbatch_is_not_given_again_after_a_timeout_since_it_may_have_submitted(lcs, slurm):
    write(slurm.folder / "sbatch.once", "Socket timed out")
    assert (lcs(*ON_SLURM).status, slurm.arrays) == (2, {})


@pytest.mark.parametrize(("variable", "clusters"), [("SBATCH_CLUSTERS", "far"), ("SLURM_CLUSTERS", "near,far")])
def test_jobs_on_another_cluster_are_followed_joined_and_waited_for_there(lcs, slurm, monkeypatch, variable, clusters):
    monkeypatch.setenv(variable, clusters)
    assert "scancel --clusters=far 101" in leave(lcs, slurm, *ON_SLURM).err
    assert variable not in (slurm.folder / "101.env").read_text()
    leave(lcs, slurm, *ON_SLURM)
    assert [options["clusters"] for options in slurm.arrays.values()] == [clusters]
    assert lcs(*ON_SLURM, "seeds=7").status == 0
    assert (slurm.arrays[102]["clusters"], slurm.arrays[102]["dependency"]) == ("far", "afterany:101")
    assert len(load("out").runs) == 7


@pytest.mark.parametrize(
    ("setting", "asked"),
    [
        ("cpus=1", {"mem": "2G"}),
        ("cpus=8", {"mem": "9G"}),
        ("options.mem=500M", {"mem": "500M"}),
        ("options.mem_per_cpu=3G", {"mem-per-cpu": "3G"}),
        ("options.mem=false", {}),
    ],
)
def test_jobs_ask_for_memory(lcs, slurm, setting, asked):
    leave(lcs, slurm, *ON_SLURM, f"cluster.{setting}")
    assert {name: value for name, value in slurm.arrays[101].items() if name.startswith("mem")} == asked


def test_the_users_variable_for_memory_holds(lcs, slurm, monkeypatch):
    monkeypatch.setenv("SBATCH_MEM_PER_CPU", "3G")
    leave(lcs, slurm, *ON_SLURM)
    assert "mem" not in slurm.arrays[101]
    assert "SBATCH_MEM_PER_CPU=3G" in (slurm.folder / "101.env").read_text()


@pytest.mark.parametrize(("settings", "status"), [([], 0), (["cluster.options.mem=2G"], 2)])
def test_only_our_own_request_for_memory_is_dropped_where_it_is_refused(lcs, slurm, settings, status):
    write(slurm.folder / "sbatch.once", "sbatch: error: Memory specification can not be satisfied")
    assert lcs(*ON_SLURM, *settings).status == status
    assert not any("mem" in options for options in slurm.arrays.values())


def test_errors_go_to_the_log_whatever_the_users_variables_say(lcs, slurm, monkeypatch):
    for name in ("SBATCH_ERROR", "SBATCH_INPUT"):
        monkeypatch.setenv(name, "notes-of-mine")
    leave(lcs, slurm, *ON_SLURM)
    assert slurm.arrays[101]["error"] == slurm.arrays[101]["output"]
    assert "notes-of-mine" not in (slurm.folder / "101.env").read_text()


@pytest.mark.parametrize(("link", "target"), [("out/logs", "mine"), ("out/logs/101_0.log", "mine/101_0.log")])
def test_no_log_is_written_through_a_link_that_came_with_the_folder(lcs, slurm, link, target):
    mine = write("mine/101_0.log", "my notes")
    Path(link).parent.mkdir(parents=True)
    Path(link).symlink_to(Path(target).resolve())
    done = lcs(*ON_SLURM)
    assert (done.status, link in done.err, slurm.arrays, mine.read_text()) == (2, True, {}, "my notes")
    assert lcs(*ON_SLURM, "cluster.logs=elsewhere").status == 0


def test_a_silent_controller_is_not_taken_for_the_end_of_the_jobs(lcs, slurm):
    error = slurm.folder / "squeue.error"
    slurm.steps.extend([lambda: write(error, "Socket timed out"), *[lambda: None] * 40, error.unlink])
    done = lcs(*ON_SLURM)
    assert (done.status, done.err.count("Socket timed out")) == (0, 1)


def test_results_may_come_into_sight_after_their_job_is_gone(lcs, slurm):
    slurm.steps.extend([lambda: [slurm.set(101, share, None) for share in range(3)], lambda: None])
    slurm.steps.append(lambda: [slurm.run(101, share) for share in range(3)])
    assert lcs(*ON_SLURM).status == 0


def test_jobs_that_vanish_without_results_are_not_waited_for(lcs, slurm):
    slurm.steps.append(lambda: [slurm.set(101, share, None) for share in range(3)])
    done = lcs(*ON_SLURM)
    assert done.status == 1
    assert "3 jobs left runs undone" in done.err
    assert "never started, or its node cannot write there" in done.err


def test_jobs_that_have_nothing_left_to_do_are_not_waited_for(lcs, slurm):
    slurm.steps.append(lambda: (*(slurm.run(101, share) for share in range(3)), slurm.set(101, 0, "PENDING")))
    done = lcs(*ON_SLURM)
    assert (done.status, slurm.states[101, 0]) == (0, "PENDING")
    assert "scancel 101" in done.err


def test_a_folder_that_is_deleted_meanwhile_is_named_as_the_cause(lcs, slurm):
    slurm.steps.append(lambda: shutil.rmtree("out"))
    done = lcs(*ON_SLURM)
    assert done.status == 1
    assert "was deleted or moved" in done.err
    assert "scancel 101" in done.err


def test_what_cannot_go_to_slurm_is_refused_before_anything_is_submitted(lcs, slurm, monkeypatch):
    assert lcs(*SWEEP, "cluster=serial", "seeds=1").status == 0
    refusals = {
        ("verify", "out", "cluster=slurm"): "srun",
        (*ON_SLURM, "share=1/2"): "Leave out share",
        (*ON_SLURM, "out=back\\slash"): "Set cluster.logs",
        (*ON_SLURM, "cluster.logs=s3://lab/logs"): "Set cluster.logs to a local path",
        (*ON_SLURM, "cluster.logs=out/store.json"): "Cannot keep the jobs' logs",
    }
    for arguments, message in refusals.items():
        done = lcs(*arguments)
        assert (done.status, message in done.err) == (2, True), done.err
    monkeypatch.setenv("PATH", "")
    done = lcs(*ON_SLURM, "out=new")
    assert (done.status, "needs sbatch" in done.err) == (2, True)
    assert (slurm.arrays, list(Path("new/plans").iterdir())) == ({}, [])


def test_the_script_needs_only_the_folder_and_a_run_that_fails_is_shown(lcs, slurm, tmp_path):
    out = "100%j $(touch ran) 'x'"
    write("mine/map.txt", "OOOO\nO.FO\nO..O\nOOOO\n")
    sweep = [*write_walker("mine"), "algorithm.fault=exception", "env=map", "env.path=mine/map.txt", "seeds=3"]
    assert lcs("run", *sweep, "cluster=serial", "out=serial").status == 1

    def run_the_script():
        shutil.rmtree("mine")
        variables = os.environ | {"SLURM_ARRAY_JOB_ID": "101", "SLURM_ARRAY_TASK_ID": "0"}
        with Path(slurm.log(101, 0)).open("w") as log:
            assert subprocess.run(["bash", slurm.script(101)], env=variables, stdout=log, stderr=log).returncode == 1
        slurm.set(101, 0, "FAILED")

    slurm.steps.append(run_the_script)
    done = lcs("run", *sweep, "cluster=slurm", "cluster.jobs=1", f"out={out}")
    assert done.status == 1
    for text in ("A run failed: ZeroDivisionError", f"{out}/logs/101_0.log", "1 run failed", "3/3 runs, 1 failed"):
        assert text in done.err
    assert load(out).curves().equals(load("serial").curves())
    assert not Path("ran").exists()
