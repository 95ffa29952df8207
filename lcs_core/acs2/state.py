"""One step of ACS2: match and select; then anticipatory learning, reinforcement and genetic generalization."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Scalars, Words
from ..interfaces import EXPLORE, FROZEN
from ..jit import compiled, scalars
from ..primitives.choice import first_highest
from ..primitives.patterns import copy_words, find_effect
from ..primitives.pool import SlotList
from ..primitives.rng import Stream
from ..primitives.stamps import stamp_if_due
from .anticipation import Anticipation, anticipate
from .exploration import Exploration, choose_action
from .generalization import Generalization, generalize
from .population import Population, match
from .reward import evaluate, reinforce, value_ahead

new_now = scalars(mode=np.int64, time=np.int64, action=np.int64, peak=np.int64)


@compiled
class ACS2State(NamedTuple):
    population: Population
    match_set: SlotList
    values: Floats  # working space, by action
    situation: Words  # where the agent acted
    alp: Anticipation
    ga: Generalization
    exploration: Exploration
    gamma: float
    now: Scalars  # `time` counts explore steps
    rng: Stream

    def set_episode_mode(self, mode: int) -> None:
        self.now.mode = mode

    def act(self, observation: Words) -> int:
        copy_words(observation, self.situation)
        match(self.population, observation, self.match_set)
        self.now.action = action = choose_action(
            self.exploration, self.population, self.match_set, self.values, self.now.mode == EXPLORE, self.rng
        )
        self.population.pool.advocates(self.match_set, action, self.population.action_set)
        return action

    def learn(self, reward: float, observation: Words, terminated: bool, truncated: bool) -> None:
        """The last step of an episode is learned like any other. Only an ended task has no value ahead."""
        population, now, ga = self.population, self.now, self.ga
        if now.mode == FROZEN:
            return
        if now.mode == EXPLORE:
            find_effect(population.features, self.situation, observation, self.alp.change)
            anticipate(self.alp, population, self.situation, now.action, now.time, self.rng)
        ahead = 0.0
        if not terminated:
            match(population, observation, self.match_set)
            ahead = self.gamma * value_ahead(population, self.match_set)
        reinforce(population, reward + ahead, self.alp.beta)
        if now.mode == EXPLORE:
            if ga.is_on and stamp_if_due(population.classifiers, population.action_set, now.time, ga.theta_ga):
                generalize(ga, population, self.situation, now.action, now.time, self.rng)
            now.peak = max(now.peak, population.pool.counts.size)
            now.time += 1

    def greedy(self, observation: Words, memory: int) -> tuple[int, int]:
        """The lowest of the best actions. It overwrites only what the next step forms anew."""
        match(self.population, observation, self.match_set)
        evaluate(self.population, self.match_set, self.values)
        return first_highest(self.values), memory
