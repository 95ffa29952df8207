"""Which episodes of a run explore, which exploit, and which of them are scored."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from ..errors import InputError
from ..limits import MAX_EPISODES
from ..parameters import Parameters, fields_of, parameter, with_neutral_values, without_neutral_values

_LEARN = "Go on updating estimates in exploit episodes"


@dataclass(frozen=True, kw_only=True)
class TrainingProtocol(Parameters):
    """Base of the three protocols. The episode loop knows no others."""

    name: ClassVar[str]


@dataclass(frozen=True, kw_only=True)
class ContinuousProtocol(TrainingProtocol):
    """The agent explores and learns in every episode, and all are scored (Wilson 1994). It has no parameters."""

    name: ClassVar[str] = "continuous"


@dataclass(frozen=True, kw_only=True)
class AlternateProtocol(TrainingProtocol):
    """Each explore episode is followed by an exploit episode, and those are scored (Wilson 1995).

    Args:
        learn: Whether the agent goes on updating its estimates in exploit episodes.

    Raises:
        InputError: A value has the wrong type.
    """

    name: ClassVar[str] = "alternate"

    learn: bool = parameter(True, _LEARN)


@dataclass(frozen=True, kw_only=True)
class FinalProtocol(TrainingProtocol):
    """The budget is followed by exploit episodes, and those are scored (Bull and Hurst 2002).

    Args:
        exploit_episodes: How many.
        learn: Whether the agent goes on updating its estimates in them.

    Raises:
        InputError: A value has the wrong type, or is outside its range.
    """

    name: ClassVar[str] = "final"

    exploit_episodes: int = parameter(2_000, "Exploit episodes after the budget", low=1, high=MAX_EPISODES)
    learn: bool = parameter(True, _LEARN)


PROTOCOLS = {kind.name: kind for kind in (ContinuousProtocol, AlternateProtocol, FinalProtocol)}


def protocol_for(algorithm: object, protocol: TrainingProtocol | None = None) -> TrainingProtocol:
    """`protocol`, or else the algorithm's `default_protocol`, or else the continuous one."""
    if protocol is None:
        # An algorithm may use that name for something of its own.
        default = getattr(algorithm, "default_protocol", None)
        protocol = default if isinstance(default, TrainingProtocol) else ContinuousProtocol()
    if type(protocol) not in PROTOCOLS.values():
        known = ", ".join(f"{kind.__name__}()" for kind in PROTOCOLS.values())
        raise InputError(f"protocol must be one of {known}, not {protocol!r}")
    return protocol


def protocol_values(protocol: TrainingProtocol) -> dict[str, Any]:
    """Its name and parameters, for a file or an id."""
    return {"name": protocol.name} | without_neutral_values(fields_of(type(protocol)), asdict(protocol))


def protocol_from(values: Mapping[str, Any]) -> TrainingProtocol:
    """The protocol that `protocol_values` gave these for."""
    parameters = dict(values)
    if (name := parameters.pop("name")) not in PROTOCOLS:
        raise InputError(f"This version has no protocol '{name}'")
    return PROTOCOLS[name](**with_neutral_values(fields_of(PROTOCOLS[name]), parameters))
