"""Python environments as the loop sees them, with every value that crosses the boundary checked."""

import math
import numbers
import operator
from collections.abc import Sequence

import numpy as np

from ..abilities import EnvironmentAbilities
from ..errors import ContractError
from ..interfaces import Environment
from ..mixed_spaces import MixedSpaces
from ..spaces import Observation


class CheckedWorld:
    """Gives any `Environment` the interface of a compiled one."""

    def __init__(self, environment: Environment, seed: int | None) -> None:
        self._environment = environment
        self._spaces = environment.spaces
        self._seed = seed
        self.abilities = EnvironmentAbilities.of(environment)
        self.observation: Observation = ()

    @property
    def has_begun(self) -> bool:
        return self._seed is None

    def reset(self) -> None:
        seed, self._seed = self._seed, None
        self._observe(self._environment.reset(seed=seed))

    def step(self, action: int) -> tuple[float, bool, bool]:
        if not hasattr(action, "__index__") or not 0 <= action < self._spaces.actions:
            raise ContractError(f"act() returned {action!r}; the actions are 0 to {self._spaces.actions - 1}")
        outcome = self._environment.step(int(action))
        if not isinstance(outcome, tuple) or len(outcome) != 4:
            raise ContractError(f"step() must return (observation, reward, terminated, truncated), not {outcome!r}")
        observation, reward, terminated, truncated = outcome
        self._observe(observation)
        if not isinstance(reward, float | numbers.Real | np.bool_) or not math.isfinite(reward):
            raise ContractError(f"step() returned the reward {reward!r}, which is no finite number")
        return float(reward), bool(terminated), bool(truncated)

    def score(self, reward: float) -> float:
        return reward

    def correct_action(self) -> int:
        action = self.abilities.correct_action() if self.abilities.correct_action else None
        if not isinstance(action, numbers.Integral) or not 0 <= int(action) < self._spaces.actions:
            raise ContractError(
                f"correct_action() returned {action!r}; the actions are 0 to {self._spaces.actions - 1}"
            )
        return int(action)

    def was_correct(self) -> bool:
        return bool(self.abilities.was_correct and self.abilities.was_correct())

    def _observe(self, observation: Sequence[int]) -> None:
        if isinstance(self._spaces, MixedSpaces):
            self.observation = self._spaces.unpack(self._spaces.pack(observation))
            return
        features = self._spaces.features
        try:
            values = tuple(map(operator.index, observation))
        except TypeError:
            raise ContractError(f"An observation is a sequence of whole numbers, not {observation!r}") from None
        if len(values) != len(features) or min(values) < 0 or not all(map(operator.lt, values, features)):
            raise ContractError(f"The observation {values} does not fit features with {features} values")
        self.observation = values
