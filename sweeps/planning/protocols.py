"""The group `protocol`. It has no default of its own: where no option is chosen, each algorithm's applies."""

import dataclasses
import itertools
import json
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from lcs_core import ContinuousProtocol, InputError
from lcs_core.adapters.python_agent import check_exploits, knows_modes
from lcs_core.errors import suggest
from lcs_core.parameters import fields_of
from lcs_core.training.protocol import PROTOCOLS, TrainingProtocol, protocol_values

from ..components import plugins
from ..components.factories import Variant, as_bad_input
from ..config.catalog import Catalog
from ..config.fields import coerce_all
from ..config.request import make, unknown_parameter
from ..config.values import Settings, count_of, values_of

FIELDS = {name: field for kind in PROTOCOLS.values() for name, field in fields_of(kind).items()}
_TARGETS = {f"lcs_core.{kind.__name__}": kind for kind in PROTOCOLS.values()}


class Option(NamedTuple):
    kind: type[TrainingProtocol]
    values: dict[str, Any]


class Protocols:
    """As in the other groups, a parameter applies to those of a grid's protocols that have it."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._applied: dict[str, bool] = {}
        self._checked: set[tuple[str, bool]] = set()

    def options(self, settings: Settings) -> list[Option]:
        choice = settings.get("protocol")
        return [] if choice is None else [self._option(name) for name in self._catalog.choices("protocol", choice)]

    def _option(self, name: str) -> Option:
        values = self._catalog.node("protocol", name)
        if (kind := _TARGETS.get(str(values.pop("_target_", None)))) is None:
            raise InputError(
                f"protocol={name} must build on one of {', '.join(PROTOCOLS)}: `defaults: [final, _self_]`"
            )
        for key in values.keys() - fields_of(kind):
            raise InputError(f"protocol={name} sets the unknown parameter '{key}'; {suggest(key, fields_of(kind))}")
        return Option(kind, values)

    def size(self, settings: Settings) -> int:
        """The most protocols that one algorithm can get."""
        each = [fields_of(option.kind) for option in self.options(settings)] or [FIELDS]
        return sum(math.prod(count_of(settings.get(f"protocol.{name}", 0)) for name in names) for names in each)

    def of(self, settings: Settings, default: TrainingProtocol) -> list[TrainingProtocol]:
        """Every combination, for an algorithm with this default."""
        given = {name: value for name in FIELDS if (value := settings.get(f"protocol.{name}", FIELDS)) is not FIELDS}
        found = []
        for kind, own in self.options(settings) or [Option(type(default), dataclasses.asdict(default))]:
            self._applied |= {name: name in fields_of(kind) or self._applied.get(name, False) for name in given}
            axes = {
                name: coerce_all(f"protocol.{name}", FIELDS[name], values_of(value))
                for name, value in (own | given).items()
                if name in fields_of(kind)
            }
            for values in itertools.product(*axes.values()):
                found.append(make("protocol", kind, dict(zip(axes, values, strict=True))))
        return found

    def unapplied(self, typed: set[str]) -> Iterator[str]:
        """A warning for each parameter of an experiment that no protocol had. A typed one is refused."""
        for name in (name for name, applied in self._applied.items() if not applied):
            owners = " or ".join(owner for owner, kind in PROTOCOLS.items() if name in fields_of(kind))
            if f"protocol.{name}" in typed or "protocol" not in typed:
                raise InputError(f"protocol.{name} needs protocol={owners}")
            yield f"The experiment's protocol.{name} is left out: it needs protocol={owners}"

    def review(self, algorithm: Variant, env: Variant, protocol: TrainingProtocol) -> Iterator[str]:
        """Refuse a plug-in that cannot play exploit episodes, and warn of one that cannot learn in them."""
        learns = bool(getattr(protocol, "learn", False))
        if algorithm.component.is_built_in or stored(protocol) is None or (algorithm.option, learns) in self._checked:
            return
        self._checked.add((algorithm.option, learns))
        with as_bad_input(f"algorithm={algorithm.option}"), plugins.importing_from(algorithm.pack, env.pack):
            agent = algorithm.instance.build(env.instance.spaces, 0)
            check_exploits(agent, algorithm.instance, protocol.name)
        if learns and not knows_modes(agent):
            yield (
                f"algorithm={algorithm.option} has no set_episode_mode(), so greedy() plays its exploit episodes, and "
                "it learns nothing in them"
            )


def check_parameter(key: str) -> None:
    if key.removeprefix("protocol.") not in FIELDS:
        raise unknown_parameter(key, "the protocol", FIELDS)


def stored(protocol: TrainingProtocol) -> str | None:
    """As a plan has it, and as it enters an id. The continuous one is None, as it was before there were others."""
    return None if isinstance(protocol, ContinuousProtocol) else json.dumps(protocol_values(protocol), sort_keys=True)
