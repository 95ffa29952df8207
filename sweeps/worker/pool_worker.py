"""The work of a plain worker process: it computes one batch after another for the driver that started it."""

import contextlib
from multiprocessing.connection import Connection

from .. import interrupts
from ..provenance import changes_from
from . import child_process
from .batch import run_batch


def work(pipe: Connection) -> None:
    """Its first answer says how its engine differs from the driver's, as when the source is edited in mid-sweep."""
    with interrupts.handled(), contextlib.suppress(KeyboardInterrupt):
        try:
            pipe.send(changes_from(pipe.recv()))
            while True:
                done = run_batch(pipe.recv())
                interrupts.check()
                pipe.send(done)
        finally:
            child_process.close()
