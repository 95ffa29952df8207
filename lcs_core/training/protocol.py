"""Which episodes of a run explore, which exploit, and which of them are scored."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from ..abilities import AlgorithmAbilities
from ..errors import InputError
from ..limits import MAX_EPISODES
from ..parameters import Parameters, fields_of, parameter, with_neutral_values, without_neutral_values

_LEARN = "Go on updating estimates in exploit episodes"
_COVER = "Cover in exploit episodes; by default, as protocol.learn"


@dataclass(frozen=True, kw_only=True)
class TrainingProtocol(Parameters):
    """Base of the three protocols. The episode loop knows no others."""

    name: ClassVar[str]

    condense_after: int | None = parameter(
        None, "After so many explore episodes, the GA only reproduces", low=1, high=MAX_EPISODES, neutral=True
    )


@dataclass(frozen=True, kw_only=True)
class ContinuousProtocol(TrainingProtocol):
    """The agent explores and learns in every episode, and all are scored (Wilson 1994).

    Args:
        condense_after: The explore episodes after which the GA only reproduces, without crossover or mutation.

    Raises:
        InputError: A value has the wrong type, or is outside its range.
    """

    name: ClassVar[str] = "continuous"


class ExploitingProtocol(TrainingProtocol):
    """Base of the protocols with exploit episodes.

    A `cover` that was not given stays None, so that it follows `learn` through `dataclasses.replace` and a sweep's
    overrides. Two protocols that play the same episodes are equal, whether or not it was given.
    """

    learn: bool
    cover: bool | None

    @property
    def covers(self) -> bool:
        """Whether the agent covers in exploit episodes."""
        return self.learn if self.cover is None else self.cover

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ExploitingProtocol) and protocol_values(self) == protocol_values(other)

    def __hash__(self) -> int:
        return hash(tuple(protocol_values(self).items()))


@dataclass(frozen=True, kw_only=True, eq=False)
class AlternateProtocol(ExploitingProtocol):
    """Each explore episode is followed by an exploit episode, and those are scored (Wilson 1995).

    Args:
        learn: Whether the agent goes on updating its estimates in exploit episodes.
        cover: Whether it covers in them. By default, only if it learns. One that does not cover takes a uniform action
            where nothing matches.
        condense_after: The explore episodes after which the GA only reproduces, without crossover or mutation.

    Raises:
        InputError: A value has the wrong type.
    """

    name: ClassVar[str] = "alternate"

    learn: bool = parameter(True, _LEARN)
    cover: bool | None = parameter(None, _COVER, when_absent=True)


@dataclass(frozen=True, kw_only=True, eq=False)
class FinalProtocol(ExploitingProtocol):
    """The budget is followed by exploit episodes, and those are scored (Bull and Hurst 2002).

    Args:
        exploit_episodes: How many.
        learn: Whether the agent goes on updating its estimates in them.
        cover: Whether it covers in them. By default, only if it learns. One that does not cover takes a uniform action
            where nothing matches.
        condense_after: The explore episodes after which the GA only reproduces, without crossover or mutation.

    Raises:
        InputError: A value has the wrong type, or is outside its range.
    """

    name: ClassVar[str] = "final"

    exploit_episodes: int = parameter(2_000, "Exploit episodes after the budget", low=1, high=MAX_EPISODES)
    learn: bool = parameter(True, _LEARN)
    cover: bool | None = parameter(None, _COVER, when_absent=True)


PROTOCOLS = {kind.name: kind for kind in (ContinuousProtocol, AlternateProtocol, FinalProtocol)}


def protocol_for(algorithm: object, protocol: TrainingProtocol | None = None) -> TrainingProtocol:
    """`protocol`, or else the algorithm's `default_protocol`, or else the continuous one."""
    if protocol is None:
        protocol = AlgorithmAbilities.of(algorithm).default_protocol or ContinuousProtocol()
    if type(protocol) not in PROTOCOLS.values():
        known = ", ".join(f"{kind.__name__}()" for kind in PROTOCOLS.values())
        raise InputError(f"protocol must be one of {known}, not {protocol!r}")
    return protocol


def protocol_values(protocol: TrainingProtocol) -> dict[str, Any]:
    """Its name and parameters, for a file or an id."""
    fields = fields_of(type(protocol))
    values = {name: getattr(protocol, name) for name in fields}
    if isinstance(protocol, ExploitingProtocol):
        values["cover"] = protocol.covers
    return {"name": protocol.name} | without_neutral_values(fields, values)


def full_protocol_values(values: Mapping[str, Any]) -> dict[str, Any]:
    """What `protocol_values` gave, with the neutral values that it left out. A later version's protocol has none."""
    kind = PROTOCOLS.get(values["name"])
    return with_neutral_values(fields_of(kind) if kind else {}, values)


def protocol_from(values: Mapping[str, Any]) -> TrainingProtocol:
    """The protocol that `protocol_values` gave these for."""
    parameters = full_protocol_values(values)
    if (name := parameters.pop("name")) not in PROTOCOLS:
        raise InputError(f"This version has no protocol '{name}'")
    return PROTOCOLS[name](**parameters)
