"""The anticipatory learning process: [A] is judged by the change that followed, and its failures are specialized."""

from typing import NamedTuple

import numpy as np

from ..arrays import Words
from ..jit import count_ones, kernel, rarely
from ..primitives.bits import count_bits
from ..primitives.exact_math import moved_towards
from ..primitives.patterns import MASK, NONE, VALUE, Features, clear, copy, count_specific, free, is_specific, same
from ..primitives.rng import Stream
from .marks import add_present, encode, find_differences
from .population import Child, Population, add, host_for, remove

INITIAL_QUALITY = 0.5


class Anticipation(NamedTuple):
    beta: float
    theta_i: float
    u_max: int  # 0 for no limit
    specifies_foreseen: bool  # whether a corrected child also specifies the changes that its parent foresaw
    change: Words  # what the action did, as an effect
    # Working space: patterns.
    draft: Words  # a child's condition
    added: Words  # the features that a mark suggests
    unchanging: Words  # the features that the draft specifies and the effect does not


@kernel
def _free_one(features: Features, pattern: Words, rng: Stream) -> int:
    """Make one specified feature #, at random, and return it."""
    feature, skip = -1, rng.below(count_specific(features, pattern))
    while skip >= 0:
        feature += 1
        skip -= is_specific(features, feature, pattern)
    free(features, feature, pattern)
    return feature


@kernel
def _keep_to_limit(alp: Anticipation, features: Features, effect: Words, rng: Stream) -> None:
    """Drop features until those of the draft that do not change and the added ones are at most u_max together.

    A draft that is at the limit first makes room for one. After that, a coin decides which of the two gives one up.
    """
    for word in range(alp.draft.shape[1]):
        alp.unchanging[MASK, word] = alp.draft[MASK, word] & ~effect[MASK, word]
    old, new = count_specific(features, alp.unchanging), count_specific(features, alp.added)
    was_at_limit = old >= alp.u_max
    while old + new > alp.u_max:
        if old >= alp.u_max or (was_at_limit and old > 0 and rng.uniform() < 0.5):
            free(features, _free_one(features, alp.unchanging, rng), alp.draft)
            old -= 1
        else:
            _free_one(features, alp.added, rng)
            new -= 1


@kernel
def _also_specify(condition: Words, pattern: Words) -> None:
    for word in range(condition.shape[1]):
        condition[MASK, word] |= pattern[MASK, word]


@kernel
def _was_right(alp: Anticipation, population: Population, slot: int, situation: Words, rng: Stream) -> bool:
    """If its mark tells this situation from those where it failed, draft a child that does too. Else q rises."""
    classifier = population.classifiers[slot]
    if classifier.is_marked:
        find_differences(population.marks, slot, population.features, situation, alp.added, rng)
        if count_bits(alp.added[MASK]) > 0:
            copy(population.pool.conditions[slot], alp.draft)
            if rarely(alp.u_max > 0):
                _keep_to_limit(alp, population.features, population.effects[slot], rng)
            _also_specify(alp.draft, alp.added)
            return True
    classifier.quality = moved_towards(classifier.quality, 1.0, alp.beta)
    return False


@kernel
def _was_wrong(alp: Anticipation, population: Population, slot: int) -> bool:
    """q falls, and the situation joins the mark. If all that the effect specifies did happen, draft a child that
    also specifies the changed features that the effect lacked.
    """
    classifier, effect = population.classifiers[slot], population.effects[slot]
    classifier.quality = moved_towards(classifier.quality, 0.0, alp.beta)
    add_present(population.marks, slot)
    classifier.is_marked = classifier.specific < len(population.features.starts) - 1
    mistakes = 0
    for word in range(effect.shape[1]):
        unmet = ~alp.change[MASK, word] | (alp.change[VALUE, word] ^ effect[VALUE, word])
        mistakes += count_ones(effect[MASK, word] & unmet)
    if mistakes == 0:
        copy(population.pool.conditions[slot], alp.draft)
        for word in range(effect.shape[1]):
            alp.draft[MASK, word] |= alp.change[MASK, word] & ~effect[MASK, word]
        if rarely(alp.specifies_foreseen):
            _also_specify(alp.draft, effect)
    return mistakes == 0


@kernel
def _offer(alp: Anticipation, population: Population, child: Child, situation: Words, action: int, time: int) -> None:
    """A child joins the population unless [A] has its subsumer or its equal, whose quality then rises instead."""
    host = host_for(population, child)
    if host == NONE:
        add(population, child, situation, action, time)
    else:
        population.classifiers[host].quality = moved_towards(population.classifiers[host].quality, 1.0, alp.beta)


@kernel
def anticipate(
    alp: Anticipation, population: Population, situation: Words, action: int, time: int, rng: Stream
) -> None:
    """Learn from `alp.change`. Every child has that as its effect, and joins the end of [A] without being judged."""
    position, any_right, is_encoded = 0, False, False
    for _ in range(population.action_set.size()):
        slot = int(np.int64(population.action_set.slots[position]))
        classifier = population.classifiers[slot]
        classifier.experience += 1
        rate = max(alp.beta, 1 / classifier.experience)
        classifier.interval += rate * (time - classifier.last_use - classifier.interval)
        classifier.last_use = time

        is_right = same(population.effects[slot], alp.change)
        any_right |= is_right
        if not is_encoded and (classifier.is_marked or not is_right):  # most steps of a good model need no mark
            encode(population.marks, population.features, situation)
            is_encoded = True
        has_child = _was_right(alp, population, slot, situation, rng) if is_right else _was_wrong(alp, population, slot)
        quality = max(classifier.quality, INITIAL_QUALITY)
        child = Child(alp.draft, alp.change, quality, classifier.reward, classifier.interval)
        if not is_right and classifier.quality < alp.theta_i:
            remove(population, slot)
        else:
            position += 1
        if has_child:
            _offer(alp, population, child, situation, action, time)

    if not any_right:  # covering
        clear(alp.draft)
        _also_specify(alp.draft, alp.change)
        _offer(alp, population, Child(alp.draft, alp.change, INITIAL_QUALITY, 0.0, 0.0), situation, action, time)
