"""The parameters of ACS2, named as in Butz and Stolzmann (2002). The last two choose between readings."""

from dataclasses import dataclass
from typing import Literal

from ..limits import MAX_INPUT_BITS, MAX_POPULATION, MAX_STEPS
from ..parameters import Parameters, parameter


@dataclass(frozen=True, kw_only=True)
class ACS2Parameters(Parameters):
    """All that an agent reads. `ACS2` adds what a sweep asks of an algorithm."""

    beta: float = parameter(0.05, "β: learning rate", above=0, high=1, symbol="β")
    gamma: float = parameter(0.95, "γ: discount factor", low=0, high=1, symbol="γ")
    epsilon: float = parameter(
        0.8, "ε: probability of a random action in an explore episode", low=0, high=1, symbol="ε"
    )
    exploration_bias: float = parameter(
        0.0, "The share of random actions that go where the model is oldest or weakest", low=0, high=1, neutral=True
    )
    theta_i: float = parameter(0.1, "θ_i: the quality below which a wrong classifier is removed", low=0.001, high=0.5)
    theta_r: float = parameter(0.9, "θ_r: the quality above which a classifier is reliable", low=0.5, high=1)
    theta_exp: int = parameter(20, "θ_exp: experience beyond which a classifier may subsume", low=0, high=MAX_STEPS)
    u_max: int | None = parameter(
        None, "The most specified features that do not change, in a child (null: no limit)", low=1, high=MAX_INPUT_BITS
    )

    generalization: bool = parameter(True, "Generalize conditions by the GA")
    theta_ga: int = parameter(100, "θ_GA: explore steps between GA calls in one action set", low=0, high=MAX_STEPS)
    theta_as: int = parameter(
        20, "θ_as: the numerosity to which the GA cuts an action set back", low=2, high=MAX_POPULATION
    )
    mu: float = parameter(0.3, "μ: probability that a specified feature becomes #", low=0, high=1, symbol="μ")
    chi: float = parameter(0.8, "χ: probability of crossover per GA call", low=0, high=1, symbol="χ")

    max_classifiers: int = parameter(
        100_000, "A run that needs more classifiers than this fails", low=1, high=MAX_POPULATION
    )

    corrected_child: Literal["unforeseen", "changed"] = parameter(
        "unforeseen",
        "A wrong classifier's child specifies the changed features that its effect lacked, or all changed ones",
        when_absent="changed",
    )
    equal_children: Literal["both", "one"] = parameter(
        "both", "How many of two equal children of the GA enter", neutral=True
    )

    def idle(self) -> dict[str, str]:
        of_the_ga = () if self.generalization else ("theta_ga", "theta_as", "mu", "chi", "equal_children")
        of_exploring = () if self.epsilon > 0 else ("exploration_bias",)
        return dict.fromkeys(of_the_ga, "generalization=true") | dict.fromkeys(of_exploring, "epsilon above 0")
