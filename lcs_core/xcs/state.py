"""One step of XCS: match, cover, predict and select; then update the action sets whose targets are known, and breed."""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Scalars
from ..interfaces import EXPLOIT, EXPLORE, FROZEN
from ..jit import compiled, rarely, scalars
from ..primitives.choice import NO_VALUE, best_value, choose_highest, first_highest, select_action
from ..primitives.patterns import copy_words
from ..primitives.pool import SlotList
from ..primitives.rng import Stream
from ..primitives.stamps import stamp_if_due
from ..spaces import NO_ACTION
from .conditions.base import Situation
from .covering import ATTEMPTS_PER_ACTION, Covering, cover, draw_missing
from .deletion import Deletion, delete_one
from .discovery import Discovery, breed, condense, draw_parent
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
class Step(NamedTuple):
    state: "XCSState"
    stages: Any  # the state itself, or a variant: whatever has the five stages

    def set_episode_mode(self, mode: int) -> None:
        self.state.now.mode = mode

    def act(self, observation: Situation) -> int:
        state = self.state
        self.perceive(observation)
        is_exploring = state.now.mode == EXPLORE
        action: int = self.stages.select() if is_exploring else choose_highest(state.array.values, NO_VALUE, state.rng)
        state.population.pool.advocates(state.match_set, action, state.population.action_set)
        state.now.value = state.array.values[action]
        return action

    def learn(self, reward: float, observation: Situation, terminated: bool, truncated: bool) -> None:
        """The previous step's target is known now, and at the end of an episode this step's is too."""
        state = self.state
        now = state.now
        updates = now.mode != FROZEN
        if now.has_previous:
            self.reinforce(best_value(state.array.values), updates)
        elif rarely(state.skips_single_steps) and terminated:
            updates = now.mode == EXPLORE
        state.hand_on(reward)
        if terminated or truncated:
            looks_ahead = not (terminated or state.truncation_ends)
            if rarely(looks_ahead):
                self.perceive(observation)
            self.reinforce(best_value(state.array.values) if looks_ahead else 0.0, updates)
            state.population.previous_set.clear()
            now.has_previous = False
        now.time += now.mode == EXPLORE

    def perceive(self, observation: Situation) -> None:
        """Form [M] and the prediction array, and cover until every action has an advocate, if the mode covers."""
        state = self.state
        copy_words(observation, state.situation)
        attempts = ATTEMPTS_PER_ACTION * len(state.array.values)
        if rarely(state.now.mode > state.last_covering_mode):
            attempts = 0
        while True:
            missing = state.match(observation)
            if not rarely(missing > 0 and attempts > 0):
                break
            self.stages.cover(draw_missing(state.array, missing, state.rng))
            while state.excess() > 0:
                self.stages.delete()
            attempts -= 1
        state.now.uncovered += missing > 0

    def reinforce(self, ahead: float, updates: bool) -> None:
        """Update the previous [A] towards its reward + γ × the value `ahead`, and run the GA in it if that is due."""
        state = self.state
        target = state.now.previous_reward + state.gamma * ahead
        if state.now.previous_value != NO_VALUE:
            state.note_error(abs(target - state.now.previous_value))
        if not updates:
            return
        self.stages.update(target)
        if state.now.mode != EXPLORE:
            return
        if not rarely(state.condenses):
            self.stages.discover()
        elif state.ga_is_due():
            condense(state.ga, state.population, state.population.previous_set, state.rng)
        while state.excess() > 0:
            self.stages.delete()


@compiled
class XCSState(NamedTuple):
    population: Population
    match_set: SlotList
    array: PredictionArray
    situation: Situation
    previous_situation: Situation
    covering: Covering
    updating: Update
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
    condenses: bool = False

    def set_episode_mode(self, mode: int) -> None:
        self.now.mode = mode

    def act(self, observation: Situation) -> int:
        return Step(self, self).act(observation)

    def learn(self, reward: float, observation: Situation, terminated: bool, truncated: bool) -> None:
        Step(self, self).learn(reward, observation, terminated, truncated)

    # The stages.

    def cover(self, action: int) -> None:
        cover(self.covering, self.population, self.situation, action, self.now.time, self.rng)

    def select(self) -> int:
        return select_action(self.array.values, self.p_explore, self.rng)

    def update(self, target: float) -> None:
        update_set(self.updating, self.population, self.population.previous_set, target)
        if rarely(self.subsumption.in_action_sets):
            subsume_in_set(self.subsumption, self.population, self.population.previous_set, self.rng)

    def discover(self) -> None:
        if self.ga_is_due():
            ga, population, action_set, rng = self.ga, self.population, self.population.previous_set, self.rng
            self.breed(draw_parent(ga, population, action_set, rng), draw_parent(ga, population, action_set, rng))

    def delete(self) -> None:
        delete_one(self.deletion, self.population, self.rng)

    # What the step and the stages are made of.

    def match(self, observation: Situation) -> int:
        """Form [M] and the prediction array. Return the number of actions that have no advocate."""
        self.population.kind.match(self.population.pool, observation, self.match_set)
        return predict(self.array, self.population, self.match_set)

    def excess(self) -> int:
        """How far the sum of n is beyond N."""
        return int(self.population.totals.numerosity - self.deletion.population_size)

    def ga_is_due(self) -> bool:
        """If so, the previous [A] is stamped."""
        return stamp_if_due(self.population.classifiers, self.population.previous_set, self.now.time, self.ga.theta_ga)

    def breed(self, parent: int, mate: int) -> None:
        population, action_set, situation = self.population, self.population.previous_set, self.previous_situation
        breed(self.ga, self.subsumption, population, (parent, mate), action_set, situation, self.now.time, self.rng)

    def hand_on(self, reward: float) -> None:
        """This step becomes the previous one."""
        self.population.previous_set.copy_from(self.population.action_set)
        self.population.action_set.clear()
        copy_words(self.situation, self.previous_situation)
        self.now.has_previous, self.now.previous_value, self.now.previous_reward = True, self.now.value, reward

    def note_error(self, error: float) -> None:
        if self.now.mode == EXPLORE:
            self.errors[0, self.now.explore_errors % ERROR_WINDOW] = error
            self.now.explore_errors += 1
        else:
            self.errors[1, self.now.exploit_errors % ERROR_WINDOW] = error
            self.now.exploit_errors += 1

    def greedy(self, observation: Situation, memory: int) -> tuple[int, int]:
        """The lowest of the best actions, without covering. It overwrites only what the next step forms anew."""
        self.match(observation)
        return first_highest(self.array.values) if self.match_set.size() > 0 else NO_ACTION, memory
