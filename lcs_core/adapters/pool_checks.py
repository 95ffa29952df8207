"""Checks on what reaches an agent with a pool from outside: rewards, and a state that was read from a file."""

import numpy as np

from ..arrays import Slots, Words
from ..errors import InputError
from ..jit import kernel
from ..primitives.match_index import MatchIndex
from ..primitives.patterns import MASK, VALUE
from ..primitives.pool import Pool, SlotList, members, taken_slots
from ..spaces import Spaces, pack_bits
from .compiled_agent import require, require_within

MAX_REWARD = 1e100
MAX_ESTIMATE = 1e130
"""No run of such rewards adds up to this, and no sum over a population of such estimates overflows."""


def checked_reward(reward: float, learner: str) -> float:
    if not abs(reward) <= MAX_REWARD:
        raise InputError(f"{learner} takes rewards from {-MAX_REWARD} to {MAX_REWARD}, not {reward}")
    return reward


def check_pool(pool: Pool, spaces: Spaces) -> Slots:
    """Check all but its conditions, and return the slots that are taken."""
    require_within(pool.counts["end"], 0, len(pool.action), "number of slots")
    slots = taken_slots(pool)
    require(pool.counts["size"] == len(slots) == np.bitwise_count(pool.taken).sum(), "number of classifiers")
    require(pool.counts["end"] == (slots[-1] + 1 if len(slots) else 0), "number of slots")
    require_within(pool.action, 0, spaces.actions - 1, "actions")
    return slots


@kernel
def _enlist(conditions: Words, slots: Slots, match_index: MatchIndex) -> None:
    for slot in slots:
        match_index.enlist_masked(int(np.int64(slot)), conditions[slot, MASK], conditions[slot, VALUE])


def restore_patterns(pool: Pool, slots: Slots, match_index: MatchIndex, bits: int) -> None:
    """Check conditions that are patterns of so many bits, and enter them in the index."""
    masks, values = pool.conditions[slots, MASK], pool.conditions[slots, VALUE]
    require((masks & ~pack_bits("1" * bits) | values & ~masks) == 0, "conditions")
    _enlist(pool.conditions, slots, match_index)


def check_members(slot_list: SlotList, taken: Slots, what: str) -> None:
    require_within(slot_list.fill["size"], 0, len(taken), what)
    listed = members(slot_list)
    require(len(np.intersect1d(listed, taken)) == len(listed), what)
