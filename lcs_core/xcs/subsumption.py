"""Subsumption: an experienced, accurate classifier absorbs one that is strictly more specific."""

from typing import NamedTuple

from ..arrays import Floats
from ..jit import kernel
from ..primitives.choice import choose_highest
from ..primitives.patterns import NONE
from ..primitives.pool import SlotList
from ..primitives.rng import Stream
from .conditions.base import Condition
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
def subsumes(rule: Subsumption, population: Population, slot: int, condition: Condition, action: int) -> bool:
    return bool(
        population.pool.action[slot] == action
        and population.kind.is_more_general(population.pool.conditions[slot], condition)
        and _could_subsume(rule, population, slot)
    )


@kernel
def any_subsumer(
    rule: Subsumption, population: Population, among: SlotList, condition: Condition, action: int, rng: Stream
) -> int:
    """One of those that subsume a child, at random; NONE if there is none."""
    for position in range(among.size()):
        rule.scores[position] = subsumes(rule, population, among.slots[position], condition, action)
    chosen = choose_highest(rule.scores[: among.size()], 1.0, rng)
    return NONE if chosen == NONE else int(among.slots[chosen])


@kernel
def subsume_in_set(rule: Subsumption, population: Population, action_set: SlotList, rng: Stream) -> None:
    """The most general member that could subsume, drawn at random among equals, absorbs all that it can."""
    kind, conditions = population.kind, population.pool.conditions
    for position in range(action_set.size()):
        slot = action_set.slots[position]
        generality = kind.most_specific - population.classifiers[slot].specific
        rule.scores[position] = generality if _could_subsume(rule, population, slot) else -1
    chosen = choose_highest(rule.scores[: action_set.size()], 0.0, rng)
    if chosen == NONE:
        return
    subsumer = int(action_set.slots[chosen])
    for position in range(action_set.size() - 1, -1, -1):  # backwards, since the absorbed leave the set
        slot = int(action_set.slots[position])
        if kind.is_more_general(conditions[subsumer], conditions[slot]):
            absorbed = population.classifiers[slot].numerosity
            change_numerosity(population, subsumer, absorbed)
            change_numerosity(population, slot, -absorbed)
