"""What a plan is to the work that it belongs to. A folder records that with each plan, so no reader has to guess.

A sweep is one stage, a search is a list of them, and a study is a list of searches and sweeps.
"""

import dataclasses
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Role = Literal["sweep", "pilot", "round", "race", "scoring", "path", "jobs"]
"""A stage of `path` chooses a step of a study's ablation path. One of `jobs` only lists, for a SLURM array, runs
that other stages have asked for."""


class Goal(NamedTuple):
    """What a task's runs are judged by. None leaves that to the declarations that the plan holds."""

    metric: str | None = None
    better: Literal["less", "more"] | None = None


@dataclass(frozen=True)
class Stage:
    """docs/store.md describes the stored form.

    Attributes:
        role: What its runs are for.
        search: The id of the search that owns it, if one does.
        study: The id of the study that owns it or its search, if one does.
        arm: Its arm of that study.
        goals: One for all tasks, or one for each. A search lists each setting's configurations task by task.
        details: Whatever else its owner needs to go on, as JSON can hold it.
    """

    role: Role = "sweep"
    search: str | None = None
    study: str | None = None
    arm: str | None = None
    goals: tuple[Goal, ...] = (Goal(),)
    details: Mapping[str, Any] = field(default_factory=dict)

    @property
    def json(self) -> str:
        return json.dumps(dataclasses.asdict(self), sort_keys=True)

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Stage":
        return cls(**{**stored, "goals": tuple(map(Goal._make, stored["goals"]))})
