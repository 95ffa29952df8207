"""The options of each Hydra group, ours and the user's, and their composition."""

import os
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import yaml
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.utils import create_config_search_path
from hydra.core.config_search_path import SearchPathQuery
from hydra.core.override_parser.types import Glob
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from lcs_core import InputError
from lcs_core.errors import suggest

from . import conf  # type: ignore[attr-defined]
from .limits import MAX_YAML_BYTES
from .overrides import values_of

DEFAULTS = {"algorithm": "zcs", "env": "woods1", "cluster": "local"}
GROUPS = (*DEFAULTS, "experiment")

_BUILT_IN = Path(conf.__file__).parent


class Catalog:
    """Uses a loader of its own and not Hydra's global one, so that a sweep can start inside a user's Hydra program."""

    def __init__(self, config_dir: str | os.PathLike[str] | None = None) -> None:
        self.user_dir = None if config_dir is None else Path(config_dir).expanduser().resolve()
        search_path = create_config_search_path(f"file://{_BUILT_IN}")
        self._files = {group: _files_in(_BUILT_IN / group) for group in GROUPS}
        if self.user_dir and self.user_dir != _BUILT_IN.resolve():
            _check_user_dir(self.user_dir, os.fspath(config_dir or ""))
            search_path.append("user", f"file://{self.user_dir}", anchor=SearchPathQuery(provider="main"))
            for group, files in self._files.items():
                files |= _files_in(self.user_dir / group)
        self._loader = ConfigLoaderImpl(search_path)
        self._composed: dict[tuple[str, str], dict[str, Any]] = {}

    def options(self, group: str) -> list[str]:
        return sorted(self._files[group])

    def file(self, group: str, option: str) -> Path:
        name = option.removesuffix(".yaml")
        if name in self._files[group]:
            return self._files[group][name]
        if self.user_dir and (misnamed := self.user_dir / group / f"{name}.yml").is_file():
            raise InputError(f"Hydra reads only files that end in .yaml: rename {misnamed}")
        if not self.user_dir and Path("conf", group, f"{name}.yaml").is_file():
            raise InputError(f"Unknown {group} '{option}'. To use conf/{group}/{name}.yaml, add --config-dir conf")
        raise InputError(f"Unknown {group} '{option}'; {suggest(name, self._files[group])}")

    def choices(self, group: str, value: Any) -> list[str]:
        """The options that a setting names, each once."""
        if isinstance(value, Glob):
            if found := value.filter(self.options(group)):
                return list(found)
            raise InputError(f"No {group} fits the glob; choose from: {', '.join(self.options(group))}")
        if isinstance(value, list):
            raise InputError(f"A sweep has no brackets: {group}={','.join(map(str, value))}")
        names = (str(option).removesuffix(".yaml") for option in values_of(value))
        return list(dict.fromkeys(name for name in names if self.file(group, name)))

    def description(self, group: str, option: str) -> str:
        """The comment that opens the option's file."""
        lines = read_text(self.file(group, option)).splitlines()
        first = next((line for line in lines if line.strip() and "@package" not in line), "")
        return first.lstrip("# ") if first.startswith("#") else ""

    def compose(self, wanted: Mapping[str, Sequence[str]]) -> None:
        """Compose these options, one of each group at a time: a composition costs as much as ten runs."""
        new = {
            group: [name for name in names if (group, name) not in self._composed] for group, names in wanted.items()
        }
        for row in zip_longest(*new.values()):
            choices = {group: name for group, name in zip(new, row, strict=True) if name is not None}
            for group, name in choices.items():
                read_yaml(self.file(group, name))  # for an error that names the file
            try:
                overrides = [f"{group}='{name}'" for group, name in choices.items()]
                config = self._loader.load_configuration("config", overrides, RunMode.RUN, from_shell=False)
            except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError, RecursionError) as error:
                files = ", ".join(str(self.file(group, name)) for group, name in choices.items())
                raise InputError(f"Cannot compose {files}: {str(error.__cause__ or error).strip()}") from None
            for group, name in choices.items():
                node: Any = OmegaConf.to_container(config[group]) if group in config else {}
                self._composed[group, name] = node

    def node(self, group: str, option: str) -> dict[str, Any]:
        """An option's settings, with its defaults list applied and its interpolations left as they are."""
        self.compose({group: [option]})
        return dict(self._composed[group, option])


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_YAML_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_YAML_BYTES:,} bytes for a YAML file")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it again with the encoding UTF-8") from None


def read_yaml(path: Path) -> dict[str, Any]:
    """By Hydra's rules, under which 1e-3 is a number and a repeated key is an error."""
    try:
        content = OmegaConf.to_container(OmegaConf.create(read_text(path)))
    except (yaml.YAMLError, OmegaConfBaseException, AssertionError, RecursionError) as error:
        reason = str(error).replace('in "<unicode string>", ', "at ") or "it holds a single value"
        raise InputError(f"{path} is not valid YAML: {reason}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} must hold keys with values, not a list")
    return {str(key): value for key, value in content.items()}


def _files_in(folder: Path) -> dict[str, Path]:
    files = (path for path in sorted(folder.rglob("[!.]*.yaml")) if path.is_file())
    return {path.relative_to(folder).as_posix().removesuffix(".yaml"): path for path in files}


def _check_user_dir(folder: Path, as_typed: str) -> None:
    """Hydra only warns of a missing folder, and says nothing when a packaged file wins over the user's."""
    if not folder.is_dir():
        raise InputError(f"--config-dir {as_typed}: there is no such folder")
    for built_in in _BUILT_IN.rglob("*.yaml"):
        if (own := folder / built_in.relative_to(_BUILT_IN)).exists():
            raise InputError(f"{own} would be hidden by the built-in file of the same name. Rename it")
