"""A deterministic policy's exact performance on a grid, from every start."""

import math

import numpy as np

from ...adapters.compiled_agent import Policy
from ...adapters.greedy import PolicyOf
from ...arrays import Floats, Ints, Slots
from ...jit import kernel
from ...spaces import NO_ACTION
from . import references
from .layout import Grid, Layout

_UNKNOWN = 0
_LOOPS = -1


def greedy_metrics(world: Grid, policy_of: PolicyOf) -> dict[str, float]:
    starts, arrivals, total = 0, 0, 0.0
    for inputs in world.observations(world.layout.distinct_views[0]):
        steps = steps_from_each_start(world.layout, policy_of(inputs), world.slip)
        finite = steps[np.isfinite(steps)]
        starts, arrivals, total = starts + len(steps), arrivals + len(finite), total + float(finite.sum())
    mean = total / arrivals if arrivals else math.nan
    return {
        "greedy_steps": references.rounded(mean) if world.slip else mean,
        "greedy_loops": (starts - arrivals) / starts,
    }


def steps_from_each_start(layout: Layout, policy: Policy, slip: float) -> Floats:
    """Expected steps to food from each empty cell; infinite where the agent may never arrive, or
    with slip needs more steps than `references.expected_steps` can resolve.

    `policy` has a row per distinct view. A state is a cell and a memory state: cell * memory states + memory.
    """
    view_of_cell = layout.distinct_views[1]
    memories = policy.action.shape[1]
    if slip > 0:
        return _solve(layout.moves, policy.action[view_of_cell], policy.next_memory[view_of_cell], slip)[::memories]
    steps = np.zeros(layout.empty * memories, np.int64)
    _walk(layout.moves, view_of_cell, policy, steps, np.empty_like(steps))
    return np.where(steps[::memories] == _LOOPS, np.inf, steps[::memories])


@kernel
def _walk(moves: Slots, view_of_cell: Ints, policy: Policy, steps: Ints, path: Ints) -> None:
    """Follow the policy from each start as far as a state that is already known, then fill in `steps` backwards."""
    memories = policy.action.shape[1]
    for start in range(len(moves)):
        cell, memory, length = start, 0, 0
        while cell < len(moves) and steps[cell * memories + memory] == _UNKNOWN:
            path[length] = cell * memories + memory
            steps[path[length]] = _LOOPS  # which is true if this walk comes back here
            length += 1
            action = policy.action[view_of_cell[cell], memory]
            memory = policy.next_memory[view_of_cell[cell], memory]
            if action != NO_ACTION:
                cell = moves[cell, action]
        remaining = steps[cell * memories + memory] if cell < len(moves) else 0
        if remaining != _LOOPS:
            for index in range(length):
                steps[path[index]] = remaining + length - index


def _solve(moves: Slots, action: Ints, next_memory: Ints, slip: float) -> Floats:
    """With slip every move can happen, so only null actions, which cannot slip, make traps."""
    cells, memories = action.shape
    states = cells * memories
    cell, action = np.repeat(np.arange(cells), memories), action.ravel()
    targets = np.where(action[:, None] == NO_ACTION, cell[:, None], moves[cell])
    successors = targets * memories + next_memory.reshape(-1, 1)

    trapped = np.isinf(references.distances(successors))
    # Seen from a chain in which the traps are the goal and food is a dead end, "reachable" means "at risk".
    towards_traps = np.where(successors < states, successors, np.arange(states)[:, None])
    towards_traps[trapped] = states
    at_risk = np.isfinite(references.distances(towards_traps))

    chances = references.move_chances(np.maximum(action, 0), slip)
    successors[at_risk] = states  # no other state leads to these, so where they lead matters to none
    return np.where(at_risk, np.inf, references.expected_steps(successors, chances))
