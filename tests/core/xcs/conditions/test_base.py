"""The interface is whole: a kind of condition that shares nothing with the ternary one needs no other change."""

import re
from typing import NamedTuple

import numpy as np
import pytest

from lcs_core import XCS, Budget, Record, Spaces, run
from lcs_core.jit import kernel
from lcs_core.primitives.bits import get_bit
from lcs_core.xcs import assembly

LOW, HIGH = 0, 1
BITS, TOP = 6, 63


@kernel
def number(situation, column):
    value = 0
    for bit in range(BITS):
        value = 2 * value + get_bit(situation, BITS * column + bit)
    return value


class Intervals(NamedTuple):
    """A pair of bounds for each feature, as floats. It has no index, and a child need not fit the input."""

    alleles: int
    most_specific: int

    @kernel
    def match(self, pool, situation, match_set):
        match_set.clear()
        for slot in range(pool.counts.end):
            fits = get_bit(pool.taken, slot) == 1
            for column in range(self.alleles // 2):
                value = number(situation, column)
                fits &= pool.conditions[slot, column, LOW] <= value <= pool.conditions[slot, column, HIGH]
            if fits:
                match_set.append(slot)

    @kernel
    def shortlist(self, pool, condition, action, candidates):
        candidates.clear()
        for slot in range(pool.counts.end):
            if get_bit(pool.taken, slot) == 1 and pool.action[slot] == action:
                candidates.append(slot)

    @kernel
    def enlist(self, slot, condition):
        pass

    @kernel
    def withdraw(self, slot):
        pass

    @kernel
    def cover(self, condition, situation, rng):
        for column in range(len(condition)):
            condition[column, LOW] = max(number(situation, column) - rng.below(40), 0)
            condition[column, HIGH] = min(number(situation, column) + rng.below(40), TOP)

    @kernel
    def cross_between(self, one, other, cut, other_cut):
        for allele in range(min(cut, other_cut), max(cut, other_cut)):
            at = allele // 2, allele % 2
            one[at], other[at] = other[at], one[at]

    @kernel
    def cross_uniformly(self, one, other, rng):
        for allele in range(self.alleles):
            self.cross_between(one, other, allele, allele + rng.below(2))

    @kernel
    def mutate(self, condition, situation, rng):
        for column in range(len(condition)):
            bounds = condition[column]
            if rng.uniform() < 0.2:
                side = rng.below(2)
                bounds[side] = min(max(bounds[side] + rng.below(21) - 10, 0), TOP)
            bounds[LOW], bounds[HIGH] = min(bounds[LOW], bounds[HIGH]), max(bounds[LOW], bounds[HIGH])

    @kernel
    def is_more_general(self, one, other):
        for column in range(len(one)):
            if one[column, LOW] > other[column, LOW] or one[column, HIGH] < other[column, HIGH]:
                return False
        return not self.equal(one, other)

    @kernel
    def equal(self, one, other):
        return self.distance(one, other) == 0

    @kernel
    def distance(self, one, other):
        total = 0.0
        for column in range(len(one)):
            total += abs(one[column, LOW] - other[column, LOW]) + abs(one[column, HIGH] - other[column, HIGH])
        return total

    @kernel
    def specificity(self, condition):
        width = 0
        for column in range(len(condition)):
            width += int(condition[column, HIGH] - condition[column, LOW])
        return self.most_specific - width

    def blank(self, count):
        return np.zeros((count, self.alleles // 2, 2))

    def text(self, condition):
        return " ".join(f"{low:.0f}-{high:.0f}" for low, high in condition)


class Threshold:
    """The answer is whether the first of three numbers is at least 21."""

    spaces, measure = Spaces((TOP + 1,) * 3, 2), "accuracy"

    def reset(self, seed=None):
        if seed is not None:
            self.random = np.random.default_rng(seed)
        self.seen = tuple(self.random.integers(TOP + 1, size=3).tolist())
        return self.seen

    def step(self, action):
        return self.seen, 1000.0 * (action == (self.seen[0] >= 21)), True, False


@pytest.mark.slow
def test_xcs_finds_a_threshold_with_intervals(monkeypatch):
    monkeypatch.setattr(assembly, "_new_kind", lambda *_: Intervals(alleles=6, most_specific=3 * TOP))
    algorithm = XCS(population_size=300, theta_ga=10, theta_sub=200, subsumers="population")
    result = run(algorithm, Threshold(), Budget(episodes=3000), record=Record(population=True, greedy=False))

    rules = result.rules
    assert result.metrics["final_accuracy"] > 0.95
    assert result.metrics["generality"] > 0.75  # covering gives about a half
    assert len({rule[:2] for rule in rules}) == len(rules)
    bounds = np.array([re.findall(r"\d+", rule.condition) for rule in rules], int)
    widths = (bounds[:, HIGH::2] - bounds[:, LOW::2]).sum(axis=1)
    copies = [rule.details["numerosity"] for rule in rules]
    assert result.metrics["generality"] == pytest.approx(np.average(widths, weights=copies) / (3 * TOP))
