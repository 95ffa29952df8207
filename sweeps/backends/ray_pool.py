"""Batches as Ray tasks, on a Ray that `ray_start` has started or joined."""

import pickle
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from lcs_core import InputError
from lcs_core.errors import count

from .. import interrupts
from ..outcome import SweepError
from ..terminal.display import note
from ..worker.batch import Batch, Done
from .base import Declined, Lost
from .ray_nodes import Node, Survey

_WAIT_SECONDS = 0.5


def _make_task() -> Callable[[dict[str, str], bytes], bytes | tuple[str, str, str]]:
    """A nested function travels as code, and its batch as bytes, so that a node without our package can say so."""

    def lcs_batch(engine: dict[str, str], batch: bytes) -> bytes | tuple[str, str, str]:
        import platform

        import ray

        try:
            from ..provenance import changes_from
            from ..terminal.notices import mark_in_output
            from ..worker.batch import run_batch

            differences = changes_from(engine)
        except ImportError as error:
            differences = f"no working lcs-sweeps ({error})"
        if differences:
            return ray.get_runtime_context().get_node_id(), platform.node(), differences
        mark_in_output()
        return pickle.dumps(run_batch(pickle.loads(batch)))

    return lcs_batch


@dataclass(eq=False)
class _Order:
    """A batch, and the tasks that are computing it: one, unless a node has died since it was sent."""

    batch: Batch
    tasks: list[Any]


class RayPool:
    """Kernels are compiled once per node without any step here: a node's workers share a cache.

    `address` is that of the cluster's head, or None for a private Ray.
    """

    def __init__(self, engine: Mapping[str, str], address: str | None, most_at_once: int | None = None) -> None:
        import ray

        self._ray = ray
        # Ray's own retries would repeat a crash blindly, and never say which run caused it.
        self._function: Any = ray.remote(num_cpus=1, max_retries=0)(_make_task())
        self._task = self._function
        self._engine, self._most = dict(engine), most_at_once
        self._is_private = address is None
        self._orders: dict[Any, _Order] = {}
        self._survey = Survey(ray.nodes, address)
        self._nodes: dict[str, Node] = {}
        self._refused: dict[str, str] = {}
        self._avoided: list[str] = []
        self._cpus: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._survey.stop()

    def capacity(self) -> int:
        """Two batches per CPU: one waits while one runs, which also tells an autoscaler that there is more to do."""
        if (nodes := self._survey.living_nodes()) is not self._nodes:
            dead, self._nodes = {key: node for key, node in self._nodes.items() if key not in nodes}, nodes
            if dead:
                self._send_again(dead)
            self._count_cpus()
        wanted = max(2 * (self._cpus or 0), 1)
        return min(wanted, self._most or wanted)

    def submit(self, batch: Batch) -> None:
        self._send(_Order(batch, []))

    def collect(self) -> list[tuple[Batch, Done | Lost | Declined]]:
        tasks, started = list(self._orders), time.monotonic()
        ready, _ = self._ray.wait(tasks, timeout=_WAIT_SECONDS) if tasks else ([], [])
        if ready:
            # A wait costs in proportion to the tasks in flight, so on a large cluster each gathers many answers.
            time.sleep(max(min(len(tasks) * 1e-3, _WAIT_SECONDS) - (time.monotonic() - started), 0))
            ready, _ = self._ray.wait(tasks, num_returns=len(tasks), timeout=0)
        answers = []
        with interrupts.held():
            for task in ready:
                if order := self._orders.pop(task, None):
                    order.tasks.remove(task)
                    if isinstance(answer := self._fetch(task), Done) or not order.tasks:
                        self._cancel(order)
                        answers.append((order.batch, answer))
        return answers

    def _send(self, order: _Order) -> None:
        order.tasks.append(task := self._task.remote(self._engine, pickle.dumps(order.batch)))
        self._orders[task] = order

    def _send_again(self, dead: Mapping[str, Node]) -> None:
        """Ray can take minutes to fail the tasks of a node that was cut off, and does not say which those are.

        So every batch in flight is sent once more. On a living node the first task finishes, as a rule before the
        second has begun, and the second is cancelled.
        """
        self._avoid(*dead)
        for order in dict.fromkeys(self._orders.values()):
            self._send(order)
        for host in sorted({node.host for node in dead.values()}):
            note(f"The node {host} is dead. Any runs that it had are requeued.")

    def _cancel(self, order: _Order) -> None:
        for task in order.tasks:
            del self._orders[task]
            self._ray.cancel(task, force=True)

    def _avoid(self, *nodes: str) -> None:
        self._avoided += nodes
        self._task = self._function.options(label_selector={"ray.io/node-id": f"!in({','.join(self._avoided)})"})

    def _fetch(self, task: Any) -> Done | Lost | Declined:
        try:
            answer = self._ray.get(task, timeout=60)
        except self._ray.exceptions.RayError as error:
            return Lost(f"{type(error).__name__}: {error}"[:1_000])
        if isinstance(answer, bytes):
            done: Done = pickle.loads(answer)
            return done
        declined = Declined(*answer)
        if declined.node not in self._refused:
            self._refused[declined.node] = f"{declined.host} has {declined.reason}"
            self._avoid(declined.node)
            note(f"Refusing the node {declined.node[:8]}: {self._refused[declined.node]}")
            self._count_cpus()
        return declined

    def _count_cpus(self) -> None:
        cpus = {key: node.cpus for key, node in self._nodes.items() if node.cpus}
        usable = sum(number for key, number in cpus.items() if key not in self._refused)
        if cpus and not usable:
            raise InputError(
                f"Every node's engine differs from the driver's: {self._refused[next(iter(cpus))]}. Install the same "
                "lcs-sweeps and libraries everywhere"
            )
        if not usable and self._is_private:
            raise SweepError(
                "The private Ray has lost its node, as when memory runs out. What came back is saved, and the same "
                "command resumes. cluster=processes does without Ray"
            )
        if usable != self._cpus and (self._cpus is not None or not usable):
            note(
                f"The cluster now has {count(usable, 'CPU')} for this sweep."
                if usable
                else "The cluster has no workers. Waiting for a node to join; Ctrl-C saves what is done."
            )
        self._cpus = usable
