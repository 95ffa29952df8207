"""The measurements that are taken along a run and at its end."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from ..result import Curve, Rule


class Moment(NamedTuple):
    """A point of a run, in explore steps and episodes. The fields are named as the axes of curves are."""

    step: int
    episode: int

    def has_reached(self, limit: "Moment") -> bool:
        """On either axis."""
        return self.step >= limit.step or self.episode >= limit.episode

    def along(self, axis: str) -> int:
        return self.step if axis == "step" else self.episode


@dataclass
class Probe:
    """A measurement that is repeated along one axis, and once more at the run's end if that falls in between."""

    axis: Literal["episode", "step"]
    every: int
    measure: Callable[[], Mapping[str, float]]
    repeatable: bool = True  # false if a reading covers the stretch since the one before
    taken: int = 0
    values: dict[str, list[float]] = field(default_factory=dict)
    closing: dict[str, float] = field(default_factory=dict)  # the reading in between
    closed_at: int = -1  # the explore step at which that was taken

    @property
    def due(self) -> int:
        """The position of the next reading."""
        return (self.taken + 1) * self.every

    def take(self) -> None:
        """A name that a measurement lacks is NaN there, so that its other values keep their places."""
        measured = self.measure()
        for name in measured:
            if name not in self.values:
                self.values[name] = [math.nan] * self.taken
        for name, values in self.values.items():
            values.append(measured.get(name, math.nan))
        self.taken += 1

    def close(self, now: Moment) -> None:
        """Take the reading in between, if one is missing. A run that goes on leaves it behind."""
        if now.along(self.axis) > self.taken * self.every and self.closed_at != now.step:
            self.closing, self.closed_at = dict(self.measure()), now.step

    def curves(self, now: Moment) -> dict[str, Curve]:
        end, values = self.taken * self.every, self.values
        if self.closed_at == now.step:
            end, gap = now.along(self.axis), [math.nan] * self.taken
            values = {
                name: [*values.get(name, gap), self.closing.get(name, math.nan)] for name in values | self.closing
            }
        return {name: Curve(self.axis, self.every, end, np.array(each, np.float64)) for name, each in values.items()}


@dataclass
class Populations:
    """The agent's rules after every so many episodes. It falls due as a probe does."""

    axis: ClassVar[str] = "episode"

    every: int
    read: Callable[[], Sequence[Rule]]
    taken: int = 0
    rules: list[Rule] = field(default_factory=list)

    @property
    def due(self) -> int:
        return (self.taken + 1) * self.every

    def take(self) -> None:
        self.rules += [rule.with_details(episode=self.due) for rule in self.read()]
        self.taken += 1
