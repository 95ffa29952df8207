"""How code is marked for compilation. Numba itself is imported at the first call of a kernel."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from ..arrays import Scalars
from ..errors import InputError
from .loading import KERNEL_MARK, OUT_OF_LINE_MARK, PLUG_IN_MARK, registry

F = TypeVar("F", bound=Callable[..., Any])
C = TypeVar("C", bound=type)

RESERVED_FIELDS = ("data", "dtype")
"""Numba asks a record for these two attributes, so no field may hide them."""


def kernel(function: F) -> F:
    """Compile `function` when it is first called, from Python or from another kernel."""

    @functools.cache
    def dispatcher() -> Any:
        with registry.load():
            from .dispatch import make_dispatcher

            return make_dispatcher(entry)

    @functools.wraps(function)
    def entry(*args: Any) -> Any:
        return dispatcher()(*args)

    setattr(entry, KERNEL_MARK, True)
    registry.kernels.append(entry)
    return cast(F, entry)


def out_of_line(entry: F) -> F:
    """Above `@kernel`, for a long one that several places call: they share its code, which shortens compilation."""
    setattr(entry, OUT_OF_LINE_MARK, True)
    return entry


def plug_in_kernel(function: F) -> F:
    """A user's kernel. Other kernels call it compiled, with its indices checked; Python calls it as it is."""

    @functools.wraps(function)
    def entry(*args: Any, **keywords: Any) -> Any:
        return function(*args, **keywords)

    vars(entry).update({KERNEL_MARK: True, PLUG_IN_MARK: True})
    registry.kernels.append(entry)
    return cast(F, entry)


def compiled(cls: C) -> C:
    """Make each method of a named tuple a kernel, so that `state.act(...)` reads the same compiled and in Python."""
    for name, member in list(vars(cls).items()):
        if inspect.isfunction(member) and not name.startswith("_"):
            setattr(cls, name, kernel(member))
    return cls


def as_python(function: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel's own body, uncompiled, for arguments that are Python objects. What it calls stays compiled."""
    return cast(Callable[..., Any], inspect.unwrap(function))


class _Record(np.record):  # type: ignore[misc]
    """In Python as in a kernel, a field called `size` or `real` hides NumPy's attribute of that name."""

    # These two methods of a record look for nested records, at several times the cost.
    __getitem__ = np.void.__getitem__  # type: ignore[assignment]
    __getattribute__ = np.void.__getattribute__

    def __getattr__(self, name: str) -> Any:
        if name not in (self.dtype.names or ()):
            raise AttributeError(f"These scalars have no field '{name}'")
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def _field_before_attribute(name: str) -> property:
    return property(lambda self: self[name] if name in self.dtype.names else getattr(super(_Record, self), name))


for _name in dir(np.record):
    if not _name.startswith("_") and _name not in RESERVED_FIELDS:
        setattr(_Record, _name, _field_before_attribute(_name))


def scalars(**fields: type) -> Callable[[], Scalars]:
    """A maker of zeroed records with these fields: named numbers that a kernel can change in place."""
    for name in RESERVED_FIELDS:
        if name in fields:
            raise InputError(f"scalars() cannot have a field called '{name}'. Give it another name")
    dtype = np.dtype((_Record, np.dtype(list(fields.items()), align=True)))
    return lambda: np.zeros(1, dtype)[0]
