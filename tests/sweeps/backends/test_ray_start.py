"""The embedded Ray, in real processes."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from lcs_analysis import load
from lcs_core.jit.cache import cache_folder
from lcs_sweeps import sweep
from lcs_sweeps.backends import ray_start
from support.clusters import descendants, is_alive, listening_addresses
from support.sweeps import Driver, assert_same_results, shards, wait_until, write, write_walker

pytestmark = pytest.mark.ray

# Every Python process of the test runs this first. It notes each HTTP request and each socket that would leave the
# machine, and refuses it.
STUB = """
    import os, sys

    def note(text):
        with open(os.environ["CALLS"], "a") as calls:
            print(text, file=calls)

    def refuse(event, arguments):
        if event in ("http.client.connect", "urllib.Request"):
            note(f"{event} {arguments}")
            raise OSError("stubbed")
        if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo"):
            address = arguments if event == "socket.getaddrinfo" else arguments[1]
            if isinstance(address, tuple) and address[0] not in ("127.0.0.1", "::1", "localhost"):
                note(f"{event} {address}")
                raise OSError("stubbed")

    sys.addaudithook(refuse)
    note("started")
"""


@pytest.fixture
def stubbed(tmp_path):
    write(tmp_path / "stub/sitecustomize.py", STUB)
    (tmp_path / "home").mkdir()
    paths = {"PYTHONPATH": "stub", "CALLS": "calls", "HOME": "home"}
    return (
        os.environ
        | {name: str(tmp_path / path) for name, path in paths.items()}
        | {"LCS_CACHE_DIR": str(cache_folder().parent)}
    )


def wait_for_ray(driver):
    driver.wait_for(lambda: "ray::lcs_batch" in " ".join(descendants(driver.process.pid).values()))


def test_the_stub_catches_a_request(tmp_path, stubbed):
    code = "import requests; requests.get('http://stubbed.invalid/', proxies={'http': None})"
    assert subprocess.run([sys.executable, "-c", code], env=stubbed, capture_output=True, check=False).returncode
    assert "stubbed.invalid" in (tmp_path / "calls").read_text()


def test_embedded_ray_is_private_and_sigterm_ends_it_cleanly(tmp_path, stubbed):
    stubbed["RAY_ADDRESS"] = "127.0.0.1:1"  # a cluster that the user has elsewhere must not be joined
    with Driver(
        tmp_path, "run", "budget.episodes=1000", "seeds=1000000", "cluster=ray", "out=o", env=stubbed
    ) as driver:
        wait_for_ray(driver)
        driver.wait_for(lambda: shards(tmp_path / "o"))
        processes = descendants(driver.process.pid)
        addresses = listening_addresses([driver.process.pid, *processes])
        assert len(addresses) >= 3
        assert all(address.is_loopback for address in addresses), addresses
        # The API server is what asks the cloud-metadata addresses.
        assert any("raylet" in command for command in processes.values())
        assert not any("dashboard/dashboard.py" in command for command in processes.values())
        driver.process.send_signal(signal.SIGTERM)
        output = driver.finish(130)
    assert f"{len(load(tmp_path / 'o').runs):,} of 1,000,000 runs are saved" in output
    assert "Traceback" not in output
    calls = (tmp_path / "calls").read_text().splitlines()
    assert set(calls) == {"started"}
    assert len(calls) >= 4
    assert list((tmp_path / "home").iterdir()) == []
    wait_until(lambda: not any(map(is_alive, processes)), 90)


def test_ray_gives_the_serial_bits_and_leaves_the_process_as_it_was(lcs):
    overrides = ["algorithm=zcs,q_learning", "env=woods1,maze4", "budget.episodes=200", "record.population=true"]
    write(
        "run.py",
        f"""
        import json, os, ray, lcs_sweeps
        before = dict(os.environ)
        lcs_sweeps.sweep({overrides} + ["seeds=5", "cluster=ray", "out=ray"])
        lcs_sweeps.sweep({overrides} + ["seeds=12", "cluster=ray", "out=ray"])
        print(json.dumps([before == dict(os.environ), ray.is_initialized()]))
    """,
    )
    done = subprocess.run([sys.executable, "run.py"], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout.splitlines()[-1]) == [True, False]
    assert_same_results("ray", sweep([*overrides, "seeds=12", "cluster=serial", "out=serial"], quiet=True))


def test_on_ray_a_run_that_crashes_hangs_or_kills_its_worker_fails_alone(lcs, tmp_path):
    faults = "algorithm.fault=exception,segfault,hang,kill_worker"
    cluster = ("cluster=ray", "cluster.run_timeout=4")
    Driver(tmp_path, "run", *write_walker(), faults, *cluster, "seeds=8", "out=o").finish(1)
    runs = load("o").runs
    assert list(runs.status) == ["ok", "failed", *["ok"] * 6] * 4
    for error, expected in zip(
        runs.error.dropna(), ["ZeroDivision", "signal 11", "time limit", "workers were lost"], strict=True
    ):
        assert expected in error


def test_on_one_allowed_cpu_ray_has_one_worker_is_quiet_and_a_hang_up_of_all_its_processes_saves(tmp_path):
    def pin():
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

    overrides = ("-q", "algorithm=random", "budget.episodes=1000", "seeds=1000000", "cluster=ray", "out=o")
    cold = os.environ | {"LCS_CACHE_DIR": str(tmp_path / "cold")}
    with Driver(tmp_path, "run", *overrides, env=cold, start_new_session=True, preexec_fn=pin) as driver:
        driver.wait_for(lambda: shards(tmp_path / "o"))
        processes = descendants(driver.process.pid)
        assert any("CPU,1," in command for command in processes.values())
        os.killpg(driver.process.pid, signal.SIGHUP)
        [said] = driver.finish(130).splitlines()
    assert said.startswith(f"Interrupted. {len(load(tmp_path / 'o').runs):,} of 1,000,000 runs are saved")
    wait_until(lambda: not any(map(is_alive, processes)), 90)


@pytest.fixture
def broken_ray(monkeypatch, tmp_path):
    def fail(ray, **options):
        write(Path(os.environ["RAY_TMPDIR"], "ray/session_1/logs/raylet.out"), "the agent is late")
        raise TimeoutError("The current node timed out during startup.\nMore advice")

    monkeypatch.setattr(ray_start, "_init", fail)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def test_a_ray_that_fails_to_start_twice_is_named_with_its_logs_and_the_way_round(lcs, broken_ray):
    done = lcs("run", "algorithm=random", "budget.episodes=10", "seeds=20", "cluster=ray", "out=o")
    [log] = Path().glob("lcs-ray-logs-*/*/raylet.out")
    assert (done.status, log.read_text()) == (1, "the agent is late")
    for words in ("twice (The current node timed out during startup.)", log.parts[0], "cluster=processes"):
        assert words in done.err
