"""A population that grows and shrinks: each classifier's condition and action, and sets of classifiers.

A classifier keeps one slot for life, and a new one takes the lowest that is free. An algorithm keeps whatever else it
knows of a classifier in arrays of its own, by slot. What a condition means, and how it is matched, is up to it too.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Scalars, Slots, Words
from ..jit import compiled, scalars, trailing_zeros
from ..jit.simd import LIST_ROOM
from ..spaces import word_count
from .bits import get_bit, set_bit

_fill = scalars(size=np.int64)
_counts = scalars(size=np.int64, end=np.int64)


@compiled
class SlotList(NamedTuple):
    """A match set or an action set."""

    slots: Slots  # the first `size()` are the members
    fill: Scalars

    def size(self) -> int:
        return int(self.fill["size"])

    def clear(self) -> None:
        self.fill["size"] = 0

    def append(self, slot: int) -> None:
        self.slots[self.fill["size"]] = slot
        self.fill["size"] += 1

    def discard(self, slot: int) -> None:
        """Take `slot` out if it is a member. The others keep their order."""
        kept = 0
        for position in range(self.size()):
            member = self.slots[position]
            self.slots[np.uint64(kept)] = member
            kept += member != slot
        self.fill["size"] = kept

    def copy_from(self, other: "SlotList") -> None:
        for position in range(other.size()):
            self.slots[position] = other.slots[position]
        self.fill["size"] = other.size()


@compiled
class Pool(NamedTuple):
    conditions: NDArray[Any]  # by slot
    action: Slots
    taken: Words  # a bit per slot
    counts: Scalars  # `size` slots are taken, all of them below `end`

    def add(self, action: int) -> int:
        """Take a slot, of which one must be free. The caller writes its condition."""
        block = 0
        while ~self.taken[block] == 0:
            block += 1
        slot = 64 * block + trailing_zeros(~self.taken[block])
        set_bit(self.taken, slot, 1)
        self.action[slot] = action
        self.counts.size += 1
        self.counts.end = max(self.counts.end, slot + 1)
        return slot

    def remove(self, slot: int) -> None:
        set_bit(self.taken, slot, 0)
        self.counts.size -= 1
        while self.counts.end > 0 and get_bit(self.taken, self.counts.end - 1) == 0:
            self.counts.end -= 1

    def advocates(self, match_set: SlotList, action: int, action_set: SlotList) -> None:
        """Form [A]. Every member is written and only advocates are counted, which saves a mispredicted branch."""
        size = 0
        for position in range(match_set.size()):
            slot = match_set.slots[position]
            action_set.slots[np.uint64(size)] = slot
            size += self.action[slot] == action
        action_set.fill["size"] = size


def new_slot_list(capacity: int) -> SlotList:
    return SlotList(np.zeros(capacity + LIST_ROOM, np.uint32), _fill())


def new_pool(conditions: NDArray[Any]) -> Pool:
    """With a slot for each of these blank conditions."""
    capacity = len(conditions)
    return Pool(conditions, np.zeros(capacity, np.uint32), np.zeros(word_count(capacity), np.uint64), _counts())


def members(slot_list: SlotList) -> Slots:
    """For Python."""
    return slot_list.slots[: slot_list.fill["size"]]


def taken_slots(pool: Pool) -> Slots:
    """For Python: the slots that hold a classifier, in rising order."""
    used = pool.taken[: word_count(int(pool.counts["end"]))]
    return np.flatnonzero(np.unpackbits(used.astype("<u8").view(np.uint8), bitorder="little")).astype(np.uint32)
