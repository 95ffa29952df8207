"""The match set [M], the action set [A], and the previous step's [A], as lists of slots in rising order."""

from typing import NamedTuple

import numpy as np

from ..jit import Floats, Scalars, Slots, kernel, scalars
from .conditions.ternary import MEMBER_PADDING

_sizes = scalars(match=np.int64, action=np.int64, previous=np.int64)


class Sets(NamedTuple):
    match: Slots
    action: Slots
    previous: Slots
    sizes: Scalars
    ends: Floats  # the running sum of strength along [M]


class Tally(NamedTuple):
    """Room for the total strength of each action in [M]."""

    total: Floats  # by action code; 0 for an action that [M] lacks
    present: Slots  # the codes in [M], in the order of their first advocates
    weights: Floats
    sizes: Scalars


def new_sets(size: int) -> Sets:
    match, action, previous = (np.zeros(size + MEMBER_PADDING, np.uint32) for _ in range(3))
    return Sets(match, action, previous, _sizes(), np.zeros(size))


def new_tally(codes: int) -> Tally:
    return Tally(np.zeros(codes), np.zeros(codes + 1, np.uint32), np.zeros(codes + 1), _sizes())


@kernel
def accumulate(members: Slots, count: int, strength: Floats, ends: Floats) -> float:
    """Write the running sum of the members' strengths to `ends`, and return the total."""
    total = 0.0
    for index in range(count):
        total += strength[members[index]]
        ends[index] = total
    return total


@kernel
def form_action_set(sets: Sets, action: Slots, code: int) -> None:
    count = 0
    for index in range(sets.sizes.match):
        slot = sets.match[index]
        sets.action[np.uint64(count)] = slot
        count += action[slot] == code
    sets.sizes.action = count


@kernel
def tally_actions(tally: Tally, sets: Sets, action: Slots, strength: Floats) -> float:
    """Fill the tally from [M], and return the largest total."""
    for index in range(tally.sizes.action):
        tally.total[tally.present[index]] = 0.0
    count, largest = 0, 0.0
    for index in range(sets.sizes.match):
        slot = sets.match[index]
        code = action[slot]
        tally.present[np.uint64(count)] = code
        count += tally.total[code] == 0
        tally.total[code] += strength[slot]
        largest = max(largest, tally.total[code])
    tally.sizes.action = count
    return largest


@kernel
def leave_previous(sets: Sets, slot: int) -> None:
    """A deleted classifier leaves the previous action set, so that its slot's new owner is not paid for it."""
    kept = 0
    for index in range(sets.sizes.previous):
        member = sets.previous[index]
        sets.previous[np.uint64(kept)] = member
        kept += member != slot
    sets.sizes.previous = kept
