"""The examples' scripts for Ray across hosts."""

import shutil
import signal

import pytest

from support.sandbox.gate import Gate
from support.sweeps import ROOT, assert_same_results


@pytest.fixture(autouse=True)
def _recipes(sandbox):
    for script in (ROOT / "examples/cluster").glob("*.sh"):
        shutil.copy(script, sandbox.shared)


def test_a_cluster_started_by_hand_gives_a_serial_sweeps_bits_and_ends_whole(sandbox):
    gate, head, node = Gate(sandbox, seeds=100), sandbox.login, sandbox.nodes[0]
    started = [head.start("bash", "ray-node.sh", PYTHONUNBUFFERED="1")]
    started[0].wait_for(lambda: "Ray runtime started" in started[0].output)
    shutil.copytree(head.home / ".ray", node.home / ".ray")
    started.append(node.start("bash", "ray-node.sh", head.name))

    sweep = head.start("lcs", "run", *gate.sweep, "out=out", "cluster=remote", "cluster.address=auto")
    sweep.wait_for(lambda: node.name in gate.hosts())
    gate.open()
    sweep.finish()
    for script in reversed(started):
        script.send_signal(signal.SIGINT)
        script.wait()
    sandbox.assert_no_process_is_left()
    assert_same_results(sandbox.shared / "out", gate.serial_results())


def test_ray_inside_a_slurm_job_uses_every_node_and_leaves_nothing_for_the_next_job_to_meet(sandbox, slurm):
    gate, login = Gate(sandbox, seeds=100, home=sandbox.shared), sandbox.login
    job = login.start("sbatch", "--wait", "ray-job.sh", *gate.sweep, "out=out")
    job.wait_for(lambda: gate.hosts() == {"n1", "n2", "n3", "n4"})
    gate.open()
    job.finish()
    sandbox.assert_no_process_is_left()
    assert_same_results(sandbox.shared / "out", gate.serial_results())

    login.run("sbatch", "--wait", "--nodes=1", "ray-job.sh", "seeds=1", "budget.episodes=5", "out=next")
    sandbox.assert_no_process_is_left()
