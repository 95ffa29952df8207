"""What XCS asks of a kind of condition. Nothing outside this folder looks inside a condition."""

from typing import Any, Protocol, TypeAlias

from numpy.typing import NDArray

from ...arrays import Slots, Words
from ...primitives.pool import Pool, SlotList
from ...primitives.rng import Stream

Condition: TypeAlias = NDArray[Any]
"""An array of two dimensions, whose shape and type the kind chooses. The pool holds one for each slot."""


class Conditions(Protocol):
    """A named tuple of settings and, if it likes, an index that speeds matching. No saved file holds it.

    The last three methods are Python, and the others are kernels.
    """

    @property
    def alleles(self) -> int:
        """The parts of a condition between which crossover can cut."""

    @property
    def most_specific(self) -> int:
        """The greatest `specificity`."""

    def match(self, pool: Pool, situation: Words, match_set: SlotList) -> None:
        """List the taken slots whose condition fits the packed input, in rising order."""

    def shortlist(self, pool: Pool, condition: Condition, action: int, candidates: SlotList) -> None:
        """List, in rising order, taken slots with this action: at least all that equal or contain the condition."""

    def enlist(self, slot: int, condition: Condition) -> None:
        """For the index: this slot has been taken."""

    def withdraw(self, slot: int) -> None:
        """For the index: this slot is free."""

    def cover(self, condition: Condition, situation: Words, rng: Stream) -> None:
        """Overwrite the condition with a random one that fits the input."""

    def cross_between(self, one: Condition, other: Condition, cut: int, other_cut: int) -> None:
        """Exchange the alleles between two cuts, which come in either order. Cut i lies just before allele i."""

    def cross_uniformly(self, one: Condition, other: Condition, rng: Stream) -> None:
        """Exchange each allele with probability ½."""

    def mutate(self, condition: Condition, situation: Words, rng: Stream) -> None:
        """The result need not fit the input."""

    def is_more_general(self, one: Condition, other: Condition) -> bool:
        """Whether `one` fits every input that `other` does, and they differ."""

    def equal(self, one: Condition, other: Condition) -> bool: ...

    def specificity(self, condition: Condition) -> int:
        """Generality is 1 − this / `most_specific`. It is whole so that its running sum is exact: scale fractions."""

    def blank(self, count: int) -> NDArray[Any]:
        """Zeroed room for so many conditions."""

    def text(self, condition: Condition) -> str: ...

    def restore(self, pool: Pool, slots: Slots) -> None:
        """These slots were read from a file. `require` that their conditions are valid, and enlist them."""
