"""Subsumption: an experienced, accurate classifier absorbs one that is strictly more specific.

The classifiers that are compared here all match one situation. So one condition is more general than another if its
specific bits are a proper part of the other's, and their values need no test.
"""

from typing import NamedTuple

from ..arrays import Floats, Words
from ..jit import kernel
from ..primitives.bits import is_subset, same_bits
from ..primitives.choice import choose_highest
from ..primitives.patterns import MASK, NONE
from ..primitives.pool import SlotList
from ..primitives.rng import Stream
from .population import Population, change_numerosity


class Subsumption(NamedTuple):
    theta_sub: int
    epsilon_0: float
    in_ga: bool
    by_action_set: bool  # whether a member of [A] may absorb a child that no parent does
    by_population: bool  # or any classifier
    in_action_sets: bool
    scores: Floats  # working space, by position in a set


@kernel
def _could_subsume(rule: Subsumption, population: Population, slot: int) -> bool:
    classifier = population.classifiers[slot]
    return bool(classifier.experience > rule.theta_sub and classifier.error < rule.epsilon_0)


@kernel
def _is_more_general(population: Population, slot: int, mask: Words) -> bool:
    own = population.pool.conditions[slot, MASK]
    return is_subset(own, mask) and not same_bits(own, mask)


@kernel
def subsumes(rule: Subsumption, population: Population, slot: int, mask: Words, action: int) -> bool:
    return bool(
        population.pool.action[slot] == action
        and _is_more_general(population, slot, mask)
        and _could_subsume(rule, population, slot)
    )


@kernel
def any_subsumer(
    rule: Subsumption, population: Population, among: SlotList, mask: Words, action: int, rng: Stream
) -> int:
    """One of those that subsume a child, at random; NONE if there is none."""
    for position in range(among.size()):
        rule.scores[position] = subsumes(rule, population, among.slots[position], mask, action)
    chosen = choose_highest(rule.scores[: among.size()], 1.0, rng)
    return NONE if chosen == NONE else int(among.slots[chosen])


@kernel
def subsume_in_set(rule: Subsumption, population: Population, action_set: SlotList, rng: Stream) -> None:
    """The member with the most # that could subsume, drawn at random among equals, absorbs all that it can."""
    bits = 64 * population.pool.conditions.shape[2]
    for position in range(action_set.size()):
        slot = action_set.slots[position]
        wildcards = bits - population.classifiers[slot].specific
        rule.scores[position] = wildcards if _could_subsume(rule, population, slot) else -1
    chosen = choose_highest(rule.scores[: action_set.size()], 0.0, rng)
    if chosen == NONE:
        return
    subsumer = int(action_set.slots[chosen])
    for position in range(action_set.size() - 1, -1, -1):  # backwards, since the absorbed leave the set
        slot = int(action_set.slots[position])
        if _is_more_general(population, subsumer, population.pool.conditions[slot, MASK]):
            absorbed = population.classifiers[slot].numerosity
            change_numerosity(population, subsumer, absorbed)
            change_numerosity(population, slot, -absorbed)
