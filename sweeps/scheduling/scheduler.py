"""Keeps a backend busy until the queue is empty."""

from collections.abc import Callable

from lcs_core.errors import count
from lcs_core.store.rows import Rows

from .. import interrupts
from ..backends.base import Backend, Lost
from ..terminal.display import note
from ..worker.batch import Done
from .queue import Queue


def drain(
    queue: Queue,
    backend: Backend,
    receive: Callable[[Rows], None],
    tick: Callable[[], None],
    on_compiled: Callable[[], None] = lambda: None,
) -> None:
    """Every run is received exactly once, as a result or a failure. `tick` is called between waits."""
    in_flight = 0
    while queue or in_flight:
        capacity = backend.capacity()
        while queue and in_flight < capacity:
            backend.submit(queue.take(capacity))
            in_flight += 1
        answers = backend.collect()
        with interrupts.held():
            for batch, answer in answers:
                in_flight -= 1
                if isinstance(answer, Done):
                    queue.finished(batch, answer)
                    if answer.compiled:
                        on_compiled()
                    receive(answer.rows)
                elif not isinstance(answer, Lost):
                    queue.put_back(batch)
                elif given_up := queue.lost(batch, answer.cause):
                    receive(given_up)
                else:
                    note(f"A worker was lost ({answer.cause.partition(':')[0]}): {count(len(batch), 'run')} requeued.")
            tick()
        interrupts.check()
