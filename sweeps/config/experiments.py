"""Experiment files: a union of grids, each a set of settings in which a list is an axis."""

import difflib
import functools
import math
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from lcs_core import InputError
from lcs_core.errors import suggest

from ..limits import MAX_GRID_KEYS, MAX_GRIDS, MAX_NESTING
from .catalog import GROUPS, Catalog
from .overrides import Overrides, check_key, parse_value
from .values import CASTS, UNSET, OverlayList, Settings, Sweep, count_of, values_of, without
from .yaml_files import package_of, read_yaml

_FILE_KEYS = ("sweep", "include", "defaults")
_PARAMS = "hydra.sweeper.params."  # where Hydra's own multirun keeps its axes, in its grammar
_SWEEPS = "range|choice|glob|sort|shuffle|interval"
_FUNCTION = re.compile(rf"(({'|'.join(CASTS)}|tag)\(.*\b)?({_SWEEPS})\(.*\)")


@dataclass(frozen=True)
class Grid:
    """`paired` holds axes of one length that advance together. `added` holds the keys that came with a +.

    `own` holds the keys that were written for this grid alone, and so must apply to it. `params` holds those from
    `hydra.sweeper.params`, which are overrides. `removed` holds what a ~ takes from the options' own files.
    """

    settings: Settings = field(default_factory=dict)
    paired: Settings = field(default_factory=dict)
    added: frozenset[str] = frozenset()
    own: frozenset[str] = frozenset()
    params: frozenset[str] = frozenset()
    removed: Settings = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    sampled: frozenset[str] = frozenset()  # the keys whose values are points of an interval

    def __or__(self, other: "Grid") -> "Grid":
        """These settings, with the other's in place of any that have the same key."""
        settings, paired, removed = self.settings, self.paired, dict(self.removed)
        for key, expected in other.removed.items():
            settings, paired = without(settings, key, expected), without(paired, key, expected)
            if key not in self.settings | self.paired:  # or else the option's value is the default to go back to
                removed[key] = expected
        taken = other.settings.keys() | other.paired.keys()
        settings = {key: value for key, value in settings.items() if key not in taken} | other.settings
        paired = {key: value for key, value in paired.items() if key not in taken} | other.paired
        _check_pairs(paired)
        kept = {key: value for key, value in settings.items() if value is not UNSET}
        marks = (self.added | other.added, self.own | other.own, self.params | other.params)
        return Grid(kept, paired, *marks, removed, self.warnings + other.warnings)

    @classmethod
    def from_overrides(cls, overrides: Overrides) -> "Grid":
        added, warnings = frozenset(overrides.added), tuple(overrides.warnings)
        return cls(overrides.settings, added=added, removed=overrides.removed, warnings=warnings)

    @property
    def rows(self) -> int:
        return next((count_of(value) for value in self.paired.values()), 1)

    def unpaired(self) -> Iterator["Grid"]:
        """A plain grid for each row of the paired values."""
        for row in range(self.rows):
            values = {key: values_of(value)[row] for key, value in self.paired.items()}
            yield replace(self, settings=self.settings | values, paired={})


def _check_pairs(paired: Settings) -> None:
    if len({count_of(value) for value in paired.values()}) > 1:
        lengths = ", ".join(f"{key} has {count_of(value)}" for key, value in paired.items())
        raise InputError(f"Paired lists must be equally long, but {lengths}")


class _File(NamedTuple):
    """An experiment as it is written. The others that it takes in are there by their names."""

    choices: Grid
    shared: Grid
    entries: list[Grid]
    include: list[str]
    under: list[str]  # those before _self_ in its defaults list
    over: list[str]
    is_overlay: bool


class _Extent(NamedTuple):
    grids: int
    keys: frozenset[str]


