"""Mazes that nobody has tuned to, drawn from a seed."""

import functools
import heapq
import itertools
import random
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, TypeAlias

from ...errors import ParameterError
from ...limits import MAX_MAZE_SIZE, MAX_SEED
from ...parameters import parameter
from ..input_files import InputFile
from .layout import OFFSETS
from .world import CHANGED_MAP, GridWorld

Cell: TypeAlias = tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class RandomMaze(GridWorld):
    """A square of rocks and empty cells inside a wall, with one food that can be reached from every empty cell.

    It takes the parameters of `GridWorld` too, but for `cells`. With `change_at` alone, it changes to another maze.

    Args:
        size: The cells along a side, without the wall.
        density: The share of those cells that are rocks.
        map_seed: Which maze. The run's seed has no part in it.

    Raises:
        InputError: A value is outside its range, or the rocks leave no empty cell.
    """

    name: ClassVar[str] = "random_maze"
    revision: ClassVar[int] = 1
    input_files: ClassVar[tuple[InputFile, ...]] = (CHANGED_MAP,)

    cells: str = field(init=False, repr=False)
    size: int = parameter(7, "Cells along a side, without the wall", low=2, high=MAX_MAZE_SIZE)
    density: float = parameter(0.25, "Share of those cells that are rocks", low=0, high=1)
    map_seed: int = parameter(0, "Which maze", low=0, high=MAX_SEED)

    def _first_cells(self) -> str:
        if self.size**2 - self._rocks < 2:
            raise ParameterError("density", f"leaves no room for food and an empty cell in a maze of size {self.size}")
        return _maze(self.size, self._rocks, self.map_seed)

    def _later_cells(self) -> str:
        if self.change_to is None:
            return _maze(self.size, self._rocks, self.map_seed + MAX_SEED + 1)
        return super()._later_cells()

    @property
    def _rocks(self) -> int:
        return round(self.density * self.size**2)


@functools.lru_cache(maxsize=256)
def _maze(size: int, rocks: int, seed: int) -> str:
    """Each cell draws a lot, and the lowest lots become rocks, but for those that other cells need to reach the food.

    Only `random()` is used, whose numbers Python keeps the same in every version.
    """
    rng = random.Random(seed)
    food = divmod(int(rng.random() * size**2), size)
    lots = {(row, column): rng.random() for row, column in itertools.product(range(size), range(size))}
    parents = _ways_to(food, lots)
    children = Counter(parents.values())
    leaves = sorted((lots[cell], cell) for cell in parents if children[cell] == 0)

    rows = [["."] * size for _ in range(size)]
    rows[food[0]][food[1]] = "F"
    for _ in range(rocks):
        _, (row, column) = heapq.heappop(leaves)
        rows[row][column] = "O"
        parent = parents[row, column]
        children[parent] -= 1
        if children[parent] == 0:
            heapq.heappush(leaves, (lots[parent], parent))
    wall = "O" * (size + 2)
    return "\n".join([wall, *(f"O{''.join(row)}O" for row in rows), wall])


def _ways_to(food: Cell, lots: Mapping[Cell, float]) -> dict[Cell, Cell]:
    """Each cell's next cell, in a tree that grows from the food through the highest lots that it can reach."""
    parents, frontier = {food: food}, [(0.0, food)]
    while frontier:
        _, (row, column) = heapq.heappop(frontier)
        for neighbour in ((row + down, column + right) for down, right in OFFSETS):
            if neighbour in lots and neighbour not in parents:
                parents[neighbour] = row, column
                heapq.heappush(frontier, (-lots[neighbour], neighbour))
    return parents
