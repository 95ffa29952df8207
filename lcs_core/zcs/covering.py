"""Matching, and the creation of classifiers for the current input (Wilson 1994, sections 2 and 5.2)."""

from ..arrays import Words
from ..jit import kernel, rarely, simd
from ..primitives import roulette
from ..primitives.rng import Stream
from . import actions
from .population import Population, load_deletion_wheel, replace
from .sets import Sets, total, weigh

ANY_ACTION = -1

MAX_COVERS = 100
"""Per step. A large φ can ask for more strength in [M] than the population has."""


@kernel
def match(population: Population, sets: Sets, message: Words) -> None:
    sets.sizes.match = population.conditions.match(message, sets.match)
    simd.store(sets.match, sets.sizes.match, simd.load(sets.vacancies, 0))
    weigh(sets, population.action, population.strength, False)


@kernel
def needs_cover(population: Population, sets: Sets, phi: float) -> bool:
    return bool(sets.sizes.match == 0 or total(sets) * population.size < phi * population.ledger.total)


@kernel
def create(population: Population, sets: Sets, message: Words, code: int, strength: float, rng: Stream) -> None:
    """Delete a classifier as the GA does, add one that fits the input, and match again."""
    load_deletion_wheel(population, sets, False)
    slot = roulette.spin_loaded(population.wheel, population.wheel.weights, rng)
    row = population.size
    population.conditions.randomize(row, message, True, rng)
    actions.randomize(population.actions, row, rng)
    if code != ANY_ACTION:
        actions.express(population.actions, row, code)
    replace(population, sets, slot, row, strength, sets.sizes.match + 1.0)
    match(population, sets, message)


@kernel
def cover(population: Population, sets: Sets, message: Words, phi: float, rng: Stream) -> int:
    """While [M] is empty or weak, create a classifier with a random action and the mean strength. Return how many."""
    covers = 0
    while covers < MAX_COVERS and rarely(needs_cover(population, sets, phi)):
        create(population, sets, message, ANY_ACTION, population.ledger.total / population.size, rng)
        covers += 1
    return covers
