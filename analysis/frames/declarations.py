"""What the components behind a frame have declared: metrics, defaults, symbols and parameters without effect.

Statistics and figures take plain frames, which users cut, join and merge as they please. A config_id is the one thing
that survives all that, and it fixes the components and their revisions. So `load` remembers declarations by config_id.
"""

import functools
import itertools
from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd

from lcs_core import Budget, Record
from lcs_core.declarations import Declarations
from lcs_core.parameters import fields_of
from lcs_core.store import earlier_formats
from lcs_core.store.schema import Component, built_in_classes

_SHARED_DEFAULTS = {f"record.{name}": field.default for name, field in fields_of(Record).items()} | {
    "budget.max_episode_steps": Budget().max_episode_steps,
    "env.irrelevant_bits": 0,
    "env.slip": 0,
    "protocol": "continuous",
}


class Declared(NamedTuple):
    """The declarations of one configuration."""

    algorithm: Declarations
    env: Declarations

    @property
    def defaults(self) -> dict[str, Any]:
        """By column name. Those of the algorithm, and of what any task may have: no task is nearer a default."""
        return _defaults(self.algorithm)

    def is_idle(self, column: str) -> bool:
        return column.startswith("algorithm.") and column.removeprefix("algorithm.") in self.algorithm.idle


_remembered: dict[str, Declared] = {}
_places: dict[str, int] = {}
_next_place = itertools.count()


def remember(config_id: str, components: Iterable[Component], stored: Iterable[str | None]) -> None:
    """`stored` is the plan's JSON for the algorithm and for the environment."""
    _places[config_id] = next(_next_place)
    _remembered[config_id] = Declared._make(
        Declarations.from_json(text) if text else earlier_formats.declarations_for(part.target, part.parameters)
        for part, text in zip(components, stored, strict=True)
    )


def declared_by_row(frame: pd.DataFrame) -> list[Declared]:
    """Rows that no `load` of this process gave, such as those of an export, are read as format 1 is."""
    found = [_remembered.get(config_id) for config_id in _ids(frame).tolist()]
    if None in found:
        targets = {cls.name: target for target, cls in built_in_classes().items()}
        rows = frame[[name for name in frame if str(name).startswith("algorithm")]].to_dict("records")
        for position, row in enumerate(rows):
            if found[position] is None and row.get("algorithm") in targets:
                values = {name.removeprefix("algorithm."): value for name, value in row.items() if pd.notna(value)}
                found[position] = Declared(
                    earlier_formats.declarations_for(targets[row["algorithm"]], values), earlier_formats.NOTHING
                )
    return [declared or Declared(earlier_formats.NOTHING, earlier_formats.NOTHING) for declared in found]


def plan_order(frame: pd.DataFrame) -> pd.Series:
    """Numbers that rise in the order in which the rows' configurations were asked for, or -1 where that is unknown."""
    return pd.Series([_places.get(config_id, -1) for config_id in _ids(frame).tolist()], frame.index, "int64")


def declared_in(frame: pd.DataFrame) -> set[Declarations]:
    """Those of every component that the frame has a row of."""
    known = {_remembered.get(config_id) for config_id in _ids(frame).unique().tolist()}
    return {part for declared in known if declared for part in declared}


def _ids(frame: pd.DataFrame) -> Any:
    return frame.get("config_id", frame.index)


@functools.lru_cache(maxsize=1024)
def _defaults(algorithm: Declarations) -> dict[str, Any]:
    return {f"algorithm.{name}": value for name, value in algorithm.defaults.items()} | _SHARED_DEFAULTS
