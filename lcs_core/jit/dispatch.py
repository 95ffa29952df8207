"""From a kernel to the object that Python calls: its code is loaded from the cache, or else compiled and stored."""

import contextlib
import enum
import inspect
import re
import sys
from collections.abc import Callable
from typing import Any

import llvmlite  # type: ignore[import-untyped]
import numba
import numpy as np
from numba import types

from . import codegen, intrinsics  # noqa: F401 (importing `intrinsics` registers them)
from .cache import Entry, say_once
from .fingerprint import Fingerprint
from .loading import registry

_PLAIN = (types.Array, types.Record, types.Number, types.Boolean, types.NoneType, types.UnicodeType)
_SETTINGS = ("BOUNDSCHECK", "OPT", "DEBUGINFO_DEFAULT")


def make_dispatcher(kernel: Callable[..., Any]) -> Callable[..., Any]:
    """What runs `kernel` when Python calls it: machine code or, under `NUMBA_DISABLE_JIT=1`, its own body."""
    function: Callable[..., Any] = inspect.unwrap(kernel)
    if numba.config.DISABLE_JIT:
        return np.errstate(all="ignore")(function)  # machine code overflows and divides by zero in silence
    return codegen.dispatcher_of(function, lambda overload: _provide(kernel, overload))


def _provide(kernel: Callable[..., Any], overload: codegen.Overload) -> None:
    with registry.load():
        fingerprint = _fingerprint(kernel, overload)
        name = re.sub(r"[^\w.]", "", kernel.__qualname__, flags=re.ASCII)[-80:]
        entry = Entry(f"{name}-{fingerprint.digest()}", fingerprint.is_built_in)
        if not fingerprint.is_complete:
            say_once(f"Compiling {kernel.__qualname__}. It uses objects that cannot be compared, so it is not kept.")
            _compile(overload)
            return
        with entry.read_or_reserve() as code:
            if code is not None:
                with contextlib.suppress(ImportError, AttributeError):  # it names what this process cannot import
                    return overload.load(code, fingerprint.classes, entry.is_built_in)
            what = "the engine" if entry.is_built_in else "a plug-in"
            say_once(f"Compiling {what}. The result is kept in {entry.paths[0].parents[1]} for later commands.")
            _compile(overload)
            if (code := overload.dump(fingerprint.classes)) is not None:
                entry.write(code)


def _compile(overload: codegen.Overload) -> None:
    while registry.kernels:
        codegen.register(registry.kernels.pop())
    overload.compile()


def _fingerprint(kernel: Callable[..., Any], overload: codegen.Overload) -> Fingerprint:
    fingerprint = Fingerprint()
    fingerprint.add((sys.implementation.cache_tag, numba.__version__, llvmlite.__version__, np.__version__))
    fingerprint.add((overload.processor, *(str(getattr(numba.config, name)) for name in _SETTINGS)))
    fingerprint.add((kernel, *map(_describe, overload.argument_types)))
    return fingerprint


def _describe(kind: Any) -> Any:
    """Numba's name for a type leaves out the methods of a named tuple's class, and the values of an enumeration."""
    cls = getattr(kind, "instance_class", None)
    if isinstance(kind, types.BaseTuple):
        return (cls, *map(_describe, kind))
    if isinstance(cls, enum.EnumType):
        return cls
    return str(kind) if isinstance(kind, _PLAIN) else object()
