"""The format of a result folder, for its reader and its writer alike. docs/store.md describes it.

A released format never changes. Whatever would change it raises FORMAT, and the reader keeps the old one. The
tables' columns are in `table_schemas`, so that describing a configuration needs no Arrow.
"""

import functools
import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import lcs_core

from ..parameters import fields_of, with_neutral_values
from ..settings import Record
from ..training.protocol import full_protocol_values
from .seeds import Seeds

FORMAT = 3

MARKER = "store.json"
ASSETS = "assets"
MAP_SOURCE = "map:"  # among a plan's sources, before the path of an environment's input file
SHARES = "shares"
METADATA_KEY = b"lcs"

COMPANIONS = ("curves", "populations")
"""The tables whose files share the name of a file of `runs`, and count only while that file exists."""

FILE_NAME = re.compile(
    r"(?P<kind>part|failed|plan)-(?P<checksum>[0-9a-f]{20})(\.(?P<share>\d{1,7})of(?P<parts>\d{1,7}))?\.parquet"
)
SHARES_NAME = re.compile(r"(?P<plan>[0-9a-f]{20})-(?P<parts>[1-9]\d{0,6})\.json")


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]


@functools.cache
def built_in_classes() -> dict[str, Any]:
    """The engine's algorithms and environments, by their targets."""
    public = {f"lcs_core.{name}": getattr(lcs_core, name) for name in lcs_core.__all__}
    return {target: cls for target, cls in public.items() if hasattr(cls, "revision")}


class Component(NamedTuple):
    """An algorithm or an environment as a plan stores it: enough to describe it, and to build it again."""

    label: str
    target: str  # the class or function to call with the parameters
    revision: str
    parameters: dict[str, Any]  # one that is `stored` is the checksum of the asset that holds its text
    code: str | None = None  # the checksum of the asset that holds a plug-in's source
    path: str | None = None  # the file that the task was read from
    corrections: Sequence[str] = ()  # of a plug-in: the built-ins' corrected defaults that held when it was planned
    stored: Sequence[str] = ()  # the parameters that an environment's `input_files` fill, the task's own first
    other_paths: Sequence[tuple[str, str]] = ()  # the key and the path of each further one of those files

    @property
    def is_built_in(self) -> bool:
        return self.target in built_in_classes() and self.code is None

    @property
    def stored_assets(self) -> dict[str, str]:
        """The file name under ASSETS of each stored parameter."""
        return {name: f"{self.parameters[name]}.txt" for name in self.stored}

    @property
    def code_revision(self) -> str:
        return self.revision.partition(" ")[0]

    @property
    def named_files(self) -> dict[str, str]:
        """The checksum of each file that its arguments name. They follow the code's revision, as JSON."""
        return dict(json.loads(self.revision.partition(" ")[2] or "{}"))

    @property
    def assets(self) -> list[str]:
        """File names under ASSETS."""
        return [*self.stored_assets.values(), *([f"{self.code}.zip"] if self.code else [])]

    def to_json(self) -> str:
        return json.dumps(self._asdict())

    @classmethod
    def from_json(cls, text: str) -> "Component":
        values = json.loads(text)
        before_format_3 = {"stored": ["cells"]} if values["target"] == "lcs_core.GridWorld" else {}
        return cls(**before_format_3 | values)


class Planned(NamedTuple):
    """One configuration of a plan, as a file of `plans` has it."""

    config_id: str
    algorithm: str
    env: str
    budget: str
    record: str
    measure: str
    seeds: Seeds
    algorithm_option: str | None = None
    env_option: str | None = None
    algorithm_declarations: str | None = None
    env_declarations: str | None = None
    protocol: str | None = None

    @property
    def components(self) -> tuple[Component, Component]:
        return Component.from_json(self.algorithm), Component.from_json(self.env)


def joined(configs: Iterable[Planned]) -> dict[str, Planned]:
    """By id: each configuration under its first labels, with all of its seeds."""
    found: dict[str, Planned] = {}
    for new in configs:
        if (first := found.setdefault(new.config_id, new)) is not new:
            # A plan of format 1 has no options or declarations, and a later one may bring them.
            known = (later if value is None else value for value, later in zip(first, new, strict=True))
            found[new.config_id] = Planned._make(known)._replace(seeds=first.seeds | new.seeds)
    return found


def flat_parameters(
    algorithm: Component,
    env: Component,
    budget: Mapping[str, Any],
    record: Mapping[str, Any],
    protocol: str | None = None,
) -> dict[str, Any]:
    """Every setting under its name on the command line, such as "algorithm.tau". `protocol` is as a plan has it."""
    origin = ({"path": env.path} if env.path else {}) | dict(env.other_paths)
    record = with_neutral_values(fields_of(Record), record)
    groups = {"algorithm": algorithm.parameters, "env": env.parameters | origin, "budget": budget, "record": record}
    flat = {f"{group}.{name}": value for group, values in groups.items() for name, value in values.items()}
    if protocol:
        values = full_protocol_values(json.loads(protocol))
        flat |= {"protocol": values.pop("name")} | {f"protocol.{name}": value for name, value in values.items()}
    return flat
