"""A grid world as text: the map, its exact figures, and the cells that look alike."""

import re
from collections.abc import Sequence

import numpy as np

from .attainable import attainable_steps
from .layout import MOVES, Grid, Layout, cell_codes
from .memoryless import best_memoryless

MAX_ROWS, MAX_COLUMNS = 60, 120
LISTED_CELLS = 6
ARROWS = "↑↗→↘↓↙←↖"

_MARKS = "abcdehijklmnprstuvwxyz"  # without the letters that maps use
_OTHER_GROUPS = "+"
_KINDS = {".": "empty", "O": "rock", "Q": "second rock", "F": "food", "G": "second food"}


def describe(world: Grid) -> str:
    """A large map is drawn in part, and only the largest groups of cells that look alike are listed."""
    layout = world.layout
    return "\n\n".join((_draw(layout, layout.rows), _figures(world), *_look_alikes(layout)))


def describe_memoryless(world: Grid) -> str:
    """The best policy with one fixed move for each view, and whether it is proven to be the best."""
    layout, found = world.layout, best_memoryless(world.layout)
    title = "Best policy without memory" + (", and without slip or noise" if world.slip or world.sensor_noise else "")
    if found.moves is None:
        outcome = "there is none that reaches food from every start (proven)"
        return f"{title}: {outcome if found.proven else 'the search found none that reaches food from every start'}."
    standing = "a proven optimum" if found.proven else "the best found, as the search ended at its limit"
    grid = np.array([list(row) for row in layout.rows])
    grid[tuple(layout.position[: layout.empty].T)] = np.array(list(ARROWS))[found.moves[layout.distinct_views[1]]]
    picture = _draw(layout, ["".join(row) for row in grid[: MAX_ROWS + 1]])
    return f"{title}: {found.steps:,.4f} steps on average. This is {standing}.\n\n{picture}"


def rule_key(layout: Layout, conditions: Sequence[str], actions: Sequence[str]) -> list[str]:
    """Only what the rules' own form shows to hold, since a plug-in may have any notation."""
    bits, key = layout.cell_bits, []
    kinds = {code: _KINDS[symbol] for symbol, code in cell_codes(bits).items()}
    around = f"the eight neighbours, clockwise from north ({', '.join(MOVES)})"
    if all(re.match(f"[01#]{{{8 * bits}}}", condition) for condition in conditions):
        codes = ", ".join(f"{code} {kind}" for code, kind in kinds.items())
        key.append(f"A condition begins with {bits} bits for each of {around}: {codes}.")
    elif all(re.fullmatch(r"[\d#]{8}[01#]*", condition) for condition in conditions):
        codes = ", ".join(f"{int(code, 2)} {kind}" for code, kind in kinds.items())
        key.append(f"A condition begins with a digit for each of {around}: {codes}.")
    if all(re.match(r"[0-7]\b", action) for action in actions):
        moves = ", ".join(f"{action} {move}" for action, move in enumerate(MOVES))
        key.append(f"An action begins with its move: {moves}.")
    return key


def _draw(layout: Layout, rows: tuple[str, ...] | list[str]) -> str:
    shown = [row[:MAX_COLUMNS] for row in rows[:MAX_ROWS]]
    if len(layout.rows) > MAX_ROWS or len(layout.rows[0]) > MAX_COLUMNS:
        shown.append(f"(the first {len(shown[0])} columns of the first {len(shown)} rows)")
    return "\n".join(shown)


def _figures(world: Grid) -> str:
    layout, exact = world.layout, world.references()
    shortest = f"Best policy with slip {world.slip:g}" if world.slip else "Shortest path"
    steps, why_missing = attainable_steps(layout, world.slip, world.sensor_noise)
    figures = {
        "Size": f"{len(layout.rows[0]):,} columns × {len(layout.rows):,} rows; opposite edges join",
        "Input": f"{world.spaces.bits} bits",
        "Empty cells": f"{layout.empty:,}",
        "Food cells": f"{len(layout.position) - layout.empty:,}",
        "Distinct views": f"{len(layout.distinct_views[0]):,}",
        "Blocked moves": f"{layout.blocked_moves:,} of {layout.moves.size:,}",
        shortest: f"{exact['optimal_steps']:,.4f} steps on average, assuming a known position",
        "Attainable": f"missing: {why_missing}"
        if steps is None
        else f"{steps:,.4f} steps on average, seeing only the neighbours and remembering all",
        "Random walk": f"{exact['random_steps']:,.2f} steps on average",
    }
    width = max(map(len, figures))
    return "\n".join(f"{name:<{width}}  {value}" for name, value in figures.items())


def _look_alikes(layout: Layout) -> list[str]:
    view_of_cell = layout.distinct_views[1]
    _, first_cell, sizes = np.unique(view_of_cell, return_index=True, return_counts=True)
    groups = [view for view in np.lexsort((first_cell, -sizes)) if sizes[view] > 1]
    if not groups:
        return ["No two cells look alike."]

    position = layout.position[: layout.empty]
    grid = np.array([list(row) for row in layout.rows])
    grid[tuple(position[sizes[view_of_cell] > 1].T)] = _OTHER_GROUPS
    listing = []
    for mark, view in zip(_MARKS, groups, strict=False):
        cells = position[view_of_cell == view]
        grid[tuple(cells.T)] = mark
        places = " ".join(f"({row}, {column})" for row, column in (cells[:LISTED_CELLS] + 1).tolist())
        listing.append(f"{mark}  {len(cells):,} cells: {places}{' ...' if len(cells) > LISTED_CELLS else ''}")
    if len(groups) > len(_MARKS):
        listing.append(f"{_OTHER_GROUPS}  the other groups: {len(groups) - len(_MARKS):,}")
    heading = (
        f"{sizes[groups].sum():,} cells look like another, so an agent may be unable to match the known-position "
        "figure.\nCells with the same letter have the same view. Places are (row, column), from 1."
    )
    return [heading, _draw(layout, ["".join(row) for row in grid[: MAX_ROWS + 1]]), "\n".join(listing)]
