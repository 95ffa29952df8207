"""Eight elements of an array as one value, which a kernel works on with the CPU's wide registers.

Lanes take `+`, `-`, `*`, `/`, `&`, `==` and `<=`, with other lanes or with a number, as NumPy arrays do. The bodies
here define the operations, and `intrinsics` emits the same arithmetic in the same order. So the bits of a result do
not depend on how wide the registers are.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

WIDTH = 8

LIST_ROOM = 2 * WIDTH
"""The entries after its list that `list_ones` may overwrite."""

_CACHE_LINE = 64

Lanes: TypeAlias = NDArray[Any]


def padded(size: int) -> int:
    """The least length from `size` on that is made of whole lanes."""
    return -(-size // WIDTH) * WIDTH


def zeros(length: int, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """For Python: an array that starts on a line of the CPU's cache, so that no lanes of it lie across two lines."""
    size = length * np.dtype(dtype).itemsize
    room = np.zeros(size + _CACHE_LINE, np.uint8)
    return np.ndarray(length, dtype, room, -room.__array_interface__["data"][0] % _CACHE_LINE)


def load(array: NDArray[Any], first: int) -> Lanes:
    return array[first : first + WIDTH].copy()


def store(array: NDArray[Any], first: int, lanes: Lanes) -> None:
    array[first : first + WIDTH] = lanes


def gather(array: NDArray[Any], indices: NDArray[np.uint32], first: int) -> Lanes:
    return array[indices[first : first + WIDTH]]


def scatter(array: NDArray[Any], indices: NDArray[np.uint32], first: int, lanes: Lanes) -> None:
    array[indices[first : first + WIDTH]] = lanes


def where(condition: Lanes, if_true: Lanes | float, if_false: Lanes | float) -> Lanes:
    return np.where(condition, if_true, if_false)


def count(condition: Lanes) -> int:
    return int(np.count_nonzero(condition))


def bits(condition: Lanes) -> np.uint64:
    """Bit i is set if lane i is true."""
    return np.uint64(np.packbits(condition, bitorder="little")[0])


def truncate(lanes: Lanes) -> Lanes:
    """Towards 0, for magnitudes below 2³¹."""
    return np.trunc(lanes)


def power_of_two(exponents: Lanes) -> Lanes:
    """For whole exponents from -1022 to 1023."""
    return np.ldexp(1.0, exponents.astype(np.int64))


def total(lanes: Lanes) -> float:
    """The sum of floats, by adding the upper half to the lower until one is left."""
    while len(lanes) > 1:
        lanes = lanes[: len(lanes) // 2] + lanes[len(lanes) // 2 :]
    return float(lanes[0])


def totals(eight: tuple[Lanes, ...]) -> Lanes:
    """The `total` of each, in far fewer instructions than one by one."""
    return np.array([total(lanes) for lanes in eight])


def list_ones(word: np.uint64, offset: int, array: NDArray[np.uint32], first: int) -> None:
    """Write `offset` + the position of each set bit into `array`, in rising order, from `first` on."""
    ones = [offset + position for position in range(64) if int(word) >> position & 1]
    array[first : first + len(ones)] = ones
