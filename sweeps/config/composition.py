"""An option as Hydra composes it, in a program that may be using Hydra itself."""

import functools
import posixpath
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import hydra
import yaml
from hydra.core.global_hydra import GlobalHydra
from hydra.core.utils import JobRuntime
from hydra.errors import HydraException
from hydra.version import VersionBase
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from lcs_core import InputError

from ..limits import MAX_OPTION_FILES
from .yaml_files import package_of, read_yaml

_ALSO_BUILT_IN = "hydra.searchpath=[pkg://lcs_sweeps.conf]"
# These groups configure Hydra's own programs, and would be half of a composition's time. It reads a group's file even
# if `~` deletes the group, but not if the choice is an empty list.
_UNUSED_GROUPS = ("env", "help", "hydra_help", "hydra_logging", "job_logging", "launcher", "output", "sweeper")
_WITHOUT_UNUSED = [f"hydra/{name}=[]" for name in _UNUSED_GROUPS]
_ONE_AT_A_TIME = threading.Lock()


def compose_option(place: str, folder: Path) -> dict[str, Any]:
    """The settings of the file GROUP/NAME.yaml. What it builds on is looked for in `folder`, and then among ours."""
    path, group = folder / place, place.partition("/")[0]
    read_yaml(path)  # for errors that name the line
    _check_bases(place, folder)
    try:
        config = compose(folder, place, [_ALSO_BUILT_IN, *_WITHOUT_UNUSED])
    except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"Cannot compose {path}: {str(error.__cause__ or error).strip()}") from None
    # An option that set keys of other groups would change the options that it is swept beside.
    if config.keys() - {group} or package_of(path) not in (None, "_group_", group):
        raise InputError(
            f"{path} reaches outside its group. An option holds only its own parameters, with no @package line; "
            "settings of several groups belong in an experiment file"
        )
    return {str(key): value for key, value in config.get(group, {}).items()}


def compose_built_ins(places: Sequence[str], folder: Path) -> list[dict[str, Any]]:
    """The settings of these files of ours. Most of a composition's time is Hydra's own, so they share one."""
    names = (place.removesuffix(".yaml").rpartition("/") for place in places)
    choices = [f"+{group}@option_{number}='{name}'" for number, (group, _, name) in enumerate(names)]
    config = compose(folder, None, [*choices, *_WITHOUT_UNUSED])
    return [config[f"option_{number}"] for number in range(len(places))]


def bases_of(place: str, folder: Path) -> Iterator[str]:
    """The files that a defaults list names, in either of its forms: `- GROUP/NAME@PACKAGE` and `- GROUP: NAME`."""
    entries = read_yaml(folder / place, may_be_empty=True).get("defaults") if (folder / place).is_file() else None
    for entry in entries if isinstance(entries, list) else ():
        for group, names in entry.items() if isinstance(entry, dict) else [("", entry)]:
            subfolder = str(group).rpartition(" ")[2].partition("@")[0]
            for name in names if isinstance(names, list) else [names]:
                named = posixpath.join("/", posixpath.dirname(place), subfolder, str(name).partition("@")[0])
                if name != "_self_":
                    yield posixpath.normpath(named).lstrip("/").removesuffix(".yaml") + ".yaml"


def _check_bases(place: str, folder: Path) -> None:
    """Hydra reads a file again each time that a defaults list names it."""
    bases = functools.cache(lambda each: list(bases_of(each, folder)))
    waiting, files = [place], 0
    while waiting:
        found = bases(waiting.pop())
        waiting += found
        files += len(found)
        if files > MAX_OPTION_FILES:
            raise InputError(f"{place} builds on itself, or on more than the limit of {MAX_OPTION_FILES} files")


def compose(folder: Path, name: str | None, overrides: list[str]) -> dict[str, Any]:
    """The config `name` of this folder, with its interpolations left as they are."""
    with _ONE_AT_A_TIME, _users_hydra_set_aside(), warnings.catch_warnings():
        # Under version_base 1.1, `# @package _group_` keeps its meaning. Hydra warns that 1.4 will drop it.
        warnings.filterwarnings("ignore", r"\s*version_base")
        with hydra.initialize_config_dir(str(folder.resolve()), version_base="1.1"):
            config: Any = OmegaConf.to_container(hydra.compose(name, overrides))
    return dict(config)


@contextmanager
def _users_hydra_set_aside() -> Iterator[None]:
    """Hydra keeps one loader, one version base and one job name per process."""
    shared, base = GlobalHydra.instance(), VersionBase.instance()
    loader, version, job = shared.hydra, base.version_base, JobRuntime().get("name")
    shared.clear()
    try:
        yield
    finally:
        GlobalHydra.set_instance(shared)
        shared.hydra, base.version_base = loader, version
        JobRuntime().set("name", job)
