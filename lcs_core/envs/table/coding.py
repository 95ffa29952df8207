"""From a table's values to what an agent sees. All of it is learnt from the training rows alone."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...jit import compiled, kernel
from ...mixed_spaces import Column
from .dataset import Dataset

_CELLS_AT_ONCE = 2**18


@compiled
class Coding(NamedTuple):
    """A number is scaled to [0, 1] and clipped. A category that no training row has is missing."""

    low: Floats
    span: Floats
    categories: Floats  # the values that are categories, sorted, of one column after another
    starts: Ints  # where each column's begin, and where the last one's end

    def encode(self, values: Floats, observation: Floats) -> None:
        for column in range(len(values)):
            value = values[column]
            if math.isnan(value):
                observation[column] = math.nan
            elif self.starts[column] < self.starts[column + 1]:
                observation[column] = self.place(column, value)
            elif self.span[column] > 0:
                observation[column] = min(max((value - self.low[column]) / self.span[column], 0.0), 1.0)
            else:
                observation[column] = 0.0

    def place(self, column: int, value: float) -> float:
        first, last = self.starts[column], self.starts[column + 1] - 1
        while first < last:
            middle = (first + last) // 2
            if self.categories[middle] < value:
                first = middle + 1
            else:
                last = middle
        return float(first - self.starts[column]) if self.categories[first] == value else math.nan


@kernel
def _encode_all(coding: Coding, values: Floats, observations: Floats) -> None:
    for row in range(len(values)):
        coding.encode(values[row], observations[row])


def encoded(coding: Coding, values: Any) -> Floats:
    """The observations for rows with the columns that the coding was learnt from."""
    values = np.require(values, np.float64, ("C", "W"))
    if values.ndim != 2 or values.shape[1] != len(coding.low):
        raise ValueError(f"Expected rows of {len(coding.low)} values, and got the shape {values.shape}")
    observations = np.empty(values.shape)
    _encode_all(coding, values, observations)
    return observations


def in_pieces(dataset: Dataset, rows: Ints) -> Iterator[Ints]:
    """These rows, in pieces whose values are cheap to copy."""
    step = max(_CELLS_AT_ONCE // dataset.values.shape[1], 1)
    return (rows[start : start + step] for start in range(0, len(rows), step))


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

    columns, categories = [], []
    for position, name in enumerate(dataset.names):
        found = [low[position], high[position]] if has_two[position] else []
        if position in dataset.categories and not found:
            found = [value for value in np.unique(dataset.values[rows, position]).tolist() if not math.isnan(value)]
        words = tuple(dataset.word(position, value) for value in found)
        ends = (0.0, 1.0) if words else (float(low[position]), float(high[position]))
        columns.append(Column(name, *ends, words))
        categories += found
    starts = np.cumsum([0, *(len(column.categories) for column in columns)], dtype=np.int64)
    return Coding(low, high - low, np.array(categories, np.float64), starts), columns
