"""Roulette wheels. Sectors lie in the order of their indices."""

from typing import NamedTuple

import numpy as np

from ..jit import Floats, kernel
from ..rng import Stream

BLOCK = 16


class Wheel(NamedTuple):
    """Room for a roulette over the whole population, which finds a block of 16 first and then a place in it."""

    weights: Floats  # padded with zeros to whole blocks
    block_sums: Floats
    block_ends: Floats  # the running sum of `block_sums`


def padded(size: int) -> int:
    return -(-size // BLOCK) * BLOCK


def new_wheel(size: int) -> Wheel:
    blocks = padded(size) // BLOCK
    return Wheel(np.zeros(padded(size)), np.zeros(blocks), np.zeros(blocks))


@kernel
def sector_at(ends: Floats, count: int, point: float) -> int:
    """The sector that holds `point`, among `count` whose running sums are `ends`. Counting needs no branch."""
    sector = 0
    for index in range(count - 1):
        sector += ends[index] <= point
    return sector


@kernel
def spin(ends: Floats, count: int, rng: Stream) -> int:
    return sector_at(ends, count, rng.uniform() * ends[count - 1])


@kernel
def _sum_of_four(weights: Floats, first: np.uint64) -> float:
    return float(
        (weights[first] + weights[first + np.uint64(1)])
        + (weights[first + np.uint64(2)] + weights[first + np.uint64(3)])
    )


@kernel
def _sum_of_block(weights: Floats, block: int) -> float:
    """Pairwise, so that the additions do not wait for each other."""
    first = np.uint64(block * BLOCK)
    return (_sum_of_four(weights, first) + _sum_of_four(weights, first + np.uint64(4))) + (
        _sum_of_four(weights, first + np.uint64(8)) + _sum_of_four(weights, first + np.uint64(12))
    )


@kernel
def _accumulate(wheel: Wheel) -> float:
    total = 0.0
    for block in range(len(wheel.block_sums)):
        total += wheel.block_sums[block]
        wheel.block_ends[block] = total
    return total


@kernel
def load(wheel: Wheel, weights: Floats) -> float:
    """Prepare for `spin_loaded` over these padded weights, and return their total."""
    for block in range(len(wheel.block_sums)):
        wheel.block_sums[block] = _sum_of_block(weights, block)
    return _accumulate(wheel)


@kernel
def spin_loaded(wheel: Wheel, weights: Floats, rng: Stream) -> int:
    blocks = len(wheel.block_ends)
    point = rng.uniform() * wheel.block_ends[blocks - 1]
    block = sector_at(wheel.block_ends, blocks, point)
    reached = wheel.block_ends[block - 1] if block > 0 else 0.0
    index = block * BLOCK
    for offset in range(BLOCK - 1):
        reached += weights[np.uint64(block * BLOCK + offset)]
        index += reached <= point
    while weights[index] == 0:  # rounding can carry the point past the block's last sector
        index -= 1
    return index


@kernel
def take_out(wheel: Wheel, index: int) -> None:
    """Remove a sector of the wheel's own weights. Subtracting would lose the rest where that one dwarfs them."""
    wheel.weights[index] = 0.0
    wheel.block_sums[index // BLOCK] = _sum_of_block(wheel.weights, index // BLOCK)
    _accumulate(wheel)
