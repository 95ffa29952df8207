"""Work that asks for one stage after another, and many pieces of it in step, so that they share a cluster."""

from collections.abc import Generator, Sequence
from typing import TypeAlias, TypeVar

from ..planning.plan import Plan
from ..scheduling.runner import Runner
from ..terminal import notices
from .outcomes import Outcomes

T = TypeVar("T")

Planning: TypeAlias = Generator[list[Plan], None, T]
"""It yields the plans that it needs next, goes on once they have been run, and returns its result."""


def in_step(pieces: Sequence[Planning[T]]) -> Planning[list[T]]:
    """Each piece's next plans together with all the others', until all have ended. Return their results."""
    going, results = dict(enumerate(pieces)), {}
    while going:
        plans = []
        for index, piece in list(going.items()):
            try:
                plans += next(piece)
            except StopIteration as end:
                results[index] = end.value
                del going[index]
        if plans:
            yield plans
    return [results[index] for index in range(len(pieces))]


def carry_out(work: Planning[T], runner: Runner, outcomes: Outcomes, quiet: bool, show_runs: bool = False) -> T:
    """Run what the work asks for, and keep `outcomes` up to date for it."""
    with notices.filtered(quiet):
        while True:
            try:
                plans = next(work)
            except StopIteration as end:
                result: T = end.value
                return result
            runner.run(plans, quiet=quiet or not show_runs)
            runner.stored_runs.update()
            outcomes.update()
