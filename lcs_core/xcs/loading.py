"""Checks on a state of XCS or UCS that was read from a file. What can be derived from the rest is derived again."""

from typing import Any

import numpy as np

from ..adapters.compiled_agent import require, require_within
from ..adapters.pool_checks import MAX_ESTIMATE, check_members, check_pool
from ..arrays import Slots
from ..interfaces import EXPLORE, FROZEN
from ..jit import kernel
from ..spaces import Spaces
from .population import MAX_FITNESS, MIN_FITNESS, Population, refresh_vote
from .state import XCSState

_DERIVED = ("kind", "crowding", "weakness")
_WORKING_SETS = ("match_set", "candidates")
_WORKING_SPACE = ("array", "draft", "children", "shares", "scores", "ends", "votes", "borders")
UNSAVED = frozenset(_DERIVED + _WORKING_SETS + _WORKING_SPACE)


def check_loaded(state: XCSState, spaces: Spaces) -> None:
    check_population(state, spaces)
    require_within(state.now["previous_reward"], -MAX_ESTIMATE, MAX_ESTIMATE, "predictions")
    for name in ("explore_errors", "exploit_errors"):
        require_within(state.now[name], 0, 2**62, "counts of steps")
    state.population.kind.check_situation(state.previous_situation, spaces)


def check_population(state: Any, spaces: Spaces) -> Slots:
    """Check all that both learners have, and return the slots that are taken."""
    population, now, limit = state.population, state.now, state.deletion.population_size
    slots = check_pool(population.pool, spaces)
    population.kind.restore(population.pool, slots)
    check_members(population.action_set, slots, "action set")
    check_members(population.previous_set, slots, "previous action set")

    classifiers = population.classifiers[slots]
    copies, specific = classifiers["numerosity"], classifiers["specific"]
    require_within(copies, 1, limit, "numerosities")
    require(copies.sum() == population.totals["numerosity"] <= limit, "sum of numerosities")
    require(_specificities_hold(population, slots), "conditions")
    require(copies @ specific == population.totals["specific"], "conditions")
    require_within(classifiers["set_size"], 0.5, limit + 1, "sizes of action sets")
    require_within(classifiers["experience"], 0, 2**62, "experience")
    require_within(classifiers["stamp"], 0, now["time"], "time stamps")
    require_within(population.fitness[slots], MIN_FITNESS, MAX_FITNESS, "fitness")
    require(np.count_nonzero(population.fitness) == len(slots), "fitness")
    for estimates in (classifiers["prediction"], classifiers["error"]):
        require_within(estimates, -MAX_ESTIMATE, MAX_ESTIMATE, "predictions")
    require_within(now["mode"], EXPLORE, FROZEN, "mode")
    require_within(now["time"], 0, 2**62, "counts of steps")
    population.kind.check_situation(state.situation, spaces)

    _refresh_votes(population, slots)
    return slots


@kernel
def _specificities_hold(population: Population, slots: Slots) -> bool:
    wrong = 0
    for slot in slots:
        wrong += population.classifiers[slot].specific != population.kind.specificity(population.pool.conditions[slot])
    return wrong == 0


@kernel
def _refresh_votes(population: Population, slots: Slots) -> None:
    for slot in slots:
        refresh_vote(population, slot)
