"""Conditions over numbers and categories: a lower and an upper bound for each column, kept in order.

A condition has the shape (2, columns padded to whole lanes). A number's wildcard is [0, 1]. Category v is [v, v], and
its wildcard reaches from 0 to the count of categories. The oracle is in tests/support/oracles/xcs_conditions.py.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ...adapters.compiled_agent import require
from ...arrays import Floats, Ints, Slots
from ...jit import kernel, simd
from ...jit.simd import WIDTH
from ...mixed_spaces import MixedSpaces
from ...primitives.pool import Pool, SlotList
from ...primitives.range_index import RangeIndex, new_range_index
from ...primitives.rng import Stream
from ...primitives.strings import next_mutation, survival_table
from ..params import EvolutionParameters

LOW, HIGH = 0, 1
SPECIFIC = 2**20
"""The specificity of a column that has one value."""


class Intervals(NamedTuple):
    positions: int  # columns
    alleles: int  # two for a number, and one for a category
    most_specific: int
    p_wildcard: float
    cover_spread: float
    mutation_step: float
    missing_fits_all: bool
    survival: Floats  # see `strings.survival_table`
    top: Floats  # by column: the upper bound of its wildcard
    first_allele: Ints  # by column, and after them the number of alleles
    range_index: RangeIndex
    wanted: Floats  # working space: the input as a condition, which those that match it contain

    @kernel
    def match(self, pool: Pool, situation: Floats, match_set: SlotList) -> None:
        """A missing value is contained by the wildcard alone, or else, as an empty interval, by all."""
        for column in range(self.positions):
            low = high = situation[column]
            if math.isnan(low):
                low, high = (math.inf, -math.inf) if self.missing_fits_all else (0.0, self.top[column])
            self.wanted[LOW, column], self.wanted[HIGH, column] = low, high
        self.range_index.narrow(pool, situation, match_set)
        size = 0
        for position in range(match_set.size()):
            match_set.slots[np.uint64(size)] = slot = match_set.slots[position]
            size += _contains(pool.conditions[slot], self.wanted)
        match_set.fill["size"] = size

    @kernel
    def shortlist(self, pool: Pool, condition: Floats, action: int, candidates: SlotList) -> None:
        self.range_index.narrow(pool, condition[LOW], candidates)
        pool.advocates(candidates, action, candidates)

    @kernel
    def enlist(self, slot: int, condition: Floats) -> None:
        self.range_index.enlist(slot, condition[LOW], condition[HIGH])

    @kernel
    def withdraw(self, slot: int) -> None:
        """The index reads which slots are taken from the pool."""

    @kernel
    def is_number(self, column: int) -> bool:
        return bool(self.first_allele[column + 1] - self.first_allele[column] == 2)

    @kernel
    def is_specific(self, condition: Floats, position: int) -> bool:
        return bool(condition[LOW, position] > 0 or condition[HIGH, position] < self.top[position])

    @kernel
    def draw_part(self, condition: Floats, position: int, specific: bool, situation: Floats, rng: Stream) -> None:
        """A number gets [x − U(0, s₀), x + U(0, s₀)], clipped. A missing value gets the wildcard in any case."""
        low = high = situation[position]
        if not specific or math.isnan(low):
            low, high = 0.0, self.top[position]
        elif self.is_number(position):
            low = max(low - self.cover_spread * rng.uniform(), 0.0)
            high = min(high + self.cover_spread * rng.uniform(), 1.0)
        condition[LOW, position], condition[HIGH, position] = low, high

    @kernel
    def cross_between(self, one: Floats, other: Floats, cut: int, other_cut: int) -> None:
        first, last = min(cut, other_cut), max(cut, other_cut)
        for column in range(self.positions):
            lower, upper = self.first_allele[column], self.first_allele[column + 1] - 1
            _exchange(one, other, column, first <= lower < last, first <= upper < last)

    @kernel
    def cross_uniformly(self, one: Floats, other: Floats, rng: Stream) -> None:
        """A word holds two coins for each of 32 columns. A category uses the first."""
        coins = np.uint64(0)
        for column in range(self.positions):
            coins = rng.word() if column % 32 == 0 else coins >> np.uint64(2)
            upper_coin = np.uint64(2 if self.is_number(column) else 1)
            _exchange(one, other, column, coins & np.uint64(1) != 0, coins & upper_coin != 0)

    @kernel
    def mutate(self, condition: Floats, situation: Floats, rng: Stream) -> None:
        """With probability μ per column, one bound of a number moves by U(−m, m), and a category switches between #
        and the input's. A column whose value is missing stays.
        """
        column = next_mutation(self.survival, 0, self.positions, rng)
        while column < self.positions:
            if math.isnan(situation[column]):
                pass
            elif self.is_number(column):
                side = rng.below(2)
                moved = condition[side, column] + self.mutation_step * (2 * rng.uniform() - 1)
                _set_bounds(condition, column, min(max(moved, 0.0), 1.0), condition[1 - side, column])
            else:
                self.draw_part(condition, column, not self.is_specific(condition, column), situation, rng)
            column = next_mutation(self.survival, column + 1, self.positions, rng)

    @kernel
    def is_more_general(self, one: Floats, other: Floats) -> bool:
        return _contains(one, other) and not self.equal(one, other)

    @kernel
    def equal(self, one: Floats, other: Floats) -> bool:
        for group in range(one.shape[1] // WIDTH):
            lows = simd.load(one[LOW], group * WIDTH) == simd.load(other[LOW], group * WIDTH)
            highs = simd.load(one[HIGH], group * WIDTH) == simd.load(other[HIGH], group * WIDTH)
            if simd.count(lows & highs) < WIDTH:
                return False
        return True

    @kernel
    def specificity(self, condition: Floats) -> int:
        """A number's generality is u − l. A category's is 1 for #, and otherwise 0."""
        total = 0
        for column in range(self.positions):
            total += SPECIFIC - int(SPECIFIC * min(condition[HIGH, column] - condition[LOW, column], 1.0))
        return total

    def blank(self, count: int) -> Floats:
        width = simd.padded(self.positions)
        return simd.zeros(count * 2 * width).reshape(count, 2, width)

    def blank_situation(self) -> Floats:
        return np.full(self.positions, math.nan)

    def text(self, condition: Floats, spaces: Any) -> str:
        lows, highs = condition[:, : self.positions]
        columns = np.flatnonzero((lows > 0) | (highs < self.top)).tolist()
        return str(spaces.condition((column, float(lows[column]), float(highs[column])) for column in columns))

    def restore(self, pool: Pool, slots: Slots) -> None:
        lows, highs = (pool.conditions[slots, side, : self.positions] for side in (LOW, HIGH))
        is_category = (lows == highs) & (lows == np.floor(lows)) & (lows < self.top)
        is_valid = (np.diff(self.first_allele) == 2) | is_category | ((lows == 0) & (highs == self.top))
        require(is_valid & (lows >= 0) & (lows <= highs) & (highs <= self.top), "conditions")
        require(pool.conditions[slots, :, self.positions :] == 0, "conditions")
        _enlist_all(self, pool.conditions, slots)

    def check_situation(self, situation: Floats, spaces: Any) -> None:
        spaces.pack(situation)


