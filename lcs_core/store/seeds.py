"""Sets of seeds as stretches, so that a plan of a million runs never lists them."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Seeds:
    """Pairs of start and stop, in rising order, that neither touch nor overlap."""

    stretches: tuple[tuple[int, int], ...] = ()

    @classmethod
    def joining(cls, stretches: Iterable[tuple[int, int]]) -> "Seeds":
        joined: list[tuple[int, int]] = []
        for start, stop in sorted(stretches):
            if joined and start <= joined[-1][1]:
                joined[-1] = (joined[-1][0], max(stop, joined[-1][1]))
            else:
                joined.append((start, stop))
        return cls(tuple(joined))

    @classmethod
    def from_json(cls, text: str) -> "Seeds":
        return cls(tuple((start, stop) for start, stop in json.loads(text)))

    @cached_property
    def json(self) -> str:
        return json.dumps(self.stretches)

    @cached_property
    def count(self) -> int:
        return sum(stop - start for start, stop in self.stretches)

    @cached_property
    def _bounds(self) -> NDArray[np.uint64]:
        return np.array(self.stretches, np.uint64).reshape(-1)

    def __iter__(self) -> Iterator[int]:
        for start, stop in self.stretches:
            yield from range(start, stop)

    def __or__(self, other: "Seeds") -> "Seeds":
        return self if self == other else Seeds.joining(self.stretches + other.stretches)

    def holds(self, seeds: NDArray[np.int64]) -> NDArray[np.bool_]:
        inside: NDArray[np.bool_] = np.searchsorted(self._bounds, seeds.astype(np.uint64), side="right") % 2 == 1
        return inside

    def __str__(self) -> str:
        return ", ".join(str(start) if stop == start + 1 else f"{start}-{stop - 1}" for start, stop in self.stretches)
