"""Updating an action set towards its target: prediction, error, size estimate and fitness."""

from typing import NamedTuple

from ..arrays import Floats
from ..jit import kernel, rarely
from ..primitives.exact_math import moved_towards, power
from ..primitives.pool import SlotList
from .population import Population, refresh_vote

MIN_ACCURACY = 1e-200
"""Under a steep ν, the accuracies of a whole action set could otherwise round to 0."""


class Update(NamedTuple):
    beta: float
    alpha: float
    epsilon_0: float
    nu: float
    error_first: bool
    by_gradient: bool
    shares: Floats  # working space: κn by position in [A]


@kernel
def accuracy(update: Update, error: float) -> float:
    """κ = 1 if ε < ε₀, and otherwise α (ε/ε₀)^−ν."""
    ratio = update.epsilon_0 / max(error, update.epsilon_0)
    square = ratio * ratio
    # For the usual ν, these are the multiplications of `power` without its loop.
    beyond = update.alpha * (ratio * (square * square) if update.nu == 5 else power(ratio, update.nu))
    return 1.0 if error < update.epsilon_0 else max(beyond, MIN_ACCURACY)


@kernel
def _move_estimates(
    update: Update, population: Population, action_set: SlotList, target: float, by_gradient: bool
) -> float:
    """With the rate max(β, 1/experience), ε moves towards |P − p|, p towards the target P, and the size estimate
    towards Σn. Return Σκn.

    Under gradient descent (Butz, Goldberg and Lanzi 2005), p moves at the rate β F / ΣF instead.
    """
    set_size, all_fitness = 0, 0.0
    for position in range(action_set.size()):
        set_size += population.classifiers[action_set.slots[position]].numerosity
        all_fitness += population.fitness[action_set.slots[position]]

    all_shares = 0.0
    for position in range(action_set.size()):
        slot = action_set.slots[position]
        classifier = population.classifiers[slot]
        classifier.experience += 1
        rate = max(update.beta, 1 / classifier.experience)
        prediction_rate = update.beta * (population.fitness[slot] / all_fitness) if by_gradient else rate
        prediction = moved_towards(classifier.prediction, target, prediction_rate)
        miss = abs(target - (classifier.prediction if update.error_first else prediction))
        classifier.prediction, classifier.error = prediction, moved_towards(classifier.error, miss, rate)
        classifier.set_size += rate * (set_size - classifier.set_size)
        update.shares[position] = share = accuracy(update, classifier.error) * classifier.numerosity
        all_shares += share
    return all_shares


@kernel
def update_set(update: Update, population: Population, action_set: SlotList, target: float) -> None:
    """The estimates move, and then F by β towards κn / Σκn."""
    if rarely(update.by_gradient):  # as a constant, the switch costs the loops nothing
        all_shares = _move_estimates(update, population, action_set, target, True)
    else:
        all_shares = _move_estimates(update, population, action_set, target, False)
    for position in range(action_set.size()):
        slot = action_set.slots[position]
        kept = (1 - update.beta) * population.fitness[slot]  # in this form, rounding cannot take F to 0
        population.fitness[slot] = kept + update.beta * (update.shares[position] / all_shares)
        refresh_vote(population, slot)
