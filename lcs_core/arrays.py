"""The types of the arrays that kernels work on."""

import math
import mmap
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Words: TypeAlias = NDArray[np.uint64]
Bytes: TypeAlias = NDArray[np.uint8]
Slots: TypeAlias = NDArray[np.uint32]  # indices: unsigned, so that Numba emits no test for negative ones
Records: TypeAlias = Any  # a structured array: `records[slot].field` in a kernel, `records["field"]` in Python
Scalars: TypeAlias = Any  # what `jit.scalars` returns


def reserved_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """For room that is seldom filled. Its pages cost nothing until they are written, while `np.zeros` may clear all."""
    pages = mmap.mmap(-1, math.prod(shape) * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY)
    return np.ndarray(shape, dtype, pages)
