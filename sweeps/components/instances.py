"""From a stored component to an instance. Workers need this half, so it imports no Hydra."""

import contextlib
import copy
import dataclasses
import functools
import importlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import lcs_core
from lcs_core import InputError
from lcs_core.errors import suggest
from lcs_core.parameters import fields_of, neutral_defaults, with_neutral_values
from lcs_core.store.schema import Component

from . import plugins
from .corrections import unknown_to
from .named_files import changed_file, check_files

Assets = Mapping[str, bytes]


@dataclasses.dataclass(frozen=True)
class _Asset:
    name: str  # its checksum
    content: bytes = dataclasses.field(compare=False)


@functools.lru_cache(maxsize=64)
def _text(asset: _Asset) -> str:
    """All the configurations of a process share one copy of a large table."""
    return asset.content.decode()


def build(component: Component, assets: Assets) -> Any:
    """A new instance of a stored component. Call it, and use the instance, inside `as_planned`."""
    check_files(component)
    parameters = copy.deepcopy(component.parameters)
    parameters |= {name: _text(_Asset(asset, assets[asset])) for name, asset in component.stored_assets.items()}
    make = plugins.resolve(component.target)
    fields = fields_of(make) if dataclasses.is_dataclass(make) else {}
    return make(**with_neutral_values(fields, parameters))


@contextlib.contextmanager
def as_planned(components: Sequence[Component], assets: Assets) -> Iterator[None]:
    """Meanwhile, plug-ins see their stored modules, and the defaults that they were planned under."""
    packs = [assets[f"{part.code}.zip"] for part in components if part.code]
    with plugins.importing_from(*packs), neutral_defaults(unknown_to(components)):
        yield


def is_self_contained(component: Component) -> bool:
    """It runs no code but ours. A Gymnasium id can name any module."""
    return component.is_built_in and component.target != "lcs_core.GymnasiumTask"


def obstacle(component: Component) -> str | None:
    """Why this machine cannot compute the stored component's runs, if it cannot."""
    if reason := changed_file(component):
        return reason
    if component.code:
        return None
    is_task = component.target == "lcs_core.GymnasiumTask" and "+" in component.code_revision
    here = task_revision(component.parameters["id"]) if is_task else _installed_revision(component.target)
    if here == component.code_revision:
        return None
    if is_task:
        return f"the source of {component.parameters['id']} has been edited since it was planned, or is not found here"
    found = f"revision {here} is installed" if here else "it is not installed"
    return f"{component.target} was planned at revision {component.revision}, and {found}"


def task_revision(task_id: str) -> str:
    """Ours and, for `module:Name-v0`, a checksum of the module's source, unless pip has installed it with a version."""
    module, revision = task_id.rpartition(":")[0], str(lcs_core.GymnasiumTask.revision)
    source = plugins.checksum_behind(module) if module else None
    return f"{revision}+{source}" if source else revision


@functools.cache
def _installed_revision(target: str) -> str | None:
    try:
        return (
            str(target_named(target).revision) if target.startswith("lcs_core.") else plugins.find(target, []).revision
        )
    except InputError:
        return None


def target_named(target: str) -> Any:
    module, _, name = target.rpartition(".")
    if module.partition(".")[0] == "lcs_core":
        components = [known for known in lcs_core.__all__ if hasattr(getattr(lcs_core, known), "revision")]
        if name not in components:
            raise InputError(f"_target_ '{target}' is no algorithm or environment; {suggest(name, components)}")
        return getattr(lcs_core, name)
    names = vars(importlib.import_module(module))
    if not callable(names.get(name)):
        raise InputError(f"_target_ '{target}': {module} has no class or function {name}; {suggest(name, names)}")
    return names[name]
