"""Experiment files: a union of grids, each a set of settings in which a list is an axis."""

import difflib
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from lcs_core import InputError
from lcs_core.errors import suggest

from ..limits import MAX_GRID_KEYS, MAX_GRIDS, MAX_NESTING
from .catalog import GROUPS, Catalog
from .grammar import SWEEP_CALL
from .grid import Grid
from .keys import check_form
from .overrides import parse_value
from .values import FileList, OverlayList, Settings, Sweep, values_of
from .yaml_files import package_of, read_yaml

_FILE_KEYS = ("sweep", "include", "defaults")
_PARAMS = "hydra.sweeper.params."  # where Hydra's own multirun keeps its axes, in its grammar


def load(catalog: Catalog, names: Iterable[str]) -> list[Grid]:
    """The grids of these experiments, each with the settings that its file has for all."""
    return _Reader(catalog).union(names, "The sweep")


def read_layer(catalog: Catalog, content: Mapping[str, Any], place: str) -> list[Grid]:
    """The grids of a mapping that is written as an experiment is. `place` says where it stands, for errors."""
    return _Reader(catalog).read(dict(content), place)


def crossed(under: list[Grid], over: list[Grid], join: Callable[[Grid, Grid], Grid], place: str) -> list[Grid]:
    """Each of the first with each of the second. They are counted before they are made."""
    _check_count(len(under) * len(over), place)
    if len(under) * len(over) * len(set().union(*(grid.places for grid in (*under, *over)))) > MAX_GRID_KEYS:
        raise InputError(f"{place} has more keys in all its grids than the limit of {MAX_GRID_KEYS:,}")
    with _inside(place):
        return [join(first, second) for first in under for second in over]


def _check_count(grids: int, place: str) -> None:
    if grids > MAX_GRIDS:
        raise InputError(f"{place} has more grids than the limit of {MAX_GRIDS:,}. Write axes as lists in one grid")


@contextmanager
def _inside(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


class _Reader:
    """It reads each file once, however many others take it in."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._grids: dict[str, list[Grid]] = {}
        self._open: list[str] = []

    def union(self, names: Iterable[str], place: str) -> list[Grid]:
        grids: list[Grid] = []
        for name in names:
            if name not in self._grids:
                self._grids[name] = self._read_file(name)
            grids += self._grids[name]
            _check_count(len(grids), place)
        return grids

    def _read_file(self, name: str) -> list[Grid]:
        path = self._catalog.file("experiment", name)
        if name in self._open:
            raise InputError(f"{path} includes itself")
        if len(self._open) > MAX_NESTING:
            raise InputError(f"{path} is over the limit of {MAX_NESTING} files that take in each other")
        if (package := package_of(path)) not in (None, "_global_", "_group_", "experiment"):
            raise InputError(f"{path}: `@package {package}` is not supported. Write `@package _global_`, and full keys")
        self._open.append(name)
        grids = self.read(read_yaml(path), str(path), name, package == "_global_")
        self._open.pop()
        return grids

    def read(self, content: dict[str, Any], place: str, name: str = "", is_global: bool = False) -> list[Grid]:
        """`name` is the experiment's, if the content is a file's."""
        is_overlay = is_global or not content.keys() & {"sweep", "include", "paired"}
        is_built_in = bool(name) and not self._catalog.is_own("experiment", name)

        def grid_of(keys: Any, is_overlay: bool = False) -> Grid:
            grid = _read_grid(keys, place, is_overlay)
            return self._with_built_ins(grid) if is_built_in else grid

        def named(other: Any) -> str:
            other = self._catalog.built_in("experiment", str(other)) if is_built_in else str(other)
            return self._catalog.choices("experiment", other)[0]

        with _inside(place):
            if any(key in content and not content[key] for key in ("sweep", "include")):
                raise InputError("`sweep` or `include` is empty")
            sweep, include, defaults = (_as_list(content.pop(key, None)) for key in _FILE_KEYS)
            chosen, *files = _read_defaults(defaults)
            choices, shared = grid_of(chosen), grid_of(content, is_overlay)
            entries = [replace(grid, own=frozenset(grid.values)) for grid in map(grid_of, sweep)]
            include = list(map(named, include))
            under, over = ([named(self._beside(name, base)) for base in bases] for bases in files)

        entries += self.union(include, place)
        grids = crossed([choices | shared], entries or [Grid()], Grid.__or__, place)
        for base in reversed(under):
            grids = crossed(self.union([base], place), grids, _overlaid if is_overlay else Grid.__or__, place)
        for base in over:
            grids = [grid | choices for grid in crossed(grids, self.union([base], place), _overlaid, place)]
        return grids

    def _beside(self, name: str, base: str) -> str:
        """In a defaults list, a name is relative to the file's own folder."""
        path = posixpath.normpath(posixpath.join("/experiment", posixpath.dirname(name), base))
        option = path.removeprefix("/experiment/").removesuffix(".yaml")
        return option if option in self._catalog.options("experiment") else base

    def _with_built_ins(self, grid: Grid) -> Grid:
        """A built-in experiment means the built-in options, whatever the user has under their names."""

        def ours(key: str, value: Any) -> Any:
            if key not in GROUPS or not isinstance(value, str | Sweep):
                return value
            names = [self._catalog.built_in(key, name) for name in values_of(value)]
            return Sweep(names) if isinstance(value, Sweep) else names[0]

        settings = {key: ours(key, value) for key, value in grid.settings.items()}
        return replace(grid, settings=settings, paired={key: ours(key, value) for key, value in grid.paired.items()})


def _overlaid(under: Grid, over: Grid) -> Grid:
    """What `hydra.sweeper.params` holds wins over plain values, in whichever file they stand."""
    winning = under.overriding - over.overriding
    return under | over | Grid({key: value for key, value in under.settings.items() if key in winning})


def _as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _read_defaults(entries: list[Any]) -> tuple[Settings, list[str], list[str]]:
    """Hydra's defaults list: the options that it chooses, the files under the file itself, and those over it."""
    choices, files = {}, []
    for entry in entries:
        if not isinstance(entry, dict):
            files.append(re.sub(r"@(_here_|_global_)$", "", str(entry)))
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
    if files.count("_self_") > 1:
        raise InputError("`defaults` has _self_ twice")
    position = files.index("_self_") if "_self_" in files else len(files)
    return choices, files[:position], files[position + 1 :]


def _read_grid(content: Any, place: str, is_overlay: bool) -> Grid:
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
        elif isinstance(value, list) and key.lstrip("+").startswith(("algorithm.", "env.")):
            value = OverlayList(value) if is_overlay and key not in content else FileList(value)
        else:
            value = _read_value(key, value)
        check_form(name := key.lstrip("+"))
        if name in target or name in paired or (target is paired and name in settings | params):
            raise InputError(f"{name} is set twice in one grid")
        target[name] = value
        if name != key:
            added.add(name)
    places = dict.fromkeys([*settings, *paired, *params], place)
    return Grid(settings) | Grid(params, paired, places=places, added=frozenset(added), overriding=frozenset(params))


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
    return parse_value(key, value) if isinstance(value, str) and SWEEP_CALL.fullmatch(value) else value
