"""The narrow view of XCS that a variant's stages get. docs/xcs.md lists its public methods."""

from typing import NamedTuple

import numpy as np

from ...adapters.pool_checks import MAX_ESTIMATE
from ...arrays import Bytes, Scalars
from ...errors import InputError
from ...jit import compiled, kernel
from ...primitives.choice import NO_VALUE
from ...primitives.pool import SlotList
from ...primitives.rng import Stream
from ..discovery import draw_parent
from ..population import MAX_FITNESS, MIN_FITNESS, Estimates, change_numerosity, insert, refresh_vote
from ..state import XCSState

STAGES = ("cover", "select", "update", "discover", "delete")
COVER, SELECT, UPDATE, DISCOVER, DELETE = range(5)

MAX_NEWCOMERS = 64
"""How far one stage can take the sum of n beyond N, before deletion follows."""


class Classifier(NamedTuple):
    """A copy of a classifier's numbers. The numerosity of a free slot is 0."""

    action: int
    prediction: float
    error: float
    fitness: float
    numerosity: int
    experience: int
    action_set_size: float


@kernel
def _member(members: SlotList, size: int, index: int) -> int:
    if not 0 <= index < size:
        raise IndexError("The set has no member with that index")
    return int(np.int64(members.slots[index]))


@kernel
def _checked_estimates(prediction: float, error: float, fitness: float) -> Estimates:
    if not (abs(prediction) <= MAX_ESTIMATE and 0 <= error <= MAX_ESTIMATE and MIN_FITNESS <= fitness <= MAX_FITNESS):
        raise InputError("A classifier needs a finite prediction, an error of 0 or more, and a fitness above 0")
    return Estimates(float(prediction), float(error), float(fitness), 1.0)


@compiled
class XCSView(NamedTuple):
    """No method lets XCS leave its arrays."""

    state: XCSState
    notes: Scalars  # the `stage` that is running
    rng: Stream

    # Reading.

    def size(self) -> int:
        return int(self.state.population.pool.counts.end)

    def classifier(self, slot: int) -> Classifier:
        if not 0 <= slot < self.size():
            raise IndexError("There is no such slot")
        population = self.state.population
        own, action = population.classifiers[slot], int(np.int64(population.pool.action[slot]))
        fitness = population.fitness[slot]
        return Classifier(action, own.prediction, own.error, fitness, own.numerosity, own.experience, own.set_size)

    def copy_fitness(self, slot: int) -> float:
        classifier = self.classifier(self.taken(slot))
        return classifier.fitness / classifier.numerosity

    def is_specific(self, slot: int, position: int) -> bool:
        population = self.state.population
        if not 0 <= position < population.kind.positions:
            raise IndexError("The input has no such bit or column")
        return population.kind.is_specific(population.pool.conditions[self.taken(slot)], position)

    def value(self, action: int) -> float:
        value = self.state.array.values[self.checked_action(action)]
        return np.nan if value == NO_VALUE else float(value)

    def match_set_size(self) -> int:
        return self.state.match_set.size() if self.notes.stage <= SELECT else 0

    def match_set(self, index: int) -> int:
        return _member(self.state.match_set, self.match_set_size(), index)

    def action_set_size(self) -> int:
        return self.state.population.previous_set.size() if UPDATE <= self.notes.stage <= DISCOVER else 0

    def action_set(self, index: int) -> int:
        return _member(self.state.population.previous_set, self.action_set_size(), index)

    def draw_copy(self) -> int:
        """The slot of a microclassifier of [A], each as likely."""
        classifiers, copies = self.state.population.classifiers, 0
        for index in range(self.action_set_size()):
            copies += classifiers[self.action_set(index)].numerosity
        index, skip = -1, self.rng.below(copies)
        while skip >= 0:
            index += 1
            skip -= classifiers[self.action_set(index)].numerosity
        return self.action_set(index)

    # Changing.

    def set_estimates(self, slot: int, prediction: float, error: float, fitness: float) -> None:
        population, new = self.state.population, _checked_estimates(prediction, error, fitness)
        classifier = population.classifiers[self.taken(slot)]
        classifier.prediction, classifier.error, population.fitness[slot] = new.prediction, new.error, new.fitness
        refresh_vote(population, slot)

    def insert(self, specific: Bytes, action: int, prediction: float, error: float, fitness: float) -> None:
        """The condition fits the set's input, as in covering, and has a wildcard where `specific` is false."""
        state, covers = self.state, self.notes.stage == COVER
        population, draft, candidates = state.population, state.covering.draft, state.ga.candidates
        if not (covers or self.notes.stage == DISCOVER):
            raise InputError("insert() can be called only from the stages cover and discover")
        if len(specific) != population.kind.positions:
            raise InputError("insert() needs an array with one entry for each bit or column of the input")
        start, advocated = _checked_estimates(prediction, error, fitness), self.checked_action(action)
        self.require_room(1)
        situation = state.situation if covers else state.previous_situation
        for position in range(len(specific)):
            population.kind.draw_part(draft, position, bool(specific[position]), situation, self.rng)
        population.kind.shortlist(population.pool, draft, advocated, candidates)
        insert(population, candidates, draft, advocated, start, state.now.time)

    def remove(self, slot: int) -> None:
        """One copy."""
        self.require_stage(DELETE)
        change_numerosity(self.state.population, self.taken(slot), -1)

    # XCS's own stages, and the three parts of `discover`.

    def cover(self, action: int) -> None:
        self.require_stage(COVER)
        self.require_room(1)
        self.state.cover(self.checked_action(action))

    def select(self) -> int:
        self.require_stage(SELECT)
        return self.state.select()

    def update(self, target: float) -> None:
        self.require_stage(UPDATE)
        if not abs(target) <= MAX_ESTIMATE:
            raise InputError("update() was given a target that is NaN or beyond ±1e130")
        self.state.update(float(target))

    def discover(self) -> None:
        self.require_stage(DISCOVER)
        self.require_room(2)
        self.state.discover()

    def delete(self) -> None:
        self.require_stage(DELETE)
        if self.size() == 0:
            raise InputError("delete() was called on an empty population")
        self.state.delete()

    def ga_is_due(self) -> bool:
        self.require_stage(DISCOVER)
        return self.state.ga_is_due()

    def draw_parent(self) -> int:
        self.require_stage(DISCOVER)
        state = self.state
        if self.action_set_size() == 0:
            raise InputError("draw_parent() was called on an empty action set")
        return draw_parent(state.ga, state.population, state.population.previous_set, self.rng)

    def breed(self, parent: int, mate: int) -> None:
        self.require_stage(DISCOVER)
        self.require_room(2)
        self.state.breed(self.taken(parent), self.taken(mate))

    # Checks.

    def taken(self, slot: int) -> int:
        if self.classifier(slot).numerosity == 0:
            raise IndexError("There is no classifier in that slot")
        return int(np.int64(slot))

    def checked_action(self, action: int) -> int:
        if not (0 <= action < len(self.state.array.values) and action == int(action)):
            raise InputError("A stage of XCS gave what is no action")
        return int(np.int64(action))

    def require_stage(self, stage: int) -> None:
        if self.notes.stage != stage:
            raise InputError("A stage of XCS, or a part of it, can be called only from the stage that replaces it")

    def require_room(self, newcomers: int) -> None:
        if self.state.excess() + newcomers > MAX_NEWCOMERS:
            raise InputError("One stage of XCS can take the population at most 64 copies beyond population_size")
