"""The files that an environment declares under `input_files`: finding them, reading them and keeping their text."""

import fnmatch
import functools
import glob
import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from lcs_core import InputError, InputFile
from lcs_core.envs.input_files import input_files_of
from lcs_core.errors import ParameterError
from lcs_core.parameters import Field
from lcs_core.paths import user_path
from lcs_core.store.schema import MAP_SOURCE, built_in_classes, checksum

from ..config.fields import REQUIRED
from ..config.values import Glob

_NOT_TASKS = ("readme", "license", "licence")
_LISTED = 5


class InputFiles:
    """Those of one option. A setting names each file, and the environment gets its text in another parameter.

    Attributes:
        task: The file that is the task itself, if the option reads one.
        settings: Those that name the files, or say how they are read. The environment has no such parameters.
        assets: Each text that has been kept, by its name in a result folder.
        sources: What gives each file that has been read back to the user.
    """

    def __init__(self, kind: object, fields: Mapping[str, Field], option_keys: Collection[str]) -> None:
        self._is_built_in = kind in built_in_classes().values()
        self._declared = [file for file in input_files_of(kind) if file.parameter in fields and file.key not in fields]
        self.task: InputFile | None = None
        self.settings: dict[str, Field] = {}
        for file in self._declared:
            if not file.is_the_task:
                self.settings[file.key] = Field(
                    file.key, None, str, True, doc=f"A {file.noun} file, for {file.parameter}"
                )
            elif file.key in option_keys or fields[file.parameter].default is REQUIRED:
                self.task, doc = file, f"A {file.noun} file, a pattern such as {file.noun}/*, or a folder"
                self.settings |= {each.name: each for each in (Field(file.key, REQUIRED, str, doc=doc), *file.options)}
        self.assets: dict[str, bytes] = {}
        self.sources: dict[str, bytes] = {}
        self._texts: dict[str, str] = {}
        self._keep = functools.cache(self._keep_text)

    def offered(self, fields: Mapping[str, Field]) -> dict[str, Field]:
        """What the user can set: the task's file first, in place of its text."""
        tasks = [file for file in self._declared if file.is_the_task]
        everything = {**fields, **self.settings}
        first = {name: everything[name] for file in tasks for name in (file.key, file.parameter) if name in everything}
        return {
            name: each for name, each in (first | everything).items() if not self.task or name != self.task.parameter
        }

    def label(self, given: Mapping[str, Any], of_the_option: Mapping[str, Any]) -> str | None:
        """The name of a task that is not the option's own."""
        for file in (file for file in self._declared if file.is_the_task):
            if given.get(file.key) != of_the_option.get(file.key):
                return Path(given[file.key]).stem.encode(errors="replace").decode()  # it need not be valid text
            if self._is_built_in and (text := given.get(file.parameter)) != of_the_option.get(file.parameter):
                return str(text) if str(text).isidentifier() else file.noun
        return None

    def read(self, given: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, str]]:
        """The environment's own parameters, with the text of each file that is named; and those paths, by key."""
        parameters, paths = {name: value for name, value in given.items() if name not in self.settings}, {}
        for file in (file for file in self._declared if given.get(file.key) is not None):
            if parameters.get(file.parameter) is not None:
                raise InputError(f"Give env.{file.key} or env.{file.parameter}, and not both")
            options = {each.name: given[each.name] for each in file.options if given.get(each.name)}
            paths[file.key] = given[file.key]
            parameters[file.parameter] = self._text_of(file, given[file.key], options)
        return parameters, paths

    def keep(self, parameters: Mapping[str, Any], paths: Collection[str], instance: object) -> dict[str, str]:
        """Keep each text that came from a file, and a built-in's task however it came. Return their checksums."""
        checksums = {}
        for file in sorted(self._declared, key=lambda file: not file.is_the_task):
            if file.is_the_task and self._is_built_in:
                checksums[file.parameter] = self._keep(getattr(instance, file.parameter))
            elif file.key in paths:
                checksums[file.parameter] = self._keep(parameters[file.parameter])
        return checksums

    def _keep_text(self, text: str) -> str:
        name = checksum(content := text.encode())
        self.assets[f"{name}.txt"] = content
        return name

    def _text_of(self, file: InputFile, path: str, options: Mapping[str, Any]) -> str:
        if (key := repr((file.key, path, options))) not in self._texts:
            try:
                self._texts[key] = file.read(user_path(path), **options)
            except ParameterError as error:
                raise InputError(f"env.{error}") from None
            # The text stands for the file, unless the options would give it another meaning.
            if options:
                self.sources[MAP_SOURCE + path] = user_path(path).read_bytes()
            self.sources.setdefault(MAP_SOURCE + path, self._texts[key].encode())
        return self._texts[key]


def files_named(value: Any, kind: InputFile, warnings: dict[str, None]) -> list[Any]:
    """One file, the files that fit a pattern, or those of a folder. A name that exists is taken as it is."""
    if isinstance(value, Glob):
        files = [file for pattern in value.include for file in _matching(pattern)]
        kept = [file for file in dict.fromkeys(files) if not _is_excluded(file, value.exclude)]
        if not kept:
            raise InputError(f"env.path: the glob excludes every file that fits {', '.join(value.include)}")
        return kept
    if not isinstance(value, str) or not value or "${" in value:
        return [value]
    if os.path.isdir(user_path(value)):  # noqa: PTH112 (takes a name of any length)
        return _in_folder(value, kind, warnings)
    return _matching(value) if re.search(r"[*?[]", value) and not os.path.lexists(user_path(value)) else [value]


def _matching(pattern: str) -> list[str]:
    found = glob.glob(os.fspath(user_path(pattern)), recursive=True)  # noqa: PTH207 (the pattern may be absolute)
    if files := sorted((file for file in found if Path(file).is_file()), key=_in_natural_order):
        return files
    raise InputError(f"env.path: no file fits {pattern}")


def _is_excluded(file: str, patterns: list[str]) -> bool:
    """By its path, or by its name alone."""
    names = (Path(file).as_posix(), Path(file).name)
    return any(fnmatch.fnmatchcase(name, user_path(pattern).as_posix()) for pattern in patterns for name in names)


def _in_folder(folder: str, kind: InputFile, warnings: dict[str, None]) -> list[str]:
    entries = sorted(user_path(folder).glob("[!.]*"), key=lambda entry: _in_natural_order(entry.name))
    tasks = [entry for entry in entries if _is_task(entry, kind)]
    if not tasks:
        raise InputError(
            f"env.path: the folder {folder} holds no {kind.noun} file. Give a pattern, such as {Path(folder, '*')}"
        )
    if others := [entry.name for entry in entries if not _is_task(entry, kind)]:
        listed = ", ".join(others[:_LISTED]) + (f" and {len(others) - _LISTED:,} more" if others[_LISTED:] else "")
        warnings[f"In {folder}, these are not read as {kind.noun} files: {listed}. A pattern takes any file"] = None
    return [os.fspath(Path(folder, entry.name)) for entry in tasks]


def _is_task(entry: Path, kind: InputFile) -> bool:
    return not entry.is_dir() and entry.suffix.lower() in kind.suffixes and entry.stem.lower() not in _NOT_TASKS


def _in_natural_order(name: str) -> tuple[list[str], str]:
    """map2 before map10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)], name