def load(catalog: Catalog, names: list[str]) -> list[Grid]:
    """The grids of these experiments, each with the settings that its file has for all. They are counted first."""
    read = functools.cache(functools.partial(_read_file, catalog))
    extents: dict[str, _Extent] = {}

    def measure(name: str, within: tuple[str, ...]) -> _Extent:
        if name in within:
            raise InputError(f"{catalog.file('experiment', name)} includes itself")
        if len(within) > MAX_NESTING:
            raise InputError(f"experiment={within[0]} is over the limit of {MAX_NESTING} files that take in each other")
        if name not in extents:
            file, within = read(name), (*within, name)
            included = [measure(other, within) for other in file.include]
            bases = [measure(other, within) for other in (*file.under, *file.over)]
            grids = (len(file.entries) + sum(each.grids for each in included)) * math.prod(b.grids for b in bases)
            own = (grid.settings | grid.paired for grid in (file.shared, *file.entries))
            extents[name] = _Extent(grids, frozenset().union(*own, *(each.keys for each in included + bases)))
            _check_extent(str(catalog.file("experiment", name)), [extents[name]])
        return extents[name]

    @functools.cache
    def expand(name: str) -> list[Grid]:
        file = read(name)
        entries = (*file.entries, *(grid for other in file.include for grid in expand(other)))
        grids = [file.choices | (file.shared | grid) for grid in entries]
        for under in map(expand, reversed(file.under)):
            grids = [_overlaid(first, grid) if file.is_overlay else first | grid for first in under for grid in grids]
        for over in map(expand, file.over):
            grids = [_overlaid(grid, last) | file.choices for grid in grids for last in over]
        return grids

    _check_extent("The sweep", [measure(name, ()) for name in names])
    return [grid for name in names for grid in expand(name)]


def _check_extent(subject: str, extents: list[_Extent]) -> None:
    if sum(each.grids for each in extents) > MAX_GRIDS:
        raise InputError(f"{subject} has more grids than the limit of {MAX_GRIDS:,}. Write axes as lists in one grid")
    if sum(each.grids * len(each.keys) for each in extents) > MAX_GRID_KEYS:
        raise InputError(f"{subject} has more keys in all its grids than the limit of {MAX_GRID_KEYS:,}")


def _read_file(catalog: Catalog, name: str) -> _File:
    path = catalog.file("experiment", name)
    content, package = read_yaml(path), package_of(path)
    try:
        if package not in (None, "_global_", "_group_", "experiment"):
            raise InputError(f"`@package {package}` is not supported. Write `@package _global_`, and each key in full")
        if any(key in content and not content[key] for key in ("sweep", "include")):
            raise InputError("`sweep` or `include` is empty")
        is_overlay = package == "_global_" or not content.keys() & {"sweep", "include", "paired"}
        sweep, include = _as_list(content.pop("sweep", [])), _as_list(content.pop("include", []))
        choices, layers = _read_defaults(_as_list(content.pop("defaults", [])))
        shared = _read_grid(content, is_overlay)
        entries = [replace(grid, own=frozenset(grid.settings | grid.paired)) for grid in map(_read_grid, sweep)]
        for grid in entries:
            _check_pairs({k: v for k, v in shared.paired.items() if k not in grid.settings} | grid.paired)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    is_own = catalog.is_own("experiment", name.removesuffix(".yaml"))
    if not is_own:
        choices, shared, *entries = (_with_built_ins(catalog, grid) for grid in (choices, shared, *entries))

    def named(others: Iterable[Any]) -> list[str]:
        return [str(other) if is_own else catalog.built_in("experiment", other) for other in others]

    position = layers.index("_self_")
    under, over = (
        named(_base_named(catalog, name, base) for base in part) for part in (layers[:position], layers[position + 1 :])
    )
    return _File(choices, shared, entries if entries or include else [Grid()], named(include), under, over, is_overlay)


def _overlaid(under: Grid, over: Grid) -> Grid:
    """What `hydra.sweeper.params` holds wins over plain values, in whichever file they stand."""
    return under | over | Grid({k: v for k, v in under.settings.items() if k in under.params - over.params})


