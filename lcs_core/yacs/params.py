"""The parameters of YACS. The defaults are those of the paper's experiments (section 5.2)."""

from dataclasses import dataclass
from typing import Literal

from ..limits import MAX_POPULATION
from ..parameters import Parameters, parameter


@dataclass(frozen=True, kw_only=True)
class YACSParameters(Parameters):
    """All that an agent reads. `YACS` adds what a sweep asks of an algorithm."""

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
    pruning: Literal["union", "containment", "overlap"] = parameter(
        "union",
        "Remove a classifier that others cover between them, that one other covers, or that one overlaps",
        when_absent="containment",
    )
    merging: bool = parameter(False, "Not in the paper: also merge pairs of classifiers with one effect", neutral=True)

    gamma: float = parameter(0.9, "γ: discount factor of the situations' values", low=0, high=0.999, symbol="γ")
    exploration: Literal["random", "epsilon_greedy"] = parameter(
        "random", "Walk at random, or follow the policy but for a random action with probability ε"
    )
    epsilon: float = parameter(0.1, "ε: probability of a random action", low=0, high=1, symbol="ε")
    planning_steps: int = parameter(
        5, "Values backed up per step, besides that of the situation left", low=0, high=1000
    )

    max_classifiers: int = parameter(20_000, "The most classifiers in the list", low=1, high=MAX_POPULATION)
    max_situations: int = parameter(65_536, "The most situations in P", low=1, high=2**24)

    def idle(self) -> dict[str, str]:
        needs = (
            ("specialization_choice=estimate", self.specialization_choice == "estimate", "specialization_rate"),
            ("generalization=true", self.generalization, "generalization_choice pruning merging"),
            (
                "generalization=true with generalization_choice=estimate",
                self.generalization and self.generalization_choice == "estimate",
                "generalization_rate",
            ),
            ("exploration=epsilon_greedy", self.exploration == "epsilon_greedy", "epsilon planning_steps"),
        )
        return {name: need for need, met, names in needs if not met for name in names.split()}
