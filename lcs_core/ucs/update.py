"""Learning from one labelled input: the accuracy and fitness of [M], and the size estimates of [C].

A classifier's `prediction` holds its accuracy, and its `error` the rest of 1, which is what subsumption reads. The
population's `fitness` holds its weight W: F × n or, under sharing, F.
"""

from typing import Any, NamedTuple

from ..arrays import Floats
from ..jit import kernel, rarely
from ..primitives.exact_math import power, whole_power
from ..primitives.pool import SlotList
from ..xcs.population import Population, refresh_vote

LEAST_FITNESS = 1e-12
"""An accuracy can be 0, and deletion divides by the fitness."""


class Update(NamedTuple):
    beta: float
    alpha: float
    accuracy_0: float
    nu: float
    shares_fitness: bool
    shares: Floats  # working space: κn by slot


@kernel
def right_answers(classifier: Any) -> int:
    return int(classifier.prediction * classifier.experience + 0.5)


@kernel
def _raised(update: Update, base: float) -> float:
    """The usual ν as a constant gives the same multiplications, without a loop around them."""
    raised = whole_power(base, 10) if update.nu == 10 else power(max(base, 1e-300), update.nu)
    return max(raised, LEAST_FITNESS)


@kernel
def _share_fitness(update: Update, population: Population, match_set: SlotList, label: int) -> None:
    """Orriols-Puig and Bernadó-Mansilla 2008: F moves by β towards κn / Σκn. κ is 0 outside [C]. Inside it is 1 if the
    accuracy is above acc₀, and otherwise α (accuracy / acc₀)^ν.
    """
    all_shares = 0.0
    for position in range(match_set.size()):
        slot = match_set.slots[position]
        accuracy, kappa = population.classifiers[slot].prediction, 0.0
        if population.pool.action[slot] == label:
            kappa = (
                1.0 if accuracy > update.accuracy_0 else update.alpha * _raised(update, accuracy / update.accuracy_0)
            )
        update.shares[slot] = share = kappa * population.classifiers[slot].numerosity
        all_shares += share
    for position in range(match_set.size()):
        slot = match_set.slots[position]
        share = update.shares[slot] / all_shares if all_shares > 0 else 0.0
        fitness = (1 - update.beta) * population.fitness[slot] + update.beta * share
        population.fitness[slot] = max(fitness, LEAST_FITNESS * population.classifiers[slot].numerosity)
        refresh_vote(population, slot)


@kernel
def update_sets(update: Update, population: Population, match_set: SlotList, correct_set: SlotList, label: int) -> None:
    """In [C] the size estimate moves towards Σn at the rate max(β, 1/right answers). In [M] the accuracy is the share
    of right answers, and F = accuracy^ν.
    """
    set_size = 0
    for position in range(correct_set.size()):
        set_size += population.classifiers[correct_set.slots[position]].numerosity
    for position in range(correct_set.size()):
        classifier = population.classifiers[correct_set.slots[position]]
        classifier.set_size += max(update.beta, 1 / (right_answers(classifier) + 1)) * (set_size - classifier.set_size)

    for position in range(match_set.size()):
        slot = match_set.slots[position]
        classifier = population.classifiers[slot]
        right = right_answers(classifier) + (population.pool.action[slot] == label)
        classifier.experience += 1
        classifier.prediction = accuracy = right / classifier.experience
        classifier.error = 1 - accuracy
        if not rarely(update.shares_fitness):
            population.fitness[slot] = _raised(update, accuracy) * classifier.numerosity
            refresh_vote(population, slot)
    if rarely(update.shares_fitness):
        _share_fitness(update, population, match_set, label)
