"""cluster=slurm under a real SLURM."""

import re
import signal

import pandas as pd
import pytest

from lcs_analysis import load
from support import s3
from support.sandbox.gate import Gate
from support.sweeps import ROOT, assert_same_results

# Programs for a host, since the tests' own process cannot reach the sandbox's network.
WITH_CLIENT = f"import pathlib, sys; sys.path.append({str(ROOT / 'tests')!r}); from support.s3 import client, fs\n"
MAKE_BUCKET = WITH_CLIENT + "client().create_dir('lab')"
DOWNLOAD = (
    WITH_CLIENT
    + """
for entry in client().get_file_info(fs.FileSelector("lab", recursive=True)):
    if entry.is_file:
        pathlib.Path(entry.path).parent.mkdir(parents=True, exist_ok=True)
        pathlib.Path(entry.path).write_bytes(client().open_input_file(entry.path).read())
"""
)


def logs_of(folder):
    return {path.stem: path.read_text() for path in (folder / "logs").iterdir()}


def test_with_one_job_cancelled_and_one_out_of_time_the_table_equals_a_serial_sweeps(sandbox, slurm):
    gate, login, out = Gate(sandbox, seeds=16, first=8), sandbox.login, sandbox.shared / "out"
    command = ["lcs", "run", *gate.sweep, "out=out", "cluster=slurm", "cluster.jobs=4", "cluster.cpus=2"]

    first = login.start(*command)
    first.wait_for(lambda: gate.hosts() == {"n1", "n2", "n3", "n4"})
    assert set(slurm.jobs("%m").values()) == {"3G"}
    first.send_signal(signal.SIGINT)
    assert "SLURM still has 4 jobs (1_[0-3])" in first.finish(130)
    assert "To cancel: scancel 1\n" in first.output

    second = login.start(*command)
    second.wait_for(lambda: "Following 4 jobs (1_[0-3])" in second.output)
    login.run("scancel", "1_1")
    login.run("scontrol", "update", "job=1_2", "TimeLimit=2")
    second.wait_for(lambda: "Requeuing" in logs_of(out)["1_2"] and "CANCELLED" in second.output)
    slurm.wait_until(lambda: login.start("scontrol", "update", "job=1_2", "TimeLimit=60").wait() == 0)
    gate.open()
    assert f"1 job left runs undone; see {out}/logs/1_1.log" in second.finish(1)
    assert "Submitted" not in second.output
    assert re.search(r"start 2\n.* [1-9]\d* stored, [1-9]\d* to do", logs_of(out)["1_2"]), logs_of(out)["1_2"]
    assert "Unfinished: 1\n" in login.run("lcs", "status", "out")

    third = login.run(*command)
    assert re.search(r"Submitted 1 job \(\d+_\[1\]\)", third)
    assert "Results are in out" in third
    sandbox.assert_no_process_is_left()
    assert slurm.jobs() == {}
    assert_same_results(out, gate.serial_results())
    assert len(pd.read_parquet(out / "runs")) == 32


def test_a_job_that_keeps_meeting_its_time_limit_is_requeued_only_so_often(sandbox, slurm):
    gate, out = Gate(sandbox, seeds=2), sandbox.shared / "out"
    settings = ["cluster=slurm", "cluster.jobs=1", "cluster.time=1", "cluster.requeues=1"]
    output = sandbox.login.run("lcs", "run", *gate.sweep, "out=out", *settings, status=1)
    assert "cluster.requeues=1 allows" in output
    assert re.findall(r"start \d", logs_of(out)["1_0"]) == ["start 1", "start 2"]
    sandbox.assert_no_process_is_left()


@pytest.mark.parametrize("partition", ["batch", "spare"], ids=["slurm_requeues", "slurm_cancels"])
def test_a_preempted_job_saves_and_comes_back_but_not_once_it_is_cancelled(sandbox, slurm, partition):
    gate, out = Gate(sandbox, seeds=3, first=2), sandbox.shared / "out"
    settings = ["cluster=slurm", "cluster.jobs=1", f"cluster.partition={partition}"]
    sweep = sandbox.login.start("lcs", "run", *gate.sweep, "out=out", *settings)
    sweep.wait_for(gate.hosts)
    sandbox.login.run("srun", "--partition=urgent", "--nodes=4", "--exclusive", "true")
    sweep.wait_for(lambda: "start 2\n" in logs_of(out)["1_0"])
    assert re.search(r"Interrupted. [1-5] of 6 runs are saved.*start 2", logs_of(out)["1_0"], re.DOTALL)
    assert set(load(out).runs["status"]) == {"ok"}

    sandbox.login.run("scancel", "1")
    assert "has ended as CANCELLED" in sweep.finish(1)
    assert logs_of(out)["1_0"].count("Requeuing") == 1
    sandbox.assert_no_process_is_left()


