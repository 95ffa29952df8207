"""What XCS asks of a kind of condition. Nothing outside this folder looks inside a condition."""

from typing import Any, Protocol, TypeAlias

from numpy.typing import NDArray

from ...arrays import Slots
from ...primitives.pool import Pool, SlotList
from ...primitives.rng import Stream
from ...spaces import Spaces

Condition: TypeAlias = NDArray[Any]
"""An array of two dimensions, whose shape and type the kind chooses. The pool holds one for each slot."""

Situation: TypeAlias = NDArray[Any]
"""An observation as kernels get it: packed bits, or a float for each column."""


class Conditions(Protocol):
    """A named tuple of settings and, if it likes, an index that speeds matching. No saved file holds it.

    The methods from `blank` on are Python, and the others are kernels.
    """

    @property
    def positions(self) -> int:
        """The parts of the input, each of which a condition specifies or leaves to a wildcard."""

    @property
    def p_wildcard(self) -> float:
        """The probability of a wildcard at each position, in covering."""

    @property
    def alleles(self) -> int:
        """The parts of a condition between which crossover can cut."""

    @property
    def most_specific(self) -> int:
        """The greatest `specificity`."""

    def match(self, pool: Pool, situation: Situation, match_set: SlotList) -> None:
        """List the taken slots whose condition fits the input, in rising order."""

    def shortlist(self, pool: Pool, condition: Condition, action: int, candidates: SlotList) -> None:
        """List, in rising order, taken slots with this action: at least all that equal or contain the condition."""

    def enlist(self, slot: int, condition: Condition) -> None:
        """For the index: this slot has been taken."""

    def withdraw(self, slot: int) -> None:
        """For the index: this slot is free."""

    def is_specific(self, condition: Condition, position: int) -> bool: ...

    def draw_part(self, condition: Condition, position: int, specific: bool, situation: Situation, rng: Stream) -> None:
        """Make one position fit the input: specifically, or as a wildcard."""

    def cross_between(self, one: Condition, other: Condition, cut: int, other_cut: int) -> None:
        """Exchange the alleles between two cuts, which come in either order. Cut i lies just before allele i."""

    def cross_uniformly(self, one: Condition, other: Condition, rng: Stream) -> None:
        """Exchange each allele with probability ½."""

    def mutate(self, condition: Condition, situation: Situation, rng: Stream) -> None:
        """The result need not fit the input."""

    def is_more_general(self, one: Condition, other: Condition) -> bool:
        """Whether `one` fits every input that `other` does, and they differ."""

    def equal(self, one: Condition, other: Condition) -> bool: ...

    def specificity(self, condition: Condition) -> int:
        """Generality is 1 − this / `most_specific`. It is whole so that its running sum is exact: scale fractions."""

    def blank(self, count: int) -> NDArray[Any]:
        """Zeroed room for so many conditions."""

    def blank_situation(self) -> Situation: ...

    def text(self, condition: Condition, spaces: Spaces) -> str: ...

    def restore(self, pool: Pool, slots: Slots) -> None:
        """These slots were read from a file. `require` that their conditions are valid, and enlist them."""

    def check_situation(self, situation: Situation, spaces: Spaces) -> None:
        """Raise `InputError` unless what was read from a file is an observation."""
