"""A traced episode as text: its steps and, on a map, its path and the greedy policy."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lcs_core import NO_ACTION, GridWorld, Rule
from lcs_core.envs.grid.layout import MOVES
from lcs_core.envs.grid.text import MAX_COLUMNS, MAX_ROWS
from lcs_core.errors import count
from lcs_core.result import Action, details_of
from lcs_core.training.trace import TracedStep

ARROWS = "↑↗→↘↓↙←↖"
_STAYS = "o"

Cell = tuple[int, int]


def step_lines(number: int, step: TracedStep, environment: Any, most_rules: int) -> Iterator[str]:
    on_map = isinstance(environment, GridWorld)
    place = f" at ({step.position[0] + 1}, {step.position[1] + 1})" if step.position else ""
    yield f"Step {number:,}{place}"
    yield f"  view       {environment.spaces.to_bits(step.observation)}  ({' '.join(map(str, step.observation))})"
    if step.match_set:
        rules = sorted(step.match_set, key=lambda rule: math.inf if math.isnan(rule.strength) else -rule.strength)
        left_out = f"; the strongest {most_rules:,} follow" if 0 < most_rules < len(rules) else ""
        yield f"  match set  {count(len(rules), 'rule')}{left_out}"
        yield from (f"               {_rule(rule)}" for rule in rules[:most_rules])
    if step.values:
        best_first = sorted(step.values.items(), key=lambda pair: -pair[1])
        yield "  values     " + ";  ".join(f"{_action(name, on_map)}: {value:.4g}" for name, value in best_first)
    yield f"  choice     {'none' if step.action == NO_ACTION else _action(step.action, on_map)}"
    yield f"  reward     {step.reward:g}"


def _action(name: Action, on_map: bool) -> str:
    """Such as "2 (E)". With memory, the name goes on after a comma."""
    move = str(name).partition(",")[0]
    return f"{name} ({MOVES[int(move)]})" if on_map and move in map(str, range(len(MOVES))) else str(name)


def _rule(rule: Rule) -> str:
    details = details_of(rule).items()
    texts = (f"{name}={value:.4g}" if isinstance(value, float) else f"{name}={value}" for name, value in details)
    return "  ".join((str(rule), *texts))


def path_picture(world: GridWorld, steps: Sequence[TracedStep]) -> str:
    """The last choice in each cell that was visited."""
    start = steps[0].position or (0, 0)
    return _draw(world, {step.position: step.action for step in steps if step.position}, start)


def policy_picture(world: GridWorld, action_by_view: Sequence[int], around: Cell) -> str:
    layout = world.layout
    cells = zip(layout.position[: layout.empty].tolist(), layout.distinct_views[1].tolist(), strict=True)
    return _draw(world, {(row, column): action_by_view[view] for (row, column), view in cells}, around)


def _draw(world: GridWorld, actions: Mapping[Cell, int], around: Cell) -> str:
    """Of a large map, the part around one cell."""
    rows = world.layout.rows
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
