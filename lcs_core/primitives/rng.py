"""The random streams: xoshiro256** (Blackman and Vigna), which gives the same bits on every machine."""

import functools
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..arrays import Scalars
from ..jit import compiled, kernel, scalars

_state = scalars(a=np.uint64, b=np.uint64, c=np.uint64, d=np.uint64)


class Purpose(IntEnum):
    """Each use of a seed has a stream of its own, so that one use never shifts another."""

    AGENT = 0
    ENVIRONMENT = 1
    EVALUATION = 2
    NOISE = 3


@kernel
def _rotate(word: np.uint64, by: int) -> np.uint64:
    return (word << np.uint64(by)) | (word >> np.uint64(64 - by))


@compiled
class Stream(NamedTuple):
    """A seeded source of random numbers. Every method takes exactly one word from it."""

    state: Scalars

    def word(self) -> np.uint64:
        """64 random bits."""
        s = self.state
        result = _rotate(s.b * np.uint64(5), 7) * np.uint64(9)
        shifted = s.b << np.uint64(17)
        s.c ^= s.a
        s.d ^= s.b
        s.b ^= s.c
        s.a ^= s.d
        s.c ^= shifted
        s.d = _rotate(s.d, 45)
        return result

    def uniform(self) -> float:
        """A number in [0, 1)."""
        return float(np.int64(self.word() >> np.uint64(11))) * 2.0**-53

    def below(self, n: int) -> int:
        """A whole number in [0, n)."""
        return int(self.uniform() * n)


@functools.lru_cache(maxsize=4096)  # a sweep's configurations share their seeds
def _seed_words(seed: int, purpose: Purpose) -> tuple[int, ...]:
    return tuple(np.random.SeedSequence(seed, spawn_key=(int(purpose),)).generate_state(4, np.uint64).tolist())


def stream(seed: int, purpose: Purpose) -> Stream:
    state = _state()
    state["a"], state["b"], state["c"], state["d"] = _seed_words(seed, purpose)
    return Stream(state)


def derive_seed(seed: int, purpose: Purpose) -> int:
    """A 32-bit seed for code with its own generator, which would echo the agent's if both were given `seed`."""
    return _seed_words(seed, purpose)[0] >> 32
