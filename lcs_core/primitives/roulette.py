"""Roulette wheels. Sectors lie in the order of their indices."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..jit import kernel, simd
from ..jit.simd import WIDTH
from .rng import Stream

BLOCK = 2 * WIDTH


class Wheel(NamedTuple):
    """Room for a roulette over the whole population, which finds a block of 16 first and then a place in it."""

    weights: Floats  # padded with zeros to whole blocks, and one more that is no sector
    block_sums: Floats
    borders: Floats  # 0 and then the running sum of `block_sums`, padded with infinity to whole lanes


def padded(size: int) -> int:
    return -(-size // BLOCK) * BLOCK


def new_wheel(size: int) -> Wheel:
    blocks = padded(size) // BLOCK
    borders = simd.zeros(simd.padded(blocks + 1))
    borders[blocks + 1 :] = math.inf
    return Wheel(simd.zeros(padded(size) + 1), simd.zeros(blocks), borders)


@kernel
def spin(ends: Floats, count: int, rng: Stream) -> int:
    """Draw one of `count` sectors, whose running sums are `ends`."""
    point = rng.uniform() * ends[count - 1]
    for sector in range(count - 1):
        if ends[sector] > point:
            return sector
    return count - 1


@kernel
def _folded(weights: Floats, block: int) -> simd.Lanes:
    return simd.load(weights, block * BLOCK) + simd.load(weights, block * BLOCK + WIDTH)


@kernel
def load(wheel: Wheel, weights: Floats) -> float:
    """Prepare for `spin_loaded` over these padded weights, and return their total."""
    total, blocks = 0.0, len(wheel.block_sums)
    for group in range(blocks // WIDTH):
        first = group * WIDTH
        folded = (
            _folded(weights, first),
            _folded(weights, first + 1),
            _folded(weights, first + 2),
            _folded(weights, first + 3),
            _folded(weights, first + 4),
            _folded(weights, first + 5),
            _folded(weights, first + 6),
            _folded(weights, first + 7),
        )
        simd.store(wheel.block_sums, first, simd.totals(folded))
        for offset in range(WIDTH):
            total += wheel.block_sums[np.uint64(first + offset)]
            wheel.borders[np.uint64(first + offset + 1)] = total
    for block in range(blocks - blocks % WIDTH, blocks):
        wheel.block_sums[block] = weight = simd.total(_folded(weights, block))
        total += weight
        wheel.borders[np.uint64(block + 1)] = total
    return total


@kernel
def inverted(values: simd.Lanes) -> simd.Lanes:
    """1 / value, and 0 for the padding."""
    return simd.where(values == 0.0, 0.0, 1.0 / values)


@kernel
def load_inverses(wheel: Wheel, values: Floats) -> None:
    """As `load`, for the wheel's own weights, which become 1 / value. It is one pass, to add while the CPU divides."""
    total = 0.0
    for block in range(len(wheel.block_sums)):
        for first in (block * BLOCK, block * BLOCK + WIDTH):
            simd.store(wheel.weights, first, inverted(simd.load(values, first)))
        wheel.block_sums[block] = weight = simd.total(_folded(wheel.weights, block))
        total += weight
        wheel.borders[np.uint64(block + 1)] = total


@kernel
def sector_in_block(weights: Floats, borders: Floats, block: int, width: int, point: float) -> int:
    """Count the sectors that end before the point. Stopping at the right one would be a mispredicted branch.

    `borders[block]` is the sum of the weights before that block.
    """
    reached, sector = borders[np.uint64(block)], block * width
    for offset in range(width - 1):
        reached += weights[np.uint64(block * width + offset)]
        sector += reached <= point
    while weights[np.uint64(sector)] == 0:  # rounding can carry the point past the block's last sector
        sector -= 1
    return sector


@kernel
def spin_loaded(wheel: Wheel, weights: Floats, rng: Stream) -> int:
    """Draw sector j with probability weights[j] / Σ weights: the first whose running sum passes a uniform point.

    The oracle is `Chance.roulette` in tests/support/oracles/zcs_chance.py.
    """
    point, block = rng.uniform() * wheel.borders[np.uint64(len(wheel.block_sums))], -1
    for group in range(len(wheel.borders) >> 3):
        block += simd.count(simd.load(wheel.borders, group * WIDTH) <= point)
    return sector_in_block(weights, wheel.borders, block, BLOCK, point)


@kernel
def take_out(wheel: Wheel, index: int) -> None:
    """Remove a sector of the wheel's own weights. Subtracting would lose the rest where that one dwarfs them."""
    wheel.weights[np.uint64(index)] = 0.0
    changed = np.uint64(index) // np.uint64(BLOCK)
    wheel.block_sums[changed] = simd.total(_folded(wheel.weights, int(np.int64(changed))))
    total = wheel.borders[changed]
    for block in range(changed, np.uint64(len(wheel.block_sums))):
        total += wheel.block_sums[block]
        wheel.borders[block + np.uint64(1)] = total
