"""The options of each Hydra group, ours and the user's, and their composition."""

import functools
import os
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib import resources
from itertools import zip_longest
from pathlib import Path
from typing import Any

from lcs_core import InputError
from lcs_core.errors import suggest
from lcs_core.paths import user_path

from ..limits import MAX_OPTION_FILES
from .values import Glob, values_of
from .yaml_files import package_of, read_text, read_yaml

ConfigDir = str | os.PathLike[str] | None

DEFAULTS = {"algorithm": "zcs", "env": "woods1", "cluster": "local"}
GROUPS = (*DEFAULTS, "protocol", "experiment")

BUILT_IN_PREFIX = "builtin:"
"""Before a name, it chooses our option even where the user has one of that name."""

# The built-in names that a user's file may not take: those of release 0.1.0, which refused such files. Users may have
# had any other name before we did, so there their file wins. These lists therefore never grow.
_RESERVED = {
    "algorithm": "q_learning random yacs zcs zcs_boltzmann zcs_energy zcs_memory zcs_niche zcs_qbb zcs_sexpr",
    "cluster": "local remote serial",
    "env": "at_least gymnasium map maze4 maze5 maze6 multiplexer woods1 woods101 woods102 woods14 woods7",
    "experiment": "gamma gerard_sigaud_fig4 gerard_sigaud_fig5 gerard_sigaud_fig6 gerard_sigaud_fig7 memory niche_ga "
    "q_learning reproduce s_classifiers selection tau tau_gamma wilson_fig3 wilson_fig4 wilson_fig6",
}

RESERVED = ("config.yaml", *(f"{group}/{name}.yaml" for group, names in _RESERVED.items() for name in names.split()))
"""By their paths inside a config folder."""

_BUILT_IN = Path(str(resources.files("lcs_sweeps.conf")))
_SUFFIX = re.compile(r"\.ya?ml(\.txt)?$", re.IGNORECASE)
_ALSO_BUILT_IN = "hydra.searchpath=[pkg://lcs_sweeps.conf]"


