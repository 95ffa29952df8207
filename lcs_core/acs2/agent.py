"""An ACS2 agent as Python sees it."""

import numpy as np

from ..adapters.compiled_agent import CompiledAgent
from ..adapters.pool_checks import checked_reward
from ..arrays import Slots
from ..primitives.choice import values_by_action
from ..primitives.patterns import describe
from ..primitives.pool import members, taken_slots
from ..result import Choice, Rule
from ..spaces import Observation, Spaces
from .assembly import check_size, new_state
from .loading import UNSAVED, check_loaded
from .marks import describe_mark
from .params import ACS2Parameters
from .reward import evaluate
from .state import ACS2State


class ACS2Agent(CompiledAgent):
    state: ACS2State
    _unsaved = UNSAVED

    def __init__(self, params: ACS2Parameters, spaces: Spaces, seed: int) -> None:
        check_size(params, spaces)
        super().__init__(spaces, new_state(params, spaces, seed))

    def reserve(self) -> int:
        """The state never grows. A step's time does, with the population, and compiled code cannot be interrupted."""
        return max(1, 10**7 // max(1000, int(self.state.population.pool.counts["size"])))

    def learn(self, reward: float, observation: Observation, terminated: bool, truncated: bool) -> None:
        super().learn(checked_reward(reward, "ACS2"), observation, terminated, truncated)

    def rules(self) -> list[Rule]:
        """The macroclassifiers, by slot. A rule's strength is q·r."""
        return self._rules_in(taken_slots(self.state.population.pool))

    def explain_choice(self) -> Choice:
        state = self.state
        evaluate(state.population, state.match_set, state.values)  # which a random step has no need of
        return Choice(tuple(self._rules_in(members(state.match_set))), values_by_action(state.values))

    def sizes(self) -> dict[str, float]:
        """What is measured along a run in any environment. A free slot has a quality of 0."""
        population = self.state.population
        size, end = population.pool.counts.item()
        reliable = np.count_nonzero(population.classifiers["quality"][:end] > population.theta_r)
        return {"classifiers": size, "reliable_classifiers": int(reliable)}

    def metrics(self) -> dict[str, float]:
        return {"peak_classifiers": int(self.state.now["peak"])}

    def _rules_in(self, slots: Slots) -> list[Rule]:
        population, spaces, rules = self.state.population, self.spaces, []
        for slot in slots.tolist():
            classifier, condition = population.classifiers[slot], population.pool.conditions[slot]
            rule = Rule(
                condition=describe(condition, spaces),
                action=int(population.pool.action[slot]),
                strength=float(classifier["quality"] * classifier["reward"]),
                effect=describe(population.effects[slot], spaces),
            )
            numbers = {name: classifier[name] for name in ("quality", "reward", "numerosity", "experience")}
            mark = describe_mark(population.marks, slot, condition, spaces) if classifier["is_marked"] else ""
            rules.append(rule.with_details(**numbers, mark=mark))
        return rules

    def _check_loaded(self) -> None:
        check_loaded(self.state, self.spaces)
