"""A map as tables: where each move leads, and what each cell sees."""

import functools
from dataclasses import dataclass
from importlib import resources
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ...arrays import Slots, Words
from ...spaces import Spaces

MOVES = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
OFFSETS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))

_TWO_BIT_CODES = {".": "00", "O": "10", "F": "11"}
_THREE_BIT_CODES = {".": "000", "O": "010", "Q": "011", "F": "110", "G": "111"}


@dataclass(frozen=True, eq=False)
class Layout:
    """The places where the agent can be are numbered in reading order: first the empty cells, then the food."""

    rows: tuple[str, ...]
    cell_bits: int
    empty: int
    position: NDArray[np.int64]  # (places, 2): row and column
    moves: Slots  # (empty, 8): the place that each move leads to
    view: Words  # (places,): the eight neighbours, packed

    @functools.cached_property
    def distinct_views(self) -> tuple[Words, NDArray[np.int64]]:
        """The views that empty cells have, and which of them each empty cell has."""
        views, view_of_cell = np.unique(self.view[: self.empty], return_inverse=True)
        return views, view_of_cell

    @property
    def blocked_moves(self) -> int:
        return int((self.moves == np.arange(self.empty)[:, None]).sum())


class Grid(Protocol):
    """What the modules below `world` know of a `GridWorld`."""

    @property
    def layout(self) -> Layout: ...
    @property
    def spaces(self) -> Spaces: ...
    @property
    def slip(self) -> float: ...
    @property
    def irrelevant_bits(self) -> int: ...
    @property
    def sensor_noise(self) -> float: ...
    def references(self) -> dict[str, float]: ...
    def observations(self, views: Words) -> Words: ...


def cell_codes(cell_bits: int) -> dict[str, str]:
    """The bits of each kind of cell."""
    return _TWO_BIT_CODES if cell_bits == 2 else _THREE_BIT_CODES


@functools.lru_cache(maxsize=16)
def layout_of(cells: str) -> Layout:
    """From canonical cells: equal rows of . O Q F G, joined by newlines. Opposite edges join."""
    rows = tuple(cells.split("\n"))
    grid = np.frombuffer("".join(rows).encode(), "S1").reshape(len(rows), -1)
    codes = _THREE_BIT_CODES if "Q" in cells or "G" in cells else _TWO_BIT_CODES
    cell_bits = len(codes["."])
    packed = np.zeros(grid.shape, np.uint64)
    for symbol, code in codes.items():
        packed[grid == symbol.encode()] = int(code[::-1], 2)

    empty = np.argwhere(grid == b".")
    position = np.vstack((empty, np.argwhere((grid == b"F") | (grid == b"G"))))
    own_place = np.arange(len(position))
    place = np.full(grid.shape, -1)
    place[tuple(position.T)] = own_place

    moves = np.empty((len(position), len(MOVES)), np.uint32)
    view = np.zeros(len(position), np.uint64)
    for move, offset in enumerate(OFFSETS):
        neighbour = tuple(((position + offset) % grid.shape).T)
        moves[:, move] = np.where(place[neighbour] < 0, own_place, place[neighbour])
        view |= packed[neighbour] << np.uint64(move * cell_bits)
    return Layout(rows, cell_bits, len(empty), position, moves[: len(empty)], view)


@functools.cache
def built_in_maps() -> dict[str, str]:
    """The canonical cells of each shipped map, by name."""
    files = sorted((resources.files(__package__) / "maps").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".txt"): file.read_text(encoding="utf-8").strip() for file in files}
