"""Deletion, by roulette over the whole population. It is repeated until the sum of the numerosities is N."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..jit import kernel, simd
from ..jit.simd import WIDTH, Lanes
from ..primitives.rng import Stream
from ..primitives.roulette import sector_in_block
from .population import BLOCK, Population, change_numerosity


class Deletion(NamedTuple):
    population_size: int
    delta: float
    # Working space.
    votes: Floats
    block_ends: Floats  # the running sum of the votes, at the end of each block


def new_deletion(population_size: int, delta: float, capacity: int) -> Deletion:
    return Deletion(population_size, delta, simd.zeros(capacity), np.zeros(capacity // BLOCK))


@kernel
def _block_in_lanes(values: Floats, block: int) -> Lanes:
    """Eight sums, which between them hold a block's values."""
    first = block * BLOCK
    lower = simd.load(values, first) + simd.load(values, first + WIDTH)
    sums: Lanes = lower + (simd.load(values, first + 2 * WIDTH) + simd.load(values, first + 3 * WIDTH))
    return sums


@kernel
def _mean_fitness(population: Population, blocks: int) -> float:
    sums = _block_in_lanes(population.fitness, 0)
    for block in range(1, blocks):
        sums = sums + _block_in_lanes(population.fitness, block)
    return float(simd.total(sums) / population.totals.numerosity)


@kernel
def cast_votes(deletion: Deletion, population: Population) -> int:
    """A vote is the size estimate × n. It is multiplied by mean / (F/n) if the experience is at least θ_del and
    F/n < δ × mean, where the mean is ΣF / Σn. Return the number of blocks in use.

    The oracle is `NaiveXCS.vote` in tests/support/oracles/xcs.py.
    """
    blocks = (population.pool.counts.end + BLOCK - 1) // BLOCK
    mean, total = _mean_fitness(population, blocks), 0.0
    tolerated = 1 / deletion.delta if deletion.delta > 0 else np.inf
    for block in range(blocks):
        for group in range(BLOCK // WIDTH):
            first = block * BLOCK + group * WIDTH
            penalty = simd.load(population.weakness, first) * mean
            votes = simd.load(population.crowding, first) * simd.where(penalty <= tolerated, 1.0, penalty)
            simd.store(deletion.votes, first, votes)
        total += simd.total(_block_in_lanes(deletion.votes, block))
        deletion.block_ends[block] = total
    return int(blocks)


@kernel
def delete_one(deletion: Deletion, population: Population, rng: Stream) -> None:
    blocks = cast_votes(deletion, population)
    point, block = rng.uniform() * deletion.block_ends[blocks - 1], 0
    for earlier in range(blocks - 1):
        block += deletion.block_ends[earlier] <= point
    change_numerosity(population, sector_in_block(deletion.votes, deletion.block_ends, block, BLOCK, point), -1)
