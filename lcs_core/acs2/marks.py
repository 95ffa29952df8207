"""Marks: the values that each feature had when a classifier was wrong.

A mark is a set of bits, with one for each value of each feature. A situation joins it whole. A feature that the
condition specifies only ever adds its one value, and so never counts as a difference.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Ints, Words, reserved_zeros
from ..jit import count_ones, kernel, trailing_zeros
from ..primitives.bits import get_bit, set_bit
from ..primitives.patterns import MASK, Features, clear, specify
from ..primitives.rng import Stream
from ..spaces import Spaces, word_count


class Marks(NamedTuple):
    seen: Words  # (slots, words of a mark)
    present: Words  # the situation that is being learned from, as a mark
    offsets: Ints  # the bit of each feature's value 0, and after them the number of bits


def new_marks(capacity: int, spaces: Spaces) -> Marks:
    words = word_count(sum(spaces.features))
    offsets = np.cumsum((0, *spaces.features), dtype=np.int64)
    return Marks(reserved_zeros((capacity, words), np.uint64), np.zeros(words, np.uint64), offsets)


@kernel
def encode(marks: Marks, features: Features, situation: Words) -> None:
    for word in range(len(marks.present)):
        marks.present[word] = 0
    for feature in range(len(marks.offsets) - 1):
        value = 0
        for bit in range(features.starts[feature], features.starts[feature + 1]):
            value = 2 * value + get_bit(situation, bit)
        set_bit(marks.present, marks.offsets[feature] + value, 1)


@kernel
def add_present(marks: Marks, slot: int) -> None:
    for word in range(len(marks.present)):
        marks.seen[slot, word] |= marks.present[word]


@kernel
def erase(marks: Marks, slot: int) -> None:
    for word in range(len(marks.present)):
        marks.seen[slot, word] = 0


@kernel
def find_differences(marks: Marks, slot: int, features: Features, situation: Words, found: Words, rng: Stream) -> None:
    """Write, as a condition, what may tell this situation from those in a classifier's mark.

    If some features have a value that is not in the mark, that is one of them, at random. Otherwise it is every
    feature that has other values there too.
    """
    clear(found)
    unseen = 0
    for word in range(len(marks.present)):
        unseen += count_ones(marks.present[word] & ~marks.seen[slot, word])
    skip, feature = rng.below(unseen) if unseen > 0 else 0, 0
    for word in range(len(marks.present)):
        seen, present = marks.seen[slot, word], marks.present[word]
        values = present & ~seen if unseen > 0 else seen & ~present
        while values != 0:
            while marks.offsets[feature + 1] <= 64 * word + trailing_zeros(values):
                feature += 1
            if unseen == 0 or skip == 0:
                specify(features, feature, found, situation)
            skip -= 1
            values &= values - np.uint64(1)


def describe_mark(marks: Marks, slot: int, condition: Words, spaces: Spaces) -> str:
    """Such as "#{0,2}0#": the values in the mark for each # of the condition, and # for a specified feature."""
    seen, symbols = int.from_bytes(marks.seen[slot].astype("<u8").tobytes(), "little"), []
    for count, specific in zip(spaces.features, spaces.unpack(condition[MASK]), strict=True):
        values = [str(value) for value in range(count) if seen >> value & 1]
        symbols.append("#" if specific else values[0] if len(values) == 1 else "{" + ",".join(values) + "}")
        seen >>= count
    return (" " if max(spaces.features) > 10 else "").join(symbols)
