"""The parameters of XCS, named as in Butz and Wilson (2001)."""

from dataclasses import dataclass
from typing import Literal

from ..limits import MAX_COLUMNS, MAX_POPULATION, MAX_STEPS
from ..parameters import Parameters, parameter

_HUGE = 1e12
_TINY = 1e-12


@dataclass(frozen=True, kw_only=True)
class EvolutionParameters(Parameters):
    """Those that UCS has too. The last five are for tasks with real values."""

    population_size: int = parameter(800, "N: the greatest sum of numerosities", low=1, high=MAX_POPULATION)
    p_wildcard: float = parameter(0.33, "P#: probability of # in a covering condition", low=0, high=1)
    beta: float = parameter(0.2, "β: learning rate", low=_TINY, high=1, symbol="β")

    theta_ga: int = parameter(25, "θ_GA: explore steps between GA calls in one action set", low=0, high=MAX_STEPS)
    parent_selection: Literal["roulette", "tournament"] = parameter("roulette", "How the GA draws its parents")
    tournament_share: float = parameter(0.4, "The share of [A] that enters a tournament", low=0.001, high=1)
    crossover: Literal["two_point", "one_point", "uniform"] = parameter("two_point", "How conditions are crossed")
    chi: float = parameter(0.8, "χ: probability of crossover per GA call", low=0, high=1, symbol="χ")
    mu: float = parameter(0.04, "μ: probability of mutation per allele, and of the action", low=0, high=1, symbol="μ")

    theta_del: int = parameter(20, "θ_del: experience from which low fitness invites deletion", low=0, high=MAX_STEPS)
    delta: float = parameter(0.1, "δ: fitness is low under this share of the mean", low=0, high=1, symbol="δ")
    theta_sub: int = parameter(20, "θ_sub: experience beyond which a classifier may subsume", low=0, high=MAX_STEPS)
    ga_subsumption: bool = parameter(True, "An accurate, more general classifier absorbs a child of the GA")
    subsumers: Literal["parents", "action_set", "population"] = parameter(
        "parents", "Who may absorb a child: its parents, or after them a member of [A] or of the population"
    )

    cover_spread: float = parameter(
        0.6, "s₀: how far a covering interval reaches, as a share of the range", low=0, high=10, neutral=True
    )
    mutation_step: float = parameter(
        0.5, "m: how far mutation moves a bound, as a share of the range", low=0, high=10, neutral=True
    )
    column_limit: int = parameter(
        12, "With more columns, covering and mutation touch no more of them", low=1, high=MAX_COLUMNS, neutral=True
    )
    missing: Literal["wildcard", "any"] = parameter("wildcard", "What matches a missing value", neutral=True)
    compaction: bool = parameter(False, "On a table, also score the few rules that its rows need", neutral=True)

    def idle(self) -> dict[str, str]:
        needs = (
            ("parent_selection=tournament", self.parent_selection == "tournament", "tournament_share"),
            ("chi above 0", self.chi > 0, "crossover"),
            ("delta above 0", self.delta > 0, "theta_del"),
            ("ga_subsumption=true", self.ga_subsumption, "subsumers"),
        )
        return {name: need for need, met, name in needs if not met}


@dataclass(frozen=True, kw_only=True)
class XCSParameters(EvolutionParameters):
    """All that an agent reads. `XCS` adds what a sweep asks of an algorithm. The last five choose between readings."""

    initial_prediction: float = parameter(10.0, "p of a covering classifier", low=-_HUGE, high=_HUGE)
    initial_error: float = parameter(0.0, "ε of a covering classifier", low=0, high=_HUGE)
    initial_fitness: float = parameter(0.01, "F of a covering classifier", low=_TINY, high=_HUGE)
    p_explore: float = parameter(1.0, "Probability of a random action in an explore episode", low=0, high=1)

    gamma: float = parameter(0.71, "γ: discount factor", low=0, high=1, symbol="γ")
    epsilon_0: float = parameter(
        10.0, "ε₀: the error below which a classifier is accurate", low=_TINY, high=_HUGE, symbol="ε₀"
    )
    alpha: float = parameter(0.1, "α: the accuracy at an error of ε₀", above=0, high=1, symbol="α")
    nu: float = parameter(5.0, "ν: how steeply accuracy falls beyond ε₀", low=0, high=1000, symbol="ν")
    gradient_descent: bool = parameter(False, "p moves at the rate β × its share of the fitness in [A]", neutral=True)
    action_set_subsumption: bool = parameter(False, "The most general accurate member of [A] absorbs others")

    first_update: Literal["error", "prediction"] = parameter("error", "Which of ε and p is updated first")
    child_fitness: Literal["micro", "macro"] = parameter("micro", "A child starts from its parent's F/n, or from F")
    child_error: float = parameter(
        1.0, "The factor on a child's ε, which lasts until its first update", low=0, high=1, neutral=True
    )
    single_step_updates: bool = parameter(
        True, "Update in an exploit episode whose first step ends the task", neutral=True
    )
    truncation: Literal["bootstrap", "end"] = parameter(
        "bootstrap", "A truncated episode's last target looks ahead, or is the reward alone"
    )

    def idle(self) -> dict[str, str]:
        subsumes = self.ga_subsumption or self.action_set_subsumption
        return super().idle() | ({} if subsumes else {"theta_sub": "a kind of subsumption"})
