"""What ZCS asks of a form of condition. Rows are the population's slots, and two more for offspring."""

from typing import Protocol

from ...arrays import Slots, Words
from ...primitives.rng import Stream


class Conditions(Protocol):
    def match(self, message: Words, members: Slots) -> int:
        """List the slots whose condition fits the packed input, in rising order, and return how many there are.

        `members` has `simd.LIST_ROOM` more entries than there are slots. Those after the list may be overwritten.
        """

    def randomize(self, row: int, message: Words, must_match: bool, rng: Stream) -> None:
        """Write a random condition, which fits `message` if it must."""

    def copy(self, source: int, target: int) -> None: ...

    def cross(self, one: int, other: int, action_length: int, rng: Stream) -> int:
        """Cross two rows. Return the position from which the action strings are to be exchanged as well."""

    def mutate(self, row: int, rng: Stream) -> None: ...

    def allele(self, row: int, position: int) -> int:
        """For variants, as is `set_allele`."""

    def set_allele(self, row: int, position: int, allele: int) -> None: ...

    def enlist(self, slot: int) -> None:
        """Let `match` know that this slot has a new condition."""
