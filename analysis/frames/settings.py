"""Columns of settings: which they are, the order of their values, and the rows that have some value."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from lcs_core.errors import InputError, suggest

from .reading import rounded_texts, text_of

OPTIONS = ("algorithm_option", "env_option")
"""The names that the user typed. They name configurations, but are no factors: the other settings follow from them."""

_GROUPS = ("algorithm", "env", "budget", "record", "protocol", "algorithm_revision", "env_revision")
_LISTED = 20


def is_setting(column: str) -> bool:
    return column in OPTIONS or column.split(".")[0] in _GROUPS


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | np.number) and not isinstance(value, bool)


def levels(column: pd.Series) -> list[Any]:
    """The values of a setting: numbers in rising order, and then words in the alphabet's."""
    return sorted(column.dropna().unique().tolist(), key=lambda v: (0, v, "") if is_number(v) else (1, 0, text_of(v)))


def level_numbers(column: pd.Series) -> Any:
    """Each value's place among the `levels`, or -1 where there is none."""
    return pd.Index(levels(column), dtype=object).get_indexer(column)


def in_order(settings: pd.DataFrame) -> pd.Index:
    """The index, sorted by each setting in turn."""
    places = [level_numbers(column) for _, column in settings.items()]
    return settings.index[np.lexsort(places[::-1])] if places else settings.index


def group_numbers(settings: pd.DataFrame, columns: Iterable[str]) -> pd.Series:
    """Rows that agree on these columns share a number. Numbers follow the order of appearance."""
    if not (columns := list(columns)):
        return pd.Series(0, index=settings.index)
    return settings.groupby(columns, dropna=False, sort=False).ngroup()


def matching(settings: pd.DataFrame, wanted: Mapping[str, Any]) -> pd.Series:
    """Which configurations have all these values. A value may be given as text, as on the command line."""
    found = pd.Series(True, index=settings.index)
    for name, value in wanted.items():
        if name not in settings:
            qualified = f"algorithm.{name}" if f"algorithm.{name}" in settings else name
            raise InputError(f"There is no setting '{name}'; {suggest(qualified, settings.columns)}")
        if f"{name}_option" in settings and value in set(settings[f"{name}_option"]) - set(settings[name]):
            name += "_option"
        present = settings[name].dropna().unique()
        equal = [candidate for candidate in present if _same(candidate, value)]
        equal = equal or settings.loc[rounded_texts(settings[name]) == text_of(value), name].dropna().tolist()
        if equal:
            found &= settings[name].isin(equal)
        elif text_of(value) == "null" and settings[name].isna().any():
            found &= settings[name].isna()
        else:
            choices = ", ".join(map(text_of, present[:_LISTED])) + (", ..." if len(present) > _LISTED else "")
            raise InputError(f"No configuration has {name}={text_of(value)}; its values are: {choices}")
    return found


def _same(stored: Any, given: Any) -> bool:
    if isinstance(stored, bool | np.bool_):
        return text_of(stored) == text_of(given).lower()
    if isinstance(stored, str):
        return stored == text_of(given)
    return bool(pd.to_numeric(given, errors="coerce") == stored or text_of(stored) == given)
