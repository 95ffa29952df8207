"""Single-step tasks: one random string of bits, one answer, and a reward if it is right."""

import functools
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from ..adapters.greedy import PolicyOf
from ..arrays import Ints, Words
from ..declarations import ENGINE_REFERENCES, Reference
from ..errors import ParameterError
from ..jit import kernel
from ..limits import MAX_INPUT_BITS, MAX_POPULATION
from ..parameters import parameter
from ..primitives.rng import Purpose, stream
from ..spaces import NO_ACTION, Spaces, word_count
from .base import settings_of_bits
from .boolean_worlds import ADDRESS_BITS, AT_LEAST, CARRY, MULTIPLEXER, PARITY, BooleanState, Function, Grading, graded
from .noise import NoisyEnvironment
from .rule_sets import smallest_rule_set

EXACT_BITS = 12
LABEL_NOISE = "Probability that the wrong answer is the one that pays, anew in each step"


def multiplexer_of(bits: int) -> Function:
    if bits not in ADDRESS_BITS:
        raise ParameterError("bits", f"must be one of {', '.join(map(str, ADDRESS_BITS))}, not {bits}")
    return Function(MULTIPLEXER, ADDRESS_BITS[bits])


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
    label_noise: float = parameter(0.0, LABEL_NOISE, low=0, high=0.5, neutral=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.bits + self.irrelevant_bits > MAX_INPUT_BITS:
            raise ParameterError("irrelevant_bits", f"makes the input longer than the limit of {MAX_INPUT_BITS:,} bits")
        self.function()

    @abstractmethod
    def function(self) -> Function:
        """Raises `ParameterError` if the parameters make none."""

    @property
    def _grading(self) -> Grading:
        return Grading(getattr(self, "layered", False), self.label_noise, 0.0)

    def _smallest_rule_set(self) -> int | None:
        """For clean rewards: two rules, one for each answer, for every accurate and maximally general condition."""
        return None

    @functools.cached_property
    def spaces(self) -> Spaces:
        return Spaces((2,) * (self.bits + self.irrelevant_bits), 2, self._lowest_reward)

    @property
    def declared_references(self) -> dict[str, Reference]:
        """Chance; with clear sensors, the best accuracy; and without any noise, the smallest rule set."""
        known = {"random_accuracy": 0.5} if self.sensor_noise else {"random_accuracy": 0.5, "optimal_accuracy": 1.0}
        references = {name: replace(ENGINE_REFERENCES[name], value=value) for name, value in known.items()}
        return references | smallest_rule_set(None if self._is_noisy or self.label_noise else self._smallest_rule_set())

    def correct_action(self) -> int:
        """The answer that pays for the input that `reset` has drawn."""
        return int(self._episode().correct_action())

    @property
    def was_correct(self) -> Callable[[], bool] | None:
        """Only under label noise does `correct_action` fail to tell."""
        return (lambda: bool(self._episode().score(0.0))) if self.label_noise else None

    def _clear_world(self, seed: int) -> Any:
        length = self.spaces.bits
        observation = np.zeros(word_count(length), np.uint64)
        world = BooleanState(self.function(), length, observation, stream(seed, Purpose.ENVIRONMENT))
        return graded(world, observation, world.function, self._grading, seed) if any(self._grading) else world

    def evaluate(self, policy_of: PolicyOf) -> dict[str, float]:
        """Over every input up to EXACT_BITS, and over a fixed sample beyond."""
        inputs = settings_of_bits(0, self.spaces.bits, EXACT_BITS)
        return {"greedy_accuracy": _count_right(self.function(), inputs, *policy_of(inputs)) / len(inputs)}


@dataclass(frozen=True, kw_only=True)
class Multiplexer(BooleanTask):
    """The first bits, read as a binary number, are the address of the bit that is the answer.

    Args:
        bits: Address and data bits together: 3, 6, 11, 20, 37 and so on.
        layered: Pay 200 times the address, 100 times the addressed bit, and 300 for the right answer.
        irrelevant_bits: Random bits added to the input.
        label_noise: The probability that the wrong answer is the one that pays, anew in each step.
        sensor_noise: The probability that a bit of the input is flipped, anew in each step.
        reward_noise: The standard deviation of the normal noise on each reward.
        reward_loss: The probability that a reward is not paid.

    Raises:
        InputError: A value has the wrong type, or is outside its range.
    """

    name: ClassVar[str] = "multiplexer"
    revision: ClassVar[int] = 1

    layered: bool = parameter(False, "Pay by the address and the addressed bit too", neutral=True)

    def function(self) -> Function:
        return multiplexer_of(self.bits)

    def _smallest_rule_set(self) -> int:
        return 4 << ADDRESS_BITS[self.bits]


@dataclass(frozen=True, kw_only=True)
class AtLeast(BooleanTask):
    """The answer is 1 if at least k of the bits are 1.

    Args:
        bits: The bits that are counted.
        k: The threshold, at most `bits`.
        irrelevant_bits: Random bits added to the input.
        label_noise: The probability that the wrong answer is the one that pays, anew in each step.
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

    def function(self) -> Function:
        if self.k > self.bits:
            raise ParameterError("k", f"must be at most the {self.bits} bits that are counted, not {self.k}")
        return Function(AT_LEAST, self.bits, self.k)


@dataclass(frozen=True, kw_only=True)
class Majority(BooleanTask):
    """The answer is 1 if more than half of the bits are 1. With irrelevant bits, this is the count-ones task.

    Args:
        bits: The bits that are counted. Sources differ on a tie, which an odd number avoids.
        layered: Pay 1000 times the share of those bits that equal the action.
        irrelevant_bits: Random bits added to the input.
        label_noise: The probability that the wrong answer is the one that pays, anew in each step.
        sensor_noise: The probability that a bit of the input is flipped, anew in each step.
        reward_noise: The standard deviation of the normal noise on each reward.
        reward_loss: The probability that a reward is not paid.

    Raises:
        InputError: A value has the wrong type, or is outside its range.
    """

    name: ClassVar[str] = "majority"
    revision: ClassVar[int] = 1

    bits: int = parameter(7, "Bits that are counted", low=1, high=MAX_INPUT_BITS)
    layered: bool = parameter(False, "Pay by the share of the bits that equal the action", neutral=True)

    def function(self) -> Function:
        return Function(AT_LEAST, self.bits, self.bits // 2 + 1)


@dataclass(frozen=True, kw_only=True)
class Parity(BooleanTask):
    """The answer is 1 if an odd number of the bits are 1. With irrelevant bits, this is hidden parity.

    Args:
        bits: The bits that are counted.
        irrelevant_bits: Random bits added to the input.
        label_noise: The probability that the wrong answer is the one that pays, anew in each step.
        sensor_noise: The probability that a bit of the input is flipped, anew in each step.
        reward_noise: The standard deviation of the normal noise on each reward.
        reward_loss: The probability that a reward is not paid.

    Raises:
        InputError: A value has the wrong type, or is outside its range.
    """

    name: ClassVar[str] = "parity"
    revision: ClassVar[int] = 1

    bits: int = parameter(5, "Bits that are counted", low=1, high=MAX_INPUT_BITS)

    def function(self) -> Function:
        return Function(PARITY, self.bits)

    def _smallest_rule_set(self) -> int | None:
        return 2 << self.bits if 2 << self.bits <= MAX_POPULATION else None


@dataclass(frozen=True, kw_only=True)
class Carry(BooleanTask):
    """The answer is 1 if adding the two halves, as numbers with the high bit first, carries out of them.

    Args:
        bits: The bits of both halves together.
        irrelevant_bits: Random bits added to the input.
        label_noise: The probability that the wrong answer is the one that pays, anew in each step.
        sensor_noise: The probability that a bit of the input is flipped, anew in each step.
        reward_noise: The standard deviation of the normal noise on each reward.
        reward_loss: The probability that a reward is not paid.

    Raises:
        InputError: A value has the wrong type, or is outside its range.
    """

    name: ClassVar[str] = "carry"
    revision: ClassVar[int] = 1

    def function(self) -> Function:
        if self.bits % 2:
            raise ParameterError("bits", f"must be even, for two numbers of one length, not {self.bits}")
        return Function(CARRY, self.bits // 2)
