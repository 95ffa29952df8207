"""Exact mean steps to food, over all starts: by the shortest path, by a random walk, or by a given policy."""

import functools

import numpy as np
from numpy.typing import NDArray

from ..jit import Floats
from .layout import Layout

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


def expected_steps(successors: NDArray[np.integer], chances: Floats) -> Floats:
    """Solve steps = 1 + P steps for the chain that goes to `successors[s, k]` with probability `chances[s, k]`."""
    from scipy import sparse
    from scipy.sparse import linalg

    states = len(successors)
    goes_on = (successors < states) & (chances > 0)
    chain = sparse.csc_array((chances[goes_on], (np.nonzero(goes_on)[0], successors[goes_on])), shape=(states, states))
    # I - P is diagonally dominant and needs no pivoting, which would undo the ordering that keeps the factors small.
    factors = linalg.splu(
        sparse.eye_array(states, format="csc") - chain,
        permc_spec="MMD_AT_PLUS_A",
        diag_pivot_thresh=0.0,
        options={"SymmetricMode": True},
    )
    steps: Floats = factors.solve(np.ones(states))
    return steps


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
    """For an agent that knows its position: breadth-first search or, with slip, policy iteration from there."""
    steps = distances(layout.moves)
    if slip == 0:
        return float(steps.sum() / layout.empty)
    at_food = np.zeros(len(layout.view) - layout.empty)

    def after_each_move(steps: Floats) -> Floats:
        return np.concatenate((steps, at_food))[layout.moves]

    while True:
        chosen = after_each_move(steps).argmin(axis=1)
        steps = expected_steps(layout.moves, move_chances(chosen, slip))
        solved = steps
        # Cheap sweeps of value iteration carry each improvement far, which saves most of the costly solves.
        for _ in range(20):
            after = after_each_move(steps)
            steps = 1 + (1 - slip) * after.min(axis=1) + slip * after.mean(axis=1)
        if (solved - steps).mean() <= 1e-10 * solved.mean():
            return rounded(solved.mean())
