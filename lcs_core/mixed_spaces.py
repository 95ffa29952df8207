"""Observations that are not bits: numbers, categories and missing values."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from .arrays import Floats
from .errors import InputError
from .limits import MAX_ACTIONS, MAX_COLUMNS
from .spaces import Spaces

ANY_INPUT = "anything"


class Column(NamedTuple):
    """A number, whose `low` and `high` an agent sees as 0 and 1; or a category, which it sees as its place from 0.

    The numbers `between` the two, if there are any, are seen at even distances.
    """

    name: str
    low: float = 0.0
    high: float = 1.0
    categories: tuple[str, ...] = ()
    between: tuple[float, ...] = ()

    def text(self, value: float) -> str:
        """What an agent sees, in the column's own words or units, to a thousandth of the gap between two marks."""
        if math.isnan(value):
            return "missing"
        if self.categories:
            return self.categories[int(value)]
        marks = (self.low, *self.between, self.high)
        place = float(value) * (len(marks) - 1)
        piece = min(int(place), len(marks) - 2)
        span = marks[piece + 1] - marks[piece]
        decimals = 3 - math.floor(math.log10(span)) if span else 12
        return f"{round(marks[piece] + (place - piece) * span, decimals) + 0.0:.12g}"

    def condition(self, low: float, high: float) -> str:
        """Values beyond the range are clipped to it, so an interval that reaches one end is open there."""
        if self.categories:
            return f"{self.name} = {self.text(low)}"
        if low <= 0:
            return f"{self.name} <= {self.text(high)}"
        if high >= 1:
            return f"{self.name} >= {self.text(low)}"
        return f"{self.name} in [{self.text(low)}, {self.text(high)}]"


@dataclass(frozen=True)
class MixedSpaces(Spaces):
    """An observation has a float for each column: a number from 0 to 1, a category's place, or NaN if it is missing.

    Kernels take it as an array of those floats. `features` has the count of each column's categories, and 0 for a
    number. Only an algorithm with `takes_real_values = True` is given such spaces.
    """

    columns: tuple[Column, ...] = field(kw_only=True)

    @classmethod
    def of(cls, columns: Sequence[Column], actions: int, lowest_reward: float = 0.0) -> Self:
        return cls(tuple(len(column.categories) for column in columns), actions, lowest_reward, columns=tuple(columns))

    def __post_init__(self) -> None:
        if not 1 <= len(self.columns) <= MAX_COLUMNS:
            raise InputError(f"An observation must have from 1 to {MAX_COLUMNS:,} columns, not {len(self.columns):,}")
        if not 1 <= self.actions <= MAX_ACTIONS:
            raise InputError(f"An environment must have from 1 to {MAX_ACTIONS} actions, not {self.actions:,}")

    @cached_property
    def widths(self) -> tuple[int, ...]:
        raise InputError("This task has real values, which are no bits. Unset takes_real_values to have them binned")

    @cached_property
    def _greatest(self) -> Floats:
        return np.array([count - 1 if count else 1 for count in self.features], np.float64)

    def pack(self, observation: Sequence[float]) -> Any:
        """The observation as an array. `InputError` if it does not fit."""
        values = np.array(observation, np.float64)
        if values.shape == self._greatest.shape:
            is_valid = (values >= 0) & (values <= self._greatest)
            is_valid &= (values == np.floor(values)) | np.equal(self.features, 0)
            if (is_valid | np.isnan(values)).all():
                return values
        raise InputError(f"The observation {tuple(observation)} does not fit columns with {self.features} categories")

    def unpack(self, words: Any) -> Any:
        """Every missing value is the one `math.nan`, so that equal observations compare equal."""
        return tuple(math.nan if math.isnan(value) else value for value in words.tolist())

    def describe(self, observation: Sequence[float]) -> str:
        pairs = zip(self.columns, observation, strict=True)
        return ", ".join(f"{column.name} = {column.text(value)}" for column, value in pairs)

    def condition(self, parts: Iterable[tuple[int, float, float]]) -> str:
        """A rule's condition, from the column and the two bounds of each part that is no wildcard."""
        return " and ".join(self.columns[column].condition(low, high) for column, low, high in parts) or ANY_INPUT