class Catalog:
    """The built-in options, and those of a user's folder. A name that both have means the user's."""

    def __init__(self, config_dir: ConfigDir = None) -> None:
        self.user_dir = None if config_dir is None else user_path(config_dir).resolve()
        self._own: dict[str, dict[str, Path]] = {group: {} for group in GROUPS}
        self._unread: dict[str, dict[str, Path]] = {group: {} for group in GROUPS}
        if self.user_dir and self.user_dir != _BUILT_IN.resolve():
            _check_user_dir(self.user_dir, os.fspath(config_dir or ""))
            self._own = {group: _files_in(self.user_dir / group) for group in GROUPS}
            self._unread = {group: _misnamed_in(self.user_dir / group) for group in GROUPS}
        self._files = {
            group: {self.built_in(group, name): path for name, path in _files_in(_BUILT_IN / group).items()} | own
            for group, own in self._own.items()
        }
        self._chosen: set[tuple[str, str]] = set()
        self._composed: dict[tuple[str, str], dict[str, Any]] = {}

    def options(self, group: str) -> list[str]:
        return sorted(self._files[group])

    def is_own(self, group: str, option: str) -> bool:
        """Whether the name means a file of the user's."""
        return option in self._own[group]

    def built_in(self, group: str, option: str) -> str:
        """The name under which our `option` is found: for whatever we choose ourselves, such as a default."""
        return BUILT_IN_PREFIX + option if self.is_own(group, option) else option

    def _name(self, group: str, option: str) -> str:
        """The one name of an option, however it was written."""
        name = option.removesuffix(".yaml")
        return self.built_in(group, name.removeprefix(BUILT_IN_PREFIX)) if name.startswith(BUILT_IN_PREFIX) else name

    def file(self, group: str, option: str) -> Path:
        name = self._name(group, option)
        if not self.is_own(group, name):
            for misnamed in self._misnamed(group, option.removesuffix(".yaml")):
                raise InputError(f"Hydra reads only files that end in .yaml, in lower case: rename {misnamed}")
        if name in self._files[group]:
            self._chosen.add((group, name))
            return self._files[group][name]
        if self.overlooks(group, name):
            raise InputError(f"Unknown {group} '{option}'. To use conf/{group}/{name}.yaml, add --config-dir conf")
        if "," in name:
            raise InputError(f"In a YAML file, a sweep is a list in brackets: {group}: [{name}]")
        raise InputError(f"Unknown {group} '{option}'; {suggest(name, self._files[group])}")

    def _misnamed(self, group: str, name: str) -> list[Path]:
        """The user's files that were meant to be this option, such as NAME.yml, NAME.YAML or NAME.yaml.txt."""
        return [path for place, path in self._unread[group].items() if name in (place, _SUFFIX.sub("", place))]

    def overlooks(self, group: str, option: str) -> bool:
        """Whether the current folder has such an option under conf/, which is not read without --config-dir."""
        place = f"{group}/{option}.yaml"
        in_reach = os.path.isfile(f"conf/{place}") and Path("conf").resolve() != _BUILT_IN.resolve()  # noqa: PTH113
        return in_reach and not self.user_dir and place not in RESERVED

    def choices(self, group: str, value: Any) -> list[str]:
        """The options that a setting names, each once."""
        if isinstance(value, Glob):
            unhidden = (name for name in self.options(group) if not name.startswith(BUILT_IN_PREFIX))
            if found := list(filter(value.fits, unhidden)):
                return found
            raise InputError(f"No {group} fits the glob; choose from: {', '.join(self.options(group))}")
        if isinstance(value, list):
            raise InputError(f"A sweep has no brackets: {group}={','.join(map(str, value))}")
        if any(isinstance(each, dict) for each in values_of(value)):
            raise InputError(
                f"{group} takes the name of an option. Set parameters one by one, as in {group}.NAME=1, or in step "
                "under `paired` in an experiment file"
            )
        names = map(str, values_of(value))
        return list(dict.fromkeys(self._name(group, name) for name in names if self.file(group, name)))

    def description(self, group: str, option: str) -> str:
        """The comment that opens the option's file."""
        lines = read_text(self.file(group, option)).splitlines()
        first = next((line for line in lines if line.strip() and "@package" not in line), "")
        return first.lstrip("# ") if first.startswith("#") else ""

    def compose(self, wanted: Mapping[str, Sequence[str]]) -> None:
        """Compose these options. Ours go one of each group at a time, as a composition costs as much as ten runs."""
        ours: dict[str, list[str]] = {group: [] for group in wanted}
        for group, names in wanted.items():
            for name in (name for name in names if (group, name) not in self._composed):
                self.file(group, name)
                if self.is_own(group, name):
                    self._composed[group, name] = self._compose_alone(group, name)
                elif "defaults" in (settings := read_yaml(self.file(group, name))):
                    ours[group].append(name)
                else:  # it builds on nothing, so Hydra would give it back as it is
                    self._composed[group, name] = settings
        for row in zip_longest(*ours.values()):
            from .composition import compose

            choices = {group: name for group, name in zip(ours, row, strict=True) if name is not None}
            overrides = [f"{group}={name.removeprefix(BUILT_IN_PREFIX)}" for group, name in choices.items()]
            config = compose(_BUILT_IN, "config", overrides)
            self._composed |= {(group, name): config[group] for group, name in choices.items()}

    def _compose_alone(self, group: str, option: str) -> dict[str, Any]:
        """An option that set keys of other groups would change the options that it is swept beside."""
        from .composition import ERRORS, compose

        path = self.file(group, option)
        read_yaml(path)  # for errors that name the line
        self._own_files([f"{group}/{option}.yaml"])  # and likewise for the files that it builds on
        self._check_bases(f"{group}/{option}.yaml")
        try:
            config = compose(self.user_dir or _BUILT_IN, f"{group}/{option}.yaml", [_ALSO_BUILT_IN])
        except ERRORS as error:
            raise InputError(f"Cannot compose {path}: {str(error.__cause__ or error).strip()}") from None
        if config.keys() - {group} or package_of(path) not in (None, "_group_", group):
            raise InputError(
                f"{path} reaches outside its group. An option holds only its own parameters, with no @package line; "
                "settings of several groups belong in an experiment file"
            )
        return dict(config.get(group, {}))

    def _check_bases(self, place: str) -> None:
        """Hydra reads a file again each time that a defaults list names it."""

        @functools.cache
        def bases_of(place: str) -> list[str]:
            path = (self.user_dir or _BUILT_IN) / place
            return list(_bases(place, path)) if path.is_file() else []

        waiting, files = [place], 0
        while waiting:
            bases = bases_of(waiting.pop())
            files += sum(posixpath.basename(base) != "_self_.yaml" for base in bases)
            if files > MAX_OPTION_FILES:
                raise InputError(f"{place} builds on itself, or on more than the limit of {MAX_OPTION_FILES} files")
            waiting += bases

    def files_used(self) -> dict[str, bytes]:
        """The user's files that were chosen, and those that they build on, by their paths inside the folder."""
        chosen = [f"{group}/{name}.yaml" for group, name in self._chosen if self.is_own(group, name)]
        return {place: path.read_bytes() for place, path in sorted(self._own_files(chosen).items())}

    def _own_files(self, places: list[str]) -> dict[str, Path]:
        """The user's files among these and all that they build on. Hydra looks in the user's folder first."""
        found: dict[str, Path] = {}
        waiting = [(place, "") for place in places]  # each with the built-in file that needs it, if one does
        while self.user_dir and waiting:
            place, needed_by = waiting.pop()
            own, ours = self.user_dir / place, _BUILT_IN / place
            if own.is_file() and needed_by:
                raise InputError(f"{own} hides the built-in file on which the built-in {needed_by} builds. Rename it")
            if own.is_file() and place not in found:
                found[place] = own
                waiting += [(base, "") for base in _bases(place, own)]
            elif place not in found and ours.is_file() and not place.startswith("experiment/"):
                waiting += [(base, place) for base in _bases(place, ours)]
        return found

    def node(self, group: str, option: str) -> dict[str, Any]:
        """An option's settings, with its defaults list applied and its interpolations left as they are."""
        self.compose({group: [option]})
        return {str(key): value for key, value in self._composed[group, option].items()}


