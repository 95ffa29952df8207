"""What a user's compiled agent and a user's compiled environment share: features as numbers, and checks on state."""

import contextlib
import contextvars
import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Ints, Words
from ..errors import InputError
from ..jit import as_python, compiled, is_kernel
from ..primitives.bits import get_bit, set_bit
from ..spaces import Spaces

MAX_FEATURE_BITS = 62

_uncompiled = contextvars.ContextVar("uncompiled", default=False)


@compiled
class Codec(NamedTuple):
    """Between packed bits, which the engine's kernels use, and a number per feature, which a plug-in's do."""

    features: Ints
    widths: Ints

    def __deepcopy__(self, memo: object) -> "Codec":
        """A copy of its arrays could be written to, and kernels would be compiled again for that."""
        return self

    def unpack(self, words: Words, values: Ints) -> None:
        position = 0
        for feature in range(len(self.widths)):
            value = 0
            for _ in range(self.widths[feature]):
                value = 2 * value + get_bit(words, position)
                position += 1
            values[feature] = value

    def pack(self, values: Ints, words: Words) -> None:
        if len(values) != len(self.features):
            raise InputError("An observation must have one number for each of spaces.features")
        position = 0
        for feature in range(len(self.widths)):
            value = int(np.int64(values[feature]))
            if not 0 <= value < self.features[feature]:
                raise InputError("An observation does not fit spaces.features")
            for digit in range(self.widths[feature] - 1, -1, -1):
                set_bit(words, position, (value >> digit) & 1)
                position += 1


def codec_of(spaces: Spaces) -> Codec:
    if max(spaces.widths) > MAX_FEATURE_BITS:
        raise InputError(f"A compiled plug-in takes features of at most {MAX_FEATURE_BITS} bits")
    codec = Codec(np.array(spaces.features, np.int64), np.array(spaces.widths, np.int64))
    for array in codec:
        array.flags.writeable = False  # so that no saved file has them
    return codec


def has_kernel(state: object, name: str) -> bool:
    return isinstance(state, tuple) and is_kernel(getattr(type(state), name, None))


def check_state(state: Any, *methods: str) -> None:
    """Raise `InputError` unless it is a `@compiled` named tuple with these methods, and holds what kernels can."""
    owner = type(state).__name__
    for name in methods:
        if not has_kernel(state, name):
            raise InputError(f"{owner} must be a @compiled named tuple with the method {name}()")
    for field, value in zip(getattr(state, "_fields", range(len(state))), state, strict=True):
        if isinstance(value, tuple):
            check_state(value)
        elif (
            not isinstance(value, int | float | np.generic | np.ndarray) or np.asarray(value).dtype.kind not in "biufV"
        ):
            raise InputError(
                f"{owner}.{field} is a {type(value).__name__}. Compiled state holds only numbers, NumPy arrays of "
                "numbers, scalars(...), and named tuples of those"
            )


@contextlib.contextmanager
def uncompiled() -> Iterator[None]:
    """Within this block, new runs play compiled plug-ins as the Python that they are: for a debugger, or `print`."""
    token = _uncompiled.set(True)
    try:
        yield
    finally:
        _uncompiled.reset(token)


def runs_uncompiled() -> bool:
    return _uncompiled.get()


def in_python(state: Any) -> Any:
    """The same named tuple, whose own methods run as Python. So do the plug-in's, when these call them."""
    cls: Any = type(state)
    return python_class(cls)(*state)


@functools.cache
def python_class(cls: Any) -> Any:
    return type(cls.__name__, (cls,), {name: as_python(each) for name, each in vars(cls).items() if is_kernel(each)})
