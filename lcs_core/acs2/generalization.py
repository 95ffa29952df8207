"""Genetic generalization: a GA in the action set, whose mutation can only turn features into #."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Words
from ..jit import kernel, rarely
from ..primitives.bits import count_bits, same_bits, swap_between
from ..primitives.exact_math import whole_power
from ..primitives.patterns import MASK, NONE, Features, copy, free, is_specific, same
from ..primitives.rng import Stream
from ..primitives.roulette import spin
from .population import Child, Population, add, host_for, remove

TOURNAMENT_SHARE = 1 / 3
QUALITY_MARGIN = 0.1


class Generalization(NamedTuple):
    is_on: bool
    theta_ga: int
    theta_as: int
    mu: float
    chi: float
    drops_twin: bool  # whether only one of two equal children enters
    # Working space.
    conditions: Words  # (2, 2, words): the children's
    effects: Words
    ends: Floats  # of the parents' roulette


@kernel
def _draw_parents(ga: Generalization, population: Population, rng: Stream) -> tuple[int, int]:
    """By roulette over q³ × numerosity."""
    action_set, total = population.action_set, 0.0
    for position in range(action_set.size()):
        classifier = population.classifiers[action_set.slots[position]]
        total += classifier.quality * classifier.quality * classifier.quality * classifier.numerosity
        ga.ends[position] = total
    first = int(np.int64(action_set.slots[spin(ga.ends, action_set.size(), rng)]))
    return first, int(np.int64(action_set.slots[spin(ga.ends, action_set.size(), rng)]))


@kernel
def _mutate(features: Features, condition: Words, mu: float, rng: Stream) -> None:
    for feature in range(len(features.starts) - 1):
        if is_specific(features, feature, condition) and rng.uniform() < mu:
            free(features, feature, condition)


@kernel
def _cross(features: Features, one: Words, other: Words, rng: Stream) -> None:
    """At two different cuts, each of which lies between features or at an end."""
    cuts = len(features.starts)
    cut = rng.below(cuts)
    other_cut = (cut + 1 + rng.below(cuts - 1)) % cuts
    swap_between(one[MASK], other[MASK], features.starts[cut], features.starts[other_cut])


@kernel
def _inherit(population: Population, parent: int, mate: int) -> tuple[float, float, float]:
    """A child's q, r and time between uses: the mean of the two parents' q and r, with q halved.

    Without crossover, both parents are one.
    """
    one, other = population.classifiers[parent], population.classifiers[mate]
    quality, reward = (one.quality + other.quality) / 2, (one.reward + other.reward) / 2
    return quality / 2, reward, one.interval


@kernel
def _are_equal(ga: Generalization) -> bool:
    """Whether the two children are. Both match one situation, so their masks say all of their conditions."""
    return same_bits(ga.conditions[0, MASK], ga.conditions[1, MASK]) and same(ga.effects[0], ga.effects[1])


@kernel
def is_worse(population: Population, slot: int, rival: int) -> bool:
    """A quality lower by over 0.1 is worse. Within that margin a mark is, and then a longer time between uses."""
    one, other = population.classifiers[slot], population.classifiers[rival]
    if abs(one.quality - other.quality) > QUALITY_MARGIN:
        return bool(one.quality < other.quality)
    if one.is_marked != other.is_marked:
        return bool(one.is_marked != 0)
    return bool(one.interval > other.interval)


@kernel
def _make_room(ga: Generalization, population: Population, children: int, rng: Stream) -> None:
    """Delete microclassifiers until [A] with the children is within θ_as. Each enters a tournament with probability ⅓,
    and the worst loses. A member draws once for all its copies. If none enters, the tournament is held again.
    """
    action_set, size = population.action_set, children
    for position in range(action_set.size()):
        size += population.classifiers[action_set.slots[position]].numerosity
    while size > ga.theta_as:
        loser = NONE
        for position in range(action_set.size()):
            slot = int(np.int64(action_set.slots[position]))
            enters = rng.uniform() >= whole_power(1 - TOURNAMENT_SHARE, population.classifiers[slot].numerosity)
            if enters and (loser == NONE or is_worse(population, slot, loser)):
                loser = slot
        if loser != NONE:
            size -= 1
            population.classifiers[loser].numerosity -= 1
            if population.classifiers[loser].numerosity == 0:
                remove(population, loser)


@kernel
def generalize(
    ga: Generalization, population: Population, situation: Words, action: int, time: int, rng: Stream
) -> None:
    """Two children enter [A], unless they are all #. An unmarked subsumer or equal gains a copy instead."""
    parents = _draw_parents(ga, population, rng)
    for row in range(2):
        copy(population.pool.conditions[parents[row]], ga.conditions[row])
        copy(population.effects[parents[row]], ga.effects[row])
        _mutate(population.features, ga.conditions[row], ga.mu, rng)
    crossed = same(ga.effects[0], ga.effects[1]) and rng.uniform() < ga.chi
    if crossed:
        _cross(population.features, ga.conditions[0], ga.conditions[1], rng)
    inherited = (
        _inherit(population, parents[0], parents[1] if crossed else parents[0]),
        _inherit(population, parents[1], parents[0] if crossed else parents[1]),
    )
    kept = count_bits(ga.conditions[0, MASK]) > 0, count_bits(ga.conditions[1, MASK]) > 0
    if rarely(ga.drops_twin) and _are_equal(ga):
        kept = kept[0], False
    _make_room(ga, population, kept[0] + kept[1], rng)
    for row in range(2):
        if kept[row]:
            quality, reward, interval = inherited[row]
            child = Child(ga.conditions[row], ga.effects[row], quality, reward, interval)
            host = host_for(population, child)
            if host == NONE:
                add(population, child, situation, action, time)
            elif not population.classifiers[host].is_marked:
                population.classifiers[host].numerosity += 1
