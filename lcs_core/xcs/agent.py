"""An XCS agent as Python sees it. A rule's strength is its prediction."""

import math
from typing import Any

import numpy as np

from ..adapters.pool_checks import checked_reward
from ..arrays import Floats
from ..spaces import FULL_REWARD, Observation, Spaces
from .assembly import new_state
from .learner import PopulationAgent
from .loading import check_loaded
from .params import XCSParameters
from .state import ERROR_WINDOW, XCSState


class XCSAgent(PopulationAgent):
    params: XCSParameters
    state: XCSState
    _spare_slots = 0

    def _new_state(self, spaces: Spaces, seed: int) -> XCSState:
        return new_state(self.params, spaces, seed, self._spare_slots)

    def learn(self, reward: float, observation: Observation, terminated: bool, truncated: bool) -> None:
        super().learn(checked_reward(reward, "XCS"), observation, terminated, truncated)

    def reading(self) -> dict[str, float]:
        return super().reading() | {"prediction_error": self._prediction_error()}

    def _prediction_error(self) -> float:
        """Over the latest steps of exploit episodes or, until there has been one, of explore episodes."""
        now = self.state.now
        row, count = (1, now["exploit_errors"]) if now["exploit_errors"] else (0, now["explore_errors"])
        return math.fsum(self.state.errors[row].tolist()) / min(int(count), ERROR_WINDOW) if count else math.nan

    def _details(self, classifier: Any, fitness: float) -> dict[str, float]:
        _, error, set_size, numerosity, experience, _, _ = classifier.item()
        return {
            "error": error,
            "fitness": fitness,
            "numerosity": numerosity,
            "experience": experience,
            "action_set_size": set_size,
        }

    def _worth(self) -> Floats:
        """F, for the rules that expect their answer to be right."""
        population = self.state.population
        return np.where(population.classifiers["prediction"] > FULL_REWARD / 2, population.fitness, 0.0)

    def _check_loaded(self) -> None:
        check_loaded(self.state, self.spaces)
