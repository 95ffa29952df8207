"""A study's file under the command's overrides, split into the study's own keys and those of an experiment."""

import copy
import difflib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

from lcs_core import InputError, Parameters, parameter
from lcs_core.errors import suggest
from lcs_core.parameters import fields_of

from ..config.catalog import Catalog
from ..config.fields import coerce_all
from ..config.overrides import key_and_value
from ..config.search import Search
from ..config.values import UNSET, Settings, Sweep
from ..limits import MAX_RUNS, MAX_SEARCH_RUNS, MAX_TUNING_REPEATS

P = TypeVar("P", bound=Parameters)

COMMAND_LINE = "The command line"

_NAMED = ("arms", "claims", "outputs")  # each maps names to entries
_SECTIONS = ("tuning", "explain")
_OF_THE_COMMAND = ("seeds", "out", "cluster", "share")  # typed, these win over what an arm says


@dataclass(frozen=True, kw_only=True)
class Heading(Parameters):
    """The plain keys of a study."""

    question: str = parameter("", "What the study asks. Its page opens with it")
    note: str = parameter("", "What a reader must know beside the verdicts")
    metric: str | None = parameter(None, "What arms are tuned for and judged by (null: each environment's own)")
    better: Literal["less", "more"] | None = parameter(None, "That metric's direction (null: as it is declared)")
    precision: float | None = parameter(None, "Add seeds until no claim's interval is wider than this", above=0)
    max_seeds: int = parameter(1000, "The most seeds that `precision` may lead to", low=2, high=MAX_RUNS)


@dataclass(frozen=True, kw_only=True)
class Tuning(Search):
    """The settings under `tuning`."""

    runs: int = parameter(600, "The runs of one search on one task, without the scoring", low=1, high=MAX_SEARCH_RUNS)
    repeats: int = parameter(5, "Independent searches of each tuned arm", low=1, high=MAX_TUNING_REPEATS)
    per_task: bool = parameter(True, "Tune for each task apart, and not one setting for all")


_OWN_KEYS = (*fields_of(Heading), *_NAMED, *_SECTIONS, "studies")


@dataclass(frozen=True)
class StudyFile:
    """`own` has the study's keys, and `shared` those that hold for every arm. `typed` is laid over the latter.

    `typed_own` lists those of its own keys that the command has set.
    """

    path: Path
    is_built_in: bool
    own: Settings
    shared: Settings
    typed: Settings
    typed_own: list[str]

    @property
    def heading(self) -> Heading:
        with self.at():
            return read_settings(Heading, {key: self.own[key] for key in fields_of(Heading) if key in self.own})

    @property
    def tuning(self) -> Tuning:
        with self.at("tuning"):
            return read_settings(Tuning, self.own.get("tuning") or {})

    def entries(self, key: str) -> dict[str, Settings]:
        """The arms, claims or outputs, by name."""
        with self.at(key):
            named = mapping(self.own.get(key) or {})
        for name, entry in named.items():
            with self.at(key, name):
                if entry is None:
                    defaults = ", and {} is an arm with the defaults" if key == "arms" else ""
                    raise InputError(f"it is empty. The override '~{key}.{name}' leaves it out{defaults}")
                named[name] = mapping(entry)
        return named

    def place(self, *keys: str) -> str:
        return f"{self.path}, {'.'.join(keys)}" if keys else str(self.path)

    @contextmanager
    def at(self, *keys: str) -> Iterator[None]:
        """Meanwhile, an error names this place, unless it names a nearer one."""
        try:
            yield
        except InputError as error:
            if str(error).startswith((f"{self.path},", f"{self.path}:", COMMAND_LINE)):
                raise
            raise InputError(f"{self.place(*keys)}: {error}") from None


