"""Runs in a child process, where a crash, an exit or an endless loop costs that run and no other."""

import atexit
import contextlib
import functools
import threading
import time
from multiprocessing.connection import Connection

from lcs_core import jit
from lcs_core.store.schema import Planned

from .. import interrupts
from ..components.instances import Assets
from ..outcome import SweepError
from .one_run import Outcome, compute
from .subprocesses import Subprocess

_POLL_SECONDS = 0.1
_TIMED, _UNTIMED = "timed", "untimed"


class _Child(Subprocess):
    config: Planned | None = None  # the one that it was last sent


@functools.cache
def _child() -> _Child:
    try:
        with interrupts.held():
            return _Child(__name__)
    except OSError as error:  # which the driver would take for a fault of the result folder
        raise SweepError(
            f"Cannot start a process for the runs: {error}. Look at the limits on memory and processes, and at the "
            "room in the temporary folder. The same command resumes"
        ) from error


def compute_apart(config: Planned, seed: int, assets: Assets, timeout: float | None) -> Outcome:
    """`compute`, in a child that is kept for the next call unless the run ends it."""
    if _child().process.poll() is not None:
        close()
    child, deadline = _child(), None
    child.last_words = ""
    try:
        child.pipe.send((seed, None) if child.config == config else (seed, (config, assets)))
        child.config = config
        while True:
            interrupts.check()
            waiting = child.pipe.poll(_POLL_SECONDS)
            child.forward_output()
            if waiting:
                if isinstance(message := child.pipe.recv(), Outcome):
                    return message
                deadline = time.monotonic() + timeout if timeout and message == _TIMED else None
            elif child.process.poll() is not None:
                raise EOFError
            elif deadline and time.monotonic() > deadline:
                close()
                return Outcome(None, f"Timeout: the run passed its time limit of {timeout:g} s (cluster.run_timeout)")
    except (EOFError, ConnectionError):
        ending = child.end(grace_seconds=5)
        close()
        interrupts.check()  # a scheduler signals every process of a job, and that is no fault of the run's
        return Outcome(None, f"Crash: the run's process {ending}\n{child.last_words}".rstrip())
    except BaseException:
        close()
        raise


@atexit.register
def close() -> None:
    with interrupts.held():
        if _child.cache_info().currsize:
            _child().end()
            _child.cache_clear()


class _Server:
    """The child's side. The clock stops while the engine is compiled or loaded, and starts again from zero."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self._lock = threading.Lock()
        self._running = self._timed = False

    def work(self) -> None:
        threading.Thread(target=self._watch, daemon=True).start()
        while True:
            seed, new = self._pipe.recv()
            if new:
                config, assets = new
            outcome = compute(config, seed, assets, self._start)
            with self._lock:
                self._running = self._timed = False
                self._pipe.send(outcome)

    def _start(self) -> None:
        self._running = True
        self._report()

    def _report(self) -> None:
        with self._lock:
            if self._timed != (timed := self._running and not jit.registry.loading):
                self._timed = timed
                self._pipe.send(_TIMED if timed else _UNTIMED)

    def _watch(self) -> None:
        with contextlib.suppress(ConnectionError):
            while True:
                self._report()
                time.sleep(_POLL_SECONDS / 4)


def work(pipe: Connection) -> None:
    _Server(pipe).work()
