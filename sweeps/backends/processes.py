"""Batches computed by plain worker processes on this machine, without Ray."""

import resource
import time
from collections import deque
from collections.abc import Mapping
from multiprocessing import connection
from typing import Self

from .. import interrupts
from ..outcome import SweepError
from ..worker.batch import Batch, Done
from ..worker.subprocesses import Subprocess
from .base import Declined, Lost

MAX_FAILED_STARTS = 3

_PROGRAM = "lcs_sweeps.worker.pool_worker"
_WAIT_SECONDS = 0.2
_GRACE_SECONDS = 1.0


class _Worker(Subprocess):
    is_ready = False
    batch: Batch | None = None


class Processes:
    """A batch waits here until a worker is ready and idle, so that none is tied to a worker that is still starting."""

    def __init__(self, engine: Mapping[str, str], workers: int) -> None:
        self._engine, self._most = dict(engine), workers
        self._workers: list[_Worker] = []
        self._waiting: deque[Batch] = deque()
        self._failed_starts = 0
        _allow_open_files(2 * workers + 256)

    def __enter__(self) -> Self:
        self._start_worker()  # it starts while the driver writes the plan
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def capacity(self) -> int:
        return self._most

    def _in_flight(self) -> int:
        return len(self._waiting) + sum(worker.batch is not None for worker in self._workers)

    def submit(self, batch: Batch) -> None:
        self._waiting.append(batch)

    def collect(self) -> list[tuple[Batch, Done | Lost | Declined]]:
        while len(self._workers) < min(self._in_flight(), self._most):
            self._start_worker()
        self._hand_out()
        readable = connection.wait([worker.pipe for worker in self._workers], _WAIT_SECONDS)
        answers: list[tuple[Batch, Done | Lost | Declined]] = []
        with interrupts.held():
            for worker in list(self._workers):
                worker.forward_output()
                if worker.pipe in readable and (answer := self._hear(worker)) and worker.batch:
                    answers.append((worker.batch, answer))
                    worker.batch = None
        self._hand_out()  # a worker that has just become ready must not wait for what the driver does next
        return answers

    def close(self) -> None:
        """A worker is asked to stop before it is killed, so that it can end the child that it may have."""
        with interrupts.held():
            for worker in self._workers:
                worker.process.terminate()
            deadline = time.monotonic() + _GRACE_SECONDS
            while self._workers:
                self._workers.pop().end(max(deadline - time.monotonic(), 0))

    def _start_worker(self) -> None:
        try:
            with interrupts.held():
                self._workers.append(worker := _Worker(_PROGRAM))
                worker.pipe.send(self._engine)
        except ConnectionError:
            pass  # it has died already, which `_hear` finds out
        except OSError as error:
            raise SweepError(
                f"Cannot start worker process {len(self._workers) + 1}: {error}. Lower cluster.workers, "
                "or use cluster=serial"
            ) from error

    def _hand_out(self) -> None:
        for worker in self._workers:
            if self._waiting and worker.is_ready and worker.batch is None:
                try:
                    worker.pipe.send(self._waiting[0])
                except ConnectionError:
                    continue  # it died while idle, which is no batch's fault
                worker.batch = self._waiting.popleft()

    def _hear(self, worker: _Worker) -> Done | Lost | None:
        try:
            message: Done | str = worker.pipe.recv()
        except (EOFError, OSError):
            return self._bury(worker)
        if isinstance(message, Done):
            return message
        if message:
            raise SweepError(
                f"A new worker has {message}: lcs-sweeps or a library was changed in mid-sweep, or the workers "
                "import another copy. Give the same command again"
            )
        worker.is_ready, self._failed_starts = True, 0
        return None

    def _bury(self, worker: _Worker) -> Lost:
        self._workers.remove(worker)
        ending = worker.end(_GRACE_SECONDS)
        interrupts.check()
        if not worker.is_ready:
            self._failed_starts += 1
        if self._failed_starts >= MAX_FAILED_STARTS:
            raise SweepError(f"Workers do not start: the last {ending}. cluster=serial needs none\n{worker.last_words}")
        return Lost(f"its process {ending}")


def _allow_open_files(wanted: int) -> None:
    """Each worker costs the driver two descriptors, and the usual soft limit of 256 or 1,024 may be too few."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (wanted if hard == resource.RLIM_INFINITY else min(wanted, hard), hard)
        )
