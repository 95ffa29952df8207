"""What a command costs, with every process that it starts."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

LCS = (sys.executable, "-P", "-m", "lcs_sweeps")

_POLL_SECONDS = 0.05


class Cost(NamedTuple):
    wall: float
    cpu: float  # of the whole tree of processes
    driver_cpu: float
    driver_peak_bytes: int


def measure(command: Sequence[object], folder: Path, variables: Mapping[str, str] | None = None) -> Cost:
    """Ray does not wait for its workers, so the system's sum over children leaves them out. They are sampled."""
    cpu: dict[int, float] = {}
    with tempfile.TemporaryFile("w+") as output:
        started = time.monotonic()
        environment = {**os.environ, **(variables or {})}
        process = subprocess.Popen([*map(str, command)], cwd=folder, env=environment, stdout=output, stderr=output)
        driver = psutil.Process(process.pid)
        tree, surveyed = [driver], started
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            if time.monotonic() - surveyed > 10 * _POLL_SECONDS:
                tree, surveyed = [driver, *driver.children(recursive=True)], time.monotonic()
            for member in tree:
                with contextlib.suppress(psutil.NoSuchProcess):
                    cpu[member.pid] = sum(member.cpu_times()[:2])
            time.sleep(_POLL_SECONDS)
        wall = time.monotonic() - started
        process.returncode = os.waitstatus_to_exitcode(ended[1])
        if process.returncode:
            output.seek(0)
            raise RuntimeError(f"{command} failed:\n{output.read()[-2000:]}")
    return Cost(wall, sum(cpu.values()), cpu[process.pid], ended[2].ru_maxrss * 1024)


def count_files(folder: Path) -> int:
    return sum(path.is_file() for path in folder.rglob("*"))
