"""The main table of a paper: a row per task and a column per method, with the best marked."""

from collections.abc import Callable, Mapping

import pandas as pd

from lcs_core import InputError

from ..frames import swept_settings as sweep
from ..frames.declarations import plan_order
from ..frames.metrics import is_cost
from ..frames.reading import number
from ..stats.across_tasks.scores import BEST, CLOSE, UNRANKED
from ..stats.remarks import about_the_metric, protocol_remarks
from .labels import Labels
from .markup import LATEX, MARKDOWN, latex_table, markdown_table

_MAX_METHODS = 20
_Marks = Mapping[str, Callable[[str], str]]
_LATEX_MARKS: _Marks = {
    BEST: r"\textbf{{{}}}".format,
    CLOSE: r"\underline{{{}}}".format,
    UNRANKED: r"{}$^\dagger$".format,
}
_MARKDOWN_MARKS: _Marks = {BEST: "**{}**".format, CLOSE: "*{}*".format, UNRANKED: "{}†".format}


def markdown(table: pd.DataFrame, labels: Labels) -> bytes:
    rows = _rows(table, labels, MARKDOWN, _MARKDOWN_MARKS, " ± ", "-")
    return markdown_table(rows, 1, [_rule(table, MARKDOWN, "Italic", "†")])


def latex(table: pd.DataFrame, labels: Labels) -> bytes:
    """The rule is part of the table, so that it cannot be left behind."""
    rows = _rows(table, labels, LATEX, _LATEX_MARKS, r" $\pm$ ", "$-$")
    rule = _rule(table, LATEX, "Underlined", r"$\dagger$")
    return latex_table(rows, 1, []) + rf"\par\smallskip{{\footnotesize {rule}\par}}".encode() + b"\n"


def _rows(
    table: pd.DataFrame, labels: Labels, escapes: dict[int, str], marks: _Marks, plus_minus: str, minus: str
) -> list[list[str]]:
    names = sweep.tasks_and_methods(table, symbols=False)
    methods = names["method"].take(plan_order(names).argsort(kind="stable")).unique()
    if len(methods) > _MAX_METHODS:
        raise InputError(
            f"The table would have {len(methods):,} methods, and {_MAX_METHODS} fit. Choose some with --select"
        )
    cells: dict[tuple[str, str], dict[str, str]] = {}
    for row, (task, method) in zip(table.itertuples(), names.to_numpy(), strict=True):
        figures = plus_minus.join(filter(None, [number(row.mean).replace("-", minus), number(row.sd)])) or "none"
        cells.setdefault((task, row.metric), {})[method] = marks.get(row.standing, str)(figures)
    rows = [[labels.of(heading).translate(escapes) for heading in ("task", *methods)]]
    for (task, metric), found in cells.items():
        name = f"{labels.of(task)} ({metric})" if table["metric"].nunique() > 1 else labels.of(task)
        rows.append([name.translate(escapes), *(found.get(method, "") for method in methods)])
    return rows


def _rule(table: pd.DataFrame, escapes: dict[int, str], second_mark: str, dagger: str) -> str:
    metrics = [f"{name} ({'less' if is_cost(table, name) else 'more'} is better)" for name in table["metric"].unique()]
    sizes = " to ".join(dict.fromkeys(f"{n:,}" for n in (table["n"].min(), table["n"].max())))
    doubts = [each for name, rows in table.groupby("metric") for each in about_the_metric(rows, name, rows["mean"])]
    sentences = [
        f"Mean and standard deviation of {' or '.join(metrics)} over {sizes} runs.",
        "Bold: the best of its task.",
        f"{second_mark}: not distinguishable from the best, by t tests at 5% with Holm's correction in each row.",
        *doubts,
        *protocol_remarks(table),
    ]
    unsound = f" {dagger} Some runs failed, are missing, have no value or were cut short, so it cannot be the best."
    return " ".join(sentences).translate(escapes) + (unsound if (table["standing"] == UNRANKED).any() else "")
