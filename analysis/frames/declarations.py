"""What a configuration's plan says about it, beyond its settings: metrics, defaults, symbols, its cap and its goal.

Statistics and figures take plain frames, which users cut, join and merge as they please. So each frame carries this in
its column `declarations`, as JSON. The column is categorical, and costs a byte or two for a row. A frame of a
curve's points has too many rows to be written out with it, and keeps it by config_id in its `attrs`.
"""

import functools
import json
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lcs_core import Budget, Record
from lcs_core.declarations import Declarations
from lcs_core.parameters import fields_of
from lcs_core.store.earlier_formats import NOTHING, declarations_for
from lcs_core.store.schema import built_in_classes
from lcs_core.store.stages import Goal

DECLARATIONS, PLAN_ORDER = "declarations", "plan_order"
CARRIED = [PLAN_ORDER, DECLARATIONS]
CAP = "budget.max_episode_steps"

_SHARED_DEFAULTS = {f"record.{name}": field.default for name, field in fields_of(Record).items()} | {
    CAP: Budget().max_episode_steps,
    "protocol": "continuous",
}


class Declared(NamedTuple):
    """That of one configuration. Most of a sweep's are equal."""

    algorithm: Declarations = NOTHING
    env: Declarations = NOTHING
    measure: str = "steps"
    cap: float = math.inf  # on the steps of an episode
    exploits: bool = False  # whether the scored episodes are played without exploration
    files: tuple[str, ...] = ()  # the environment's parameters that are checksums of stored files
    is_format_1: bool = False
    goal: Goal = Goal()  # a search's or a caller's, which overrules the components

    @property
    def json(self) -> str:
        return f"[{self.algorithm.json}, {self.env.json}, {json.dumps(self[2:])}]"

    @property
    def defaults(self) -> dict[str, Any]:
        """By column name. Of the task, only its add-ons have one: no task is nearer a default than another."""
        own = {f"algorithm.{name}": value for name, value in self.algorithm.defaults.items()}
        return own | {f"env.{name}": value for name, value in self.env.neutral.items()} | _SHARED_DEFAULTS

    @property
    def task_metric(self) -> str:
        """What the environment judges any learner by."""
        measure = self.measure if self.measure in ("steps", "accuracy") else "return"
        return self.env.ranking_metric or f"final_{measure}"

    @property
    def preferred_metric(self) -> str:
        """A learner that walks at random names its own, since only the steps of exploit episodes say anything of it."""
        return self.goal.metric or (None if self.exploits else self.algorithm.ranking_metric) or self.task_metric


@functools.lru_cache(maxsize=4096)
def _parsed(text: str) -> Declared:
    algorithm, env, (measure, cap, exploits, files, is_format_1, goal) = json.loads(text)
    parts = (Declarations.from_json(json.dumps(part)) for part in (algorithm, env))
    return Declared(next(parts), next(parts), measure, cap, exploits, tuple(files), is_format_1, Goal(*goal))


def as_column(declared: Sequence[Declared]) -> pd.Categorical:
    places = {each: place for place, each in enumerate(dict.fromkeys(declared))}
    return pd.Categorical(pd.array([each.json for each in places], "str"))[[places[each] for each in declared]]


def declared_of(frame: pd.DataFrame) -> tuple[Any, list[Declared]]:
    """The frame's distinct declarations, and before them each row's place in that list."""
    # A merge of two frames that have the column gives it a suffix.
    name = next((name for name in (DECLARATIONS, f"{DECLARATIONS}_x") if name in frame), None)
    column = pd.Categorical(frame[name].array) if name else _recovered(frame)
    places, codes = pd.factorize(column.codes)
    return places, [_parsed(column.categories[code]) if code >= 0 else Declared() for code in codes]


def declared_in(frame: pd.DataFrame) -> list[Declared]:
    return declared_of(frame)[1]


def by_row(frame: pd.DataFrame, read: Any, kind: type = float) -> Any:
    """An array of what the function `read` gives for each row's `Declared`."""
    places, declared = declared_of(frame)
    return np.array([read(each) for each in declared], kind)[places]


def with_declarations(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame itself, unless it has lost the column."""
    if DECLARATIONS in frame:
        return frame
    places, declared = declared_of(frame)
    return frame.assign(**{DECLARATIONS: as_column(declared)[places]})


def with_goals(frame: pd.DataFrame, goals: Sequence[Goal]) -> pd.DataFrame:
    """There is a goal for each row."""
    places, declared = declared_of(frame)
    changed = [declared[place]._replace(goal=goal) for place, goal in zip(places, goals, strict=True)]
    return frame.assign(**{DECLARATIONS: as_column(changed)})


def _recovered(frame: pd.DataFrame) -> pd.Categorical:
    """For a frame without the column, such as one from a CSV file: a built-in algorithm is known by its name."""
    targets = {cls.name: target for target, cls in built_in_classes().items()}
    places, ids = pd.factorize(frame.get("config_id", frame.index))
    if (kept := frame.attrs.get(DECLARATIONS)) is not None:
        return pd.Categorical([kept.get(name) for name in ids])[places]
    names = [name for name in frame if str(name).startswith("algorithm") or name in (CAP, "protocol", "measure")]
    rows = frame[names].take(np.unique(places, return_index=True)[1]).to_dict("records") or [{}] * len(ids)
    found = []
    for row in rows:
        values = {name.removeprefix("algorithm."): value for name, value in row.items() if pd.notna(value)}
        algorithm = declarations_for(targets.get(values.get("algorithm"), ""), values)
        exploits = values.get("protocol", "continuous") != "continuous"
        found.append(Declared(algorithm, NOTHING, values.get("measure", "steps"), values.get(CAP, math.inf), exploits))
    return as_column(found)[places]
