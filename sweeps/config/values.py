"""What a key holds, a value or an axis, and how a later setting changes an earlier one."""

import copy
import fnmatch
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from lcs_core import InputError

Settings: TypeAlias = dict[str, Any]

UNSET: Any = object()
"""The value of `~key`."""


class Sweep(NamedTuple):
    """The values of one axis. A range of whole numbers stays a `range`, however long it is."""

    values: Sequence[Any]


class FileList(Sweep):
    """A parameter's list in a file: one value if it takes such a list, and else an axis. In doubt, it is an axis."""


class OverlayList(FileList):
    """One that is nested in a Hydra overlay. In doubt, it is one value, as in Hydra."""


@dataclass(frozen=True)
class Glob:
    """`glob(...)`: the names that fit one of the patterns to include, and none of those to exclude."""

    include: list[str]
    exclude: list[str]

    def fits(self, name: str) -> bool:
        def fits_any(patterns: list[str]) -> bool:
            return any(fnmatch.fnmatch(name, pattern) for pattern in patterns)

        return fits_any(self.include) and not fits_any(self.exclude)


def values_of(value: Any) -> Sequence[Any]:
    return value.values if isinstance(value, Sweep) else (value,)


def count_of(value: Any) -> int:
    values = values_of(value)
    # len() overflows on a range that is long enough.
    return -((values.start - values.stop) // values.step) if isinstance(values, range) else len(values)


def merged(under: Any, over: Any) -> Any:
    """As in Hydra, mappings are merged, and anything else is replaced."""
    if isinstance(under, dict) and isinstance(over, dict):
        return under | {key: merged(under.get(key), value) for key, value in over.items()}
    return over


def with_entry(whole: Any, path: Sequence[str], value: Any) -> Any:
    """`whole`, with `value` merged in at the keys or list positions of `path`. LookupError if it has none such."""
    if not path:
        return merged(whole, value)
    if isinstance(whole, list | tuple) and whole and path[0].isdecimal():
        items = list(whole)
        items[int(path[0])] = with_entry(items[int(path[0])], path[1:], value)
        return items
    if whole and not isinstance(whole, dict):
        raise LookupError(path[0])
    entries = copy.deepcopy(whole or {})
    return entries | {path[0]: with_entry(entries.get(path[0]), path[1:], value)}


def without(settings: Settings, key: str, expected: Any = UNSET) -> Settings:
    """What `~key` leaves, whether the key stands alone or inside a mapping. `~key=expected` also checks its value."""

    def kept(place: str, value: Any) -> bool:
        if place == key and expected is not UNSET and value != expected:
            found = ",".join(map(str, values_of(value)[:5]))
            raise InputError(f"~{key}={expected} removes only that value, but {key} is {found}. Write ~{key}")
        return place != key and not (place.startswith(f"{key}.") and "." in key)  # ~env takes back a choice alone

    def pruned(prefix: str, value: Any) -> Any:
        if not key.startswith(prefix):
            return value
        if isinstance(value, Sweep) and not isinstance(value.values, list):
            return value  # a range holds only numbers
        if isinstance(value, Sweep):
            return type(value)([pruned(prefix, each) for each in value.values])
        if isinstance(value, list | tuple):
            raise InputError(f"~{key} cannot remove an item of a list. Give {prefix[:-1]} the list that you want")
        if not isinstance(value, dict):
            return value
        return {name: pruned(f"{prefix}{name}.", each) for name, each in value.items() if kept(f"{prefix}{name}", each)}

    return dict(pruned("", settings))
