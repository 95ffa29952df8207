"""The built-ins' corrected defaults, as they bear on plug-ins that build a built-in in their own code."""

import functools
import io
import re
import zipfile
from collections.abc import Iterable
from typing import Any

from lcs_core.parameters import fields_of
from lcs_core.store.schema import Component, built_in_classes
from lcs_core.training.pairing import ASKS_PLUG_INS


@functools.cache
def corrected_defaults() -> dict[str, dict[str, Any]]:
    """By the name of each built-in class, and then of the parameter."""
    return {
        cls.__name__: {name: field.default for name, field in fields_of(cls).items() if field.is_corrected}
        for cls in built_in_classes().values()
    }


def all_corrections() -> list[str]:
    return sorted({ASKS_PLUG_INS}.union(*corrected_defaults().values()))


@functools.lru_cache(maxsize=64)
def corrections_in(pack: bytes) -> dict[str, Any]:
    """Those of the classes that a plug-in's source names. They can change its results, so they enter its id."""
    with zipfile.ZipFile(io.BytesIO(pack)) as archive:
        source = b"\n".join(archive.read(name) for name in archive.namelist() if name.endswith(".py"))
    names = {word.decode() for word in re.findall(rb"\b(\w+)\s*[(,)\n]", source)}
    return {name: value for cls, own in corrected_defaults().items() if cls in names for name, value in own.items()}


def unknown_to(components: Iterable[Component]) -> set[str]:
    """The corrections that are newer than a stored plug-in."""
    plug_ins = [part for part in components if not part.is_built_in]
    return {name for name in all_corrections() if any(name not in part.corrections for part in plug_ins)}
