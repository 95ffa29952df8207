"""The confusion matrix of each algorithm in each environment that counts one."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from lcs_core.errors import count

from ..stats.confusion import confusion_matrix, has_confusion
from .analysis import Analysis
from .parts import Table, figures, words


def confusion_tables(analysis: Analysis, rows: pd.DataFrame) -> Iterator[Table]:
    """For each environment and algorithm among these rows of the summary, that of its first configuration."""
    outcomes = analysis.results.outcomes
    if not has_confusion(outcomes):
        return
    typed = rows.assign(typed=rows["config_id"].map(analysis.design.algorithms))
    for row in typed.drop_duplicates(["env", "typed"]).itertuples():
        runs = outcomes[(outcomes["config_id"] == row.config_id) & (outcomes["status"] == "ok")]
        if has_confusion(runs):
            whose = f"{count(len(runs), 'run')} of {analysis.names[row.config_id]}"
            yield _table(confusion_matrix(runs), f"{row.typed} in {row.env}", whose)


def _table(matrix: pd.DataFrame, title: str, whose: str) -> Table:
    columns = [words("true class", matrix.index.to_series())]
    for given, counts in matrix.items():
        marks = ["best" if true == given else "" for true in matrix.index]
        columns.append(figures(str(given), counts, "{:,}".format)._replace(marks=marks))
    columns.append(figures("share found", np.diag(matrix) / matrix.sum(axis="columns"), "{:.1%}".format))
    return Table(
        title, f"Test rows by their true class and, across, the class that they were given, in {whose}.", columns
    )
