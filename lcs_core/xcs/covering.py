"""Covering: every action gets an advocate in [M]."""

from typing import NamedTuple

from ..arrays import Words
from ..jit import kernel
from ..primitives.rng import Stream
from .conditions.base import Condition
from .population import Estimates, Population, add
from .prediction import PredictionArray

ATTEMPTS_PER_ACTION = 10
"""In a very small population, deletion can take advocates away as fast as covering adds them."""


class Covering(NamedTuple):
    start: Estimates
    draft: Condition  # working space


@kernel
def draw_missing(array: PredictionArray, missing: int, rng: Stream) -> int:
    """One of the `missing` actions that have no advocate."""
    action, skip = -1, rng.below(missing)
    while skip >= 0:
        action += 1
        skip -= array.fitness[action] == 0
    return action


@kernel
def cover(covering: Covering, population: Population, situation: Words, action: int, time: int, rng: Stream) -> int:
    """Add a classifier for `action` that matches `situation`, and return its slot."""
    population.kind.cover(covering.draft, situation, rng)
    return add(population, covering.draft, action, covering.start, time)
