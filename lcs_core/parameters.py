"""Frozen dataclasses that coerce, validate and explain their fields."""

import contextlib
import contextvars
import dataclasses
import functools
import inspect
import math
import numbers
import os
import re
import sys
import types
import typing
from collections.abc import Collection, Iterator, Mapping
from typing import Any, Literal, TypeVar

import numpy as np

from .errors import ParameterError, suggest

T = TypeVar("T")

_NOUNS: dict[Any, str] = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
_NUMBER = re.compile(r"\s*[-+]?(\d[\d_]*(\.\d*)?|\.\d+)([eE][-+]?\d+)?\s*")
_UNDECLARED: Any = dataclasses.MISSING
_held_back: contextvars.ContextVar[Collection[str]] = contextvars.ContextVar("held_back", default=())


def parameter(
    default: T,
    doc: str,
    *,
    low: float | None = None,
    above: float | None = None,
    high: float | None = None,
    neutral: bool = False,
    when_absent: Any = _UNDECLARED,
    symbol: str = "",
) -> T:
    """Declare a field of a `Parameters` dataclass. Its annotation gives the type: bool, int, float, str or a Literal.

    Args:
        default: The value when none is given.
        doc: One line of help, for `lcs list`.
        low: The least value allowed.
        above: A bound that values must exceed.
        high: The greatest value allowed.
        neutral: Short for `when_absent=default`.
        when_absent: The neutral value: what runs that were stored before the parameter existed had. It alone is left
            out of configuration ids, so it may never change. The default is free to be another value.
        symbol: What tables and figures call it, such as "β". A parameter named for a Greek letter needs none.

    Returns:
        A dataclass field, typed as its value.
    """
    metadata: dict[str, Any] = {"doc": doc, "low": low, "above": above, "high": high, "symbol": symbol}
    if neutral or when_absent is not _UNDECLARED:
        metadata |= {"neutral": True, "when_absent": default if when_absent is _UNDECLARED else when_absent}
    return dataclasses.field(default=default, metadata=metadata)


@dataclasses.dataclass(frozen=True)
class Field:
    """What is known of one parameter. `kind` is None for a type that is passed through unchecked."""

    name: str
    default: Any
    kind: type | None = None
    optional: bool = False
    choices: tuple[str, ...] = ()
    doc: str = ""
    low: float | None = None
    above: float | None = None
    high: float | None = None
    neutral: bool = False  # it has a neutral value, which is `when_absent`
    when_absent: Any = None
    symbol: str = ""
    annotation: Any = dataclasses.field(default=Any, compare=False)

    @classmethod
    def from_annotation(cls, name: str, default: Any, annotation: Any, metadata: Mapping[str, Any]) -> "Field":
        is_union = typing.get_origin(annotation) in (typing.Union, types.UnionType)
        options = typing.get_args(annotation) if is_union else (annotation,)
        kinds = [option for option in options if option is not type(None)]
        kind = kinds[0] if len(kinds) == 1 else None
        choices = typing.get_args(kind) if typing.get_origin(kind) is Literal else ()
        if not all(isinstance(choice, str) for choice in choices):
            choices = ()
        keys = ("doc", "low", "above", "high", "neutral", "when_absent", "symbol")
        declared = {key: metadata[key] for key in keys if key in metadata}
        kind = str if choices else kind if kind in (bool, int, float, str) else None
        optional = len(kinds) < len(options) or default is None
        return cls(name, default, kind, optional, choices, **declared, annotation=annotation)

    @property
    def is_corrected(self) -> bool:
        """Whether its default is not what runs had before it existed."""
        return self.neutral and bool(self.default != self.when_absent)

    def allowed(self) -> str:
        """The values that the parameter takes, in words."""
        if self.choices:
            return " or ".join(self.choices)
        noun = _NOUNS.get(self.kind, "anything")
        if self.low is not None and self.high is not None:
            return f"{noun} from {_bound(self.low)} to {_bound(self.high)}"
        bounds = [("at least", self.low), ("above", self.above), ("at most", self.high)]
        limits = " and ".join(f"{words} {_bound(bound)}" for words, bound in bounds if bound is not None)
        return f"{noun} {limits}".strip()

    def coerce(self, value: Any) -> Any:
        """The one canonical form of `value`, so that 0 and 0.0 are the same setting."""
        if self.kind is None or (value is None and self.optional):
            return value
        if isinstance(value, np.generic):
            value = value.item()
        if self.kind is str:
            text = os.fspath(value) if isinstance(value, os.PathLike) else value
            if isinstance(text, str) and self.choices and text not in self.choices:
                raise ParameterError(self.name, f"cannot be '{text}'; {suggest(text, self.choices)}")
            if isinstance(text, str):
                return str(text)
        elif self.kind is bool:
            if isinstance(value, bool):
                return value
        elif self._admits(value):
            return int(value) if self.kind is int else float(value) + 0.0  # adding 0.0 turns -0.0 into 0.0
        raise ParameterError(self.name, f"must be {self.allowed()}, not {value!r}{self._about_quotes(value)}")

    def _about_quotes(self, value: Any) -> str:
        if not isinstance(value, str):
            return ""
        is_quoted = value.lower() in ("true", "false") if self.kind is bool else _NUMBER.fullmatch(value)
        return ", which is text. Remove the quotes" if is_quoted or (self.optional and value == "null") else ""

    def _admits(self, value: Any) -> bool:
        is_number = isinstance(value, float | int | numbers.Real) and not isinstance(value, bool)
        return is_number and bool(
            abs(value) < 1e308  # false for NaN, too
            and (self.kind is float or value == math.floor(value))
            and (self.low is None or value >= self.low)
            and (self.above is None or value > self.above)
            and (self.high is None or value <= self.high)
        )


