"""One step of YACS, as the episode loop calls it."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Scalars, Words
from ..interfaces import EXPLOIT, EXPLORE, FROZEN
from ..jit import compiled, rarely, scalars
from ..primitives.choice import choose_highest
from ..primitives.input_table import ABSENT
from ..primitives.patterns import NONE, copy_words, find_effect
from . import policy
from .classifiers import Classifiers, extend_covers
from .latent.effects import assess, cover_effect, delete_dead
from .latent.generalization import gather, generalize, prune
from .latent.merging import merge
from .latent.specialization import specialize
from .situations import Situations, index
from .step import Operator, Step
from .surveys import Surveys

new_counters = scalars(unrecorded=np.int64, mode=np.int64)


@compiled
class YACSState(NamedTuple):
    classifiers: Classifiers
    situations: Situations
    step: Step
    surveys: Surveys
    specialization: Operator
    generalization: Operator
    splits_eagerly: bool
    generalizes: bool
    merges: bool
    pruning: int
    planner: policy.Planner
    follows_policy: bool
    epsilon: float
    planning_steps: int
    counters: Scalars
    last_covering_mode: int = EXPLOIT

    def set_episode_mode(self, mode: int) -> None:
        """An exploit episode goes by the values at convergence as they are at its start."""
        self.counters.mode = mode
        if mode != EXPLORE and not self.planner.notes.solved:
            policy.solve(self.planner, self.classifiers, self.situations.table)

    def act(self, observation: Words) -> int:
        step, planner = self.step, self.planner
        copy_words(observation, step.situation)
        if rarely(self.counters.mode != EXPLORE):
            step.now.action = self.best_action(observation)
            if not self.covers() and self.predicts_nothing():
                step.now.action = step.rng.below(len(planner.q))
        elif self.follows_policy and step.rng.uniform() >= self.epsilon:
            policy.predict(planner, self.classifiers, self.situations.table, observation)
            policy.back_up(planner, planner.predicted, planner.running, 0.0)
            step.now.action = choose_highest(planner.q, -math.inf, step.rng)
        else:
            step.now.action = step.rng.below(len(planner.q))
        return int(step.now.action)

    def learn(self, reward: float, observation: Words, terminated: bool, truncated: bool) -> None:
        """The last step of an episode is learned like any other. The jump to the next start is not learned."""
        if rarely(self.counters.mode == FROZEN):
            return
        classifiers, situations, step = self.classifiers, self.situations, self.step
        row = self.record()
        find_effect(step.features, step.situation, observation, step.desired)
        foreseen = assess(classifiers, self.surveys, step, row, self.specialization.rate, self.generalization.rate)
        if not foreseen and self.covers():
            cover_effect(classifiers, situations, step)
        delete_dead(classifiers, step)
        if not rarely(self.counters.mode != EXPLORE):
            self.discover(row)
        classifiers.counts.peak = max(classifiers.counts.peak, classifiers.counts.size)

        if row != ABSENT:
            self.planner.ended[row, step.now.action] = terminated
        policy.note_arrival(self.planner, situations.table, reward, observation, terminated, truncated)
        if self.follows_policy:
            policy.keep_up(self.planner, classifiers, situations.table, row, self.planning_steps)

    def covers(self) -> bool:
        return bool(self.counters.mode <= self.last_covering_mode)

    def predicts_nothing(self) -> bool:
        """Whether the latest prediction knows of no action where it leads."""
        known = 0
        for action in range(len(self.planner.predicted)):
            known += self.planner.predicted[action] != NONE
        return known == 0

    def discover(self, row: int) -> None:
        classifiers, situations, step = self.classifiers, self.situations, self.step
        specialize(classifiers, situations, step, self.specialization.at_random, self.splits_eagerly)
        if self.generalizes:
            size = gather(classifiers, self.surveys, step, row)
            generalize(classifiers, situations, step, size, self.generalization.at_random)
            if self.merges and size > 1:
                merge(classifiers, situations, step, size)
            prune(classifiers, situations, step, size, self.pruning)

    def record(self) -> int:
        """Put the situation in which the agent acted into P, and return its row; ABSENT if P has no room for it.

        The paper keeps every perceived situation. But no action is ever tried where episodes end, so a condition
        could be blocked there by a conflict that no experience can settle.
        """
        known = self.situations.table.size()
        row = self.situations.table.add(self.step.situation)
        if row == known:
            index(self.situations, row)
            extend_covers(self.classifiers, self.step.situation, row)
            self.planner.reward[row] = self.planner.notes.pending_reward
        self.counters.unrecorded += row == ABSENT
        return row

    def greedy(self, observation: Words, memory: int) -> tuple[int, int]:
        if not self.planner.notes.solved:
            policy.solve(self.planner, self.classifiers, self.situations.table)
        return self.best_action(observation), memory

    def best_action(self, observation: Words) -> int:
        """The lowest of the best actions, by the values at convergence."""
        planner = self.planner
        policy.predict(planner, self.classifiers, self.situations.table, observation)
        highest = policy.back_up(planner, planner.predicted, planner.solution, policy.lowest_value(planner))
        action = 0
        while planner.q[action] < highest:
            action += 1
        return action
