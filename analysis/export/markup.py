"""The summary and the table of tasks as Markdown and as LaTeX, for a paper."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from lcs_core import InputError

from ..frames.design import Design
from ..frames.labels import method_names
from ..frames.metrics import is_cost
from ..frames.reading import number
from ..stats import ranking
from ..stats.remarks import AT_LEAST, AT_MOST, about_the_marks, mean_texts, remarks
from ..stats.summary import as_text
from .labels import Labels

_MAX_METHODS = 20
_LINE_ENDS = {"\n": " ", "\r": " "}


class Markup(NamedTuple):
    escapes: Mapping[int, str]
    marks: Mapping[str, str]  # templates, by standing
    second_mark: str  # what that of the configurations which are not told from the best is called


MARKDOWN = Markup(
    str.maketrans({sign: f"\\{sign}" for sign in "\\`*_[]<>|&~$"} | _LINE_ENDS | {"−": "-"}),
    {ranking.BEST: "**{}**", ranking.CLOSE: "*{}*", ranking.UNRANKED: "{}†"},
    "Italic",
)
LATEX = Markup(
    str.maketrans(
        {sign: f"\\{sign}" for sign in "&%$#_{}"}
        | {sign: f"{{{sign}}}" for sign in "[]*"}  # which would be arguments of the \\ before them
        | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
        | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
        | {AT_LEAST: r"$\geq$", AT_MOST: r"$\leq$", "±": r"$\pm$", "†": r"$^\dagger$", "−": "$-$"}
        | {"‡": r"$^\ddagger$", "§": r"\S{}", "\N{NO-BREAK SPACE}": "~"}
        | _LINE_ENDS
    ),
    {ranking.BEST: r"\textbf{{{}}}", ranking.CLOSE: r"\underline{{{}}}", ranking.UNRANKED: r"{}$^\dagger$"},
    "Underlined",
)


def summary_table(summary: pd.DataFrame, labels: Labels, markup: Markup) -> bytes:
    table = as_text(summary)
    rows = [[labels.of(cell).translate(markup.escapes) for cell in row] for row in [list(table), *table.to_numpy()]]
    return _table(rows, list(table).index("n"), remarks(summary), markup)


def tasks_table(table: pd.DataFrame, labels: Labels, markup: Markup) -> bytes:
    """A row per task and a column per method, from `stats.task_table`."""
    design = Design(table)
    names = method_names(design, symbols=False)
    methods = names[design.plan_order.sort_values().index].unique()
    if len(methods) > _MAX_METHODS:
        raise InputError(f"That would be {len(methods):,} methods, and {_MAX_METHODS} fit. Choose some with --select")
    cells: dict[str, dict[str, str]] = {}
    for row, mean in zip(table.itertuples(), mean_texts(table), strict=True):
        figures = " ± ".join(filter(None, [mean.replace("-", "−"), number(row.sd)])) or "none"
        task = labels.of(row.task) + (f" ({row.metric})" if table["metric"].nunique() > 1 else "")
        cell = markup.marks.get(row.standing, "{}").format(figures.translate(markup.escapes))
        cells.setdefault(task.translate(markup.escapes), {})[names[row.config_id]] = cell
    header = [labels.of(heading).translate(markup.escapes) for heading in ("task", *methods)]
    rows = [header, *([task, *(found.get(method, "") for method in methods)] for task, found in cells.items())]
    metrics = [f"{name} ({'less' if is_cost(table, name) else 'more'} is better)" for name in table["metric"].unique()]
    sizes = " to ".join(dict.fromkeys(f"{n:,}" for n in (table["n"].min(), table["n"].max())))
    rule = [f"Mean and standard deviation of {' or '.join(metrics)} over {sizes} runs."]
    return _table(rows, 1, [" ".join([*rule, *about_the_marks(table, markup.second_mark), *remarks(table)])], markup)


def plain_table(table: pd.DataFrame, words: int, notes: list[str], markup: Markup) -> bytes:
    """Of a frame of texts."""
    rows = [[str(cell).translate(markup.escapes) for cell in row] for row in [list(table), *table.to_numpy()]]
    return _table(rows, words, notes, markup)


def _table(rows: list[list[str]], words: int, notes: list[str], markup: Markup) -> bytes:
    """The first `words` columns are aligned left. The notes are part of the table, so as not to be left behind."""
    notes, figures = [note.translate(markup.escapes) for note in notes], len(rows[0]) - words
    if markup is MARKDOWN:
        lines = [f"| {' | '.join(row)} |" for row in [rows[0], ["---"] * words + ["--:"] * figures, *rows[1:]]]
        return "\n".join([*lines, *(f"\n{note}" for note in notes), ""]).encode()
    header, *body = [" & ".join(row) + r" \\" for row in rows]
    opening = [r"% Needs \usepackage{booktabs}", rf"\begin{{tabular}}{{{'l' * words + 'r' * figures}}}", r"\toprule"]
    ending = [rf"\par\smallskip{{\footnotesize {note}\par}}" for note in notes]
    return "\n".join([*opening, header, r"\midrule", *body, r"\bottomrule", r"\end{tabular}", *ending, ""]).encode()
