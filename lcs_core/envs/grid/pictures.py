"""A traced episode on a map, as text: its path and the greedy policy."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from ...adapters.greedy import GreedyPolicy
from ...spaces import NO_ACTION, word_count
from .layout import Grid, Layout
from .text import ARROWS, MAX_COLUMNS, MAX_ROWS

_STAYS = "o"

Cell: TypeAlias = tuple[int, int]


def draw_episode(world: Grid, steps: Sequence[Any], policy: GreedyPolicy | None) -> str:
    row, column = start = steps[0].position
    parts = [
        f"The path from ({row + 1}, {column + 1}), with the last choice in each cell. Places are (row, column).",
        _draw(world.layout, {step.position: step.action for step in steps}, start),
    ]
    return "\n\n".join(parts + (_policy(world, policy, start) if policy else []))


def _policy(world: Grid, policy: GreedyPolicy, around: Cell) -> list[str]:
    layout = world.layout
    views, view_of_cell = layout.distinct_views
    inputs = np.zeros((len(views), word_count(world.spaces.bits)), np.uint64)
    inputs[:, 0] = views
    actions = policy.table(inputs).action
    provisos = {
        ", with an empty memory": actions.shape[1] > 1,
        ", with every irrelevant bit 0": world.irrelevant_bits > 0,
        ", with no bit flipped": world.sensor_noise > 0,
    }
    heading = "The greedy policy after this episode" + "".join(text for text, holds in provisos.items() if holds)
    cells = zip(layout.position[: layout.empty].tolist(), actions[view_of_cell, 0].tolist(), strict=True)
    picture = _draw(layout, {(row, column): action for (row, column), action in cells}, around)
    return [f"{heading}. In a cell marked {_STAYS} it would not move.", picture]


def _draw(layout: Layout, actions: Mapping[Cell, int], around: Cell) -> str:
    """Of a large map, the part around one cell."""
    rows = layout.rows
    shown_rows, columns = _window(around[0], len(rows), MAX_ROWS), _window(around[1], len(rows[0]), MAX_COLUMNS // 2)

    def symbol(row: int, column: int) -> str:
        action = actions.get((row, column))
        return rows[row][column] if action is None else _STAYS if action == NO_ACTION else ARROWS[action]

    lines = [" ".join(symbol(row, column) for column in columns) for row in shown_rows]
    if len(shown_rows) < len(rows) or len(columns) < len(rows[0]):
        lines.append(f"(rows {shown_rows[0] + 1} to {shown_rows.stop}, columns {columns[0] + 1} to {columns.stop})")
    return "\n".join(lines)


def _window(centre: int, length: int, most: int) -> range:
    first = max(0, min(centre - most // 2, length - most))
    return range(first, min(first + most, length))
