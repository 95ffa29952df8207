"""The parameters of UCS that are not as in XCS."""

from dataclasses import dataclass
from typing import Literal

from ..limits import MAX_POPULATION
from ..parameters import parameter
from ..xcs.params import EvolutionParameters


@dataclass(frozen=True, kw_only=True)
class UCSParameters(EvolutionParameters):
    """All that an agent reads. `UCS` adds what a sweep asks of an algorithm."""

    population_size: int = parameter(1000, "N: the greatest sum of numerosities", low=1, high=MAX_POPULATION)
    crossover: Literal["two_point", "one_point", "uniform"] = parameter("uniform", "How conditions are crossed")
    nu: float = parameter(10.0, "ν: how steeply fitness falls with accuracy", low=0, high=1000, symbol="ν")
    accuracy_0: float = parameter(0.99, "The accuracy above which a classifier is accurate", low=1e-12, high=1)
    fitness_sharing: bool = parameter(False, "Fitness is a share of the accuracy in [C], as in XCS")
    alpha: float = parameter(0.1, "α: under sharing, what accuracy_0 itself is worth", above=0, high=1, symbol="α")
    correct_set_subsumption: bool = parameter(False, "The most general accurate member of [C] absorbs others")

    def idle(self) -> dict[str, str]:
        idle = super().idle()
        if not self.fitness_sharing:
            idle["alpha"] = "fitness_sharing=true"
        if not (self.ga_subsumption or self.correct_set_subsumption):
            idle["theta_sub"] = "a kind of subsumption"
            if not self.fitness_sharing:
                idle["accuracy_0"] = "a kind of subsumption, or fitness_sharing=true"
        return idle