def _base_named(catalog: Catalog, name: str, base: str) -> str:
    """In a defaults list, a name is relative to the file's own folder."""
    beside = posixpath.normpath(posixpath.join("/experiment", posixpath.dirname(name), base)).removesuffix(".yaml")
    option = beside.removeprefix("/experiment/")
    return option if option in catalog.options("experiment") else base


def _with_built_ins(catalog: Catalog, grid: Grid) -> Grid:
    """A built-in experiment means the built-in options, whatever the user has under their names."""

    def ours(key: str, value: Any) -> Any:
        if key not in GROUPS or not isinstance(value, str | Sweep):
            return value
        names = [catalog.built_in(key, name) for name in values_of(value)]
        return Sweep(names) if isinstance(value, Sweep) else names[0]

    settings, paired = ({key: ours(key, value) for key, value in part.items()} for part in (grid.settings, grid.paired))
    return replace(grid, settings=settings, paired=paired)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _read_defaults(entries: list[Any]) -> tuple[Grid, list[str]]:
    """Hydra's defaults list: the options that it chooses, and the files that it merges, of which the last wins."""
    choices, layers = {}, []
    for entry in entries:
        if not isinstance(entry, dict):
            layers.append(re.sub(r"@(_here_|_global_)$", "", str(entry)))
            continue
        for written, option in entry.items():
            group = str(written).removeprefix("override").strip(" /")
            if group.startswith("optional "):
                raise InputError(f"`{written}` is not supported: an option that is missing is always an error")
            if group in GROUPS and isinstance(option, list) and len(option) > 1:
                raise InputError(
                    f"under `defaults`, Hydra merges the options in a list, which is not supported. To sweep them, "
                    f"write `{group}: [{', '.join(map(str, option))}]` outside `defaults`"
                )
            choices[group] = option
    if layers.count("_self_") > 1:
        raise InputError("`defaults` has _self_ twice")
    return _read_grid(choices), layers if "_self_" in layers else [*layers, "_self_"]


def _read_grid(content: Any, is_overlay: bool = False) -> Grid:
    if not isinstance(content, dict):
        raise InputError(f"each grid under `sweep` must hold keys with values, not {content!r}")
    settings: Settings = {}
    paired: Settings = {}
    params: Settings = {}
    added = set()
    for key, value in _flatten(content):
        target = settings
        if key.startswith(_PARAMS):
            target, key = params, key.removeprefix(_PARAMS)
            value = parse_value(key.lstrip("+"), "null" if value is None else str(value))
        elif key.startswith("paired."):
            target, key = paired, key.removeprefix("paired.")
            if not isinstance(value := _read_value(key, value), Sweep):
                raise InputError(f"paired.{key} must be a list")
        elif key == "paired":
            raise InputError("`paired` must hold a list under each key, as in {algorithm.tau: [0, 0.1], seeds: [5, 9]}")
        elif difflib.get_close_matches(key, _FILE_KEYS, cutoff=0.8):
            raise InputError(f"unknown key '{key}' here; {suggest(key, _FILE_KEYS)} (at the top of the file)")
        elif key == "hydra.mode":
            continue
        elif is_overlay and isinstance(value, list) and key not in content and key.startswith(("algorithm.", "env.")):
            value = OverlayList(value)
        else:
            value = _read_value(key, value)
        check_key(name := key.lstrip("+"))
        if name in target or name in paired or (target is paired and name in settings | params):
            raise InputError(f"{name} is set twice in one grid")
        target[name] = value
        if name != key:
            added.add(name)
    return Grid(settings) | Grid(params, paired, frozenset(added), params=frozenset(params))


def _flatten(content: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in content.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _read_value(key: str, value: Any) -> Any:
    if isinstance(value, list):
        if not value:
            raise InputError(f"{key} is an empty list, which leaves nothing to run")
        return Sweep(value)
    return parse_value(key, value) if isinstance(value, str) and _FUNCTION.fullmatch(value) else value
