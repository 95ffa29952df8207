"""The parameters of YACS. The defaults are those of the paper's experiments (section 5.2)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Literal

from ..limits import MAX_POPULATION
from ..parameters import Parameters, parameter
from ..protocols import Environment
from ..settings import Budget
from ..spaces import Spaces
from .agent import YACSAgent, check_size
from .assumptions import is_plain_grid, warnings_for
from .knowledge import Examiner


@dataclass(frozen=True, kw_only=True)
class YACS(Parameters):
    """Gérard and Sigaud's anticipatory classifier system, which learns a model of the world without a GA."""

    name: ClassVar[str] = "yacs"
    revision: ClassVar[int] = 1
    default_budget: ClassVar[Budget] = Budget(steps=80_000)

    generalization: bool = parameter(True, "Generalize conditions and prune redundant classifiers")
    trace_length: int = parameter(5, "m: the good and bad marks that a classifier remembers", low=2, high=60)
    specialization_rate: float = parameter(0.1, "Learning rate of the i_s estimates", above=0, high=1)
    generalization_rate: float = parameter(0.1, "Learning rate of the i_g estimates", above=0, high=1)
    specialization_choice: Literal["estimate", "random"] = parameter(
        "estimate", "Split on the feature with the highest i_s, or on a random one"
    )
    generalization_choice: Literal["estimate", "random"] = parameter(
        "estimate", "Try to free the feature with the highest i_g, or a random one"
    )
    split_when: Literal["all", "any"] = parameter(
        "all", "Split classifiers that share a condition when all of them oscillate, or when any does", neutral=True
    )
    merging: bool = parameter(False, "Not in the paper: also merge pairs of classifiers with one effect", neutral=True)

    gamma: float = parameter(0.9, "γ: discount factor of the situations' values", low=0, high=0.999)
    exploration: Literal["random", "epsilon_greedy"] = parameter(
        "random", "Walk at random, or follow the policy but for a random action with probability ε"
    )
    epsilon: float = parameter(0.1, "ε: probability of a random action", low=0, high=1)
    planning_steps: int = parameter(
        5, "Values backed up per step, besides that of the situation left", low=0, high=1000
    )

    max_classifiers: int = parameter(20_000, "The most classifiers in the list", low=1, high=MAX_POPULATION)
    max_situations: int = parameter(65_536, "The most situations in P", low=1, high=2**24)

    def idle(self) -> dict[str, str]:
        needs = (
            ("specialization_choice=estimate", self.specialization_choice == "estimate", "specialization_rate"),
            ("generalization=true", self.generalization, "generalization_choice merging"),
            (
                "generalization=true with generalization_choice=estimate",
                self.generalization and self.generalization_choice == "estimate",
                "generalization_rate",
            ),
            ("exploration=epsilon_greedy", self.exploration == "epsilon_greedy", "epsilon planning_steps"),
        )
        return {name: need for need, met, names in needs if not met for name in names.split()}

    def review(self, environment: Environment) -> list[str]:
        """Refuse limits that would not fit in memory, and say where the model cannot become complete, and why."""
        check_size(self, environment.spaces)
        return warnings_for(environment, self.max_situations)

    def build(self, spaces: Spaces, seed: int) -> YACSAgent:
        return YACSAgent(self, spaces, seed)

    def monitor(self, agent: YACSAgent, environment: Environment) -> Callable[[], dict[str, float]]:
        """The reading that is taken along the run: `classifiers` and, on a map, `knowledge`."""
        if not is_plain_grid(environment):
            return lambda: {"classifiers": agent.size}
        examiner = Examiner(environment)
        return lambda: {
            "knowledge": examiner.knowledge(agent.state.classifiers, agent.state.step.features),
            "classifiers": agent.size,
        }
