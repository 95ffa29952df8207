"""Conditions over 0, 1 and #, with an allele for each bit of the input. Each is a pattern: see `patterns`."""

from typing import NamedTuple

import numpy as np

from ...adapters.compiled_agent import require
from ...adapters.pool_checks import restore_patterns
from ...arrays import Floats, Slots, Words
from ...jit import kernel
from ...primitives.bits import count_bits, get_bit, set_bit, swap_between, swap_where
from ...primitives.match_index import MatchIndex, new_match_index
from ...primitives.patterns import MASK, VALUE, describe_bits, same
from ...primitives.pool import Pool, SlotList
from ...primitives.rng import Stream
from ...primitives.strings import next_mutation, survival_table
from ...spaces import Spaces, pack_bits, word_count


class Ternary(NamedTuple):
    positions: int  # these three are all the number of bits
    alleles: int
    most_specific: int
    p_wildcard: float
    survival: Floats  # see `strings.survival_table`
    match_index: MatchIndex

    @kernel
    def match(self, pool: Pool, situation: Words, match_set: SlotList) -> None:
        match_set.fill["size"] = self.match_index.match_below(pool.counts.end, situation, match_set.slots)

    @kernel
    def shortlist(self, pool: Pool, condition: Words, action: int, candidates: SlotList) -> None:
        found = self.match_index.containing(pool.counts.end, condition[MASK], condition[VALUE], candidates.slots)
        size = 0
        for position in range(found):
            candidates.slots[np.uint64(size)] = slot = candidates.slots[position]
            size += pool.action[slot] == action
        candidates.fill["size"] = size

    @kernel
    def enlist(self, slot: int, condition: Words) -> None:
        self.match_index.enlist_masked(slot, condition[MASK], condition[VALUE])

    @kernel
    def withdraw(self, slot: int) -> None:
        self.match_index.withdraw(slot)

    @kernel
    def is_specific(self, condition: Words, position: int) -> bool:
        return get_bit(condition[MASK], position) == 1

    @kernel
    def draw_part(self, condition: Words, position: int, specific: bool, situation: Words, rng: Stream) -> None:
        set_bit(condition[MASK], position, int(specific))
        set_bit(condition[VALUE], position, int(specific) & get_bit(situation, position))

    @kernel
    def cross_between(self, one: Words, other: Words, cut: int, other_cut: int) -> None:
        swap_between(one[MASK], other[MASK], cut, other_cut)
        swap_between(one[VALUE], other[VALUE], cut, other_cut)

    @kernel
    def cross_uniformly(self, one: Words, other: Words, rng: Stream) -> None:
        for word in range(one.shape[1]):
            coins = rng.word()
            swap_where(one[MASK], other[MASK], word, coins)
            swap_where(one[VALUE], other[VALUE], word, coins)

    @kernel
    def mutate(self, condition: Words, situation: Words, rng: Stream) -> None:
        """With probability μ each, an allele switches between # and the input's bit."""
        position = next_mutation(self.survival, 0, self.alleles, rng)
        while position < self.alleles:
            self.draw_part(condition, position, not self.is_specific(condition, position), situation, rng)
            position = next_mutation(self.survival, position + 1, self.alleles, rng)

    @kernel
    def is_more_general(self, one: Words, other: Words) -> bool:
        unmet = freed = np.uint64(0)
        for word in range(one.shape[1]):
            unmet |= one[MASK, word] & (~other[MASK, word] | (one[VALUE, word] ^ other[VALUE, word]))
            freed |= other[MASK, word] & ~one[MASK, word]
        return bool(unmet == 0 and freed != 0)

    @kernel
    def equal(self, one: Words, other: Words) -> bool:
        return same(one, other)

    @kernel
    def specificity(self, condition: Words) -> int:
        return count_bits(condition[MASK])

    def blank(self, count: int) -> Words:
        return np.zeros((count, 2, word_count(self.alleles)), np.uint64)

    def blank_situation(self) -> Words:
        return np.zeros(word_count(self.alleles), np.uint64)

    def text(self, condition: Words, spaces: Spaces) -> str:
        return describe_bits(condition, self.alleles)

    def restore(self, pool: Pool, slots: Slots) -> None:
        restore_patterns(pool, slots, self.match_index, self.alleles)

    def check_situation(self, situation: Words, spaces: Spaces) -> None:
        require(situation & ~pack_bits("1" * self.alleles) == 0, "situation")


def new_ternary(capacity: int, bits: int, p_wildcard: float, mu: float) -> Ternary:
    return Ternary(bits, bits, bits, p_wildcard, survival_table(mu, bits), new_match_index(capacity, bits))
