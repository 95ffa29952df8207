"""The settings that a search may try, as the points of a unit cube."""

import itertools
import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from ..config.intervals import Interval
from ..terminal.search import value_text

Point: TypeAlias = list[float]
Setting: TypeAlias = dict[str, Any]  # by key, such as "algorithm.tau"

EDGE = 0.1
"""The share of an interval, at either end, that counts as its edge."""


@dataclass(frozen=True)
class Choice:
    """Listed values. Numbers lie in their order along one axis, and so do any two values.

    Three or more values without an order get an axis each, and the one with the highest coordinate is chosen.
    """

    values: tuple[Any, ...]

    @classmethod
    def among(cls, values: Sequence[Any]) -> "Choice":
        """The order in which they were typed makes no difference."""
        return cls(tuple(sorted(values, key=None if _are_numbers(values) else json.dumps)))

    @property
    def is_ordered(self) -> bool:
        return len(self.values) > 2 and _are_numbers(self.values)

    @property
    def width(self) -> int:
        return 1 if self.is_ordered or len(self.values) == 2 else len(self.values)

    def index_at(self, part: Point) -> int:
        count = len(self.values)
        return min(int(part[0] * count), count - 1) if self.width == 1 else part.index(max(part))

    def part_for(self, index: int) -> Point:
        """Coordinates at which this value is chosen."""
        if self.width == 1:
            return [(index + 0.5) / len(self.values)]
        return [float(axis == index) for axis in range(self.width)]

    def __str__(self) -> str:
        return ",".join(map(value_text, self.values))


Dimension: TypeAlias = Interval | Choice


class Space:
    """Dimensions by key, in the order of their keys."""

    def __init__(self, dimensions: Mapping[str, Dimension]) -> None:
        self.dimensions = dict(sorted(dimensions.items()))
        widths = [1 if isinstance(each, Interval) else each.width for each in self.dimensions.values()]
        self._ends = list(itertools.accumulate(widths, initial=0))
        self.width = self._ends[-1]

    def parts(self, point: Point) -> Iterator[tuple[str, Dimension, Point]]:
        for (key, dimension), ends in zip(self.dimensions.items(), itertools.pairwise(self._ends), strict=True):
            yield key, dimension, point[slice(*ends)]

    def at(self, point: Point) -> Setting:
        return {
            key: each.at(part[0]) if isinstance(each, Interval) else each.values[each.index_at(part)]
            for key, each, part in self.parts(point)
        }

    def holds(self, setting: Setting) -> bool:
        def has(dimension: Dimension | None, value: Any) -> bool:
            if isinstance(dimension, Interval):
                return type(value) in (int, float)
            return dimension is not None and value in dimension.values

        return all(has(self.dimensions.get(key), value) for key, value in setting.items())

    def everything(self, limit: int) -> list[Setting] | None:
        """All its settings, unless they are more than `limit`."""
        axes: list[Sequence[Any]] = []
        for each in self.dimensions.values():
            if isinstance(each, Interval) and not each.whole:
                return None
            axes.append(each.values if isinstance(each, Choice) else range(int(each.low), int(each.high) + 1))
        if math.prod(map(len, axes)) > limit:
            return None
        return [dict(zip(self.dimensions, values, strict=True)) for values in itertools.product(*axes)]

    @property
    def as_text(self) -> dict[str, str]:
        return {key: str(dimension) for key, dimension in self.dimensions.items()}

    def edges(self, setting: Setting) -> dict[str, str]:
        """The keys whose values lie at an edge of their range, each with "low" or "high"."""
        shares = {}
        for key, value in setting.items():
            each = self.dimensions[key]
            if isinstance(each, Interval):
                shares[key] = each.share_of(value)
            elif each.is_ordered and value in (each.values[0], each.values[-1]):
                shares[key] = float(value == each.values[-1])
        return {key: "low" if share < 0.5 else "high" for key, share in shares.items() if not EDGE < share < 1 - EDGE}


def described(setting: Setting) -> str:
    return " ".join(f"{key.removeprefix('algorithm.')}={value_text(value)}" for key, value in setting.items())


def _are_numbers(values: Sequence[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)