def read_files(catalog: Catalog, name: str, overrides: Sequence[str]) -> tuple[StudyFile, list[StudyFile], list[str]]:
    """The named file; those that have its arms, which are itself or its `studies`; and the words for every arm."""
    words = [word for word in overrides if key_and_value(word)[0].partition(".")[0] in _OF_THE_COMMAND]
    others = [word for word in overrides if word not in words]
    main = _read(catalog, name, [])
    if "studies" not in main.own:
        files = [main := _read(catalog, name, others)]
    else:
        with main.at("studies"):
            files = [_read(catalog, each, others) for each in _joined_in(main, catalog)]
            if any("studies" in file.own for file in files):
                raise InputError("a study that it names joins others in turn. List them all here")
    for key in (key_and_value(word)[0] for word in others):
        section, *entry = _path_of(key)
        if section in _NAMED and entry and not any(key in file.typed_own for file in files):
            known = [each for file in files for each in file.entries(section)]
            raise InputError(f"{COMMAND_LINE}: there is no {section}.{entry[0]}; {suggest(entry[0], known)}")
    return main, files, words


def _joined_in(main: StudyFile, catalog: Catalog) -> list[str]:
    """A file is looked for beside the one that names it."""
    if main.shared or main.own.keys() - {"studies", "question", "note"}:
        raise InputError("beside it, a file may have only `question` and `note`")
    if not isinstance(names := main.own["studies"], list) or not names:
        raise InputError("it must list the names of studies, or their files")
    if main.is_built_in:
        return [catalog.built_in("study", name) for name in names]
    beside = {str(name): main.path.parent / str(name) for name in names}
    return [str(path) if path.is_file() else name for name, path in beside.items()]


def _read(catalog: Catalog, name: str, overrides: Sequence[str]) -> StudyFile:
    path, content = catalog.study(name)
    file = StudyFile(path, name in catalog.options("study") and not catalog.is_own("study", name), {}, {}, {}, [])
    with file.at():
        for key, value in content.items():
            if _is_own(key):
                _set(file.own, _path_of(key), copy.deepcopy(value))
            else:
                file.shared[key] = value
    with _typed():
        for word in overrides:
            key, value = key_and_value(word)
            section, *rest = keys = _path_of(key)
            if not _is_own(key):
                if value != file.shared.get(key, word):
                    file.typed[f"+{key}" if word.startswith("+") else key] = value
            elif section not in _NAMED or not rest or rest[0] in mapping(file.own.get(section) or {}):
                is_axis = section == "arms" and keys[-1].startswith(("algorithm.", "env."))
                _set(file.own, keys, list(value.values) if isinstance(value, Sweep) and not is_axis else value)
                file.typed_own.append(key)
    return file


@contextmanager
def _typed() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{COMMAND_LINE}: {error}") from None


def _is_own(key: str) -> bool:
    first = key.partition(".")[0]
    if first == "search":
        raise InputError(f"a study's searches are set under `tuning`. Write {key.replace('search', 'tuning', 1)}")
    if first not in _OWN_KEYS and difflib.get_close_matches(first, _OWN_KEYS, cutoff=0.75):
        raise InputError(f"unknown key '{first}'; {suggest(first, _OWN_KEYS)}")
    return first in _OWN_KEYS


def _path_of(key: str) -> list[str]:
    """An entry's own keys keep their dots, as in arms.NAME.algorithm.tau."""
    return key.split(".", 2 if key.partition(".")[0] in _NAMED else 1)


def _set(content: Settings, keys: Sequence[str], value: Any) -> None:
    first, *rest = keys
    if rest:
        content[first] = mapping(content.get(first) or {})
        _set(content[first], rest, value)
    elif value is UNSET:
        content.pop(first, None)
    else:
        content[first] = value


def mapping(value: Any) -> Settings:
    if not isinstance(value, dict):
        raise InputError(f"it must hold keys with values, not {value!r}")
    for key, each in value.items():
        if isinstance(key, bool):
            raise InputError(f"YAML has read a name such as on, off, yes or no as {str(key).lower()}. Put it in quotes")
        if each is None and not re.fullmatch(r"[+\w][\w.-]*\w|\w", str(key)):
            raise InputError(f"inside {{ }}, YAML has cut a value at a comma, before '{key}'. Put the value in quotes")
    return {str(key): each for key, each in value.items()}


def read_settings(cls: type[P], written: Any) -> P:
    fields, values = fields_of(cls), {}
    for key, value in mapping(written).items():
        if key not in fields:
            raise InputError(f"unknown key '{key}'; {suggest(key, fields)}")
        values[key] = coerce_all(key, fields[key], [value])[0]
    return cls(**values)
