"""Conditions over 0, 1 and # (Wilson 1994, section 2).

Matching does not look at conditions one by one. The input is cut into groups of four bits, and for each group and
each of its 16 values a bit set says which classifiers accept it. [M] is the AND of one set per group. This costs the
same whether inputs repeat or not, and a new classifier changes one bit in each set.
"""

from typing import NamedTuple

import numpy as np

from ...jit import Slots, Words, compiled, count_ones, kernel, trailing_zeros
from ...rng import Stream
from ...spaces import get_bit, word_count
from .. import strings
from ..strings import SYMBOLS, WILDCARD, Strings

# For each place in a group and each allele there, the group's values that pass: bit v stands for the value v.
_PASSING = np.array(
    [
        [sum(1 << v for v in range(16) if allele in (WILDCARD, v >> place & 1)) for allele in range(3)]
        for place in range(4)
    ],
    np.uint64,
)

MEMBER_PADDING = 8
"""`match` may scribble on this many entries after the end of the list."""


@kernel
def _append_members(fitting: np.uint64, first_slot: int, members: Slots, count: int) -> int:
    """List the set bits eight at a time, used or not: a loop that stops at the last one mispredicts its end."""
    end = count + count_ones(fitting)
    while True:
        for offset in range(MEMBER_PADDING):
            members[np.uint64(count + offset)] = first_slot + trailing_zeros(fitting)
            fitting &= fitting - np.uint64(1)
        count += MEMBER_PADDING
        if count >= end:
            return end


@compiled
class Ternary(NamedTuple):
    genes: Strings
    accepting: Words  # (words of 64 slots, groups * 16)
    p_wildcard: float

    def match(self, message: Words, members: Slots) -> int:
        count = 0
        for word in range(len(self.accepting)):
            sets = self.accepting[word]
            fitting = ~np.uint64(0)
            for quarter in range(len(sets) >> 6):  # 16 bits of the input: four groups
                bits = message[quarter >> 2] >> np.uint64(16 * (quarter & 3))
                for group in range(4):
                    fitting &= sets[
                        np.uint64(64 * quarter + 16 * group) + ((bits >> np.uint64(4 * group)) & np.uint64(15))
                    ]
            count = _append_members(fitting, 64 * word, members, count)
        return count

    def enlist(self, slot: int) -> None:
        alleles, sets, shift = self.genes.alleles[slot], self.accepting[slot >> 6], np.uint64(slot & 63)
        others = ~(np.uint64(1) << shift)
        for group in range(len(sets) >> 4):
            passing = np.uint64(0xFFFF)
            for place in range(4):
                if 4 * group + place < len(alleles):
                    passing &= _PASSING[place, alleles[4 * group + place]]
            for value in range(16):
                at = np.uint64(16 * group + value)
                sets[at] = (sets[at] & others) | (((passing >> np.uint64(value)) & np.uint64(1)) << shift)

    def randomize(self, row: int, message: Words, must_match: bool, rng: Stream) -> None:
        for position in range(len(self.genes.arity)):
            if rng.uniform() < self.p_wildcard:
                self.genes.alleles[row, position] = WILDCARD
            else:
                self.genes.alleles[row, position] = get_bit(message, position) if must_match else rng.below(2)

    def copy(self, source: int, target: int) -> None:
        strings.copy(self.genes, source, target)

    def cross(self, one: int, other: int, action_length: int, rng: Stream) -> int:
        """At one point of the whole classifier: its condition followed by its action."""
        length = len(self.genes.arity)
        point = 1 + rng.below(length + action_length - 1)
        strings.swap_tails(self.genes, one, other, min(point, length))
        return max(point - length, 0)

    def mutate(self, row: int, rng: Stream) -> None:
        strings.mutate(self.genes, row, rng)


def new_ternary(size: int, length: int, p_wildcard: float, mu: float) -> Ternary:
    accepting = np.zeros((word_count(size), -(-length // 16) * 64), np.uint64)
    return Ternary(strings.new_strings(size + 2, [3] * length, mu), accepting, p_wildcard)


def describe(conditions: Ternary, slot: int, input_bits: int) -> str:
    """Such as "#100", or with a register "#100,11#"."""
    text = "".join([SYMBOLS[allele] for allele in conditions.genes.alleles[slot].tolist()])
    return f"{text[:input_bits]},{text[input_bits:]}".rstrip(",")