def new_intervals(p: EvolutionParameters, spaces: MixedSpaces, capacity: int) -> Intervals:
    columns = len(spaces.features)
    share = min(1.0, p.column_limit / columns)
    top = np.array([count or 1 for count in spaces.features], np.float64)
    first_allele = np.cumsum([0, *(1 if count else 2 for count in spaces.features)], dtype=np.int64)
    return Intervals(
        positions=columns,
        alleles=int(first_allele[-1]),
        most_specific=columns * SPECIFIC,
        p_wildcard=p.p_wildcard if share == 1 else 1 - share * (1 - p.p_wildcard),
        cover_spread=p.cover_spread,
        mutation_step=p.mutation_step,
        missing_fits_all=p.missing == "any",
        survival=survival_table(share * p.mu, columns),
        top=top,
        first_allele=first_allele,
        range_index=new_range_index(capacity, top),
        wanted=simd.zeros(2 * simd.padded(columns)).reshape(2, -1),
    )


@kernel
def _contains(outer: Floats, inner: Floats) -> bool:
    within = 0
    for group in range(outer.shape[1] // WIDTH):
        above = simd.load(outer[LOW], group * WIDTH) <= simd.load(inner[LOW], group * WIDTH)
        within += simd.count(above & (simd.load(inner[HIGH], group * WIDTH) <= simd.load(outer[HIGH], group * WIDTH)))
    return bool(within == outer.shape[1])


@kernel
def _set_bounds(condition: Floats, column: int, bound: float, other_bound: float) -> None:
    condition[LOW, column], condition[HIGH, column] = min(bound, other_bound), max(bound, other_bound)


@kernel
def _exchange(one: Floats, other: Floats, column: int, lower: bool, upper: bool) -> None:
    low, other_low, high, other_high = one[LOW, column], other[LOW, column], one[HIGH, column], other[HIGH, column]
    _set_bounds(one, column, other_low if lower else low, other_high if upper else high)
    _set_bounds(other, column, low if lower else other_low, high if upper else other_high)


@kernel
def _enlist_all(kind: Intervals, conditions: Floats, slots: Slots) -> None:
    for slot in slots:
        kind.enlist(int(np.int64(slot)), conditions[slot])
