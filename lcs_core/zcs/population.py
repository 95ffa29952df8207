"""The population [P]: a fixed number of slots, each with a condition, an action and a strength."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Scalars, Slots, Words
from ..jit import kernel, rarely, scalars, simd
from ..jit.simd import WIDTH
from ..primitives import roulette, strings
from ..primitives.rng import Stream
from ..primitives.roulette import Wheel
from . import actions
from .actions import Actions
from .conditions.base import Conditions
from .sets import Sets, abandon, leave_previous, restart_log

MIN_STRENGTH = 1e-100
"""Unpaid strengths decay geometrically. This floor keeps them clear of denormals, and 1 / strength finite."""

MAX_PAYMENT = 1e100
"""Without a tax, the Q-like bucket brigade can diverge. This ceiling on one payment keeps every sum finite."""

MAX_STRENGTH = 1e200
"""What a variant, or a saved file, may give a classifier."""

_NEAR_THE_FLOOR = 1e-70

_ledger = scalars(total=np.float64, peak=np.float64)


class Population(NamedTuple):
    """Conditions and action genes have two rows after the last slot, in which new classifiers are put together.

    The other arrays are padded for the wheel, and end in the vacant slot. Padding has no strength and no valid action.
    """

    size: int
    conditions: Conditions
    actions: Actions
    action: Slots  # each classifier's action code
    strength: Floats
    niche_size: Floats  # each classifier's average size of [M]
    ledger: Scalars  # `total` is the sum of the strengths
    wheel: Wheel  # its weights are 1 / strength, except for the classifiers in the log of match sets


def new_population(size: int, conditions: Conditions, action_side: Actions, initial_strength: float) -> Population:
    room = roulette.padded(size) + 1
    strength = simd.zeros(room)
    strength[:size] = initial_strength
    action = np.full(room, action_side.codes, np.uint32)
    return Population(
        size, conditions, action_side, action, strength, np.ones(room), _ledger(), roulette.new_wheel(size)
    )


@kernel
def randomize(population: Population, message: Words, rng: Stream) -> None:
    for slot in range(population.size):
        population.conditions.randomize(slot, message, False, rng)
        population.conditions.enlist(slot)
        actions.randomize(population.actions, slot, rng)
        population.action[slot] = actions.code_of(population.actions, slot)
    recount(population.ledger, population.wheel, population.strength)


@kernel
def recount(ledger: Scalars, wheel: Wheel, strength: Floats) -> None:
    """Sum the strengths afresh. This leaves the wheel loaded with them."""
    ledger.total = ledger.peak = roulette.load(wheel, strength)


@kernel
def book(ledger: Scalars, wheel: Wheel, strength: Floats, change: float) -> None:
    """Keep the running total, and recount once it is so small that old rounding errors or the floor could matter."""
    ledger.total += change
    ledger.peak = max(ledger.peak, ledger.total)
    if rarely(ledger.total * 1024 < ledger.peak or ledger.total < _NEAR_THE_FLOOR):
        recount(ledger, wheel, strength)


@kernel
def load_deletion_wheel(population: Population, sets: Sets, by_niche_size: bool) -> None:
    """Weigh each classifier by the inverse of its strength, or by its niche size.

    P(delete j) = (1 / S_j) / Σ (1 / S) (Wilson 1994, section 2), or n_j / Σ n for niche sizes n (section 5.3).
    `NaiveZCS` in tests/support/oracles/zcs.py lists the same weights.
    """
    wheel, log = population.wheel, sets.log
    if rarely(by_niche_size):
        for slot in range(population.size):
            wheel.weights[slot] = population.niche_size[slot]
        roulette.load(wheel, wheel.weights)
        abandon(log)
        return
    if log.sizes.logged <= log.limit:  # division is slow, and few strengths have changed
        for group in range(log.sizes.logged >> 3):
            strengths = simd.gather(population.strength, log.slots, group * WIDTH)
            simd.scatter(wheel.weights, log.slots, group * WIDTH, roulette.inverted(strengths))
        roulette.load(wheel, wheel.weights)
    else:
        roulette.load_inverses(wheel, population.strength)
    restart_log(sets)


@kernel
def set_strength(population: Population, slot: int, strength: float) -> None:
    """The ledger is the caller's to keep."""
    population.strength[np.uint64(slot)] = strength
    population.wheel.weights[np.uint64(slot)] = 1 / strength


@kernel
def replace(population: Population, sets: Sets, slot: int, row: int, strength: float, niche_size: float) -> None:
    """Delete the classifier in `slot`, and put there the one that was assembled in `row`."""
    leave_previous(sets, slot)
    population.conditions.copy(row, slot)
    population.conditions.enlist(slot)
    strings.copy(population.actions.genes, row, slot)
    population.action[slot] = actions.code_of(population.actions, slot)
    change = strength - population.strength[slot]
    set_strength(population, slot, strength)
    population.niche_size[slot] = niche_size
    book(population.ledger, population.wheel, population.strength, change)
