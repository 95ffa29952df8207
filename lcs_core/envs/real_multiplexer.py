"""The multiplexer over numbers (Wilson 2000)."""

import functools
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..adapters.greedy import PolicyOf
from ..arrays import Floats, Ints, Words
from ..declarations import ENGINE_REFERENCES, Reference
from ..jit import compiled, kernel
from ..limits import MAX_INPUT_BITS
from ..mixed_spaces import Column, MixedSpaces
from ..parameters import parameter
from ..primitives.bits import set_bit
from ..primitives.rng import Purpose, Stream, stream
from ..spaces import word_count
from .base import answers_of
from .binning import MixedTask
from .boolean import EXACT_BITS, LABEL_NOISE, multiplexer_of
from .boolean_worlds import Function, GradedWorld, Grading, graded
from .noise import MOST_DEVIATIONS


@compiled
class Numbers(NamedTuple):
    threshold: float
    observation: Floats
    bits: Words
    rng: Stream

    def reset(self) -> None:
        for position in range(len(self.observation)):
            self.observation[position] = self.rng.uniform()
            set_bit(self.bits, position, int(self.observation[position] >= self.threshold))


@kernel
def _draw_cases(numbers: Numbers, function: Function, inputs: Floats, answers: Ints) -> None:
    for row in range(len(inputs)):
        numbers.reset()
        for position in range(len(numbers.observation)):
            inputs[row, position] = numbers.observation[position]
        answers[row] = function.answer(numbers.bits)


@dataclass(frozen=True, kw_only=True)
class RealMultiplexer(MixedTask):
    """Each input is a number from U[0, 1), and stands for a 1 if it reaches the threshold.

    Args:
        bits: The numbers of the input: 3, 6, 11, 20, 37 and so on.
        threshold: The least number that stands for a 1.
        label_noise: The probability that the wrong answer is the one that pays, anew in each step.
        reward_noise: The standard deviation of the normal noise on each reward.
        bins: The bins of each number, for an algorithm that needs bits.

    Raises:
        InputError: A value has the wrong type, or is outside its range.
    """

    name: ClassVar[str] = "real_multiplexer"
    revision: ClassVar[int] = 1

    bits: int = parameter(6, "Numbers of the input", low=1, high=MAX_INPUT_BITS)
    threshold: float = parameter(0.5, "The least number that stands for a 1", above=0, high=1)
    label_noise: float = parameter(0.0, LABEL_NOISE, low=0, high=0.5, neutral=True)
    reward_noise: float = parameter(
        0.0, "Standard deviation of the normal noise on each reward", low=0, high=1e9, neutral=True
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        multiplexer_of(self.bits)

    @functools.cached_property
    def spaces(self) -> MixedSpaces:
        columns = [Column(f"x{position}") for position in range(self.bits)]
        return MixedSpaces.of(columns, 2, 0.0 - MOST_DEVIATIONS * self.reward_noise)

    @property
    def declared_references(self) -> dict[str, Reference]:
        """Chance, and the best accuracy."""
        known = {"random_accuracy": 0.5, "optimal_accuracy": 1.0}
        return {name: replace(ENGINE_REFERENCES[name], value=value) for name, value in known.items()}

    def _numbers(self, rng: Stream) -> Numbers:
        return Numbers(self.threshold, np.zeros(self.bits), np.zeros(word_count(self.bits), np.uint64), rng)

    def start(self, seed: int) -> GradedWorld:
        numbers = self._numbers(stream(seed, Purpose.ENVIRONMENT))
        grading = Grading(False, self.label_noise, self.reward_noise)
        return graded(numbers, numbers.bits, multiplexer_of(self.bits), grading, seed)

    def was_correct(self) -> bool:
        """Whether the last action was the true answer."""
        return bool(self._episode().score(0.0))

    def _typical_observations(self) -> Floats:
        return np.tile(np.arange(self.bins)[:, None] / self.bins, self.bits)

    def evaluate(self, policy_of: PolicyOf) -> dict[str, float]:
        """Over a sample of inputs that is the same in every run."""
        inputs: Any = np.empty((2**EXACT_BITS, self.bits))
        answers = np.empty(len(inputs), np.int64)
        _draw_cases(self._numbers(stream(0, Purpose.EVALUATION)), multiplexer_of(self.bits), inputs, answers)
        return {"greedy_accuracy": float(np.mean(answers_of(policy_of(inputs)) == answers))}
