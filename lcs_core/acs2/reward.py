"""Reinforcement: the values of the actions, and the reward predictions of [A]."""

from ..arrays import Floats
from ..jit import kernel
from ..primitives.choice import NO_VALUE
from ..primitives.exact_math import moved_towards
from ..primitives.pool import SlotList
from .population import Population


@kernel
def _value(population: Population, slot: int) -> float:
    classifier = population.classifiers[slot]
    value = float(classifier.quality * classifier.reward)
    return value if classifier.changes else NO_VALUE


@kernel
def evaluate(population: Population, match_set: SlotList, values: Floats) -> None:
    """An action's value is the highest q·r among its advocates that anticipate a change, or else NO_VALUE."""
    for action in range(len(values)):
        values[action] = NO_VALUE
    for position in range(match_set.size()):
        slot = match_set.slots[position]
        advocated = population.pool.action[slot]
        values[advocated] = max(values[advocated], _value(population, slot))


@kernel
def value_ahead(population: Population, match_set: SlotList) -> float:
    """The highest value of any action, or 0 if none has one."""
    best = NO_VALUE
    for position in range(match_set.size()):
        best = max(best, _value(population, match_set.slots[position]))
    return 0.0 if best == NO_VALUE else best


@kernel
def reinforce(population: Population, target: float, beta: float) -> None:
    """Each r of [A] moves by β towards the target."""
    for position in range(population.action_set.size()):
        classifier = population.classifiers[population.action_set.slots[position]]
        classifier.reward = moved_towards(classifier.reward, target, beta)
