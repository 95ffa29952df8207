"""A table as arrays, which all the runs of a process share."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows with a class each.

    Attributes:
        values: Shape (rows, columns), in the table's own units, with NaN where one is missing.
        labels: Each row's place among `classes`.
        names: Of the columns.
        classes: Their names.
        categories: For each column of categories, by position: its words, which its values number from 0. It has none
            where the numbers themselves are the categories.
    """

    values: Floats
    labels: Ints
    names: tuple[str, ...]
    classes: tuple[str, ...]
    categories: Mapping[int, Sequence[str]]

    @classmethod
    def of_arrays(
        cls, values: Any, labels: Any, names: Sequence[str] | None = None, categorical: Collection[int] = ()
    ) -> "Dataset":
        """From finite numbers or NaN, and a label for each row. The classes are in the order of `np.unique`."""
        values = np.require(values, np.float64, ("C", "W"))
        classes, places = np.unique(labels, return_inverse=True)
        names = tuple(f"x{column}" for column in range(values.shape[1])) if names is None else tuple(map(str, names))
        return cls(values, places.astype(np.int64), names, tuple(map(str, classes)), dict.fromkeys(categorical, ()))

    def word(self, column: int, value: float) -> str:
        words = self.categories.get(column)
        return words[int(value)] if words else f"{value:.15g}"
