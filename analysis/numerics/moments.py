"""The count, mean, spread and skew of many groups of values at once, in pieces that can be merged."""

from typing import Any, NamedTuple

import numpy as np


class Moments(NamedTuple):
    """An entry per group. An empty group has sums of 0."""

    n: Any
    centre: Any
    squares: Any  # the sum of the squared deviations from the centre
    cubes: Any

    @classmethod
    def of(cls, values: Any, groups: Any, size: int) -> "Moments":
        """Of the groups 0 to `size` - 1. Sums are taken in the order of the values."""
        n = np.bincount(groups, minlength=size)
        centre = np.bincount(groups, values, size) / np.maximum(n, 1)
        with np.errstate(invalid="ignore"):  # an infinite value has no deviation
            gaps = values - centre[groups]
        return cls(n, centre, np.bincount(groups, gaps * gaps, size), np.bincount(groups, gaps * gaps * gaps, size))

    def merged(self, groups: Any, size: int) -> "Moments":
        """With the entries of each of these groups joined into one."""
        n = np.bincount(groups, self.n, size).astype(np.int64)
        with np.errstate(invalid="ignore"):
            centre = np.bincount(groups, self.n * self.centre, size) / np.maximum(n, 1)
            gaps = self.centre - centre[groups]
            squares = self.squares + self.n * gaps * gaps
            cubes = self.cubes + gaps * (2 * self.squares + squares)
        return Moments(n, centre, np.bincount(groups, squares, size), np.bincount(groups, cubes, size))

    @property
    def mean(self) -> Any:
        return np.where(self.n > 0, self.centre, np.nan)

    @property
    def sd(self) -> Any:
        """Exactly 0 where only rounding tells the values apart."""
        sd = np.sqrt(self.squares / np.where(self.n > 1, self.n - 1, np.nan))
        return np.where(sd <= 1e-12 * np.abs(self.centre), 0.0, sd)

    @property
    def skew(self) -> Any:
        """Corrected for the size of the sample, and 0 where that is too small or has no spread."""
        n, sd = self.n, self.sd
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where((n > 2) & (sd > 0), self.cubes * n / ((n - 1) * (n - 2) * sd**3), 0.0)
