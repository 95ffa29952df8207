"""A UCS agent as Python sees it. A rule's strength is its accuracy; a child has its parents' until it is tried."""

import operator
from typing import Any

from ..adapters.compiled_agent import require_within
from ..arrays import Floats
from ..errors import InputError
from ..spaces import Spaces
from ..xcs.learner import PopulationAgent
from ..xcs.loading import check_population
from .params import UCSParameters
from .state import UCSState, new_state


class UCSAgent(PopulationAgent):
    params: UCSParameters
    state: UCSState

    def _new_state(self, spaces: Spaces, seed: int) -> UCSState:
        return new_state(self.params, spaces, seed)

    def learn_label(self, action: int) -> None:
        """Take the class of the input that `act` was just given."""
        if not 0 <= operator.index(action) < self.spaces.actions:
            raise InputError(f"The correct action must be from 0 to {self.spaces.actions - 1}, not {action}")
        self.state.learn_label(int(action))

    def _details(self, classifier: Any, fitness: float) -> dict[str, float]:
        _, _, set_size, numerosity, experience, _, _ = classifier.item()
        return {
            "fitness": fitness if self.params.fitness_sharing else fitness / numerosity,
            "numerosity": numerosity,
            "experience": experience,
            "correct_set_size": set_size,
        }

    def _worth(self) -> Floats:
        """Accuracy × n. A child that has not been tried has no accuracy of its own."""
        classifiers = self.state.population.classifiers
        worth: Floats = classifiers["prediction"] * classifiers["numerosity"] * (classifiers["experience"] > 0)
        return worth

    def _check_loaded(self) -> None:
        slots = check_population(self.state, self.spaces)
        require_within(self.state.population.classifiers["prediction"][slots], 0, 1, "accuracies")
        require_within(self.state.class_counts, 0, self.state.now["time"], "counts of classes")
