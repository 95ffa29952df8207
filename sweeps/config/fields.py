"""The parameters that a class or function takes, and errors that name them as the command line does."""

import dataclasses
import inspect
import json
import math
import re
import types
import typing
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lcs_core import InputError
from lcs_core.errors import ParameterError
from lcs_core.parameters import Field, fields_of, resolve_annotation

from ..redaction import holds_secret
from .values import Glob

REQUIRED = dataclasses.MISSING
MANDATORY = "???"  # Hydra's mark for a value that must be given


def fields_of_target(target: Any) -> tuple[dict[str, Field], bool]:
    """Its parameters by name, and whether it also takes any other keyword."""
    function = target.__init__ if inspect.isclass(target) else target
    written = getattr(getattr(function, "__code__", None), "co_filename", "").endswith(".py")
    if dataclasses.is_dataclass(target) and not written:
        return {name: _typed_by_default(field) for name, field in fields_of(target).items()}, False
    parameters = inspect.signature(target).parameters.values()
    names = getattr(function, "__globals__", {})
    hints = {p.name: resolve_annotation(p.annotation, names) for p in parameters}
    fields = {
        p.name: Field.from_annotation(p.name, REQUIRED if p.default is p.empty else p.default, hints.get(p.name), {})
        for p in parameters
        if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
    }
    takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters)
    return {name: _typed_by_default(field) for name, field in fields.items()}, takes_any


def _typed_by_default(field: Field) -> Field:
    """Without an annotation, a default of 0.5 says that 1 means 1.0. A default of 1 does not rule out 0.5."""
    inferred = field.kind is None and type(field.default) in (float, bool)
    return dataclasses.replace(field, kind=type(field.default)) if inferred else field


def list_depth(field: Field) -> int | None:
    """How many levels of lists a value may have, by the parameter's type or else its default. None if neither says."""
    if field.kind is not None:
        return 0
    if (depth := _depth_of_type(field.annotation)) is not None:
        return depth
    return None if field.default is None or field.default is REQUIRED else depth_of(field.default)


def takes_one_number(field: Field) -> bool:
    """Whether a number may stand for a whole list of them, as in `int | Sequence[int]`. Names have no such form."""
    is_union = typing.get_origin(field.annotation) in (typing.Union, types.UnionType)
    members = typing.get_args(field.annotation) if is_union else ()
    return (int in members or float in members) and str not in members


def depth_of(value: Any) -> int:
    return 1 + max(map(depth_of, value), default=0) if isinstance(value, list | tuple) else 0


def _depth_of_type(annotation: Any) -> int | None:
    base, depths = typing.get_origin(annotation) or annotation, list(map(_depth_of_type, typing.get_args(annotation)))
    deepest = max(filter(None, depths), default=0)
    if base in (typing.Union, types.UnionType):
        return None if None in depths else deepest
    if base in (bool, int, float, str, type(None), typing.Literal) or (_is_a(base, Mapping)):
        return 0
    return 1 + deepest if _is_a(base, Iterable) else None


def _is_a(base: Any, kind: Any) -> bool:
    return isinstance(base, type) and issubclass(base, kind)


def one_form(field: Field, value: Any, in_file: Any) -> Any:
    """2 and 2.0 as one setting, where no type settles it: 2, unless the option's file or a union says float."""
    if field.kind is not None or type(value) not in (int, float) or not abs(value) < 2**53 or value != int(value):
        return value
    union = typing.get_args(field.annotation)
    return float(value) + 0.0 if type(in_file) is float or (float in union and int not in union) else int(value)


def recorded_defaults(fields: Mapping[str, Field]) -> dict[str, Any]:
    """The defaults that JSON keeps exactly. Any other is the target's own affair, and its revision covers it."""
    return {
        name: float(field.default) if field.kind is float and field.default is not None else field.default
        for name, field in fields.items()
        if field.default is None
        or type(field.default) in (bool, int, str)
        or (type(field.default) is float and math.isfinite(field.default))
    }


def coerce_all(key: str, field: Field, values: Sequence[Any]) -> list[Any]:
    """The distinct canonical values of an axis."""
    distinct = {}
    for position, value in enumerate(values):
        if "'_target_':" in repr(value):
            raise InputError(f"{key} has a _target_ of its own, which is not supported. Build it in your class")
        if key.startswith(("algorithm.", "env.")) and isinstance(value, str | dict | list) and holds_secret(key, value):
            raise InputError(
                f"{key} seems to hold a password or a token, and parameters are stored with their results. Let your "
                "code read it from an environment variable"
            )
        if isinstance(value, Glob):
            raise InputError(f"{key} must be {field.allowed()}; glob() chooses among options and map files")
        if repr(MANDATORY) in repr(value):
            raise InputError(f"{key} has {MANDATORY}, which marks a value that must be given. Give it as an override")
        try:
            canonical = field.coerce(str(value) if field.kind is str and type(value) is int else value)
            distinct[json.dumps(canonical, allow_nan=False, sort_keys=True)] = canonical
        except ParameterError as error:
            raise InputError(f"{key} {error.problem}{_hint(key, field, values, position)}") from None
        except (ValueError, TypeError):
            raise InputError(f"{key} must be finite numbers, text, or lists of them, not {value!r}") from None
    return list(distinct.values())


def _hint(key: str, field: Field, values: Sequence[Any], position: int) -> str:
    value = values[position]
    if isinstance(value, list):
        return f". To sweep it, give the override {key}={','.join(map(str, value))}, or a list in an experiment file"
    if field.kind not in (int, float) or isinstance(values, range):
        return ""
    # The parser cuts 0,71 into two values, and YAML leaves it as text.
    neighbours = (values[position : position + 1], values[max(position - 1, 0) : position + 1], values[position:][:2])
    for typed in (",".join(map(str, part)) for part in neighbours):
        if field.kind is int and re.fullmatch(r"\d{1,3},\d{3}", typed):
            return f". A comma separates the values of a sweep: for {typed} write {typed.replace(',', '')}"
        if field.kind is float and re.fullmatch(r"-?\d+,\d+", typed):
            return (
                f". Is the comma in {typed} a decimal comma? Write {typed.replace(',', '.')}: "
                "a comma separates the values of a sweep"
            )
    return ". In a YAML file, a sweep is a list in brackets" if isinstance(value, str) and "," in value else ""


def same(value: Any, default: Any) -> bool:
    """Equal, where True is not 1 and no setting equals an object such as an array."""
    plain = default is None or isinstance(default, int | float | str | dict | list | tuple)
    return plain and bool(value == default) and isinstance(value, bool) == isinstance(default, bool)


def make(section: str, cls: Any, values: Mapping[str, Any]) -> Any:
    """An instance of a `Parameters` class, with errors that name the whole key."""
    try:
        return cls(**values)
    except ParameterError as error:
        raise InputError(f"{section}.{error}") from None
