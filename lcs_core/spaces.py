"""What an agent sees and can do, and how an observation becomes a string of bits."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from .arrays import Words
from .errors import InputError
from .limits import MAX_ACTIONS, MAX_INPUT_BITS

Observation: TypeAlias = tuple[int, ...]

FULL_REWARD = 1000.0
"""What food and a right answer pay, and what the algorithms' defaults suit."""

NO_ACTION = -1
"""The null action: a step passes, the environment is not touched, and the reward is 0."""


@dataclass(frozen=True)
class Spaces:
    """What an agent can see and do in an environment. An observation has one whole number per feature.

    As bits, each feature is written in binary, highest digit first, in as few digits as its values need. Kernels
    take those bits packed: bit i of the string is bit i % 64 of word i // 64.

    Args:
        features: The number of values of each feature. Feature i runs from 0 to `features[i] - 1`.
        actions: The number of actions. They run from 0 to `actions - 1`.
        lowest_reward: The least that a step can pay. An algorithm that cannot learn from negative rewards goes by it
            to refuse before it starts.

    Raises:
        InputError: There is no feature or no action, or there are more bits or actions than the limits.
    """

    features: tuple[int, ...]
    actions: int
    lowest_reward: float = 0.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "features", tuple(operator.index(count) for count in self.features))
        object.__setattr__(self, "actions", operator.index(self.actions))
        if not self.features or min(self.features) < 1:
            raise InputError(f"An observation needs at least one feature, each with a value; got {self.features}")
        if self.bits > MAX_INPUT_BITS:
            raise InputError(f"An observation of {self.bits:,} bits is over the limit of {MAX_INPUT_BITS:,}")
        if not 1 <= self.actions <= MAX_ACTIONS:
            raise InputError(f"An environment must have from 1 to {MAX_ACTIONS} actions, not {self.actions:,}")

    @cached_property
    def widths(self) -> tuple[int, ...]:
        """The number of bits of each feature."""
        return tuple(max(1, (count - 1).bit_length()) for count in self.features)

    @cached_property
    def bits(self) -> int:
        """The length of an observation in bits."""
        return sum(self.widths)

    def to_bits(self, observation: Sequence[int]) -> str:
        """The observation as the papers print it, such as "0000000000101011". `InputError` if it does not fit."""
        features = self.features
        if len(observation) != len(features) or min(observation) < 0 or any(map(operator.ge, observation, features)):
            raise InputError(f"The observation {tuple(observation)} does not fit features with {features} values")
        return "".join([format(value, f"0{width}b") for value, width in zip(observation, self.widths, strict=True)])

    def describe(self, observation: Sequence[int]) -> str:
        """The observation for a reader: its bits, and its features."""
        return f"{self.to_bits(observation)}  ({' '.join(map(str, observation))})"

    def pack(self, observation: Sequence[int]) -> Words:
        """The observation's bits in 64-bit words. `InputError` if it does not fit."""
        return pack_bits(self.to_bits(observation))

    def unpack(self, words: Words) -> Observation:
        """The observation that `pack` made these words from."""
        bits = unpack_bits(words, self.bits)
        values, start = [], 0
        for width in self.widths:
            values.append(int(bits[start : start + width], 2))
            start += width
        return tuple(values)


def word_count(bits: int) -> int:
    return (bits + 63) // 64


def pack_bits(bits: str) -> Words:
    return np.frombuffer(int(bits[::-1], 2).to_bytes(8 * word_count(len(bits)), "little"), "<u8").astype(np.uint64)


def unpack_bits(words: Words, length: int) -> str:
    return format(int.from_bytes(words.astype("<u8").tobytes(), "little"), f"0{length}b")[::-1][:length]
