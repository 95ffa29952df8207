"""The compiled side of the Boolean tasks: their functions, and what they pay."""

from typing import Any, NamedTuple

import numpy as np

from ..arrays import Scalars, Words
from ..jit import compiled, count_ones, scalars
from ..primitives.bits import draw_bits, get_bit
from ..primitives.rng import Purpose, Stream, stream
from ..spaces import FULL_REWARD
from .noise import normal

MULTIPLEXER, AT_LEAST, PARITY, CARRY = range(4)

ADDRESS_BITS = {address + 2**address: address for address in range(1, 10)}
"""By a multiplexer's length."""

_now = scalars(flipped=np.bool_, was_correct=np.bool_)


@compiled
class Function(NamedTuple):
    kind: int
    size: int  # the bits of the address, those that are counted, or those of each summand
    threshold: int = 0

    def answer(self, bits: Words) -> int:
        if self.kind == MULTIPLEXER:
            return get_bit(bits, self.size + self.address(bits))
        if self.kind == CARRY:
            return self.carry(bits)
        ones = self.ones(bits)
        return ones & 1 if self.kind == PARITY else int(ones >= self.threshold)

    def address(self, bits: Words) -> int:
        address = 0
        for position in range(self.size):
            address = 2 * address + get_bit(bits, position)
        return address

    def ones(self, bits: Words) -> int:
        ones = 0
        for word in range((self.size + 63) >> 6):
            ones += count_ones(bits[word] << np.uint64(max(64 * (word + 1) - self.size, 0)))
        return ones

    def carry(self, bits: Words) -> int:
        """The highest place in which the summands agree decides."""
        for position in range(self.size):
            if get_bit(bits, position) == get_bit(bits, self.size + position):
                return get_bit(bits, position)
        return 0

    def layered_reward(self, bits: Words, action: int) -> float:
        """Wilson's (1995) layers for a multiplexer; for a count, the share of the bits that equal the action."""
        if self.kind == MULTIPLEXER:
            answer = self.answer(bits)
            return 200.0 * self.address(bits) + 100.0 * answer + (300.0 if action == answer else 0.0)
        ones = self.ones(bits)
        return FULL_REWARD * (ones if action else self.size - ones) / self.size


@compiled
class BooleanState(NamedTuple):
    function: Function
    length: int
    observation: Words
    rng: Stream

    def reset(self) -> None:
        draw_bits(self.observation, 0, self.length, self.rng)

    def step(self, action: int) -> tuple[float, bool, bool]:
        return FULL_REWARD if action == self.correct_action() else 0.0, True, False

    def score(self, reward: float) -> float:
        return reward

    def correct_action(self) -> int:
        return self.function.answer(self.observation)


class Grading(NamedTuple):
    layered: bool
    label_noise: float
    reward_noise: float


@compiled
class GradedWorld(NamedTuple):
    """A world whose reward does not show the true answer, by which it is scored all the same."""

    source: Any  # its `reset` overwrites the next two
    bits: Words
    observation: Any
    function: Function
    grading: Grading
    now: Scalars
    rng: Stream

    def reset(self) -> None:
        self.source.reset()
        self.now.flipped = self.grading.label_noise > 0 and self.rng.uniform() < self.grading.label_noise

    def step(self, action: int) -> tuple[float, bool, bool]:
        answer, paid_as = self.function.answer(self.bits), 1 - action if self.now.flipped else action
        self.now.was_correct = action == answer
        reward = FULL_REWARD if paid_as == answer else 0.0
        if self.grading.layered:
            reward = self.function.layered_reward(self.bits, paid_as)
        if self.grading.reward_noise > 0:
            reward += self.grading.reward_noise * normal(self.rng)
        return reward, True, False

    def score(self, reward: float) -> float:
        return FULL_REWARD if self.now.was_correct else 0.0

    def correct_action(self) -> int:
        """The label: the answer that pays."""
        answer = self.function.answer(self.bits)
        return 1 - answer if self.now.flipped else answer


def graded(source: Any, bits: Words, function: Function, grading: Grading, seed: int) -> GradedWorld:
    rng = stream(seed + 2**64, Purpose.NOISE)  # the stream of `seed` itself is that of a `NoisyWorld` around it
    return GradedWorld(source, bits, source.observation, function, grading, _now(), rng)
