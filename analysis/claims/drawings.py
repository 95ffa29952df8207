"""From a study's evidence to its figures."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from lcs_core import InputError
from lcs_core.errors import count
from lcs_core.store.seeds import Seeds

from ..figures import look, plot_curves
from ..figures.moves import draw_rules
from ..figures.study import plot_arms, plot_path
from ..figures.style import entitle
from ..frames.reading import percent
from ..numerics.intervals import LEVEL
from ..stats.summary import summarize
from .evidence import Evidence, about_marks, marks_of, over_tasks
from .record import Side
from .tables import arms_table, path_table

MAX_PANELS = 12


def draw_arms(evidence: Evidence, cells: Sequence[int], metric: str | None = None) -> Figure:
    """Past so many tasks, the mean over those that every arm has."""
    table = arms_table(evidence, cells, metric)
    sides = [Side(cell, name) for cell, name in table["metric"].items()]
    dots = [evidence.units(side).values for side in sides]
    table = table.assign(side=sides, units=dots, title=[evidence.metric(side).title for side in sides])
    if table["task"].nunique() > MAX_PANELS:
        table = _over_tasks(evidence, table[table["n"] > 0])
    return plot_arms(table, " ".join([about_intervals(table), *about_marks(table["marks"])]))


def _over_tasks(evidence: Evidence, table: pd.DataFrame) -> pd.DataFrame:
    shared = table[table.groupby(["task", "title"])["arm"].transform("nunique") == table["arm"].nunique()]
    rows = []
    for (arm, title), own in shared.groupby(["arm", "title"], sort=False):
        found = over_tasks([[evidence.units(side)] for side in own["side"]])
        about = (
            arm,
            count(len(own), "task"),
            title,
            "task",
            own["mean"].to_numpy(),
            marks_of(*map(evidence.units, own["side"])),
        )
        rows.append((*about, found.n, found.value, *found.interval(LEVEL)))
    return pd.DataFrame(rows, columns=["arm", "task", "title", "unit", "units", "marks", "n", "mean", "low", "high"])


def about_intervals(table: pd.DataFrame) -> str:
    """Such as "Means with 95% intervals, over 40 runs or 5 searches."."""
    plurals = {"run": "runs", "search": "searches", "task": "tasks"}
    sizes = []
    for unit, own in table[table["n"] > 0].groupby("unit", sort=False)["n"]:
        ends = " to ".join(dict.fromkeys(f"{n:,}" for n in (own.min(), own.max())))
        sizes.append(f"{ends} {plurals[unit] if own.max() > 1 else unit}")
    intervals = f" with {percent(LEVEL)} intervals," if table["low"].notna().any() else ""
    return f"Means{intervals} over {' or '.join(sizes)}."


def draw_path(evidence: Evidence, cells: Sequence[int]) -> Figure:
    paths = [path for path in evidence.record.paths if path.start in cells and path.steps][:MAX_PANELS]
    starts = {evidence.record.cells[path.start].task: path.start for path in paths}
    table = path_table(evidence, list(starts.values())).assign(unit="run")
    sides = [Side(starts[task], metric) for task, metric in zip(table["env"], table["metric"], strict=True)]
    table = table.assign(title=[evidence.metric(side).title for side in sides])
    notes = ["Each row keeps the changes above it.", about_intervals(table), *about_marks(table["marks"])]
    return plot_path(table, " ".join(notes))


def draw_curves(evidence: Evidence, cells: Sequence[int], curves: Sequence[str] = ()) -> Figure:
    """A tuned arm has the line of its first search's winner."""
    chosen = [cell for cell in (evidence.record.cells[index] for index in cells) if cell.scored]
    results = evidence.runs_of([cell.scored[0] for cell in chosen])
    own = (evidence.metric(Side(index, evidence.record.cells[index].metric)) for index in cells)
    curves = curves or list(dict.fromkeys(each.curve or cell.metric for each, cell in zip(own, chosen, strict=False)))
    names = {cell.scored[0].config_id: f"{cell.arm}, first search" if cell.repeats else cell.arm for cell in chosen}
    tasks = {cell.scored[0].config_id: cell.task for cell in chosen}
    summary = summarize(results)
    with look.changed(names=names):
        means = pd.concat([results.mean_curves(curve=curve) for curve in curves])
        return plot_curves(means, summary.assign(env=summary["config_id"].map(tasks)))


def draw_moves(evidence: Evidence, cells: Sequence[int]) -> Figure:
    """Of the lowest seed, so that no run is picked for its looks."""
    cell = evidence.record.cells[cells[0]]
    for scored in cell.scored[:1]:
        seed = next(iter(Seeds.from_json(scored.seeds)))
        rules = evidence.results.populations(pd.DataFrame({"config_id": [scored.config_id], "seed": [seed]}))
        if len(rules) and (figure := draw_rules(evidence.results, scored.config_id, rules)):
            return entitle(figure, f"{cell.arm} in {cell.task}, seed {seed}")
    raise InputError(f"The arm {cell.arm} has no rules whose moves can be drawn")