def _bases(place: str, path: Path) -> Iterator[str]:
    """The files that a defaults list names, in either of its forms: `- GROUP/NAME@PACKAGE` and `- GROUP: NAME`."""
    entries = read_yaml(path, may_be_empty=True).get("defaults")
    for entry in entries if isinstance(entries, list) else ():
        for group, names in entry.items() if isinstance(entry, dict) else [("", entry)]:
            folder = str(group).rpartition(" ")[2].partition("@")[0]
            for name in names if isinstance(names, list) else [names]:
                named = posixpath.join("/", posixpath.dirname(place), folder, str(name).partition("@")[0])
                yield posixpath.normpath(named).lstrip("/").removesuffix(".yaml") + ".yaml"


def _files_in(folder: Path) -> dict[str, Path]:
    files = (path for path in sorted(folder.rglob("[!.]*.yaml")) if path.is_file())
    return {path.relative_to(folder).as_posix().removesuffix(".yaml"): path for path in files}


def _misnamed_in(folder: Path) -> dict[str, Path]:
    files = (path for path in sorted(folder.rglob("[!.]*")) if path.suffix != ".yaml" and _SUFFIX.search(path.name))
    return {path.relative_to(folder).as_posix(): path for path in files}


def _check_user_dir(folder: Path, as_typed: str) -> None:
    """Hydra only warns of a missing folder, and says nothing when a packaged file wins over the user's."""
    if not folder.is_dir():
        raise InputError(f"--config-dir {as_typed}: there is no such folder")
    for same in (folder / place for place in RESERVED):
        for own in filter(Path.exists, (same, same.with_suffix(".yml"))):
            raise InputError(f"{own} would be hidden by the built-in file of the same name. Rename it")
