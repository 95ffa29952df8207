"""Finding the conditions over 0, 1 and # that fit an input, without looking at them one by one.

For each pair of input bits and each of its four values, a bit set says which slots accept it, and the match set is the
AND of one set per pair. This costs the same whether inputs repeat or not, and a new condition changes one bit in each
set. Conditions and inputs are both padded with zeros, which match.
"""

import itertools
from typing import NamedTuple

import numpy as np

from ..arrays import Bytes, Slots, Words
from ..jit import compiled, count_ones, kernel, rarely, simd, trailing_zeros
from ..jit.simd import WIDTH

_GROUP = 64 * WIDTH


# Two alleles a and b, with 2 for #, accept the input bits x and y if bit 4 (3 b + a) + 2 y + x of this is set.
_ACCEPTED = np.uint64(
    sum(
        1 << 4 * (3 * b + a) + 2 * y + x
        for a, b, x, y in itertools.product(range(3), range(3), range(2), range(2))
        if a in (x, 2) and b in (y, 2)
    )
)


@kernel
def _put(words: Words, word: int, position: np.uint64, source: np.uint64) -> None:
    """Copy the lowest bit of `source` to one position of one word."""
    at = np.uint64(word)
    words[at] ^= (words[at] ^ (source << position)) & (np.uint64(1) << position)


@kernel
def _byte_of(words: Words, byte: int) -> int:
    """In the lowest eight bits."""
    return int(np.int64(words[np.uint64(byte >> 3)])) >> (8 * (byte & 7))


@kernel
def _list_word(words: Words, word: int, members: Slots, count: int) -> int:
    ones = words[np.uint64(word)]
    simd.list_ones(ones, 64 * word, members, count)
    return count + count_ones(ones)


@compiled
class MatchIndex(NamedTuple):
    accepting: Words  # (groups of 512 slots, pairs * 4 values * 8 words)
    fitting: Words  # room for the match set as a bit set
    size: int  # slots
    octets: int  # the length of a condition, in eights of alleles

    def match(self, message: Words, members: Slots) -> int:
        """List the fitting slots in rising order, and count them. `members` has `simd.LIST_ROOM` more than `size`.

        [M] = {j : every allele of condition j is # or the input's bit}. The oracle is `NaiveTernary.matches` in
        tests/support/oracles/zcs_conditions.py.
        """
        return self.match_below(self.size, message, members)

    def match_below(self, end: int, message: Words, members: Slots) -> int:
        """As `match`, where no slot from `end` on is enlisted."""
        for byte in range(self.octets):
            self.narrow(end, byte, _byte_of(message, byte), byte == 0)
        return self.list_fitting(end, members)

    def containing(self, end: int, mask: Words, message: Words, members: Slots) -> int:
        """As `match_below`, for the slots that fit every input that has the bits of `message` where `mask` is set.

        It is enough to try two: with zeros everywhere else, as `message` must have, and with ones. The latter has ones
        in the padding too, so the slots must have been enlisted by `enlist_masked`, which puts # there.
        """
        for byte in range(self.octets):
            bits = _byte_of(message, byte)
            self.narrow(end, byte, bits, byte == 0)
            self.narrow(end, byte, bits | ~_byte_of(mask, byte), False)
        return self.list_fitting(end, members)

    def narrow(self, end: int, byte: int, bits: int, is_first: bool) -> None:
        """Leave in `fitting` the slots that accept the lowest eight of `bits` as this byte of the input."""
        first, second = (16 * byte + (bits & 3)) * WIDTH, (16 * byte + 4 + (bits >> 2 & 3)) * WIDTH
        third, fourth = (16 * byte + 8 + (bits >> 4 & 3)) * WIDTH, (16 * byte + 12 + (bits >> 6 & 3)) * WIDTH
        for group in range((end + _GROUP - 1) // _GROUP):
            sets = self.accepting[np.uint64(group)]
            fitting = simd.load(sets, first) & simd.load(sets, second)
            fitting = fitting & simd.load(sets, third) & simd.load(sets, fourth)
            if not is_first:
                fitting = fitting & simd.load(self.fitting, group * WIDTH)
            simd.store(self.fitting, group * WIDTH, fitting)

    def list_fitting(self, end: int, members: Slots) -> int:
        groups, words = (end + _GROUP - 1) // _GROUP, (end + 63) >> 6
        count = 0
        if not rarely(groups > 1):  # skipping a few empty words would save less than a mispredicted branch costs
            for word in range(words):
                count = _list_word(self.fitting, word, members, count)
            return count
        for start in range(0, groups, 8):
            occupied = np.uint64(0)
            for group in range(min(groups - start, 8)):
                empty = simd.bits(simd.load(self.fitting, (start + group) * WIDTH) == 0)
                occupied |= (empty ^ np.uint64(0xFF)) << np.uint64(WIDTH * group)
            while occupied != 0:
                count = _list_word(self.fitting, start * WIDTH + trailing_zeros(occupied), members, count)
                occupied &= occupied - np.uint64(1)
        return count

    def enlist(self, slot: int, alleles: Bytes) -> None:
        """Give `slot` this condition: alleles of 0, 1 and 2 for #, padded with zeros to whole eights."""
        for pair in range(len(alleles) >> 1):
            self.enter(
                slot, pair, _ACCEPTED >> np.uint64(4 * (3 * np.int64(alleles[2 * pair + 1]) + alleles[2 * pair]))
            )

    def enlist_masked(self, slot: int, mask: Words, message: Words) -> None:
        """Give `slot` the condition that has the bits of `message` where `mask` is set, and # elsewhere."""
        for pair in range(4 * self.octets):
            word, shift = np.uint64(pair >> 5), np.uint64(2 * pair & 63)
            specific, bits = (
                np.int64(mask[word] >> shift & np.uint64(3)),
                np.int64(message[word] >> shift & np.uint64(3)),
            )
            first, second = bits & 1 if specific & 1 else 2, bits >> 1 if specific & 2 else 2
            self.enter(slot, pair, _ACCEPTED >> np.uint64(4 * (3 * second + first)))

    def withdraw(self, slot: int) -> None:
        """Make `slot` match nothing. It is enough that it accepts no value of the first pair."""
        self.enter(slot, 0, np.uint64(0))

    def enter(self, slot: int, pair: int, accepted: np.uint64) -> None:
        """Bit v of `accepted` says whether `slot` accepts the value v of this pair."""
        sets, shift = self.accepting[np.uint64(slot) // np.uint64(_GROUP)], np.uint64(slot & 63)
        first = 4 * pair * WIDTH + (slot >> 6 & 7)
        _put(sets, first, shift, accepted)
        _put(sets, first + WIDTH, shift, accepted >> np.uint64(1))
        _put(sets, first + 2 * WIDTH, shift, accepted >> np.uint64(2))
        _put(sets, first + 3 * WIDTH, shift, accepted >> np.uint64(3))


def new_match_index(size: int, length: int) -> MatchIndex:
    """For `size` conditions of `length` alleles. A slot matches nothing until it is enlisted."""
    groups = -(-size // _GROUP)
    accepting = simd.zeros(groups * simd.padded(length) * 2 * WIDTH, np.uint64).reshape(groups, -1)
    return MatchIndex(accepting, simd.zeros(groups * WIDTH, np.uint64), size, simd.padded(length) // 8)