def check_text_keys(name: str, value: Any) -> None:
    """Arguments are stored as JSON, which would turn any other key into text."""
    if isinstance(value, Mapping):
        for key in (key for key in value if not isinstance(key, str)):
            raise ParameterError(name, f"has the key {key!r}, which would arrive as text. Quote it, or use a list")
    if isinstance(value, Mapping | list | tuple):
        for part in value.values() if isinstance(value, Mapping) else value:
            check_text_keys(name, part)


def resolve_annotation(annotation: Any, names: dict[str, Any]) -> Any:
    """One that names something imported only for type checkers says nothing that can be checked."""
    try:
        return typing.get_type_hints(types.SimpleNamespace(__annotations__={"it": annotation}), names)["it"]
    except (NameError, AttributeError, TypeError, SyntaxError):
        return Any


def fields_of(cls: Any) -> dict[str, Field]:
    """The parameters of a dataclass, by name."""
    return _cached_fields(cls)


def with_neutral_values(fields: Mapping[str, Field], stored: Mapping[str, Any]) -> dict[str, Any]:
    """Stored values in full: a parameter that is newer than they are had its neutral value."""
    absent = {name: field.when_absent for name, field in fields.items() if field.neutral and name not in stored}
    return {**stored, **absent}


def without_neutral_values(fields: Mapping[str, Field], values: Mapping[str, Any]) -> dict[str, Any]:
    """The values that enter an id."""
    neutral = {name: field.when_absent for name, field in fields.items() if field.neutral}
    return {name: value for name, value in values.items() if name not in neutral or value != neutral[name]}


@contextlib.contextmanager
def neutral_defaults(names: Collection[str]) -> Iterator[None]:
    """Meanwhile, corrected parameters of these names take their neutral values.

    Stored code that builds one of our classes itself, and is older than such a parameter, needs that to replay.
    """
    before = _held_back.set(names)
    try:
        yield
    finally:
        _held_back.reset(before)


def held_back() -> Collection[str]:
    """The names that `neutral_defaults` has been given."""
    return _held_back.get()


@functools.cache
def _cached_fields(cls: Any) -> dict[str, Field]:
    hints = {
        name: resolve_annotation(annotation, getattr(sys.modules.get(base.__module__), "__dict__", {}))
        for base in reversed(cls.__mro__)
        for name, annotation in inspect.get_annotations(base).items()
    }
    return {
        field.name: Field.from_annotation(
            field.name,
            field.default if field.default_factory is dataclasses.MISSING else field.default_factory(),
            hints[field.name],
            field.metadata,
        )
        for field in dataclasses.fields(cls)
        if field.init
    }


@dataclasses.dataclass(frozen=True)
class Parameters:
    """Base of every configurable component: a frozen dataclass whose fields come from `parameter`.

    Values are coerced and checked on construction.

    Raises:
        InputError: A value has the wrong type, or is outside its range.
    """

    def __post_init__(self) -> None:
        names = held_back()
        for name, field in fields_of(type(self)).items():
            value = field.when_absent if name in names and field.is_corrected else getattr(self, name)
            if value is not field.default or (field.kind is float and type(value) is int):
                object.__setattr__(self, name, field.coerce(value))

    def idle(self) -> dict[str, str]:
        """The parameters that have no effect under the other settings, each with the setting that it needs."""
        return {}


def _bound(number: float) -> str:
    return f"{number:,}".removesuffix(".0")
