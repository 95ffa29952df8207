"""One step of XCS: match, cover, predict and select; then update the action sets whose targets are known, and breed."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Scalars, Words
from ..interfaces import EXPLOIT, EXPLORE, FROZEN
from ..jit import compiled, rarely, scalars
from ..primitives.choice import NO_VALUE, best_value, first_highest, select_action
from ..primitives.patterns import copy_words
from ..primitives.pool import SlotList
from ..primitives.rng import Stream
from ..primitives.stamps import stamp_if_due
from ..spaces import NO_ACTION
from .covering import ATTEMPTS_PER_ACTION, Covering, cover, draw_missing
from .deletion import Deletion, delete_excess
from .discovery import Discovery, breed, draw_parent
from .population import Population
from .prediction import PredictionArray, predict
from .subsumption import Subsumption, subsume_in_set
from .update import Update, update_set

ERROR_WINDOW = 50

new_now = scalars(
    mode=np.int64,
    time=np.int64,  # explore steps so far
    value=np.float64,  # of the action chosen
    has_previous=np.int64,  # whether the step before this one waits for its target
    previous_value=np.float64,
    previous_reward=np.float64,
    explore_errors=np.int64,
    exploit_errors=np.int64,
    uncovered=np.int64,
)


@compiled
class XCSState(NamedTuple):
    population: Population
    match_set: SlotList
    array: PredictionArray
    situation: Words
    previous_situation: Words
    covering: Covering
    update: Update
    subsumption: Subsumption
    ga: Discovery
    deletion: Deletion
    p_explore: float
    gamma: float
    truncation_ends: bool
    skips_single_steps: bool  # no update in an exploit episode whose first step ends the task
    errors: Floats  # (2, ERROR_WINDOW): the latest |target − value|, in explore and in exploit episodes
    now: Scalars
    rng: Stream
    last_covering_mode: int = EXPLOIT

    def set_episode_mode(self, mode: int) -> None:
        self.now.mode = mode

    def act(self, observation: Words) -> int:
        copy_words(observation, self.situation)
        self.perceive(observation)
        action = select_action(self.array.values, self.p_explore if self.now.mode == EXPLORE else 0.0, self.rng)
        self.population.pool.advocates(self.match_set, action, self.population.action_set)
        self.now.value = self.array.values[action]
        return action

    def learn(self, reward: float, observation: Words, terminated: bool, truncated: bool) -> None:
        """The previous step's target is known now, and at the end of an episode this step's is too."""
        updates = self.now.mode != FROZEN
        if self.now.has_previous:
            self.reinforce(best_value(self.array.values), updates)
        elif rarely(self.skips_single_steps) and terminated:
            updates = self.now.mode == EXPLORE
        self.hand_on(reward)
        if terminated or truncated:
            looks_ahead = not (terminated or self.truncation_ends)
            if rarely(looks_ahead):
                self.perceive(observation)
            self.reinforce(best_value(self.array.values) if looks_ahead else 0.0, updates)
            self.population.previous_set.clear()
            self.now.has_previous = False
        self.now.time += self.now.mode == EXPLORE

    def perceive(self, observation: Words) -> None:
        """Form [M] and the prediction array, and cover until every action has an advocate, if the mode covers."""
        population, attempts = self.population, ATTEMPTS_PER_ACTION * len(self.array.values)
        if rarely(self.now.mode > self.last_covering_mode):
            attempts = 0
        while True:
            population.kind.match(population.pool, observation, self.match_set)
            missing = predict(self.array, population, self.match_set)
            if not rarely(missing > 0 and attempts > 0):
                break
            action = draw_missing(self.array, missing, self.rng)
            cover(self.covering, population, observation, action, self.now.time, self.rng)
            delete_excess(self.deletion, population, self.rng)
            attempts -= 1
        self.now.uncovered += missing > 0

    def hand_on(self, reward: float) -> None:
        """This step becomes the previous one."""
        self.population.previous_set.copy_from(self.population.action_set)
        self.population.action_set.clear()
        copy_words(self.situation, self.previous_situation)
        self.now.has_previous, self.now.previous_value, self.now.previous_reward = True, self.now.value, reward

    def reinforce(self, ahead: float, updates: bool) -> None:
        """Update the previous [A] towards its reward + γ × the value `ahead`, and run the GA in it if that is due."""
        population, now, action_set = self.population, self.now, self.population.previous_set
        target = now.previous_reward + self.gamma * ahead
        if now.previous_value != NO_VALUE:
            self.note_error(abs(target - now.previous_value))
        if not updates:
            return
        update_set(self.update, population, action_set, target)
        if rarely(self.subsumption.in_action_sets):
            subsume_in_set(self.subsumption, population, action_set, self.rng)
        if now.mode == EXPLORE and stamp_if_due(population.classifiers, action_set, now.time, self.ga.theta_ga):
            ga, rng = self.ga, self.rng
            parents = draw_parent(ga, population, action_set, rng), draw_parent(ga, population, action_set, rng)
            breed(ga, self.subsumption, population, parents, action_set, self.previous_situation, now.time, rng)
            delete_excess(self.deletion, population, self.rng)

    def note_error(self, error: float) -> None:
        if self.now.mode == EXPLORE:
            self.errors[0, self.now.explore_errors % ERROR_WINDOW] = error
            self.now.explore_errors += 1
        else:
            self.errors[1, self.now.exploit_errors % ERROR_WINDOW] = error
            self.now.exploit_errors += 1

    def greedy(self, observation: Words, memory: int) -> tuple[int, int]:
        """The lowest of the best actions, without covering. It overwrites only what the next step forms anew."""
        self.population.kind.match(self.population.pool, observation, self.match_set)
        predict(self.array, self.population, self.match_set)
        return first_highest(self.array.values) if self.match_set.size() > 0 else NO_ACTION, memory
