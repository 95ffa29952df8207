"""One step of UCS: match and vote; then, told the class, cover, update, breed and delete."""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Scalars
from ..interfaces import EXPLORE
from ..jit import compiled, rarely, scalars
from ..primitives.choice import NO_VALUE, first_highest
from ..primitives.patterns import copy_words
from ..primitives.pool import SlotList, new_slot_list
from ..primitives.rng import Purpose, Stream, stream
from ..primitives.stamps import stamp_if_due
from ..spaces import NO_ACTION, Spaces
from ..xcs.assembly import new_discovery, new_kind, new_subsumption
from ..xcs.covering import Covering, cover
from ..xcs.deletion import Deletion, delete_one, new_deletion
from ..xcs.discovery import Discovery, breed, condense, draw_parent
from ..xcs.population import Estimates, Population, capacity_for, new_population
from ..xcs.prediction import PredictionArray, new_prediction_array
from ..xcs.subsumption import Subsumption, subsume_in_set
from .params import UCSParameters
from .update import Update, update_sets

INITIAL_FITNESS = 0.01

_now = scalars(mode=np.int64, time=np.int64, uncovered=np.int64)  # `time` counts training steps


@compiled
class UCSState(NamedTuple):
    population: Population  # its `action_set` is [C]
    match_set: SlotList
    array: PredictionArray  # the votes
    situation: Any
    class_counts: Floats  # over the training steps
    covering: Covering
    updating: Update
    subsumption: Subsumption
    ga: Discovery
    deletion: Deletion
    now: Scalars
    rng: Stream
    condenses: bool = False

    def set_episode_mode(self, mode: int) -> None:
        self.now.mode = mode

    def act(self, observation: Any) -> int:
        """The class with the most weight, and the lowest of equals. With no vote, the commonest class so far."""
        copy_words(observation, self.situation)
        self.match(observation)
        if rarely(self.match_set.size() == 0):
            self.now.uncovered += 1
            return first_highest(self.class_counts)
        return first_highest(self.array.values)

    def learn_label(self, label: int) -> None:
        """Only an explore episode trains."""
        if self.now.mode != EXPLORE:
            return
        population, correct_set, time = self.population, self.population.action_set, self.now.time
        self.class_counts[label] += 1
        population.pool.advocates(self.match_set, label, correct_set)
        if rarely(correct_set.size() == 0):
            slot = cover(self.covering, population, self.situation, label, time, self.rng)
            self.match_set.append(slot)
            correct_set.append(slot)
        update_sets(self.updating, population, self.match_set, correct_set, label)
        if rarely(self.subsumption.in_action_sets):
            subsume_in_set(self.subsumption, population, correct_set, self.rng)
        if stamp_if_due(population.classifiers, correct_set, time, self.ga.theta_ga):
            self.discover()
        while population.totals.numerosity > self.deletion.population_size:
            delete_one(self.deletion, population, self.rng)
        self.now.time += 1

    def learn(self, reward: float, observation: Any, terminated: bool, truncated: bool) -> None:
        """UCS takes no reward."""

    def match(self, observation: Any) -> None:
        """Form [M], and sum its weights by class."""
        population, array = self.population, self.array
        population.kind.match(population.pool, observation, self.match_set)
        for action in range(len(array.values)):
            array.fitness[action] = 0.0
        for position in range(self.match_set.size()):
            slot = self.match_set.slots[position]
            array.fitness[population.pool.action[slot]] += population.fitness[slot]
        for action in range(len(array.values)):
            array.values[action] = array.fitness[action] if array.fitness[action] > 0 else NO_VALUE

    def discover(self) -> None:
        ga, population, correct_set, rng = self.ga, self.population, self.population.action_set, self.rng
        if rarely(self.condenses):
            condense(ga, population, correct_set, rng)
            return
        parents = draw_parent(ga, population, correct_set, rng), draw_parent(ga, population, correct_set, rng)
        breed(ga, self.subsumption, population, parents, correct_set, self.situation, self.now.time, rng)

    def greedy(self, observation: Any, memory: int) -> tuple[int, int]:
        """It overwrites only what the next step forms anew."""
        self.match(observation)
        return first_highest(self.array.values) if self.match_set.size() > 0 else NO_ACTION, memory


def new_state(p: UCSParameters, spaces: Spaces, seed: int) -> UCSState:
    capacity = capacity_for(p.population_size)  # the GA is never due in a step that covers
    kind = new_kind(p, spaces, capacity)
    return UCSState(
        population=new_population(kind, capacity, p.theta_del, fitness_is_per_copy=not p.fitness_sharing),
        match_set=new_slot_list(capacity),
        array=new_prediction_array(spaces.actions),
        situation=kind.blank_situation(),
        class_counts=np.zeros(spaces.actions),
        covering=Covering(Estimates(0.0, 1.0, INITIAL_FITNESS, set_size=1.0), kind.blank(1)[0]),
        updating=Update(p.beta, p.alpha, p.accuracy_0, p.nu, p.fitness_sharing, np.zeros(capacity)),
        subsumption=new_subsumption(p, 1 - p.accuracy_0, p.correct_set_subsumption, capacity),
        ga=new_discovery(p, kind, spaces, capacity),
        deletion=new_deletion(p.population_size, p.delta, capacity),
        now=_now(),
        rng=stream(seed, Purpose.AGENT),
    )
