"""Single-step tasks: one random string of bits, one answer, and a reward if it is right."""

import functools
from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np

from ..adapters.greedy import PolicyOf
from ..arrays import Ints, Words
from ..declarations import ENGINE_REFERENCES, Reference
from ..errors import ParameterError
from ..jit import compiled, kernel
from ..limits import MAX_INPUT_BITS
from ..parameters import parameter
from ..primitives.bits import draw_bits, get_bit
from ..primitives.rng import Purpose, Stream, stream
from ..spaces import FULL_REWARD, NO_ACTION, Spaces, word_count
from .base import settings_of_bits
from .noise import NoisyEnvironment
from .rule_sets import smallest_rule_set

EXACT_BITS = 12

_ADDRESS_BITS = {address + 2**address: address for address in range(1, 10)}


@compiled
class Function(NamedTuple):
    """A multiplexer if it has address bits, and otherwise a threshold on the count of ones."""

    address_bits: int
    counted_bits: int
    threshold: int

    def answer(self, bits: Words) -> int:
        if self.address_bits:
            address = 0
            for position in range(self.address_bits):
                address = 2 * address + get_bit(bits, position)
            return get_bit(bits, self.address_bits + address)
        ones = 0
        for position in range(self.counted_bits):
            ones += get_bit(bits, position)
        return int(ones >= self.threshold)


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


@kernel
def _count_right(function: Function, inputs: Words, action: Ints, next_memory: Ints) -> int:
    right = 0
    for row in range(len(inputs)):
        memory = 0
        for _ in range(action.shape[1]):  # null actions may come first; after this many, they are a loop
            if action[row, memory] == NO_ACTION:
                memory = next_memory[row, memory]
        right += action[row, memory] == function.answer(inputs[row])
    return right


@dataclass(frozen=True, kw_only=True)
class BooleanTask(NoisyEnvironment):
    measure: ClassVar[str] = "accuracy"
    single_step: ClassVar[bool] = True

    bits: int = parameter(6, "Bits that decide the answer", low=1, high=MAX_INPUT_BITS)
    irrelevant_bits: int = parameter(0, "Random bits added to the input", low=0, high=MAX_INPUT_BITS, neutral=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.bits + self.irrelevant_bits > MAX_INPUT_BITS:
            raise ParameterError("irrelevant_bits", f"makes the input longer than the limit of {MAX_INPUT_BITS:,} bits")

    @abstractmethod
    def function(self) -> Function: ...

    @functools.cached_property
    def spaces(self) -> Spaces:
        return Spaces((2,) * (self.bits + self.irrelevant_bits), 2, self._lowest_reward)

    @property
    def declared_references(self) -> dict[str, Reference]:
        """Chance and, with clear sensors, the best accuracy."""
        known = {"random_accuracy": 0.5} if self.sensor_noise else {"random_accuracy": 0.5, "optimal_accuracy": 1.0}
        return {name: replace(ENGINE_REFERENCES[name], value=value) for name, value in known.items()}

    def correct_action(self) -> int:
        """The answer to the input that `reset` has drawn."""
        return int(self._episode().correct_action())

    def _clear_world(self, seed: int) -> BooleanState:
        length = self.spaces.bits
        observation = np.zeros(word_count(length), np.uint64)
        return BooleanState(self.function(), length, observation, stream(seed, Purpose.ENVIRONMENT))

    def evaluate(self, policy_of: PolicyOf) -> dict[str, float]:
        """Over every input up to EXACT_BITS, and over a fixed sample beyond."""
        inputs = settings_of_bits(0, self.spaces.bits, EXACT_BITS)
        return {"greedy_accuracy": _count_right(self.function(), inputs, *policy_of(inputs)) / len(inputs)}


@dataclass(frozen=True, kw_only=True)
class Multiplexer(BooleanTask):
    """The first bits, read as a binary number, are the address of the bit that is the answer.

    Args:
        bits: Address and data bits together: 3, 6, 11, 20, 37 and so on.
        irrelevant_bits: Random bits added to the input.
        sensor_noise: The probability that a bit of the input is flipped, anew in each step.
        reward_noise: The standard deviation of the normal noise on each reward.
        reward_loss: The probability that a reward is not paid.

    Raises:
        InputError: A value has the wrong type, or is outside its range.
    """

    name: ClassVar[str] = "multiplexer"
    revision: ClassVar[int] = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.bits not in _ADDRESS_BITS:
            raise ParameterError("bits", f"must be one of {', '.join(map(str, _ADDRESS_BITS))}, not {self.bits}")

    @property
    def declared_references(self) -> dict[str, Reference]:
        """Also the smallest rule set: a rule for each address, addressed bit and answer."""
        size = None if self._is_noisy else 4 * 2 ** _ADDRESS_BITS[self.bits]
        return super().declared_references | smallest_rule_set(size)

    def function(self) -> Function:
        return Function(_ADDRESS_BITS[self.bits], 0, 0)


@dataclass(frozen=True, kw_only=True)
class AtLeast(BooleanTask):
    """The answer is 1 if at least k of the bits are 1.

    Args:
        bits: The bits that are counted.
        k: The threshold, at most `bits`.
        irrelevant_bits: Random bits added to the input.
        sensor_noise: The probability that a bit of the input is flipped, anew in each step.
        reward_noise: The standard deviation of the normal noise on each reward.
        reward_loss: The probability that a reward is not paid.

    Raises:
        InputError: A value has the wrong type, or is outside its range.
    """

    name: ClassVar[str] = "at_least"
    revision: ClassVar[int] = 1

    bits: int = parameter(7, "Bits that are counted", low=1, high=MAX_INPUT_BITS)
    k: int = parameter(4, "The threshold", low=1, high=MAX_INPUT_BITS)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.k > self.bits:
            raise ParameterError("k", f"must be at most the {self.bits} bits that are counted, not {self.k}")

    def function(self) -> Function:
        return Function(0, self.bits, self.k)
