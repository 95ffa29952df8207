"""Hydra's parser, with `logrange` added, and `sort` and `shuffle` mended so that they change only the order.

Hydra sorts a range by swapping its bounds, which gives other values unless the step divides the span. It also shuffles
with the global random generator, so that one command would give other settings each time.
"""

import functools
import hashlib
import math
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Context, Decimal
from typing import Any

from hydra.core.override_parser import types as hydra_types
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import ChoiceSweep, IntervalSweep, Override, QuotedString, RangeSweep
from hydra.errors import HydraException

from lcs_core import InputError

from ..limits import MAX_CONFIGURATIONS, MAX_LOG_RANGE
from .intervals import Interval
from .values import Glob, Sweep

_CASTS = ("int", "float", "str", "bool")
_LOG_RANGE_DIGITS = 12

SWEEP_CALL = re.compile(rf"(({'|'.join(_CASTS)}|tag)\(.*\b)?(range|logrange|choice|glob|sort|shuffle|interval)\(.*\)")
"""The text in a YAML file that is read as a sweep."""


class Unreadable(InputError):
    """Text that Hydra's grammar does not take."""


@dataclass
class _SortedRange(RangeSweep):
    descending: bool = False


class _OnDemand(Sequence[Any]):
    """Values that are worked out when they are read, since a sweep is counted before it is expanded."""

    def __init__(self, value_at: Callable[[int], Any], indices: range) -> None:
        self._value_at, self._indices = value_at, indices

    def __len__(self) -> int:
        return len(self._indices)

    def __getitem__(self, index: Any) -> Any:
        chosen = self._indices[index]
        return _OnDemand(self._value_at, chosen) if isinstance(chosen, range) else self._value_at(chosen)

    def __iter__(self) -> Iterator[Any]:
        return map(self._value_at, self._indices)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and all(map(operator.eq, self, other))

    def __hash__(self) -> int:
        return len(self)


def read_value(key: str, text: str) -> Any:
    """A plain value, a `Sweep`, an `Interval` or a `Glob`."""
    try:
        return _value_of(key, _parser().parse_override(f"key={text}"))
    except InputError:
        raise
    except (HydraException, ValueError) as error:
        raise Unreadable(f"Cannot read the value of {key}={text}: {_reason(key, text, error)}") from None
    except RecursionError:
        raise InputError(f"{key} is nested too deeply to be read") from None


def _reason(key: str, text: str, error: Exception) -> str:
    if text.rstrip().endswith(","):
        return "it ends in a comma. The values of a sweep have no spaces between"
    if "while evaluating" in str(error):  # a call of one of the grammar's functions
        return str(error.__cause__).strip().replace("\n", ". ")
    return (
        f"{str(error).splitlines()[0]}. "
        f"Text with accents, brackets or = needs quotes that the shell leaves in place: \"{key}='...'\""
    )


def _value_of(key: str, override: Override) -> Any:
    value = override.value()
    if isinstance(value, hydra_types.Glob):
        return Glob(value.include, value.exclude)
    if isinstance(value, RangeSweep):
        return Sweep(_in_order(key, value, _exact_range(key, value)))
    if isinstance(value, IntervalSweep):
        return Interval.from_hydra(key, value)
    if isinstance(value, ChoiceSweep):
        return Sweep(_in_order(key, value, _plain(key, value.list)))
    return _plain(key, value)


def _plain(key: str, value: Any) -> Any:
    if isinstance(value, hydra_types.Sweep | hydra_types.Glob):
        raise InputError(
            f"{key} has a sweep inside a sweep, a list or a mapping, which Hydra does not expand. List the values, "
            f"or sweep one entry, as in {key}.NAME=1,2"
        )
    if isinstance(value, list):
        return [_plain(key, item) for item in value]
    if isinstance(value, dict):
        return {_plain(key, name): _plain(key, item) for name, item in value.items()}
    return value.text if isinstance(value, QuotedString) else value


