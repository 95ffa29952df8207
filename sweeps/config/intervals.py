"""Intervals, as Hydra's own sweepers write them: `interval(0,1)`, `int(interval(1,9))`, `tag(log,interval(0.01,1))`."""

import functools
import math
from dataclasses import dataclass, replace

from hydra.core.override_parser.types import IntervalSweep

from lcs_core import InputError
from lcs_core.errors import ParameterError
from lcs_core.parameters import Field

_DIGITS = 3
ALL_DIGITS = 17

_MAX_BOUND = 1e300
_MAX_WHOLE_BOUND = 2**53


@dataclass(frozen=True)
class Interval:
    """The numbers from `low` to `high`, both included."""

    low: float
    high: float
    whole: bool = False
    log: bool = False

    @classmethod
    def from_hydra(cls, key: str, sweep: IntervalSweep) -> "Interval":
        low, high = sweep.start or 0, sweep.end or 0
        interval = cls(low, high, type(sweep.start) is int, "log" in sweep.tags)
        if "." not in key:
            raise InputError(f"{key} cannot be an interval, which is for parameters. Use a list or range(START,STOP)")
        if unknown := sorted(sweep.tags - {"log"}):
            raise InputError(f"{key} has the tag '{unknown[0]}'. The only tag that an interval takes is log")
        if any(type(bound) not in (int, float) for bound in (sweep.start, sweep.end)):
            raise InputError(f"{key} is an interval, which can be cast only to int or float")
        if not all(abs(bound) < (_MAX_WHOLE_BOUND if interval.whole else _MAX_BOUND) for bound in (low, high)):
            raise InputError(f"{key} is an interval whose bounds are not finite, or too large to compute with")
        if low > high:
            raise InputError(f"{key}={interval} is reversed. Write {replace(interval, low=high, high=low)}")
        if low == high:
            raise InputError(f"{key}={interval} holds one value. Write {key}={low:.15g}, or widen it")
        if interval.log and low <= 0:
            raise InputError(f"{key}={interval} is a log scale that reaches zero. Start it above 0, or drop the tag")
        return interval

    def __str__(self) -> str:
        text = f"interval({self.low:.15g},{self.high:.15g})"
        text = f"int({text})" if self.whole else text
        return f"tag(log,{text})" if self.log else text

    def within(self, key: str, field: Field | None) -> "Interval":
        """This interval, checked against a parameter's range. That of a whole-numbered parameter is whole."""
        if field is None:
            return self
        if field.kind in (bool, str):
            listed = ",".join(field.choices or ("false", "true")) if field.choices or field.kind is bool else "A,B"
            raise InputError(f"{key} cannot be an interval: it is {field.allowed()}. List its values: {key}={listed}")
        try:
            low, high = field.coerce(self.low), field.coerce(self.high)
        except ParameterError as error:
            raise InputError(f"{key}={self} leaves the parameter's range: it {error.problem}") from None
        return replace(self, low=low, high=high, whole=True) if field.kind is int else self

    @functools.cached_property
    def digits(self) -> int:
        """The significant digits that tell about a hundred of its values apart, or more."""
        narrowness = max(abs(self.low), abs(self.high)) / (self.high - self.low)
        return min(max(_DIGITS, math.ceil(math.log10(narrowness)) + _DIGITS - 1), ALL_DIGITS)

    @property
    def size(self) -> float:
        """How many values it holds, at most."""
        step = 1 if self.whole else math.ulp(min(abs(self.low), abs(self.high)))
        return (self.high - self.low) / step + 1

    def at(self, share: float, more_digits: int = 0) -> float:
        """The value that lies this share of the way along, rounded so that it can be read and typed."""
        # The first and the last whole number get as much room as those between them.
        low, high = (self.low - 0.5, self.high + 0.5) if self.whole else (self.low, self.high)
        exact = math.exp(_between(math.log(low), math.log(high), share)) if self.log else _between(low, high, share)
        digits = min(self.digits + more_digits, ALL_DIGITS)
        rounded = float(f"{round(exact) if self.whole else exact:.{digits}g}")
        inside = min(max(rounded, self.low), self.high)
        return int(inside) if self.whole else float(inside)

    def share_of(self, value: float) -> float:
        """Where a value lies, from 0 at `low` to 1 at `high`, on the interval's own scale."""
        if self.log:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)


def _between(low: float, high: float, share: float) -> float:
    return low + (high - low) * share
