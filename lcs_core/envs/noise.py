"""Noise in what an agent sees and is paid. It has a random stream of its own, so it shifts no episode's start."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..adapters.greedy import GreedyPolicy
from ..arrays import Scalars, Words
from ..jit import compiled, kernel, scalars
from ..parameters import parameter
from ..primitives.bits import get_bit, set_bit
from ..primitives.exact_math import log
from ..primitives.rng import Purpose, Stream, stream
from .base import CompiledEnvironment

MOST_DEVIATIONS = 13
"""No draw of `normal` is this far from 0: its square is at most 2 ln 2^104."""

_last = scalars(reward=np.float64)


@kernel
def normal(rng: Stream) -> float:
    """A draw from N(0, 1), by Marsaglia's polar method."""
    while True:
        x, y = 2 * rng.uniform() - 1, 2 * rng.uniform() - 1
        square = x * x + y * y
        if 0 < square < 1:
            return x * math.sqrt(-2 * log(square) / square)


@compiled
class NoisyWorld(NamedTuple):
    clear: Any
    bits: int
    sensor_noise: float
    reward_noise: float
    reward_loss: float
    observation: Words
    last: Scalars
    rng: Stream

    def reset(self) -> None:
        self.clear.reset()
        self.look()

    def step(self, action: int) -> tuple[float, bool, bool]:
        reward, terminated, truncated = self.clear.step(action)
        self.last.reward = reward
        self.look()
        if self.reward_loss > 0 and self.rng.uniform() < self.reward_loss:
            reward = 0.0
        if self.reward_noise > 0:
            reward += self.reward_noise * normal(self.rng)
        return reward, terminated, truncated

    def score(self, reward: float) -> float:
        return float(self.clear.score(self.last.reward))

    def correct_action(self) -> int:
        return int(self.clear.correct_action())

    def look(self) -> None:
        for word in range(len(self.observation)):
            self.observation[word] = self.clear.observation[word]
        if self.sensor_noise > 0:
            for position in range(self.bits):
                if self.rng.uniform() < self.sensor_noise:
                    set_bit(self.observation, position, 1 - get_bit(self.observation, position))


def without_noise(world: Any) -> Any:
    return world.clear if isinstance(world, NoisyWorld) else world


@dataclass(frozen=True, kw_only=True)
class NoisyEnvironment(CompiledEnvironment):
    """Base of those that can be made noisy. Each of their features has a power of two for its number of values."""

    sensor_noise: float = parameter(
        0.0, "Probability that a bit of the input is flipped, anew in each step", low=0, high=0.5, neutral=True
    )
    reward_noise: float = parameter(
        0.0, "Standard deviation of the normal noise on each reward", low=0, high=1e9, neutral=True
    )
    reward_loss: float = parameter(0.0, "Probability that a reward is not paid", low=0, high=1, neutral=True)

    @abstractmethod
    def _clear_world(self, seed: int) -> Any: ...

    @property
    def _is_noisy(self) -> bool:
        return bool(self.sensor_noise or self.reward_noise or self.reward_loss)

    @property
    def _lowest_reward(self) -> float:
        return 0.0 - MOST_DEVIATIONS * self.reward_noise

    def start(self, seed: int) -> Any:
        world = self._clear_world(seed)
        if not self._is_noisy:
            return world
        noise = (self.sensor_noise, self.reward_noise, self.reward_loss)
        rng = stream(seed, Purpose.NOISE)
        return NoisyWorld(world, self.spaces.bits, *noise, world.observation.copy(), _last(), rng)

    def evaluate_policy(self, policy: GreedyPolicy) -> dict[str, float] | None:
        """Noisy sensors give too many inputs for an exact figure."""
        return None if self.sensor_noise else super().evaluate_policy(policy)

    def _check_loaded(self, world: Any) -> None:
        super()._check_loaded(world)
        super()._check_loaded(without_noise(world))