def _exact_range(key: str, sweep: RangeSweep) -> Sequence[Any]:
    """In decimal, since adding floats gives 0.30000000000000004 and can let the stop value in."""
    bounds: tuple[Any, ...] = (sweep.start, sweep.stop, sweep.step)
    described = f"{key}=range({','.join(map(str, bounds))})"
    if not all(abs(bound) < 1e308 for bound in bounds) or sweep.step == 0:
        raise InputError(f"{described} needs finite bounds, and a step that is not 0")
    if (bounds[1] - bounds[0]) / bounds[2] <= 0:
        raise InputError(f"{described} is empty: a range ends before its stop value")
    too_long = InputError(f"{described} is over the limit of {MAX_CONFIGURATIONS:,} configurations")
    if all(isinstance(bound, int) for bound in bounds):
        whole = range(*map(int, bounds))
        if key != "seeds" and whole[MAX_CONFIGURATIONS:]:
            raise too_long
        return whole
    start, stop, step = (Decimal(f"{bound:.15g}") for bound in bounds)
    context = Context()  # whatever precision the user's program has set
    count = math.ceil(context.divide(context.subtract(stop, start), step))
    if count > MAX_CONFIGURATIONS:
        raise too_long
    return _OnDemand(lambda index: float(context.add(start, context.multiply(index, step))), range(max(count, 1)))


@functools.cache
def _parser() -> OverridesParser:
    created = OverridesParser.create()
    created.functions.register("logrange", _logrange)
    functions = created.functions.functions  # Hydra checks a call against its own signature, then looks here
    for name, mended in ({"sort": _sort, "shuffle": _shuffle, "tag": _tag} | dict.fromkeys(_CASTS, _cast)).items():
        functions[name] = functools.partial(mended, functions[name])
    return created


def _logrange(start: int | float, stop: int | float, count: int) -> ChoiceSweep:
    """Both ends are included. In decimal, so that every machine gets the same values, and so the same ids."""
    if not (0 < start < 1e308 and 0 < stop < 1e308):
        raise ValueError("logrange takes the first and last values, both above 0, as in logrange(0.0001,0.1,4)")
    if not 2 <= count <= MAX_LOG_RANGE:
        raise ValueError(f"logrange's count must be from 2 to the limit of {MAX_LOG_RANGE:,}")
    exact, rounding = Context(), Context(prec=_LOG_RANGE_DIGITS)
    first, last = Decimal(repr(start)), Decimal(repr(stop))
    ratio = exact.power(exact.divide(last, first), exact.divide(1, count - 1))
    between = (rounding.multiply(first, exact.power(ratio, index)) for index in range(1, count - 1))
    return ChoiceSweep(list=[float(value) for value in (first, *between, last)])


def _tag(hydras: Callable[..., Any], *args: Any, **named: Any) -> Any:
    """Hydra would keep the tag, and space the values evenly all the same."""
    tagged = hydras(*args, **named)
    if isinstance(tagged, RangeSweep) and "log" in map(str.lower, tagged.tags):
        raise ValueError(
            "a range has equal steps, whatever its tag. Write logrange(START,STOP,COUNT) for a grid on a log scale, "
            "or tag(log,interval(LOW,HIGH)) for a sample or a search"
        )
    return tagged


def _in_order(key: str, sweep: ChoiceSweep | RangeSweep, values: Sequence[Any]) -> Sequence[Any]:
    """The sweep's values as `sort` or `shuffle` asked."""
    if sweep.shuffle and key != "seeds":
        if isinstance(sweep, ChoiceSweep):
            return _shuffled(key, values)
        shuffled = functools.cache(lambda: _shuffled(key, values))
        return _OnDemand(lambda index: shuffled()[index], range(len(values)))
    return values[::-1] if isinstance(sweep, _SortedRange) and sweep.descending != (sweep.step < 0) else values


def _shuffled(salt: str, values: Sequence[Any]) -> list[Any]:
    order = sorted(range(len(values)), key=lambda index: hashlib.sha256(f"{salt!r} {index}".encode()).digest())
    return [values[index] for index in order]


def _sort(hydras: Callable[..., Any], *args: Any, reverse: bool = False, **named: Any) -> Any:
    subject, *others = (*args, *named.values()) or (None,)
    if isinstance(subject, RangeSweep) and not others:
        return _SortedRange(subject.tags, subject.start, subject.stop, subject.step, descending=reverse)
    result = hydras(*args, reverse=reverse, **named)
    return replace(result, shuffle=False) if isinstance(result, ChoiceSweep) else result


def _shuffle(hydras: Callable[..., Any], *args: Any, **named: Any) -> Any:
    subject, *others = (*args, *named.values()) or (None,)
    return _shuffled(repr(subject), subject) if isinstance(subject, list) and not others else hydras(*args, **named)


def _cast(hydras: Callable[..., Any], *args: Any, **named: Any) -> Any:
    """Hydra's casts forget the order that was asked for."""
    result, subject = hydras(*args, **named), (*args, *named.values())[0]
    if isinstance(subject, RangeSweep):
        return replace(subject, start=result.start, stop=result.stop, step=result.step)
    return replace(subject, list=result.list) if isinstance(subject, ChoiceSweep) else result
