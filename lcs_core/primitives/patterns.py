"""Conditions and effects: a value or # for each feature, over packed situations.

A pattern has shape (2, words). Its MASK row is set on every bit of a specific feature, and its VALUE row holds those
features' values and is 0 elsewhere. # means "don't care" in a condition and "doesn't change" in an effect.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Ints, Words
from ..jit import count_ones, kernel, rarely, trailing_zeros
from ..spaces import Spaces, pack_bits, unpack_bits
from .bits import get_bit, set_bit

MASK, VALUE = 0, 1
NONE = -1
SEVERAL = -2


class Features(NamedTuple):
    """Where each feature lies among the bits of a situation."""

    starts: Ints  # feature i has the bits from starts[i] up to but not including starts[i + 1]
    of_bit: Ints
    first_bits: Words
    later_bits: Words  # all but the first of each feature
    widest: int  # the most bits in a feature


def features_of(spaces: Spaces) -> Features:
    widths = spaces.widths
    return Features(
        starts=np.cumsum((0, *widths), dtype=np.int64),
        of_bit=np.repeat(np.arange(len(widths), dtype=np.int64), widths),
        first_bits=pack_bits("".join("1".ljust(width, "0") for width in widths)),
        later_bits=pack_bits("".join("0".ljust(width, "1") for width in widths)),
        widest=max(widths),
    )


def describe(pattern: Words, spaces: Spaces) -> str:
    """One symbol per feature, as in "2##0####". Spaces part them if any feature has values above 9."""
    symbols = [
        str(value) if specific else "#"
        for specific, value in zip(spaces.unpack(pattern[MASK]), spaces.unpack(pattern[VALUE]), strict=True)
    ]
    return (" " if max(spaces.features) > 10 else "").join(symbols)


def describe_bits(pattern: Words, bits: int) -> str:
    """One symbol per bit, as in "10##0#"."""
    pairs = zip(unpack_bits(pattern[MASK], bits), unpack_bits(pattern[VALUE], bits), strict=True)
    return "".join([value if specific == "1" else "#" for specific, value in pairs])


@kernel
def copy_words(source: Words, target: Words) -> None:
    for word in range(len(source)):
        target[word] = source[word]


@kernel
def copy(source: Words, target: Words) -> None:
    for word in range(source.shape[1]):
        target[MASK, word], target[VALUE, word] = source[MASK, word], source[VALUE, word]


@kernel
def clear(pattern: Words) -> None:
    """Make every feature #."""
    for word in range(pattern.shape[1]):
        pattern[MASK, word] = pattern[VALUE, word] = 0


@kernel
def same(one: Words, other: Words) -> bool:
    for word in range(one.shape[1]):
        if one[MASK, word] != other[MASK, word] or one[VALUE, word] != other[VALUE, word]:
            return False
    return True


@kernel
def matches(condition: Words, situation: Words) -> bool:
    wrong = np.uint64(0)
    for word in range(len(situation)):
        wrong |= (situation[word] ^ condition[VALUE, word]) & condition[MASK, word]
    return bool(wrong == 0)


@kernel
def mismatch(features: Features, condition: Words, situation: Words) -> int:
    """The one feature on which `condition` misses `situation`; NONE if it matches, and SEVERAL if there are more."""
    found = NONE
    for word in range(len(situation)):
        wrong = (situation[word] ^ condition[VALUE, word]) & condition[MASK, word]
        while wrong != 0:
            feature = features.of_bit[64 * word + trailing_zeros(wrong)]
            if found != NONE and feature != found:
                return SEVERAL
            found = feature
            wrong &= wrong - np.uint64(1)
    return found


@kernel
def differ(features: Features, feature: int, one: Words, other: Words) -> bool:
    """Whether two situations have different values of `feature`."""
    different = 0
    for bit in range(features.starts[feature], features.starts[feature + 1]):
        different |= get_bit(one, bit) ^ get_bit(other, bit)
    return different != 0


@kernel
def is_specific(features: Features, feature: int, pattern: Words) -> bool:
    return get_bit(pattern[MASK], features.starts[feature]) == 1


@kernel
def count_specific(features: Features, pattern: Words) -> int:
    count = 0
    for word in range(pattern.shape[1]):
        count += count_ones(pattern[MASK, word] & features.first_bits[word])
    return count


@kernel
def specify(features: Features, feature: int, pattern: Words, situation: Words) -> None:
    """Give `feature` the value that it has in `situation`."""
    for bit in range(features.starts[feature], features.starts[feature + 1]):
        set_bit(pattern[MASK], bit, 1)
        set_bit(pattern[VALUE], bit, get_bit(situation, bit))


@kernel
def free(features: Features, feature: int, pattern: Words) -> None:
    """Make `feature` #."""
    for bit in range(features.starts[feature], features.starts[feature + 1]):
        set_bit(pattern[MASK], bit, 0)
        set_bit(pattern[VALUE], bit, 0)


@kernel
def find_effect(features: Features, before: Words, after: Words, effect: Words) -> None:
    """Write the desired effect DE (section 4.1): the new value of each feature that changed, and # elsewhere."""
    one, last = np.uint64(1), len(before) - 1
    for word in range(len(before)):
        changed, later = before[word] ^ after[word], features.later_bits[word]
        if rarely(last > 0):  # a feature may lie across two words
            changed |= np.uint64(differ(features, features.of_bit[64 * word], before, after))
            if word < last:
                changed |= np.uint64(differ(features, features.of_bit[64 * word + 63], before, after)) << np.uint64(63)
        for _ in range(features.widest - 1):  # a change spreads to both neighbours within its feature
            changed |= (changed << one) & later | (changed & later) >> one
        effect[MASK, word], effect[VALUE, word] = changed, after[word] & changed


@kernel
def apply_effect(effect: Words, before: Words, after: Words) -> None:
    for word in range(len(before)):
        after[word] = (before[word] & ~effect[MASK, word]) | effect[VALUE, word]


@kernel
def select(among: np.uint64, columns: Words, condition: Words) -> np.uint64:
    """Those of up to 64 situations, `among`, that `condition` matches. Column i is the set in which bit i is 1."""
    for word in range(condition.shape[1]):
        specific = condition[MASK, word]
        while specific != 0 and among != 0:
            place = trailing_zeros(specific)
            column = columns[64 * word + place]
            among &= column if (condition[VALUE, word] >> np.uint64(place)) & np.uint64(1) else ~column
            specific &= specific - np.uint64(1)
    return among
