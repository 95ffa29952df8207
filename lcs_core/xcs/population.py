"""The macroclassifiers, and the sets that hold some of them from one stage to the next."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Records, Scalars
from ..jit import kernel, scalars, simd
from ..primitives.pool import Pool, SlotList, new_pool, new_slot_list
from .conditions.base import Condition, Conditions

BLOCK = 32
"""Deletion works on this many slots at a time."""

MIN_FITNESS, MAX_FITNESS = 1e-240, 2e12
"""Within these, no vote for deletion overflows."""

_FIELDS = [
    ("prediction", np.float64),
    ("error", np.float64),
    ("set_size", np.float64),  # the estimate of its action sets' size
    ("numerosity", np.int64),
    ("experience", np.int64),
    ("stamp", np.int64),  # the time of its last GA
    ("specific", np.int64),  # its condition's specificity
]
CLASSIFIER = np.dtype((np.record, _FIELDS))  # a record's fields are attributes in Python too

_totals = scalars(numerosity=np.int64, specific=np.int64)


class Population(NamedTuple):
    kind: Conditions
    pool: Pool
    classifiers: Records
    # Deletion reads these three for every slot, eight at a time. They are 0 in a free slot.
    fitness: Floats
    crowding: Floats  # size estimate × n
    weakness: Floats  # n / F from an experience of θ_del on, and 0 before
    theta_del: int
    fitness_is_per_copy: bool  # `fitness` then holds F × n, and follows n
    totals: Scalars  # over the microclassifiers
    # A classifier that is deleted leaves these too.
    action_set: SlotList
    previous_set: SlotList


def capacity_for(population_size: int) -> int:
    """Both children of the GA enter before anything is deleted."""
    return -(-(population_size + 2) // BLOCK) * BLOCK


def new_population(kind: Conditions, capacity: int, theta_del: int, fitness_is_per_copy: bool = False) -> Population:
    return Population(
        kind=kind,
        pool=new_pool(kind.blank(capacity)),
        classifiers=np.zeros(capacity, CLASSIFIER),
        fitness=simd.zeros(capacity),
        crowding=simd.zeros(capacity),
        weakness=simd.zeros(capacity),
        theta_del=theta_del,
        fitness_is_per_copy=fitness_is_per_copy,
        totals=_totals(),
        action_set=new_slot_list(capacity),
        previous_set=new_slot_list(capacity),
    )


@kernel
def refresh_vote(population: Population, slot: int) -> None:
    """Call this after any change to a classifier's numbers."""
    classifier = population.classifiers[slot]
    counted = classifier.numerosity * (classifier.experience >= population.theta_del)
    population.crowding[slot] = classifier.set_size * classifier.numerosity
    population.weakness[slot] = counted / population.fitness[slot]


@kernel
def change_numerosity(population: Population, slot: int, change: int) -> None:
    """A classifier whose numerosity falls to 0 is removed."""
    classifier = population.classifiers[slot]
    if population.fitness_is_per_copy and classifier.numerosity > 0:
        population.fitness[slot] *= (classifier.numerosity + change) / classifier.numerosity
    classifier.numerosity += change
    population.totals.numerosity += change
    population.totals.specific += change * classifier.specific
    if classifier.numerosity > 0:
        refresh_vote(population, slot)
        return
    population.fitness[slot] = population.crowding[slot] = population.weakness[slot] = 0.0
    population.pool.remove(slot)
    population.kind.withdraw(slot)
    population.action_set.discard(slot)
    population.previous_set.discard(slot)


class Estimates(NamedTuple):
    """What a new classifier starts with."""

    prediction: float
    error: float
    fitness: float
    set_size: float


@kernel
def copy_condition(source: Condition, target: Condition) -> None:
    for row in range(source.shape[0]):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]


@kernel
def add(population: Population, condition: Condition, action: int, start: Estimates, time: int) -> int:
    """Enter a new classifier, with n = 1 and no experience. Return its slot."""
    slot = population.pool.add(action)
    copy_condition(condition, population.pool.conditions[slot])
    population.kind.enlist(slot, condition)
    classifier = population.classifiers[slot]
    classifier.prediction, classifier.error, classifier.set_size = start.prediction, start.error, start.set_size
    classifier.numerosity = classifier.experience = 0
    classifier.stamp, classifier.specific = time, population.kind.specificity(condition)
    population.fitness[slot] = start.fitness
    change_numerosity(population, slot, 1)
    return slot


@kernel
def insert(
    population: Population, candidates: SlotList, condition: Condition, action: int, start: Estimates, time: int
) -> None:
    """An equal classifier gains a copy, or else a new one enters. `candidates` is the condition's shortlist."""
    for position in range(candidates.size()):
        slot = int(np.int64(candidates.slots[position]))
        if population.kind.equal(population.pool.conditions[slot], condition):
            change_numerosity(population, slot, 1)
            return
    add(population, condition, action, start, time)
