"""`cluster=remote`, on a cluster of several nodes that is disturbed while it works."""

import os
import random
import shutil
import signal
import socket
import time
from pathlib import Path
from unittest import mock

import pytest

import lcs_core
from lcs_analysis import load
from lcs_sweeps import sweep
from support.clusters import descendants, loopback_cluster
from support.sweeps import Driver, assert_same_results, shards

pytestmark = [pytest.mark.ray, pytest.mark.xdist_group("cluster")]

SWEEP = ("algorithm.tau=0.05,0.2", "env=woods1,woods7", "budget.episodes=10000")


@pytest.fixture(scope="module")
def head():
    with loopback_cluster() as cluster:
        yield cluster


@pytest.fixture
def cluster(head):
    yield head
    for node in list(head.worker_nodes):
        head.remove_node(node)


def on(cluster):
    return ("cluster=remote", f"cluster.address={cluster.address}")


def raylet_of(node):
    return node.all_processes["raylet"][0].process.pid


def busy_workers(node):
    return [pid for pid, command in descendants(raylet_of(node)).items() if command.startswith("ray::lcs_batch")]


def test_killed_drivers_workers_and_nodes_change_no_bit(lcs, tmp_path, cluster):
    """The plan has far more seeds than get done, so that every blow lands while there is work in flight."""
    endless = ("run", *SWEEP, *on(cluster), "seeds=1000000", "out=o")
    first = cluster.add_node(num_cpus=1)
    moments = random.Random(0)
    for _ in range(3):
        with Driver(tmp_path, *endless) as driver:
            before = len(shards("o"))
            driver.wait_for(lambda before=before: len(shards("o")) > before)
            time.sleep(moments.uniform(0, 2))
            driver.process.send_signal(signal.SIGKILL)

    with Driver(tmp_path, *endless) as driver:
        before = len(shards("o"))
        driver.wait_for(lambda: len(shards("o")) > before)
        os.kill(driver.wait_for(lambda: busy_workers(first))[0], signal.SIGKILL)
        driver.wait_for(lambda: "A worker was lost" in driver.output)

        cluster.remove_node(first, allow_graceful=False)
        driver.wait_for(lambda: "no workers. Waiting" in driver.output)
        before = len(shards("o"))
        cluster.add_node(num_cpus=1)
        driver.wait_for(lambda: "now has 1 CPU" in driver.output and len(shards("o")) > before + 1)
        driver.process.send_signal(signal.SIGINT)
        driver.finish(130)

    runs = load("o").runs
    assert set(runs.status) == {"ok"}
    finite = (*SWEEP, f"seeds={runs.seed.max() + 5}")
    Driver(tmp_path, "run", *finite, *on(cluster), "out=o").finish()
    assert_same_results("o", sweep([*finite, "cluster=serial", "out=undisturbed"], quiet=True))


def test_a_lost_nodes_work_is_done_by_the_other_within_the_same_command(lcs, tmp_path, cluster):
    doomed, _ = cluster.add_node(num_cpus=1), cluster.add_node(num_cpus=1)
    with Driver(tmp_path, "run", *SWEEP, *on(cluster), "seeds=60", "out=o") as driver:
        driver.wait_for(lambda: busy_workers(doomed))
        cluster.remove_node(doomed, allow_graceful=False)
        assert "requeued" in driver.finish()
    assert_same_results("o", sweep([*SWEEP, "seeds=60", "cluster=serial", "out=undisturbed"], quiet=True))


def test_a_node_with_another_engine_is_refused(lcs, tmp_path, cluster):
    copy = shutil.copytree(Path(lcs_core.__file__).parent, tmp_path / "other/lcs_core")
    (copy / "limits.py").write_text((copy / "limits.py").read_text() + "# edited\n")
    with mock.patch.dict(os.environ, PYTHONPATH=str(copy.parent)):
        cluster.add_node(num_cpus=1)
    overrides = ("run", "budget.episodes=100", "seeds=40", *on(cluster), "out=o")
    assert "engine digest" in Driver(tmp_path, *overrides).finish(2)
    assert load("o").runs.empty

    cluster.add_node(num_cpus=1)
    assert "Refusing the node" in Driver(tmp_path, *overrides).finish()
    assert len(load("o").runs) == 40


def test_a_node_compiles_once_for_all_its_workers(tmp_path, cluster):
    with mock.patch.dict(os.environ, LCS_CACHE_DIR=str(tmp_path / "cold")):
        cluster.add_node(num_cpus=2)
    output = Driver(
        tmp_path, "run", "algorithm=random", "seeds=20", *on(cluster), env=os.environ | {"RAY_DEDUP_LOGS": "0"}
    ).finish()
    assert output.count("Compiling the engine") == 1


def test_a_wrong_token_is_refused(tmp_path, cluster):
    output = Driver(tmp_path, "run", *on(cluster), env=os.environ | {"RAY_AUTH_TOKEN": "0" * 64}).finish(2)
    assert "RAY_AUTH_TOKEN" in output
    assert "Traceback" not in output


@pytest.mark.parametrize("listens", [False, True])
def test_a_dead_address_exits_2_and_nothing_runs_here_instead(tmp_path, head, listens):
    with socket.socket() as mute:
        mute.bind(("127.0.0.1", 0))
        if listens:
            mute.listen()
        address = f"127.0.0.1:{mute.getsockname()[1]}"
        output = Driver(tmp_path, "run", "cluster=remote", f"cluster.address={address}", "out=o").finish(2)
    assert address in output
    assert not shards(tmp_path / "o")
