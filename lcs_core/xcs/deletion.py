"""Deletion, by roulette over the whole population. It is repeated until the sum of the numerosities is N."""

import math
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
    tolerated: float  # 1 / δ
    # Working space.
    votes: Floats  # of one block
    borders: Floats  # 0, and then the running sum of the votes at the end of each block


def new_deletion(population_size: int, delta: float, capacity: int) -> Deletion:
    tolerated = 1 / delta if delta > 0 else math.inf
    return Deletion(population_size, tolerated, simd.zeros(BLOCK), np.zeros(capacity // BLOCK + 1))


@kernel
def _block_in_lanes(values: Floats, block: int) -> Lanes:
    """Eight sums, which between them hold a block's values."""
    first = block * BLOCK
    lower = simd.load(values, first) + simd.load(values, first + WIDTH)
    sums: Lanes = lower + (simd.load(values, first + 2 * WIDTH) + simd.load(values, first + 3 * WIDTH))
    return sums


@kernel
def mean_fitness(population: Population, blocks: int) -> float:
    sums = _block_in_lanes(population.fitness, 0)
    for block in range(1, blocks):
        sums = sums + _block_in_lanes(population.fitness, block)
    return float(simd.total(sums) / population.totals.numerosity)


@kernel
def votes_from(deletion: Deletion, population: Population, mean: float, first: int) -> Lanes:
    """The votes of eight slots. A vote is the size estimate × n. It is multiplied by mean / (F/n) if the experience is
    at least θ_del and F/n < δ × mean, where the mean is ΣF / Σn.

    The oracle is `NaiveXCS.vote` in tests/support/oracles/xcs.py.
    """
    crowding, penalty = simd.load(population.crowding, first), simd.load(population.weakness, first) * mean
    return simd.where(penalty <= deletion.tolerated, crowding, crowding * penalty)


@kernel
def delete_one(deletion: Deletion, population: Population, rng: Stream) -> None:
    """The roulette finds a block first, and then a slot in it."""
    blocks = (population.pool.counts.end + BLOCK - 1) // BLOCK
    mean, total = mean_fitness(population, blocks), 0.0
    for block in range(blocks):
        first = block * BLOCK
        lower = votes_from(deletion, population, mean, first) + votes_from(deletion, population, mean, first + WIDTH)
        first += 2 * WIDTH
        upper = votes_from(deletion, population, mean, first) + votes_from(deletion, population, mean, first + WIDTH)
        total += simd.total(lower + upper)
        deletion.borders[block + 1] = total

    point, block = rng.uniform() * total, 0
    for later in range(1, blocks):
        block += deletion.borders[later] <= point
    for first in range(0, BLOCK, WIDTH):
        simd.store(deletion.votes, first, votes_from(deletion, population, mean, block * BLOCK + first))
    place = sector_in_block(deletion.votes, deletion.borders[np.uint64(block) :], 0, BLOCK, point)
    change_numerosity(population, block * BLOCK + place, -1)
