"""A study as its folder records it: which runs are which arm's, and what is claimed of them.

`lcs study` resolves the study's file into this. Verdicts, tables and the page are made from it and from the runs alone.
"""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from lcs_core.store.reader import Store, StoredStage

from ..frames.reading import text_of

Rule = Literal["exact", "value", "direction", "same", "none"]


@dataclass(frozen=True)
class Scored:
    """A configuration on some seeds. A search chose `setting`, whose `edges` lie at an end that could be moved."""

    config_id: str
    seeds: str  # as `Seeds.json` writes them
    setting: Mapping[str, Any] = field(default_factory=dict)
    edges: Sequence[str] = ()


@dataclass(frozen=True)
class Cell:
    """One arm on one task.

    Attributes:
        arm: The arm's name.
        env: The task's environment.
        axes: The task's values of the study's other axes.
        metric: What the arm is judged by, unless a claim names another metric.
        better: That metric's direction.
        repeats: The number of its searches, or 0 if it is not tuned.
        scored: Its configuration, or the winner of each search that has one.
        trouble: Why a search has no winner.
        space: The interval or the values of each parameter that is searched.
        method: What proposes its searches' settings.
    """

    arm: str
    env: str
    axes: Mapping[str, Any]
    metric: str
    better: Literal["less", "more"] | None
    repeats: int = 0
    scored: Sequence[Scored] = ()
    trouble: str = ""
    space: Mapping[str, str] = field(default_factory=dict)
    method: str = ""

    @property
    def task(self) -> str:
        return " ".join([self.env, *(f"{key.partition('.')[2] or key}={text_of(v)}" for key, v in self.axes.items())])


@dataclass(frozen=True)
class Side:
    """A metric of one cell, which is given by its place among the study's."""

    cell: int
    metric: str


@dataclass(frozen=True)
class Claim:
    """That a mean, or the difference of two, lies from `lowest` to `highest`.

    Attributes:
        id: Its key in the file.
        says: Its words.
        rule: Its kind.
        published: The claimed figure, as text.
        lowest: None if the range is open below.
        highest: None if it is open above.
        parts: For each task, the side whose mean is claimed, and any whose mean is taken from it.
        tasks: Whether it is claimed of each task, or of the mean over them.
        of_runs: The claimed figure is itself a mean of so many runs.
        exact: Our figure, if it is no estimate.
        family: The claims of one file are corrected for together.
        precision: The width to which its interval is to be narrowed.
        untested: Why it is measured at most, and not judged.
    """

    id: str
    says: str
    rule: Rule
    published: str = ""
    lowest: float | None = None
    highest: float | None = None
    parts: Sequence[Sequence[Side]] = ()
    tasks: Literal["each", "mean"] = "each"
    of_runs: int | None = None
    exact: float | None = None
    family: str = ""
    precision: float | None = None
    untested: str = ""
    source: str = ""
    note: str = ""


@dataclass(frozen=True)
class Step:
    """Of an ablation path: the configuration after these changes, each from one value to another."""

    changes: Mapping[str, Sequence[Any]]
    scored: Scored


@dataclass(frozen=True)
class AblationPath:
    """From one cell to another of the same task. The first step is the start, and changes nothing."""

    start: int
    end: int
    steps: Sequence[Step] = ()
    trouble: str = ""


@dataclass(frozen=True)
class Output:
    """A file in the folder, with a table or a figure of some cells."""

    name: str
    kind: Literal["table", "figure"]
    shows: str
    cells: Sequence[int]
    curves: Sequence[str] = ()
    metric: str | None = None


@dataclass(frozen=True)
class StudyRecord:
    """`is_complete` says that no further stage will follow. `warnings` are those of its plan."""

    question: str
    notes: Sequence[str]
    cells: Sequence[Cell]
    claims: Sequence[Claim] = ()
    paths: Sequence[AblationPath] = ()
    outputs: Sequence[Output] = ()
    tuning_runs: int = 0
    is_complete: bool = False
    warnings: Sequence[str] = ()

    @property
    def stored(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "StudyRecord":
        parts: dict[str, Any] = {
            "cells": [
                Cell(**cell | {"scored": [Scored(**each) for each in cell["scored"]]}) for cell in stored["cells"]
            ],
            "claims": [_claim(claim) for claim in stored["claims"]],
            "paths": [_path(path) for path in stored["paths"]],
            "outputs": [Output(**output) for output in stored["outputs"]],
        }
        return cls(**{**stored, **parts})


def _claim(stored: Any) -> Claim:
    return Claim(**stored | {"parts": [[Side(**side) for side in part] for part in stored["parts"]]})


def _path(stored: Any) -> AblationPath:
    steps = [Step(step["changes"], Scored(**step["scored"])) for step in stored["steps"]]
    return AblationPath(**stored | {"steps": steps})


def recording_stages(store: Store) -> list[StoredStage]:
    """Those that record a study, oldest first. The last one is the folder's study."""
    return [stored for stored in store.stages() if stored.stage.study and "record" in stored.stage.details]


def has_only_studies(store: Store) -> bool:
    return all(stored.stage.study or stored.stage.role == "jobs" for stored in store.stages())
