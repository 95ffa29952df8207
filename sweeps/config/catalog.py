"""The options of each Hydra group, and the studies: ours, and the user's."""

import copy
import os
import re
from collections.abc import Iterable
from importlib import resources
from pathlib import Path
from typing import Any

from lcs_core import InputError
from lcs_core.errors import suggest
from lcs_core.paths import user_path
from lcs_core.store.schema import MAP_SOURCE

from .composition import bases_of, compose_built_ins, compose_option
from .fields import MANDATORY
from .values import Glob, values_of
from .yaml_files import read_text, read_yaml

ConfigDir = str | os.PathLike[str] | None

BUILT_IN_PREFIX = "builtin:"
"""Before a name, it chooses our option even where the user has one of that name."""

_BUILT_IN = Path(str(resources.files("lcs_sweeps.conf")))
_DEFAULTS = dict(choice for entry in read_yaml(_BUILT_IN / "config.yaml")["defaults"] for choice in entry.items())
_SUFFIX = re.compile(r"\.ya?ml(\.txt)?$", re.IGNORECASE)

GROUPS = (*_DEFAULTS, "experiment")
FOLDERS = (*GROUPS, "study")

_built_in_nodes: dict[Path, dict[str, Any]] = {}


class Catalog:
    """The built-in files, and those of a user's folder. A name that both have means the user's."""

    def __init__(self, config_dir: ConfigDir = None) -> None:
        self.user_dir = None if config_dir is None else user_path(config_dir).resolve()
        self._own: dict[str, dict[str, Path]] = {group: {} for group in FOLDERS}
        if self.user_dir and self.user_dir != _BUILT_IN.resolve():
            _check_user_dir(self.user_dir, os.fspath(config_dir or ""))
            self._own = {group: _files_in(self.user_dir / group) for group in FOLDERS}
        self._files = {
            group: {self.built_in(group, name): path for name, path in _files_in(_BUILT_IN / group).items()} | own
            for group, own in self._own.items()
        }
        self._chosen: set[tuple[str, str]] = set()
        self._read_by_path: dict[str, Path] = {}
        self._composed: dict[tuple[str, str], dict[str, Any]] = {}

    def options(self, group: str) -> list[str]:
        return sorted(self._files[group])

    def is_own(self, group: str, option: str) -> bool:
        """Whether the name means a file of the user's."""
        return option in self._own[group]

    def built_in(self, group: str, option: str) -> str:
        """The name under which our `option` is found: for whatever we choose ourselves, such as a default."""
        return BUILT_IN_PREFIX + option if self.is_own(group, option) else option

    def choices(self, group: str, value: Any) -> list[str]:
        """The options that a setting names, each once. None names the group's default, if it has one."""
        if value is None:
            return [self.built_in(group, _DEFAULTS[group])] if _DEFAULTS.get(group) else []
        if isinstance(value, Glob):
            unhidden = (name for name in self.options(group) if not name.startswith(BUILT_IN_PREFIX))
            if found := list(filter(value.fits, unhidden)):
                return found
            raise InputError(f"No {group} fits the glob; choose from: {', '.join(self.options(group))}")
        if isinstance(value, list):
            raise InputError(f"A sweep has no brackets: {group}={','.join(map(str, value))}")
        names = []
        for each in values_of(value):
            if isinstance(each, dict):
                raise InputError(
                    f"{group} takes the name of an option. Set parameters one by one, as in {group}.NAME=1, or in "
                    "step under `paired` in an experiment file"
                )
            names.append(self._known_name(group, str(each)))
        return list(dict.fromkeys(names))

    def file(self, group: str, option: str) -> Path:
        name = self._known_name(group, option)
        self._chosen.add((group, name))
        return self._files[group][name]

    def node(self, group: str, option: str) -> dict[str, Any]:
        """An option's settings, with its defaults list applied and its interpolations left as they are."""
        if (group, option) not in self._composed:
            path = self.file(group, option)
            if self.user_dir and self.is_own(group, option):
                self._own_files([place := f"{group}/{option}.yaml"])  # which refuses one that hides a base of ours
                self._composed[group, option] = compose_option(place, self.user_dir)
            else:
                self.compose_together([(group, option)])
                self._composed[group, option] = _built_in_nodes[path]
        return copy.deepcopy(self._composed[group, option])

    def compose_together(self, options: Iterable[tuple[str, str]]) -> None:
        """Ours among these groups' options, for `node`. Many take little longer than one."""
        paths = (self.file(group, option) for group, option in options if not self.is_own(group, option))
        if new := [path for path in paths if path not in _built_in_nodes]:
            places = [path.relative_to(_BUILT_IN).as_posix() for path in new]
            _built_in_nodes.update(zip(new, compose_built_ins(places, _BUILT_IN), strict=True))

    def study(self, name: str) -> tuple[Path, dict[str, Any]]:
        """The file and the content of a study, by its name or by its path."""
        if name not in self._files["study"] and os.path.isfile(user_path(name)):  # noqa: PTH113 (a name of any length)
            path = self._read_by_path[name] = user_path(name)
        else:
            path = self.file("study", name)
        return path, read_yaml(path)

    def description(self, group: str, option: str) -> str:
        """The comment that opens the option's file."""
        lines = read_text(self.file(group, option)).splitlines()
        first = next((line for line in lines if line.strip() and "@package" not in line), "")
        return first.lstrip("# ") if first.startswith("#") else ""

    def asking_for(self, group: str, parameter: str) -> list[str]:
        """Our options whose files leave this parameter to the user."""
        ours = _files_in(_BUILT_IN / group)
        return [name for name, path in ours.items() if read_yaml(path).get(parameter) == MANDATORY]

    def overlooks(self, group: str, option: str) -> bool:
        """Whether the current folder has its own such option under conf/, which is not read without --config-dir."""
        theirs, ours = Path("conf", group, f"{option}.yaml"), self._files[group].get(option)
        if self.user_dir or not os.path.isfile(theirs):  # noqa: PTH113
            return False
        return ours is None or ours.read_bytes() != theirs.read_bytes()

    def files_used(self) -> dict[str, bytes]:
        """The user's files that were read, and those that they build on, by their names among a plan's sources."""
        chosen = [f"{group}/{name}.yaml" for group, name in self._chosen if self.is_own(group, name)]
        files = self._own_files(chosen) | {MAP_SOURCE + name: path for name, path in self._read_by_path.items()}
        return {place: path.read_bytes() for place, path in sorted(files.items())}

    def _known_name(self, group: str, option: str) -> str:
        """The one name of an option, however it was written."""
        name = option.removesuffix(".yaml")
        if name.startswith(BUILT_IN_PREFIX):
            name = self.built_in(group, name.removeprefix(BUILT_IN_PREFIX))
        elif self.user_dir and not self.is_own(group, name):
            _refuse_misnamed(self.user_dir / group, name)
        if name in self._files[group]:
            return name
        if self.overlooks(group, name):
            raise InputError(f"Unknown {group} '{option}'. To use conf/{group}/{name}.yaml, add --config-dir conf")
        if "," in name:
            raise InputError(f"In a YAML file, a sweep is a list in brackets: {group}: [{name}]")
        raise InputError(f"Unknown {group} '{option}'; {suggest(name, self._files[group])}")

    def _own_files(self, places: list[str]) -> dict[str, Path]:
        """The user's files among these and all that they build on. Hydra looks in the user's folder first."""
        found: dict[str, Path] = {}
        waiting = [(place, "") for place in places]  # each with the built-in file that needs it, if one does
        while self.user_dir and waiting:
            place, needed_by = waiting.pop()
            own = self.user_dir / place
            if own.is_file() and needed_by:
                raise InputError(f"{own} hides the built-in file on which the built-in {needed_by} builds. Rename it")
            if own.is_file() and place not in found:
                found[place] = own
                waiting += [(base, "") for base in bases_of(place, self.user_dir)]
            elif place not in found and not place.startswith("experiment/"):
                waiting += [(base, place) for base in bases_of(place, _BUILT_IN)]
        return found


def _files_in(folder: Path) -> dict[str, Path]:
    files = (path for path in sorted(folder.rglob("[!.]*.yaml")) if path.is_file())
    return {path.relative_to(folder).as_posix().removesuffix(".yaml"): path for path in files}


def _refuse_misnamed(folder: Path, name: str) -> None:
    """A file of the user's that was meant to be this option, such as NAME.yml, NAME.YAML or NAME.yaml.txt."""
    for path in sorted(folder.rglob("[!.]*")):
        place = path.relative_to(folder).as_posix()
        if _SUFFIX.search(place) and name in (place, _SUFFIX.sub("", place)):
            raise InputError(f"Hydra reads only files that end in .yaml, in lower case: rename {path}")


def _check_user_dir(folder: Path, as_typed: str) -> None:
    """Hydra would only warn of a missing folder."""
    if not folder.is_dir():
        raise InputError(f"--config-dir {as_typed}: there is no such folder")
    for root in filter(Path.exists, (folder / "config.yaml", folder / "config.yml")):
        raise InputError(f"{root} would not be read. Move it to experiment/NAME.yaml, and give experiment=NAME")
