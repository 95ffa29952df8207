"""An XCS agent as Python sees it."""

import math

from ..adapters.compiled_agent import CompiledAgent
from ..adapters.pool_checks import checked_reward
from ..arrays import Slots
from ..errors import InputError
from ..primitives.choice import values_by_action
from ..primitives.pool import members, taken_slots
from ..result import Choice, Rule
from ..spaces import Observation, Spaces
from .assembly import new_state
from .loading import UNSAVED, check_loaded
from .params import XCSParameters
from .state import ERROR_WINDOW, XCSState


class XCSAgent(CompiledAgent):
    state: XCSState
    _unsaved = UNSAVED
    _spare_slots = 0

    def __init__(self, params: XCSParameters, spaces: Spaces, seed: int) -> None:
        check_size(params, spaces)
        super().__init__(spaces, new_state(params, spaces, seed, self._spare_slots))

    def reserve(self) -> int:
        """The state never grows. A step's time does, with the population, and compiled code cannot be interrupted."""
        return max(1, 10**8 // self.state.deletion.population_size)

    def learn(self, reward: float, observation: Observation, terminated: bool, truncated: bool) -> None:
        super().learn(checked_reward(reward, "XCS"), observation, terminated, truncated)

    def condense(self) -> None:
        """From now on the GA makes no new classifier, and only gives its parents more copies."""
        self.state = self.state._replace(condenses=True)

    def rules(self) -> list[Rule]:
        """The macroclassifiers, by slot. A rule's strength is its prediction."""
        return self._rules_in(taken_slots(self.state.population.pool))

    def explain_choice(self) -> Choice:
        return Choice(tuple(self._rules_in(members(self.state.match_set))), values_by_action(self.state.array.values))

    def reading(self) -> dict[str, float]:
        """What is measured along a run."""
        population = self.state.population
        copies, specific = population.totals.item()
        return {
            "classifiers": int(population.pool.counts["size"]),
            "generality": 1 - specific / (copies * population.kind.most_specific) if copies else math.nan,
            "prediction_error": self._prediction_error(),
        }

    def metrics(self) -> dict[str, float]:
        return {"uncovered_steps": int(self.state.now["uncovered"])}

    def _prediction_error(self) -> float:
        """Over the latest steps of exploit episodes or, until there has been one, of explore episodes."""
        now = self.state.now
        row, count = (1, now["exploit_errors"]) if now["exploit_errors"] else (0, now["explore_errors"])
        return math.fsum(self.state.errors[row].tolist()) / min(int(count), ERROR_WINDOW) if count else math.nan

    def _rules_in(self, slots: Slots) -> list[Rule]:
        population = self.state.population
        pool, rules = population.pool, []
        for slot in slots.tolist():
            prediction, error, set_size, numerosity, experience, _, _ = population.classifiers[slot].item()
            rule = Rule(population.kind.text(pool.conditions[slot]), int(pool.action[slot]), prediction)
            rules.append(
                rule.with_details(
                    error=error,
                    fitness=population.fitness[slot],
                    numerosity=numerosity,
                    experience=experience,
                    action_set_size=set_size,
                )
            )
        return rules

    def _check_loaded(self) -> None:
        check_loaded(self.state, self.spaces)


def check_size(params: XCSParameters, spaces: Spaces) -> None:
    if params.population_size < spaces.actions:
        raise InputError(
            f"XCS needs a classifier for each of this environment's {spaces.actions} actions, and "
            f"population_size={params.population_size} has no room for them"
        )
