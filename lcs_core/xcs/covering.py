"""Covering: every action gets an advocate in [M]."""

from typing import NamedTuple

from ..jit import kernel
from ..primitives.rng import Stream
from .conditions.base import Condition, Situation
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
def cover(covering: Covering, population: Population, situation: Situation, action: int, time: int, rng: Stream) -> int:
    """Add a classifier for `action` that matches `situation`, and return its slot. Each position is a wildcard
    with probability P#.
    """
    kind = population.kind
    for position in range(kind.positions):
        kind.draw_part(covering.draft, position, rng.uniform() >= kind.p_wildcard, situation, rng)
    return add(population, covering.draft, action, covering.start, time)
