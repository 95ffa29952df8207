"""Eight writers and a compactor that are killed at random, and a reader that watches them.

    python -m support.crowd FOLDER KILLS OVERRIDE...

It ends once every share is finished, and fails if a command or the reader does. Each of them is forked from this
process, because starting Python and loading the engine anew would take most of the time. A killed writer comes back
when the reader next finishes a pass, so that the writers cannot outrun it on a busy machine.
"""

import contextlib
import io
import os
import random
import select
import signal
import sys
import time
import traceback
from unittest import mock

from lcs_analysis import load
from lcs_core.store.files.filesystem import LocalFiles
from lcs_core.store.files.s3 import S3Files
from lcs_sweeps import cli
from lcs_sweeps.scheduling import intake, queue

WRITERS = 8
A_PASS = 0  # in the pipe of events, where any other number is the id of a process that is about to write or delete


def lcs(*arguments):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        status = cli.main(arguments)
    assert status == 0, (arguments, output.getvalue())


def keep_compacting(folder):
    while True:
        lcs("compact", folder)
        time.sleep(0.3)


def keep_reading(folder, pipe):
    """No run that was once there may be missed or counted twice, or lack its curve."""
    before = set()
    while True:
        results = load(folder)
        keys = list(zip(results.runs.config_id, results.runs.seed, strict=True))
        assert len(keys) == len(set(keys))
        assert before <= set(keys)
        lcs("status", folder)
        curves = results.curves()
        assert set(zip(curves.config_id, curves.seed, strict=True)) == set(keys)
        assert not curves.duplicated(["config_id", "seed", "curve", "x"]).any()
        before = set(keys)
        print("read", len(keys), flush=True)
        os.write(pipe, A_PASS.to_bytes(4))
        time.sleep(0.3)


def reporting(method, pipe):
    def reported(files, name, *content, **options):
        if name.startswith(("runs/", "curves/", "populations/")):
            os.write(pipe, os.getpid().to_bytes(4))
        method(files, name, *content, **options)

    return reported


def fork(role):
    if pid := os.fork():
        return pid
    try:
        role()
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def main(folder, kills, *overrides):
    lcs("run", "-q", *overrides, "seeds=1", "out=warming-up")
    rng, kills, (events, pipe) = random.Random(0), int(kills), os.pipe()
    for cls in (LocalFiles, S3Files):
        cls.write, cls.delete = reporting(cls.write, pipe), reporting(cls.delete, pipe)
    mock.patch.object(intake, "_COMMIT_SECONDS", (0, 0)).start()
    mock.patch.object(queue, "MAX_RUNS", 2).start()

    def writer(number):
        return lambda: lcs("run", "-q", *overrides, f"share={number}/{WRITERS}", f"out={folder}")

    onlookers = [lambda: keep_compacting(folder), lambda: keep_reading(folder, pipe)]
    waiting, fallen, roles = list(onlookers), [], {}

    def start(ready):
        while ready:
            role = ready.pop()
            roles[fork(role)] = role

    try:
        start([*map(writer, range(WRITERS))])
        while fallen or any(role not in onlookers for role in roles.values()):
            if select.select([events], [], [], 0.05)[0]:
                pid = int.from_bytes(os.read(events, 4))
                start(fallen if pid == A_PASS else waiting)  # the onlookers begin once there is a folder
                if kills and pid in roles and rng.random() < 0.15:
                    time.sleep(rng.uniform(0, 0.004))
                    os.kill(pid, signal.SIGKILL)
            pid, status = os.waitpid(-1, os.WNOHANG)
            if role := roles.pop(pid, None):
                assert os.waitstatus_to_exitcode(status) in (0, -signal.SIGKILL)
                if status:
                    print("killed", "the compactor" if role in onlookers else "a writer", flush=True)
                    kills = max(0, kills - 1)
                    (waiting if role in onlookers else fallen).append(role)
                    start(waiting)
    finally:
        for pid in roles:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
