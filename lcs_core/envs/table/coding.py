"""From a table's values to what an agent sees. All of it is learnt from the training rows alone."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Bytes, Floats, Ints
from ...jit import compiled, kernel
from ...mixed_spaces import Column
from .dataset import Dataset

SAMPLED_ROWS = 4_096
"""The most training rows that are scored, and that tails and bins are found in."""

_CELLS_AT_ONCE = 2**18
_PIECES = 16


@compiled
class Coding(NamedTuple):
    """A number is scaled to [0, 1] and clipped. A category that no training row has is missing.

    A column's marks are its categories, or else the numbers that are seen at even distances from 0 to 1.
    """

    marks: Floats  # sorted, of one column after another
    starts: Ints  # where each column's begin, and where the last one's end
    is_category: Bytes

    def encode(self, values: Floats, observation: Floats) -> None:
        for column in range(len(values)):
            observation[column] = math.nan if math.isnan(values[column]) else self.seen(column, values[column])

    def seen(self, column: int, value: float) -> float:
        first, last = self.starts[column], self.starts[column + 1] - 1
        at = self.reaching(value, first, last)
        if self.is_category[column]:
            return float(at - first) if self.marks[at] == value else math.nan
        if at == first:
            return 0.0
        share = min((value - self.marks[at - 1]) / (self.marks[at] - self.marks[at - 1]), 1.0)
        return float((at - 1 - first + share) / (last - first))

    def reaching(self, value: float, first: int, last: int) -> int:
        """The first of these marks that is not below the value, or else the last."""
        while first < last:
            middle = (first + last) // 2
            if self.marks[middle] < value:
                first = middle + 1
            else:
                last = middle
        return first


@kernel
def _encode_all(coding: Coding, values: Floats, observations: Floats) -> None:
    for row in range(len(values)):
        coding.encode(values[row], observations[row])


def encoded(coding: Coding, values: Any) -> Floats:
    """The observations for rows with the columns that the coding was learnt from."""
    values = np.require(values, np.float64, ("C", "W"))
    if values.ndim != 2 or values.shape[1] != len(coding.is_category):
        raise ValueError(f"Expected rows of {len(coding.is_category)} values, and got the shape {values.shape}")
    observations = np.empty(values.shape)
    _encode_all(coding, values, observations)
    return observations


def in_pieces(dataset: Dataset, rows: Ints) -> Iterator[Ints]:
    """These rows, in pieces whose values are cheap to copy."""
    step = max(_CELLS_AT_ONCE // dataset.values.shape[1], 1)
    return (rows[start : start + step] for start in range(0, len(rows), step))


def sample_of(rows: Ints) -> Ints:
    """At even distances."""
    return rows[:: math.ceil(len(rows) / SAMPLED_ROWS)]


def learn_coding(dataset: Dataset, rows: Ints) -> tuple[Coding, list[Column]]:
    """A column with just two numbers, such as 0 and 1, is one of categories."""
    low, high = np.full((2, dataset.values.shape[1]), np.nan)
    for piece in in_pieces(dataset, rows):
        values = dataset.values[piece]
        low, high = np.fmin(low, np.fmin.reduce(values)), np.fmax(high, np.fmax.reduce(values))
    has_two = low < high
    for piece in in_pieces(dataset, rows):
        values = dataset.values[piece]
        has_two &= ~((values > low) & (values < high)).any(axis=0)
        if not has_two.any():
            break
    low, high = np.nan_to_num(low), np.nan_to_num(high)

    columns, marks, sample = [], [], sample_of(rows)
    for position, (name, *ends) in enumerate(zip(dataset.names, low.tolist(), high.tolist(), strict=True)):
        found = ends if has_two[position] else []
        if position in dataset.categories and not found:
            found = _distinct(dataset.values[rows, position]).tolist()
        if found:
            columns.append(Column(name, categories=tuple(dataset.word(position, value) for value in found)))
        else:
            found = _marks_of_a_number(_distinct(np.append(dataset.values[sample, position], ends)))
            columns.append(Column(name, found[0], found[-1], between=tuple(found[1:-1])))
        marks.append(found)
    starts = np.cumsum([0, *map(len, marks)], dtype=np.int64)
    is_category = np.array([bool(column.categories) for column in columns], np.uint8)
    return Coding(np.concatenate(marks, dtype=np.float64), starts, is_category), columns


def _distinct(values: Floats) -> Floats:
    return np.unique(values[~np.isnan(values)])


def _marks_of_a_number(distinct: Floats) -> list[float]:
    """Its two ends; or its quantiles, if a long tail squeezes the middle four fifths into a quarter of the range."""
    last = len(distinct) - 1
    is_squeezed = distinct[last - last // 10] - distinct[last // 10] < (distinct[last] - distinct[0]) / 4
    pieces = _PIECES if is_squeezed else 1
    marks: list[float] = np.unique(distinct[np.arange(pieces + 1) * last // pieces]).tolist()
    return marks
