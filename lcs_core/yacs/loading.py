"""What a state of YACS that comes from a file must satisfy, for no kernel to leave its arrays."""

import numpy as np

from ..adapters.compiled_agent import require, require_within
from ..interfaces import EXPLORE, FROZEN
from ..jit import kernel
from ..primitives.patterns import MASK, VALUE, copy
from ..spaces import Spaces, pack_bits
from .classifiers import Classifiers, set_condition
from .situations import Situations, index
from .state import YACSState
from .step import Step

UNSAVED = frozenset(
    {"features", "present", "columns", "covers", "match_set", "desired", "draft", "group", "order", "scores", "rest"}
    | {"successors", "predicted", "q", "image", "edition", "surveys"}
)


def check_loaded(state: YACSState, spaces: Spaces) -> None:
    """Also build the columns of P and the classifiers' covers anew."""
    pool, capacity = state.classifiers, len(state.classifiers.spare)
    require_within(pool.sizes, 0, capacity, "list of classifiers")
    slots = np.concatenate([listed[:size] for listed, size in zip(pool.lists, pool.sizes, strict=True)])
    require(len(slots) == pool.counts["size"], "list of classifiers")
    every_slot = np.sort(np.concatenate([slots, pool.spare[len(slots) :]]))
    require(np.array_equal(every_slot, np.arange(capacity)), "list of classifiers")
    require_within(pool.traces.marks[slots], 0, pool.traces.length, "traces")
    require_within(pool.estimates[slots], 0, 1, "estimates")

    outside = ~pack_bits("1" * spaces.bits)
    for situations in (state.situations.table.keys, state.planner.endings.keys, state.step.situation):
        require(situations & outside == 0, "situations")
    for patterns in (pool.conditions[slots], pool.effects[slots]):
        require(patterns & outside == 0, "classifiers")
        require(patterns[:, VALUE] & ~patterns[:, MASK] == 0, "classifiers")
    require_within(state.step.now["action"], 0, spaces.actions - 1, "last action")
    require_within(state.counters["mode"], EXPLORE, FROZEN, "mode")

    planner = state.planner
    require(planner.notes["next_backup"] >= 0, "next backup")
    for values in (planner.reward, planner.running, planner.solution, planner.notes["pending_reward"]):
        require_within(values, -1e300, 1e300, "values")
    _cover_all(pool, state.situations, state.step)


@kernel
def _cover_all(classifiers: Classifiers, situations: Situations, step: Step) -> None:
    for row in range(situations.table.size()):
        index(situations, row)
    for action in range(len(classifiers.sizes)):
        for position in range(classifiers.sizes[action]):
            slot = classifiers.lists[action, position]
            copy(classifiers.conditions[slot], step.draft)
            set_condition(classifiers, situations, slot, step.draft)
