"""The parameters of ZCS. The first ten have the names and values of the paper's Figure 3."""

from dataclasses import dataclass
from typing import Literal

from ..errors import ParameterError
from ..limits import MAX_MEMORY_BITS, MAX_POPULATION, MAX_TREE_SIZE
from ..parameters import Parameters, parameter

_HUGE = 1e12
_TINY = 1e-12


@dataclass(frozen=True, kw_only=True)
class ZCSParameters(Parameters):
    """All that an agent reads. `ZCS` adds what a sweep asks of an algorithm."""

    population_size: int = parameter(400, "N: the number of classifiers", low=2, high=MAX_POPULATION)
    p_wildcard: float = parameter(0.33, "P#: probability of # in a new condition", low=0, high=1)
    initial_strength: float = parameter(20.0, "S0: strength at the start", low=_TINY, high=_HUGE)
    beta: float = parameter(0.2, "β: learning rate", above=0, high=1, symbol="β")
    gamma: float = parameter(0.71, "γ: discount factor", low=0, high=1, symbol="γ")
    tau: float = parameter(0.1, "τ: tax on matching classifiers that were not chosen", low=0, high=1, symbol="τ")
    chi: float = parameter(0.5, "χ: probability of crossover per GA call", low=0, high=1, symbol="χ")
    mu: float = parameter(0.002, "μ: probability of mutation per allele or tree node", low=0, high=1, symbol="μ")
    rho: float = parameter(0.25, "ρ: offspring of the panmictic GA per step", low=0, high=2, symbol="ρ")
    phi: float = parameter(
        0.5, "φ: cover when [M] is weaker than this times the mean strength", low=0, high=_HUGE, symbol="φ"
    )
    credit: Literal["bucket", "qbb"] = parameter("bucket", "The bucket brigade of eq. 2, or the Q-like one of eq. 4")
    tax_order: Literal["last", "early"] = parameter(
        "last", "Tax after the previous action set is paid, as the paper does, or before", when_absent="early"
    )

    memory_bits: int = parameter(0, "Bits of the memory register", low=0, high=MAX_MEMORY_BITS, neutral=True)
    null_action: bool = parameter(False, "Add an external action that does nothing", neutral=True)
    exclusive_actions: bool = parameter(False, "A rule either acts or writes the register", neutral=True)

    selection: Literal["roulette", "boltzmann", "energy"] = parameter("roulette", "Action selection", neutral=True)
    temperature: float = parameter(
        100.0, "T at the start (boltzmann), or its ceiling (energy)", low=_TINY, high=_HUGE, neutral=True
    )
    min_temperature: float = parameter(1.0, "The floor of T", low=_TINY, high=_HUGE, neutral=True)
    cooling: float = parameter(
        0.0, "Fraction of its height above the floor that T loses per step", low=0, high=1, neutral=True
    )
    absent_actions: bool = parameter(True, "Actions that [M] lacks can be chosen, which creates a rule", neutral=True)
    absent_strength: float = parameter(
        1.0, "The strength of such an action and rule", low=_TINY, high=_HUGE, neutral=True
    )
    initial_energy: float = parameter(50_000.0, "E0: the reserve at the start", low=_TINY, high=_HUGE, neutral=True)
    step_cost: float = parameter(100.0, "What a step takes from the reserve", low=_TINY, high=_HUGE, neutral=True)
    energy_response: Literal["reserve", "alarm"] = parameter(
        "reserve", "T rises with the reserve, or also when it falls fast", neutral=True
    )
    trend_rate: float = parameter(0.01, "Averaging rate of the reserve's trend", above=0, high=1, neutral=True)

    rho_niche: float = parameter(0.0, "Probability per step of a niche GA call", low=0, high=1, neutral=True)
    niche_deletion: Literal["niche_size", "inverse_strength", "within_niche"] = parameter(
        "niche_size", "The niche GA deletes from [P] by niche size or inverse strength, or from [M]", neutral=True
    )
    niche_set: Literal["match", "action"] = parameter("match", "The niche GA's parents: [M] or [A]", neutral=True)
    niche_size_rate: float = parameter(0.2, "Averaging rate of niche sizes", above=0, high=1, neutral=True)

    conditions: Literal["ternary", "sexpr"] = parameter("ternary", "Strings of 0, 1 and #, or trees", neutral=True)
    tree_size: int = parameter(63, "The most nodes in a tree", low=2, high=MAX_TREE_SIZE, neutral=True)
    tree_clauses: int = parameter(8, "The most clauses that a new tree joins by and", low=1, high=128, neutral=True)
    tree_depth: int = parameter(2, "The greatest depth of a random clause", low=0, high=8, neutral=True)
    tree_sum: bool = parameter(True, "Trees may use a thresholded sum", neutral=True)
    tree_if: bool = parameter(True, "Trees may use a conditional", neutral=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if "min_temperature" not in self.idle() and self.min_temperature > self.temperature:
            raise ParameterError(
                "min_temperature", f"({self.min_temperature}) must not exceed temperature ({self.temperature})"
            )

    def idle(self) -> dict[str, str]:
        softmax, energy, niche = self.selection != "roulette", self.selection == "energy", self.rho_niche > 0
        anneals = self.selection == "boltzmann" and self.cooling > 0
        needs = (
            ("rho or rho_niche above 0", self.rho > 0 or niche, "chi mu"),
            ("tau above 0", self.tau > 0, "tax_order"),
            ("memory_bits above 0", self.memory_bits > 0, "null_action exclusive_actions"),
            ("selection=boltzmann or energy", softmax, "temperature absent_actions"),
            ("selection=boltzmann or energy, with absent_actions", softmax and self.absent_actions, "absent_strength"),
            ("selection=boltzmann", self.selection == "boltzmann", "cooling"),
            ("selection=energy, or boltzmann with cooling", energy or anneals, "min_temperature"),
            ("selection=energy", energy, "initial_energy step_cost energy_response"),
            ("selection=energy with energy_response=alarm", energy and self.energy_response == "alarm", "trend_rate"),
            ("rho_niche above 0", niche, "niche_deletion niche_set"),
            (
                "rho_niche with niche_deletion=niche_size",
                niche and self.niche_deletion == "niche_size",
                "niche_size_rate",
            ),
            ("conditions=ternary", self.conditions == "ternary", "p_wildcard"),
            ("conditions=sexpr", self.conditions == "sexpr", "tree_size tree_clauses tree_depth tree_sum tree_if"),
        )
        return {name: need for need, met, names in needs if not met for name in names.split()}
