"""Conditions over 0, 1 and # (Wilson 1994, section 2)."""

from typing import NamedTuple

import numpy as np

from ...arrays import Slots, Words
from ...jit import compiled
from ...primitives import strings
from ...primitives.bits import get_bit
from ...primitives.match_index import MatchIndex, new_match_index
from ...primitives.rng import Stream
from ...primitives.strings import SYMBOLS, WILDCARD, Strings


@compiled
class Ternary(NamedTuple):
    genes: Strings
    match_index: MatchIndex
    p_wildcard: float

    def match(self, message: Words, members: Slots) -> int:
        return self.match_index.match(message, members)

    def enlist(self, slot: int) -> None:
        self.match_index.enlist(slot, self.genes.alleles[slot])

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

    def allele(self, row: int, position: int) -> int:
        return int(np.int64(self.genes.alleles[row, position]))

    def set_allele(self, row: int, position: int, allele: int) -> None:
        self.genes.alleles[row, position] = allele


def new_ternary(size: int, length: int, p_wildcard: float, mu: float) -> Ternary:
    genes = strings.new_strings(size + 2, [3] * length, mu)
    return Ternary(genes, new_match_index(size, length), p_wildcard)


def describe(conditions: Ternary, slot: int, input_bits: int) -> str:
    """Such as "#100", or with a register "#100,11#"."""
    alleles = conditions.genes.alleles[slot, : len(conditions.genes.arity)]
    text = "".join([SYMBOLS[allele] for allele in alleles.tolist()])
    return f"{text[:input_bits]},{text[input_bits:]}".rstrip(",")
