"""The words of a command line, as a grid."""

import itertools
import re
from collections.abc import Iterable
from typing import Any

from lcs_core import InputError

from ..limits import MAX_CONFIGURATIONS
from .grammar import Unreadable, read_value
from .grid import TYPED, Grid
from .keys import check_form
from .values import UNSET, Glob, Settings, Sweep, count_of, merged, values_of, without

_PATH_KEYS = ("out", "env.path")
_OVERRIDE = re.compile(r"(?P<prefix>~|\+{0,2})(?P<key>[^+~=][^=]*)(?:=(?P<text>.*))?", re.DOTALL)


def parse(overrides: Iterable[str]) -> Grid:
    """As in Hydra, the last word on a key counts, but mappings are merged."""
    settings: Settings = {}
    added, removed, warnings, keys = set(), {}, [], [""]
    for override in overrides:
        key, value = key_and_value(override)
        earlier = settings.get(key, UNSET)
        if override.startswith("~"):
            removed[key] = value if earlier is UNSET else UNSET
            settings = without(settings, key, UNSET if earlier is UNSET else value)
        else:
            if _are_mappings(earlier) and _are_mappings(value):
                value = _merged_mappings(key, earlier, value)
            elif earlier not in (UNSET, value) and _is_likely_a_slip(key, earlier, keys[-1]):
                warnings.append(f"{key} is given twice, and only {override} counts. One sweep is written {key}=A,B")
            settings.pop(key, None)
            settings[key] = value
        if override.startswith("+"):
            added.add(key)
        keys.append(key)
    places = dict.fromkeys(keys[1:], TYPED)
    return Grid(settings, removed=removed, places=places, added=frozenset(added), warnings=tuple(warnings))


def key_and_value(override: str) -> tuple[str, Any]:
    """The key without its + or ~. The value of a bare `~key` is UNSET."""
    written = _OVERRIDE.fullmatch(override)
    if not written or (written["text"] is None and written["prefix"] != "~"):
        raise InputError(f"Cannot read '{override}': an override is KEY=VALUE, with no spaces around the =")
    key, text = written["key"], written["text"]
    check_form(key)
    return key, UNSET if text is None else parse_value(key, text)


def parse_value(key: str, text: str) -> Any:
    """A plain value, a `Sweep`, an `Interval` or a `Glob`."""
    return _parse_paths(key, text) if key in _PATH_KEYS else read_value(key, text)


def _parse_paths(key: str, text: str) -> Any:
    """Names that Hydra would refuse or take for numbers (~/é.txt, 2024) stand as they are typed."""
    try:
        value = read_value(key, text)
    except Unreadable:
        pattern = re.fullmatch(r"glob\(([^,]+)\)", text)
        value = Glob([pattern[1]], []) if pattern else None
    if key == "out":
        return value if isinstance(value, str) else text
    if isinstance(value, list):
        raise InputError(f"A sweep has no brackets on the command line: {key}={text.strip('[]')}")
    if isinstance(value, Glob) or all(isinstance(path, str) for path in values_of(value)):
        return value
    return Sweep([path.strip() for path in text.split(",")]) if "," in text else text


def _is_likely_a_slip(key: str, earlier: Any, previous_key: str) -> bool:
    """An axis is lost, or the key comes twice in a row, which is what a shell makes of KEY={A,B}."""
    return isinstance(earlier, Sweep | Glob) or (key == previous_key and key.startswith(("algorithm", "env")))


def _are_mappings(value: Any) -> bool:
    return all(isinstance(each, dict) for each in values_of(value))


def _merged_mappings(key: str, earlier: Any, later: Any) -> Any:
    if count_of(earlier) * count_of(later) > MAX_CONFIGURATIONS:
        raise InputError(f"{key} has more values than the limit of {MAX_CONFIGURATIONS:,} configurations")
    values = list(itertools.starmap(merged, itertools.product(values_of(earlier), values_of(later))))
    return Sweep(values) if len(values) > 1 else values[0]
