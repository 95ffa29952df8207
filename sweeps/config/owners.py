"""Whose a parameter is, for the message about one that was given to another."""

from collections.abc import Iterator
from typing import Any

import lcs_core
from lcs_core import Budget, Record
from lcs_core.parameters import fields_of
from lcs_core.training.protocol import PROTOCOLS

from .cluster import Cluster
from .search import Search

SETTINGS: dict[str, Any] = {"budget": Budget, "record": Record, "cluster": Cluster, "search": Search}
"""The sections whose parameters are the same under every option."""


def owners_of(name: str) -> dict[str, list[str]]:
    """The built-in classes that have a parameter of this name, by their section."""
    owners: dict[str, list[str]] = {}
    for section, cls in _classes():
        if name in fields_of(cls):
            owners.setdefault(section, []).append(cls.__name__)
    return owners


def _classes() -> Iterator[tuple[str, Any]]:
    public = (getattr(lcs_core, name) for name in lcs_core.__all__)
    components = [cls for cls in public if hasattr(cls, "revision")]
    yield from (("algorithm", cls) for cls in components if hasattr(cls, "build"))
    yield from SETTINGS.items()
    yield from (("env", cls) for cls in components if not hasattr(cls, "build"))
    yield from (("protocol", cls) for cls in PROTOCOLS.values())
