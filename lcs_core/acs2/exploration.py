"""The action of an explore step: ε-greedy, with Butz's bias towards the actions of which the model knows least."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..jit import kernel, rarely
from ..primitives.choice import NO_VALUE, choose_highest, first_highest
from ..primitives.pool import SlotList
from ..primitives.rng import Stream
from .population import Population
from .reward import evaluate


class Exploration(NamedTuple):
    epsilon: float
    bias: float
    # Working space, by action.
    copies: Ints  # the sum of numerosities in [M]
    scores: Floats


def new_exploration(epsilon: float, bias: float, actions: int) -> Exploration:
    return Exploration(epsilon, bias, np.zeros(actions, np.int64), np.zeros(actions))


@kernel
def _longest_unused(population: Population, match_set: SlotList) -> int:
    """Action delay: the action of the classifier whose last use is the oldest."""
    oldest = match_set.slots[0]
    earliest = population.classifiers[oldest].last_use
    for position in range(1, match_set.size()):
        slot = match_set.slots[position]
        last_use = population.classifiers[slot].last_use
        oldest, earliest = slot if last_use < earliest else oldest, min(last_use, earliest)
    return int(np.int64(population.pool.action[oldest]))


@kernel
def _least_known(exploration: Exploration, population: Population, match_set: SlotList) -> int:
    """The knowledge array: the first action with the lowest mean q, weighted by numerosity."""
    scores = exploration.scores
    for action in range(len(scores)):
        scores[action] = 0.0
    for position in range(match_set.size()):
        slot = match_set.slots[position]
        classifier = population.classifiers[slot]
        scores[population.pool.action[slot]] -= classifier.quality * classifier.numerosity
    for action in range(len(scores)):
        scores[action] /= exploration.copies[action]
    return first_highest(scores)


@kernel
def _biased_action(exploration: Exploration, population: Population, match_set: SlotList, rng: Stream) -> int:
    """The last action that has no advocate. If all have one, a coin decides between delay and knowledge."""
    copies = exploration.copies
    for action in range(len(copies)):
        copies[action] = 0
    for position in range(match_set.size()):
        slot = match_set.slots[position]
        copies[population.pool.action[slot]] += population.classifiers[slot].numerosity
    for action in range(len(copies) - 1, -1, -1):
        if copies[action] == 0:
            return action
    if rng.uniform() < 0.5:
        return _longest_unused(population, match_set)
    return _least_known(exploration, population, match_set)


@kernel
def choose_action(
    exploration: Exploration, population: Population, match_set: SlotList, values: Floats, explores: bool, rng: Stream
) -> int:
    """The best action, with ties at random. An explore step takes a biased or uniform one with probability ε."""
    if explores and exploration.epsilon > 0 and rng.uniform() < exploration.epsilon:
        if rarely(exploration.bias > 0) and rng.uniform() < exploration.bias:
            return _biased_action(exploration, population, match_set, rng)
        return rng.below(len(values))
    evaluate(population, match_set, values)
    return choose_highest(values, NO_VALUE, rng)
