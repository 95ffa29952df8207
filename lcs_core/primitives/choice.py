"""Choosing the best of several scores, and choosing an action by its value."""

import sys

from ..arrays import Floats
from ..jit import kernel
from ..result import Action
from .patterns import NONE
from .rng import Stream

NO_VALUE = -sys.float_info.max
"""The value of an action that no classifier speaks for."""


@kernel
def choose_highest(scores: Floats, at_least: float, rng: Stream) -> int:
    """The index of the highest score, or NONE if that is below `at_least`. Only a tie draws a random number."""
    highest, ties = at_least, 0
    for index in range(len(scores)):
        if scores[index] > highest:
            highest, ties = scores[index], 1
        elif scores[index] == highest:
            ties += 1
    skip = rng.below(ties) if ties > 1 else 0
    for index in range(len(scores)):
        if scores[index] == highest:
            if skip == 0:
                return index
            skip -= 1
    return NONE


@kernel
def first_highest(scores: Floats) -> int:
    """The lowest index of the highest score."""
    best = 0
    for index in range(1, len(scores)):
        if scores[index] > scores[best]:
            best = index
    return best


@kernel
def best_value(values: Floats) -> float:
    """0 if no action has a value."""
    best = NO_VALUE
    for action in range(len(values)):
        best = max(best, values[action])
    return 0.0 if best == NO_VALUE else best


@kernel
def select_action(values: Floats, p_random: float, rng: Stream) -> int:
    """With probability `p_random` any action, and otherwise the best. Ties are broken at random."""
    if p_random > 0 and rng.uniform() < p_random:
        return rng.below(len(values))
    return choose_highest(values, NO_VALUE, rng)


def values_by_action(values: Floats) -> dict[Action, float]:
    """For a trace: the actions that have a value."""
    return {action: value for action, value in enumerate(values.tolist()) if value != NO_VALUE}
