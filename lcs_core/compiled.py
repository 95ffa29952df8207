"""For an agent, an environment or a stage of ZCS of your own that runs in the compiled loop. See docs/compiled.md."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from . import jit
from .adapters.plug_in_agent import observation_table
from .adapters.plug_in_state import uncompiled
from .envs.plug_in import CompiledTask
from .errors import InputError
from .primitives.rng import Purpose, Stream, stream
from .xcs.variants.stages import xcs_with
from .zcs.variant import zcs_with

__all__ = [
    "CompiledTask",
    "compiled",
    "observation_table",
    "random_stream",
    "scalars",
    "uncompiled",
    "xcs_with",
    "zcs_with",
]

_T = TypeVar("_T", bound=Callable[..., Any])

# Only Python calls these, and they make Python objects. Every named tuple has the last two.
_STAY_PYTHON = ("rules", "metrics", "diagnostics", "explain_choice", "_asdict", "_replace")


def compiled(definition: _T) -> _T:
    """Let the compiled loop call a function, or the methods of a `typing.NamedTuple`. From Python they stay Python.

    Args:
        definition: The function or class. Its code works on numbers and on arrays that exist already.

    Returns:
        It, marked.

    Raises:
        InputError: It is neither a function nor a named tuple's class.
    """
    if inspect.isfunction(definition):
        return jit.plug_in_kernel(definition)
    if not (isinstance(definition, type) and issubclass(definition, tuple) and hasattr(definition, "_fields")):
        raise InputError(f"@compiled goes on a function or a subclass of typing.NamedTuple, not on {definition!r}")
    for name, member in list(vars(definition).items()):
        if inspect.isfunction(member) and not name.startswith("__") and name not in _STAY_PYTHON:
            setattr(definition, name, jit.plug_in_kernel(member))
    return definition


def scalars(**values: bool | int | float) -> Any:
    """Named numbers that compiled code can change, as it cannot change a named tuple's own fields.

    Args:
        values: Each one's first value, whose type it keeps: write 0.0 for one that will hold fractions.

    Returns:
        A record whose numbers are read and set as attributes.

    Raises:
        InputError: There is no value, one is no number, or one is called `data` or `dtype`.
    """
    kinds = {name: np.asarray(value).dtype for name, value in values.items() if np.isscalar(value)}
    if not values or not all(name in kinds and kinds[name].kind in "biuf" for name in values):
        raise InputError(f"scalars() takes numbers by name, as in scalars(steps=0, total=0.0), not {values}")
    record = jit.scalars(**{name: kind.type for name, kind in kinds.items()})()
    for name, value in values.items():
        record[name] = value
    return record


def random_stream(seed: int) -> Stream:
    """The engine's generator, which gives the same numbers on every machine.

    Args:
        seed: The one that `build` or `world` was given.

    Returns:
        A stream whose `uniform()` is in [0, 1), and whose `below(n)` is a whole number in [0, n).
    """
    return stream(seed, Purpose.AGENT)
