"""Which class is taken for which, from the counts that runs store."""

import re

import pandas as pd

from lcs_core import InputError
from lcs_core.declarations import confused_classes


def has_confusion(runs: pd.DataFrame) -> bool:
    return any(confused_classes(str(name)) and runs[name].notna().any() for name in runs)


def confusion_matrix(runs: pd.DataFrame) -> pd.DataFrame:
    """The test rows of each true class (a row) that were given each class (a column), added up over the runs.

    Args:
        runs: Rows of `Results.runs` that are of one configuration.

    Raises:
        InputError: They are of several configurations, or have no such counts.
    """
    if runs["config_id"].nunique() > 1:
        raise InputError("A confusion matrix is that of one configuration. Select its runs by config_id")
    if not has_confusion(runs):
        raise InputError("These runs have no confusion matrix. Those of a table with at most 30 classes have one")
    counts = {
        pair: int(runs[name].sum()) for name in runs if (pair := confused_classes(str(name))) and runs[name].sum()
    }
    classes = sorted({name for pair in counts for name in pair}, key=_in_natural_order)
    cells = [[counts.get((true, given), 0) for given in classes] for true in classes]
    return pd.DataFrame(cells, pd.Index(classes, name="true"), pd.Index(classes, name="given"))


def _in_natural_order(name: str) -> tuple[list[str], str]:
    """2 before 10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)], name