def test_jobs_on_another_cluster_are_followed_joined_and_requeued_there(sandbox, two_clusters):
    gate, login, out = Gate(sandbox, seeds=4, first=2), sandbox.login, sandbox.shared / "out"
    command = ["lcs", "run", *gate.sweep, "out=out", "cluster=slurm", "cluster.jobs=2"]
    first = login.start(*command, SBATCH_CLUSTERS="far")
    first.wait_for(lambda: gate.hosts() and "2 running" in first.output)
    first.send_signal(signal.SIGINT)
    (array,) = re.findall(r"scancel --clusters=far (\d+)\n", first.finish(130))
    assert "--mem=2G" in first.output  # which `far` refuses
    assert two_clusters.jobs() == {}

    second = login.start(*command, SLURM_CLUSTERS="sandbox,far")
    second.wait_for(lambda: "Following 2 jobs" in second.output)
    update = ["scontrol", "--clusters=far", "update", f"job={array}_0"]
    login.run(*update, "TimeLimit=2")
    second.wait_for(lambda: "Requeuing" in logs_of(out)[f"{array}_0"])
    two_clusters.wait_until(lambda: login.start(*update, "TimeLimit=60").wait() == 0)
    gate.open()
    assert "Submitted" not in second.finish()
    assert_same_results(out, gate.serial_results())


def test_a_refusal_is_passed_on_and_a_failed_jobs_log_is_named_whatever_the_folder_is_called(sandbox, slurm):
    out = "50%j $(touch ran) `touch ran`; it's é"
    command = ["lcs", "run", "seeds=1", "budget.episodes=5", f"out={out}", "cluster=slurm"]
    assert "Invalid partition name" in sandbox.login.run(*command, "cluster.partition=none", status=2)

    streams = {"SBATCH_ERROR": "errors", "SBATCH_OUTPUT": "output", "SBATCH_INPUT": "absent"}
    output = sandbox.login.run(*command, "cluster.options.export='ALL,PYTHONHOME=/nowhere'", status=1, **streams)
    (log,) = (sandbox.shared / out / "logs").iterdir()
    assert f"has ended as FAILED. Its log is {log}\n" in output
    assert "/nowhere" in log.read_text()

    sandbox.login.run("lcs", "resume", out, "cluster=slurm", "cluster.options.comment='$(touch ran)\n#SBATCH -p x'")
    assert len(load(sandbox.shared / out).runs) == 1
    assert not (sandbox.shared / "ran").exists()


def test_jobs_write_to_a_bucket_and_the_secret_is_nowhere_to_be_read(sandbox, slurm):
    login, gate = sandbox.login, Gate(sandbox, seeds=4, first=2)
    sandbox.variables |= s3.variables(5000) | {"AWS_ENDPOINT_URL": f"http://{login.address}:5000"}
    server = login.start("python", "-m", "moto.server", "-H", login.address, "-p", "5000")
    server.wait_for(lambda: "Running on" in server.output)
    login.run("python", "-c", MAKE_BUCKET)

    command = ["lcs", "run", *gate.sweep, "out=s3://lab/sweep", "cluster=slurm", "cluster.jobs=2"]
    first = login.start(*command)
    first.wait_for(gate.hosts)
    job = login.run("scontrol", "write", "batch_script", "1", "-") + login.run("scontrol", "show", "job")
    first.send_signal(signal.SIGHUP)
    first.finish(130)
    second = login.start(*command)
    second.wait_for(lambda: "Following" in second.output)
    gate.open()
    assert "Results are in s3://lab/sweep" in second.finish()

    login.run("python", "-c", DOWNLOAD)
    assert_same_results(sandbox.shared / "lab/sweep", gate.serial_results())
    assert sorted(path.name for path in (sandbox.shared / "lcs-logs").iterdir()) == ["1_0.log", "1_1.log"]
    assert "s3://lab/sweep" in job
    assert s3.SECRET not in job + first.output + second.output
    files = [file for file in sandbox.shared.rglob("*") if file.is_file()]
    assert [file for file in files if s3.SECRET.encode() in file.read_bytes()] == []
