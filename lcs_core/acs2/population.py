"""The classifiers, and how a child finds its place among them."""

from typing import NamedTuple

import numpy as np

from ..arrays import Records, Scalars, Words, reserved_zeros
from ..errors import InputError
from ..jit import kernel, rarely, scalars
from ..primitives.bits import count_bits, same_bits
from ..primitives.match_index import MatchIndex, new_match_index
from ..primitives.patterns import MASK, NONE, VALUE, Features, copy, copy_words, count_specific, features_of, same
from ..primitives.pool import Pool, SlotList, new_pool, new_slot_list
from ..spaces import Spaces, word_count
from .marks import Marks, erase, new_marks

FULL = "The population of ACS2 has reached max_classifiers and needs more. Raise it, or curb the growth with u_max"

_FIELDS = [
    ("quality", np.float64),
    ("reward", np.float64),
    ("interval", np.float64),  # the mean time between its uses
    ("numerosity", np.int64),
    ("experience", np.int64),
    ("last_use", np.int64),
    ("stamp", np.int64),  # the time of its last GA
    ("specific", np.int32),  # the features of its condition that are not #
    ("is_marked", np.int16),
    ("changes", np.int16),  # whether it anticipates any change
]
CLASSIFIER = np.dtype((np.record, _FIELDS))  # a record's fields are attributes in Python too

_matched_notes = scalars(holds=np.bool_)


class Matched(NamedTuple):
    """The situation of [M]. A step starts where the last one looked ahead, and seldom has to match again."""

    situation: Words
    notes: Scalars  # `holds` until a classifier enters or leaves


class Population(NamedTuple):
    pool: Pool  # its conditions are patterns, as the effects are
    match_index: MatchIndex
    matched: Matched
    classifiers: Records
    effects: Words  # (slots, 2, words): see `patterns`
    marks: Marks
    features: Features
    action_set: SlotList
    theta_r: float
    theta_exp: int


class Child(NamedTuple):
    """Every child matches the situation that is being learned from, so its mask says all of its condition."""

    condition: Words
    effect: Words
    quality: float
    reward: float
    interval: float


def new_population(capacity: int, spaces: Spaces, theta_r: float, theta_exp: int) -> Population:
    return Population(
        pool=new_pool(reserved_zeros((capacity, 2, word_count(spaces.bits)), np.uint64)),
        match_index=new_match_index(capacity, spaces.bits),
        matched=Matched(np.zeros(word_count(spaces.bits), np.uint64), _matched_notes()),
        classifiers=reserved_zeros((capacity,), CLASSIFIER),
        effects=reserved_zeros((capacity, 2, word_count(spaces.bits)), np.uint64),
        marks=new_marks(capacity, spaces),
        features=features_of(spaces),
        action_set=new_slot_list(capacity),
        theta_r=theta_r,
        theta_exp=theta_exp,
    )


@kernel
def match(population: Population, situation: Words, match_set: SlotList) -> None:
    """Form [M], in the order of the slots."""
    matched, end = population.matched, population.pool.counts.end
    if not (matched.notes.holds and same_bits(situation, matched.situation)):
        match_set.fill["size"] = population.match_index.match_below(end, situation, match_set.slots)
        copy_words(situation, matched.situation)
        matched.notes.holds = True


@kernel
def host_for(population: Population, child: Child) -> int:
    """The member of [A] that stands for a child: its subsumer with the fewest specified features, or else its equal.

    A subsumer is experienced, reliable and unmarked, has the child's effect, and specifies fewer features.
    """
    subsumer = equal = NONE
    fewest = count_specific(population.features, child.condition)
    for position in range(population.action_set.size()):
        slot = int(population.action_set.slots[position])
        if same(population.effects[slot], child.effect):
            member = population.classifiers[slot]
            is_proven = (member.experience > population.theta_exp) & (member.quality > population.theta_r)
            if is_proven & (member.is_marked == 0) & (member.specific < fewest):
                subsumer, fewest = slot, int(np.int64(member.specific))
            if same_bits(population.pool.conditions[slot, MASK], child.condition[MASK]):
                equal = slot
    return equal if subsumer == NONE else subsumer


@kernel
def place(population: Population, mask: Words, situation: Words, action: int) -> int:
    """Give a slot to the condition that matches `situation` and is specific where `mask` is set."""
    slot = population.pool.add(action)
    for word in range(len(mask)):
        population.pool.conditions[slot, MASK, word] = mask[word]
        population.pool.conditions[slot, VALUE, word] = mask[word] & situation[word]
    population.match_index.enlist_masked(slot, mask, situation)
    population.matched.notes.holds = False
    return slot


@kernel
def add(population: Population, child: Child, situation: Words, action: int, time: int) -> None:
    """Enter a child in the population and in [A]: unmarked, with no experience and a numerosity of 1."""
    if rarely(population.pool.counts.size == len(population.classifiers)):
        raise InputError(FULL)
    slot = place(population, child.condition[MASK], situation, action)
    copy(child.effect, population.effects[slot])
    erase(population.marks, slot)
    classifier = population.classifiers[slot]
    classifier.quality, classifier.reward, classifier.interval = child.quality, child.reward, child.interval
    classifier.numerosity, classifier.experience, classifier.last_use, classifier.stamp = 1, 0, time, time
    classifier.specific = count_specific(population.features, child.condition)
    classifier.is_marked, classifier.changes = False, count_bits(child.effect[MASK]) > 0
    population.action_set.append(slot)


@kernel
def remove(population: Population, slot: int) -> None:
    population.classifiers[slot].quality = 0.0
    population.pool.remove(slot)
    population.match_index.withdraw(slot)
    population.matched.notes.holds = False
    population.action_set.discard(slot)
