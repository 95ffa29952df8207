"""The disjoint parts into which a sweep is cut, so that writers that never meet can compute it together.

Stored files are named for their share, so this rule is part of the format and may never change. With N shares, a
configuration's seeds are taken in blocks of N: 0 to N - 1, N to 2N - 1, and so on. Each block is dealt out like cards,
one seed to each share, starting at a share that a hash of the configuration's id and the block's number chooses.
"""

import hashlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .schema import Planned

MAX_SHARES = 1_000_000

_MASK = 2**64 - 1


class Share(NamedTuple):
    """Part `number` of `parts`, from 0 to `parts` - 1."""

    number: int
    parts: int

    def __str__(self) -> str:
        return f"{self.number}/{self.parts}"

    @property
    def tag(self) -> str:
        """What the names of its files end in."""
        return "" if self == WHOLE else f".{self.number}of{self.parts}"

    def may_overlap(self, other: "Share") -> bool:
        return self.parts != other.parts or self == other

    def holds(self, config_id: str, seeds: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Which of these runs are in this share."""
        inside: NDArray[np.bool_] = shares_of(config_id, seeds, self.parts) == self.number
        return inside

    def seeds_of(self, config: Planned) -> Iterator[int]:
        """The planned seeds that are in this share, in rising order. The others' are not looked at."""
        if self == WHOLE:
            yield from config.seeds
            return
        key = _key(config.config_id)
        for start, stop in config.seeds.stretches:
            for block in range(start // self.parts, (stop - 1) // self.parts + 1):
                seed = block * self.parts + (self.number - _hash(key, block)) % self.parts
                if start <= seed < stop:
                    yield seed

    def size_of(self, config: Planned) -> int:
        """How many of the planned seeds are in this share."""
        if self == WHOLE:
            return config.seeds.count
        blocks, ends = _dealt(config, self.parts)
        return blocks + sum((self.number - first) % self.parts < length for first, length in ends)


WHOLE = Share(0, 1)


def shares_of(config_id: str, seeds: NDArray[np.int64], parts: int) -> NDArray[np.int64]:
    """The number of each run's share."""
    blocks, places = np.divmod(seeds.astype(np.uint64), parts)
    numbers: NDArray[np.int64] = ((_hash(_key(config_id), blocks) % parts + places) % parts).astype(np.int64)
    return numbers


def sizes_of(configs: list[Planned], parts: int) -> NDArray[np.int64]:
    """How many planned runs each share has."""
    steps = np.zeros(2 * parts, np.int64)  # twice round the table, so that no deal wraps
    everyone = 0
    for config in configs:
        blocks, ends = _dealt(config, parts)
        everyone += blocks
        for first, length in ends:
            steps[first] += 1
            steps[first + length] -= 1
    sizes: NDArray[np.int64] = everyone + steps.cumsum().reshape(2, parts).sum(axis=0)
    return sizes


def _dealt(config: Planned, parts: int) -> tuple[int, list[tuple[int, int]]]:
    """The number of whole blocks; and for each piece of a block, the share of its first seed and its length."""
    key, blocks, ends = _key(config.config_id), 0, []
    for start, stop in config.seeds.stretches:
        head = min(stop, start + -start % parts)
        tail = max(head, stop - stop % parts)
        blocks += (tail - head) // parts
        for low, high in ((start, head), (tail, stop)):
            if low < high:
                ends.append(((_hash(key, low // parts) + low) % parts, high - low))
    return blocks, ends


def _key(config_id: str) -> int:
    return int.from_bytes(hashlib.sha256(config_id.encode()).digest()[:8], "big")


def _hash(key: int, block: Any) -> Any:
    """SplitMix64, alike on a Python integer and on an array of uint64."""
    bits = (key + block * 0x9E3779B97F4A7C15) & _MASK
    bits = ((bits ^ bits >> 30) * 0xBF58476D1CE4E5B9) & _MASK
    bits = ((bits ^ bits >> 27) * 0x94D049BB133111EB) & _MASK
    return bits ^ bits >> 31
