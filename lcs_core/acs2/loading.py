"""Checks on a state of ACS2 that was read from a file. What can be derived from the rest is derived again."""

import numpy as np

from ..adapters.compiled_agent import require, require_within
from ..adapters.pool_checks import MAX_ESTIMATE, check_members, check_pool, restore_patterns
from ..interfaces import EXPLORE, FROZEN
from ..primitives.patterns import MASK, VALUE
from ..spaces import Spaces, pack_bits
from .state import ACS2State

_DERIVED = ("match_index", "features", "offsets")
_WORKING_SPACE = ("match_set", "matched", "values", "present", "alp", "ga", "exploration")
UNSAVED = frozenset(_DERIVED + _WORKING_SPACE)


def check_loaded(state: ACS2State, spaces: Spaces) -> None:
    population, now = state.population, state.now
    slots = check_pool(population.pool, spaces)
    restore_patterns(population.pool, slots, population.match_index, spaces.bits)
    check_members(population.action_set, slots, "action set")

    classifiers, effects = population.classifiers[slots], population.effects[slots]
    require_within(classifiers["quality"], 0, 1, "qualities")
    require(
        np.count_nonzero(population.classifiers["quality"]) == np.count_nonzero(classifiers["quality"]), "qualities"
    )
    require_within(classifiers["reward"], -MAX_ESTIMATE, MAX_ESTIMATE, "reward predictions")
    require_within(classifiers["numerosity"], 1, state.ga.theta_as, "numerosities")
    require_within(classifiers["experience"], 0, 2**62, "experience")
    require_within(now["time"], 0, 2**62, "time")
    for name in ("stamp", "last_use", "interval"):
        require_within(classifiers[name], 0, now["time"], "time stamps")
    masks = population.pool.conditions[slots, MASK]
    require(
        classifiers["specific"] == np.bitwise_count(masks & population.features.first_bits).sum(axis=1), "conditions"
    )
    require(effects[:, MASK] & ~pack_bits("1" * spaces.bits) | effects[:, VALUE] & ~effects[:, MASK] == 0, "effects")
    require(population.marks.seen[slots] & ~pack_bits("1" * sum(spaces.features)) == 0, "marks")
    require(np.less(spaces.unpack(state.situation), spaces.features), "situation")
    require(state.situation & ~pack_bits("1" * spaces.bits) == 0, "situation")
    require_within(now["action"], 0, spaces.actions - 1, "action")
    require_within(now["mode"], EXPLORE, FROZEN, "mode")
