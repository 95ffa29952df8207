"""From parameters to the state in which a run of XCS starts."""

import numpy as np

from ..mixed_spaces import MixedSpaces
from ..primitives.pool import new_slot_list
from ..primitives.rng import Purpose, stream
from ..spaces import Spaces
from .conditions.base import Conditions
from .conditions.intervals import new_intervals
from .conditions.ternary import new_ternary
from .covering import Covering
from .deletion import new_deletion
from .discovery import CROSSOVERS, Discovery
from .params import EvolutionParameters, XCSParameters
from .population import Estimates, capacity_for, new_population
from .prediction import new_prediction_array
from .state import ERROR_WINDOW, XCSState, new_now
from .subsumption import Subsumption
from .update import Update


def new_kind(p: EvolutionParameters, spaces: Spaces, capacity: int) -> Conditions:
    if isinstance(spaces, MixedSpaces):
        return new_intervals(p, spaces, capacity)
    return new_ternary(capacity, spaces.bits, p.p_wildcard, p.mu)


def new_discovery(p: EvolutionParameters, kind: Conditions, spaces: Spaces, capacity: int) -> Discovery:
    return Discovery(
        theta_ga=p.theta_ga,
        by_tournament=p.parent_selection == "tournament",
        tournament_share=p.tournament_share,
        chi=p.chi,
        crossover=CROSSOVERS.index(p.crossover),
        mu=p.mu,
        divides_fitness=True,
        child_error=1.0,
        actions=spaces.actions,
        children=kind.blank(2),
        ends=np.zeros(capacity),
        candidates=new_slot_list(capacity),
    )


def new_subsumption(p: EvolutionParameters, epsilon_0: float, in_sets: bool, capacity: int) -> Subsumption:
    return Subsumption(
        theta_sub=p.theta_sub,
        epsilon_0=epsilon_0,
        in_ga=p.ga_subsumption,
        by_action_set=p.ga_subsumption and p.subsumers == "action_set",
        by_population=p.ga_subsumption and p.subsumers == "population",
        in_action_sets=in_sets,
        scores=np.zeros(capacity),
    )


def new_state(p: XCSParameters, spaces: Spaces, seed: int, spare_slots: int) -> XCSState:
    capacity = capacity_for(p.population_size + spare_slots)
    kind = new_kind(p, spaces, capacity)
    ga = new_discovery(p, kind, spaces, capacity)
    start = Estimates(p.initial_prediction, p.initial_error, p.initial_fitness, set_size=1.0)
    return XCSState(
        population=new_population(kind, capacity, p.theta_del),
        match_set=new_slot_list(capacity),
        array=new_prediction_array(spaces.actions),
        situation=kind.blank_situation(),
        previous_situation=kind.blank_situation(),
        covering=Covering(start, kind.blank(1)[0]),
        updating=Update(
            p.beta, p.alpha, p.epsilon_0, p.nu, p.first_update == "error", p.gradient_descent, np.zeros(capacity)
        ),
        subsumption=new_subsumption(p, p.epsilon_0, p.action_set_subsumption, capacity),
        ga=ga._replace(divides_fitness=p.child_fitness == "micro", child_error=p.child_error),
        deletion=new_deletion(p.population_size, p.delta, capacity),
        p_explore=p.p_explore,
        gamma=p.gamma,
        truncation_ends=p.truncation == "end",
        skips_single_steps=not p.single_step_updates,
        errors=np.zeros((2, ERROR_WINDOW)),
        now=new_now(),
        rng=stream(seed, Purpose.AGENT),
    )
