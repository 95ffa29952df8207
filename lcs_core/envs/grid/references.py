"""Exact mean steps to food, over all starts: by the shortest path, by a random walk, or by a given policy."""

import functools
import math

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Slots
from ...jit import kernel
from ...limits import MAX_LIMITED_WORK
from .layout import Layout

_TOLERANCE = 1e-10
_SWEEPS_PER_SOLVE = 300
_LEAK = 1e-13
_REFINEMENTS = 40
_MAX_CELLS_AS_MATRIX = 400

# SciPy is imported where it is used: planning a sweep and reading a folder do without it.


def rounded(value: float) -> float:
    """The last digits of a sparse solve depend on the CPU's linear algebra, so nine are kept."""
    return float(f"{value:.9g}")


def distances(successors: NDArray[np.integer]) -> Floats:
    """Fewest moves from each state to food, or infinity. A successor that is no row of the table is food."""
    from scipy import sparse
    from scipy.sparse import csgraph

    states, choices = successors.shape
    origins = np.repeat(np.arange(states), choices)
    backwards = sparse.csr_array(
        (np.ones(origins.size), (np.minimum(successors, states).ravel(), origins)), shape=(states + 1, states + 1)
    )
    found: Floats = csgraph.dijkstra(backwards, indices=states, unweighted=True)
    return found[:states]


def shortest_moves(layout: Layout) -> NDArray[np.bool_]:
    """Shape (empty cells, moves): whether the move begins a shortest path to food."""
    to_food = np.concatenate((distances(layout.moves), np.zeros(len(layout.view) - layout.empty)))[layout.moves]
    return np.asarray(to_food == to_food.min(axis=1, keepdims=True))


def expected_steps(successors: NDArray[np.integer], chances: Floats) -> Floats:
    """Solve steps = 1 + P steps for the chain that goes to `successors[s, k]` with probability `chances[s, k]`.

    A policy that steers away from food can need 1e30 steps, and then I - P is singular to floating point. So the
    matrix that is factored has a small leak, and iterative refinement removes the leak's effect along with rounding
    errors. That converges up to about 1e13 steps. States beyond are given as infinite.
    """
    from scipy import sparse
    from scipy.sparse import linalg

    states = len(successors)
    goes_on = (successors < states) & (chances > 0)
    chain = sparse.csc_array((chances[goes_on], (np.nonzero(goes_on)[0], successors[goes_on])), shape=(states, states))
    # I - P is diagonally dominant and needs no pivoting, which would undo the ordering that keeps the factors small.
    factors = linalg.splu(
        (1 + _LEAK) * sparse.eye_array(states, format="csc") - chain,
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0.0,
        options={"SymmetricMode": True},
    )
    targets = np.minimum(successors, states)
    steps = np.append(factors.solve(np.ones(states)), 0.0)
    for _ in range(_REFINEMENTS):
        # Taken over differences, the residual stays accurate however large the steps are.
        correction = factors.solve(1 + (chances * (steps[targets] - steps[:states, None])).sum(axis=1))
        steps[:states] += correction
        settled = np.abs(correction) <= _TOLERANCE * steps[:states]
        if settled.all():
            break
    return np.where(settled, steps[:states], np.inf)


def move_chances(chosen: NDArray[np.integer], slip: float) -> Floats:
    """The probability of each of the eight moves, when a slip replaces the chosen one by a uniformly drawn one."""
    chances = np.full((len(chosen), 8), slip / 8)
    chances[np.arange(len(chosen)), chosen] += 1 - slip
    return chances


@functools.lru_cache(maxsize=64)
def random_steps(layout: Layout) -> float:
    """A slip changes nothing here: it replaces one uniformly drawn move by another."""
    return rounded(expected_steps(layout.moves, np.full(layout.moves.shape, 1 / 8)).mean())


@functools.lru_cache(maxsize=64)
def optimal_steps(layout: Layout, slip: float) -> float:
    """For an agent that knows its position: breadth-first search or, with slip, dynamic programming from there."""
    steps = distances(layout.moves)
    if slip == 0:
        return float(steps.sum() / layout.empty)
    return rounded(_mean_under_best_policy(layout.moves, steps, slip))


@functools.lru_cache(maxsize=256)
def limited_steps(layout: Layout, slip: float, limit: int) -> float:
    """The least mean of min(steps to food, limit) over a map's starts, or NaN if that is too much work.

    With k steps left, steps_k = 1 + (1 - slip) min steps_k-1 + slip mean steps_k-1, over the eight moves. A slip of
    1 is the random walk.
    """
    moves = np.minimum(layout.moves, layout.empty)  # all food is one last place
    if slip == 1 and layout.empty <= _MAX_CELLS_AS_MATRIX:
        # The recursion is linear then. The last place holds the 1 that each step adds.
        step = np.zeros((layout.empty + 1,) * 2)
        np.add.at(step, (np.arange(layout.empty)[:, None], moves), 1 / moves.shape[1])
        step[:, -1] = 1
        return rounded(np.linalg.matrix_power(step, limit)[:-1, -1].mean())
    steps = np.zeros(layout.empty + 1)
    for left in range(1, MAX_LIMITED_WORK // (layout.empty + 200)):
        ahead, before = steps[moves], steps.sum()
        steps[:-1] = 1 + (1 - slip) * ahead.min(axis=1) + slip * ahead.mean(axis=1)
        if left == limit or steps.sum() - before < _TOLERANCE * before:
            return rounded(steps[:-1].mean())
    return math.nan


def _mean_under_best_policy(moves: Slots, distance: Floats, slip: float) -> float:
    """Value iteration outwards from the food, with a solve for the current policy whenever that is slow to settle."""
    cells, order = len(moves), np.argsort(distance, kind="stable")
    renumbered = np.append(np.argsort(order), cells).astype(np.uint32)  # all food becomes one last place
    moves = renumbered[np.minimum(moves[order], cells)]
    steps, previous = np.append(distance[order], 0.0), math.inf
    # Every step costs 1, so the largest change in a sweep bounds the relative error.
    while not any(_sweep(moves, steps, slip) <= _TOLERANCE for _ in range(_SWEEPS_PER_SOLVE)):
        steps[:cells] = expected_steps(moves, move_chances(steps[moves].argmin(axis=1), slip))
        total = steps.sum()
        if total >= previous * (1 - _TOLERANCE):
            break
        previous = total
    return float(steps[:cells].mean())


@kernel
def _sweep(moves: Slots, steps: Floats, slip: float) -> float:
    """Apply Bellman's equation to each cell in turn, and return the largest change."""
    largest = 0.0
    for cell in range(len(moves)):
        best, total = math.inf, 0.0
        for move in range(8):
            gain = steps[moves[cell, move]] - steps[cell]
            best, total = min(best, gain), total + gain
        change = 1 + (1 - slip) * best + slip / 8 * total
        steps[cell] += change
        largest = max(largest, abs(change))
    return largest
