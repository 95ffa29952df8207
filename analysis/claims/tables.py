"""A study's arms and ablation paths as tables."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from lcs_core.errors import count

from ..frames.reading import text_of
from ..numerics.intervals import LEVEL
from .evidence import Evidence, Units, estimate, marks_of
from .record import Side

_GAINS = ("gain", "gain_low", "gain_high")
_PATH_COLUMNS = ["env", "step", "change", "metric", "n", "mean", "low", "high", *_GAINS, "marks", "note"]


def arms_table(evidence: Evidence, cells: Iterable[int] | None = None, metric: str | None = None) -> pd.DataFrame:
    """A row for each arm and task, indexed by its cell. A tuned parameter has each repeat's value, in their order."""
    rows, settings = {}, {}
    for index in range(len(evidence.record.cells)) if cells is None else cells:
        cell = evidence.record.cells[index]
        units = evidence.units(side := Side(index, metric or cell.metric))
        rows[index] = {"arm": cell.arm, "env": cell.env, "task": cell.task, "metric": side.metric}
        rows[index] |= {"unit": "search" if cell.repeats else "run"} | _figures(units)
        rows[index]["config_ids"] = " ".join(each.config_id for each in cell.scored)
        keys = dict.fromkeys(key for each in cell.scored for key in each.setting)
        winners = {key: " ".join(text_of(each.setting.get(key, "none")) for each in cell.scored) for key in keys}
        settings[index] = {**cell.axes, **winners}
    return pd.DataFrame.from_dict(rows, "index").join(pd.DataFrame.from_dict(settings, "index", object))


def path_table(evidence: Evidence, cells: Iterable[int] | None = None) -> pd.DataFrame:
    """A row for each step. `gain` is its mean less that of the step before, on the same seeds."""
    rows: list[dict[str, Any]] = []
    for path in (path for path in evidence.record.paths if cells is None or path.start in cells):
        start, before = evidence.record.cells[path.start], None
        if path.trouble:
            rows.append({"env": start.task, "metric": start.metric, "change": "", "marks": "", "note": path.trouble})
        for number, step in enumerate(path.steps):
            units = evidence.units_of([step.scored], start.metric)
            changes = [
                f"{key.removeprefix('algorithm.')}: {_short(a)} → {_short(b)}" for key, (a, b) in step.changes.items()
            ]
            row: dict[str, Any] = {
                "env": start.task,
                "step": number,
                "change": ", ".join(changes) or start.arm,
                "metric": start.metric,
            }
            if before:
                gain = estimate(units, before)
                row |= dict(zip(_GAINS, (gain.value, *gain.interval(LEVEL)), strict=True))
            rows.append(row | _figures(units))
            before = units
    return pd.DataFrame(rows, columns=_PATH_COLUMNS).astype({"step": "Int64", "n": "Int64"})


def _figures(units: Units) -> dict[str, Any]:
    found = estimate(units)
    low, high = found.interval(LEVEL)
    notes = [units.lack]
    if units.cut_short:
        notes.append(f"Cut short: {units.cut_short:,} of {count(units.runs, 'run')}.")
    if not units.is_solved:
        notes.append("It mostly did not solve the task.")
    about = {"marks": marks_of(units), "note": " ".join(notes).strip()}
    return {"n": found.n, "mean": found.value, "low": low, "high": high} | about


def _short(value: Any) -> str:
    return f"{value:.3g}" if isinstance(value, float) and abs(value) < 1000 else text_of(value) or "null"
