"""The fewest mean steps of any agent that sees only its eight neighbours, knows the map, and remembers everything.

Such an agent's state is its belief: the set of cells that it may be in. They all have one view, so a move is blocked
for all or for none, and never brings two of them together. The next view then splits the set. With the steps summed
over the cells of a belief B,

    steps(B) = |B| + min over moves of (the sum of steps(P) over the parts P into which the move splits B),

and for a single cell that is its shortest path. Most beliefs never matter, so the search starts from the shortest paths
as lower bounds, and raises them only along the moves that look best. Every figure is a whole number, and so exact.
"""

import functools
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from ...limits import MAX_BELIEF_WORK
from .layout import MOVES, Layout
from .references import distances, optimal_steps

Belief: TypeAlias = frozenset[int]


class Attainable(NamedTuple):
    steps: float | None
    why_missing: str = ""


class _OverLimit(Exception):
    pass


@functools.lru_cache(maxsize=64)
def attainable_steps(layout: Layout, slip: float, sensor_noise: float = 0.0) -> Attainable:
    if sensor_noise:
        return Attainable(None, "with noisy sensors, the beliefs are too many to solve exactly")
    if len(layout.distinct_views[0]) == layout.empty:
        return Attainable(optimal_steps(layout, slip))
    if slip:
        return Attainable(None, "with slip among cells that look alike, the beliefs are too many to solve exactly")
    try:
        search = _Search(layout)
        return Attainable(sum(map(search.steps, search.split(range(layout.empty)))) / layout.empty)
    except _OverLimit:
        return Attainable(None, f"too many cells look alike, and the search stops at {MAX_BELIEF_WORK:,} moves")


class _Search:
    def __init__(self, layout: Layout) -> None:
        self._work = 0
        self._spend(layout.moves.size)  # a large map is given up before anything is built
        self._moves: list[list[int]] = layout.moves.tolist()
        self._view: list[int] = layout.distinct_views[1].tolist()
        self._distance: list[int] = distances(layout.moves).astype(int).tolist()
        self._bound: dict[Belief, int] = {}
        self._exact: set[Belief] = set()
        self._outcomes: dict[Belief, list[list[Belief]]] = {}

    def steps(self, start: Belief) -> int:
        """Follow the best-looking moves until a bound rises, then step back, as another move may now look better."""
        path = [start]
        while start not in self._exact:
            belief = path[-1]
            outcomes = self._outcomes.get(belief) or self._expand(belief)
            self._spend(len(outcomes))
            totals = [sum(map(self._bound.__getitem__, parts)) for parts in outcomes]
            before, self._bound[belief] = self._bound[belief], len(belief) + min(totals)
            unsure = [part for part in outcomes[totals.index(min(totals))] if part not in self._exact]
            if not unsure:
                self._exact.add(path.pop())
            elif self._bound[belief] > before and len(path) > 1:
                path.pop()
            else:
                path.append(max(unsure, key=len))
        return self._bound[start]

    def split(self, cells: Iterable[int]) -> list[Belief]:
        """The beliefs that a look around may leave of these cells."""
        by_view = defaultdict(list)
        for cell in cells:
            by_view[self._view[cell]].append(cell)
        parts = list(map(frozenset, by_view.values()))
        for part in parts:
            if part not in self._bound:
                self._bound[part] = sum(map(self._distance.__getitem__, part))
                if len(part) == 1:
                    self._exact.add(part)
        return parts

    def _expand(self, belief: Belief) -> list[list[Belief]]:
        """For each move that is not blocked, the beliefs that it may lead to. Food leads to none."""
        self._spend(len(belief) * len(MOVES))
        cells, food = list(belief), len(self._moves)
        by_move = zip(*(self._moves[cell] for cell in cells), strict=True)
        self._outcomes[belief] = [[] if to[0] >= food else self.split(to) for to in by_move if to[0] != cells[0]]
        return self._outcomes[belief]

    def _spend(self, moves: int) -> None:
        self._work += moves
        if self._work > MAX_BELIEF_WORK:
            raise _OverLimit
