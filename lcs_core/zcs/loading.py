"""What a state of ZCS that comes from a file must satisfy, for no kernel to leave its arrays."""

from typing import Any

import numpy as np

from ..adapters.compiled_agent import require, require_within
from ..arrays import Slots
from ..interfaces import EXPLORE, FROZEN
from ..jit import kernel, simd
from . import actions
from .conditions import trees
from .conditions.sexpr import SExpressions
from .population import MAX_STRENGTH, MIN_STRENGTH, Population
from .state import ZCSState

UNSAVED = frozenset(
    {"vacancies", "wheel", "tally", "match", "in_action_set", "weights", "borders", "match_index", "action"}
    | {"codes", "grammar", "drafts", "log"}
)


def check_loaded(state: ZCSState) -> None:
    """Also build the action codes and the index for matching anew."""
    pool, sets, size = state.population, state.sets, state.population.size
    require_within(pool.strength[:size], MIN_STRENGTH / 2, MAX_STRENGTH, "strengths")
    require(pool.strength[size:] == 0, "strengths")
    total = pool.strength.sum()
    require(
        total / 2 <= pool.ledger["total"] <= 2 * total and 0 <= pool.ledger["peak"] <= 4096 * total, "total strength"
    )
    require_within(pool.niche_size, 0.5, size + 1, "niche sizes")
    require_within(state.counters["mode"], EXPLORE, FROZEN, "mode")
    require_within(state.counters["register"], 0, 2**pool.actions.memory_bits - 1, "register")
    climate = state.selector.climate
    require(climate["temperature"] > 0 and climate["energy"] >= 0, "temperature")

    vacant = len(pool.strength) - 1
    sets.sizes["match"] = sets.sizes["action"] = 0  # the next step forms both anew
    _check_set(sets.previous_match, sets.sizes["previous_match"], size, vacant)
    require(np.isin(sets.in_previous, (0, 1)), "previous action set")
    listed = int(sets.sizes["previous_match"])
    require(sets.in_previous[listed : simd.padded(listed)] == 0, "previous action set")
    require(sets.sizes["previous"] == sets.in_previous[:listed].sum(), "previous action set")
    if isinstance(pool.conditions, SExpressions):
        _check_trees(pool.conditions, size)
    _enlist_all(pool)


def _check_set(slots: Slots, count: int, size: int, vacant: int) -> None:
    require_within(count, 0, size, "previous match set")
    require(slots[:count] < size, "previous match set")
    require(slots[count : simd.padded(int(count))] == vacant, "previous match set")


def _check_trees(conditions: Any, size: int) -> None:
    length, nodes = conditions.length[:size, None], conditions.nodes[:size]
    require_within(length, 1, nodes.shape[1], "tree sizes")
    used = np.arange(nodes.shape[1]) < length
    kind, arity, value = (nodes[part][used].astype(np.int64) for part in ("kind", "arity", "value"))
    require(kind <= trees.AT_LEAST, "trees")
    sums = kind == trees.AT_LEAST
    require(arity[~sums] == np.array([0, 1, 2, 2, 3])[kind[~sums]], "trees")
    require_within(arity[sums], trees.MIN_TERMS, trees.MAX_TERMS, "trees")
    require_within(value[sums], 1, arity[sums], "trees")
    require(value[kind == trees.BIT] < conditions.grammar.bits, "trees")
    # In prefix order, the count of missing arguments reaches 0 at the last node, and no sooner.
    missing = 1 + np.cumsum(nodes["arity"].astype(np.int64) - 1, axis=1)
    require(((missing == 0) == (np.arange(nodes.shape[1]) == length - 1))[used], "trees")


@kernel
def _enlist_all(population: Population) -> None:
    for slot in range(population.size):
        population.conditions.enlist(slot)
        population.action[slot] = actions.code_of(population.actions, slot)
