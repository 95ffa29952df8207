"""From parameters to the state in which a run of XCS starts."""

import numpy as np

from ..primitives.pool import new_slot_list
from ..primitives.rng import Purpose, stream
from ..spaces import Spaces, word_count
from .conditions.base import Conditions
from .conditions.ternary import new_ternary
from .covering import Covering
from .deletion import new_deletion
from .discovery import CROSSOVERS, Discovery
from .params import XCSParameters
from .population import Estimates, capacity_for, new_population
from .prediction import new_prediction_array
from .state import ERROR_WINDOW, XCSState, new_now
from .subsumption import Subsumption
from .update import Update


def _new_kind(p: XCSParameters, spaces: Spaces, capacity: int) -> Conditions:
    return new_ternary(capacity, spaces.bits, p.p_wildcard, p.mu)


def _new_discovery(p: XCSParameters, kind: Conditions, spaces: Spaces, capacity: int) -> Discovery:
    return Discovery(
        theta_ga=p.theta_ga,
        by_tournament=p.parent_selection == "tournament",
        tournament_share=p.tournament_share,
        chi=p.chi,
        crossover=CROSSOVERS.index(p.crossover),
        mu=p.mu,
        divides_fitness=p.child_fitness == "micro",
        child_error=p.child_error,
        actions=spaces.actions,
        children=kind.blank(2),
        ends=np.zeros(capacity),
        candidates=new_slot_list(capacity),
    )


def new_state(p: XCSParameters, spaces: Spaces, seed: int, spare_slots: int) -> XCSState:
    capacity, words = capacity_for(p.population_size + spare_slots), word_count(spaces.bits)
    kind = _new_kind(p, spaces, capacity)
    start = Estimates(p.initial_prediction, p.initial_error, p.initial_fitness, set_size=1.0)
    return XCSState(
        population=new_population(kind, capacity, p.theta_del),
        match_set=new_slot_list(capacity),
        array=new_prediction_array(spaces.actions),
        situation=np.zeros(words, np.uint64),
        previous_situation=np.zeros(words, np.uint64),
        covering=Covering(start, kind.blank(1)[0]),
        updating=Update(
            p.beta, p.alpha, p.epsilon_0, p.nu, p.first_update == "error", p.gradient_descent, np.zeros(capacity)
        ),
        subsumption=Subsumption(
            theta_sub=p.theta_sub,
            epsilon_0=p.epsilon_0,
            in_ga=p.ga_subsumption,
            by_action_set=p.ga_subsumption and p.subsumers == "action_set",
            by_population=p.ga_subsumption and p.subsumers == "population",
            in_action_sets=p.action_set_subsumption,
            scores=np.zeros(capacity),
        ),
        ga=_new_discovery(p, kind, spaces, capacity),
        deletion=new_deletion(p.population_size, p.delta, capacity),
        p_explore=p.p_explore,
        gamma=p.gamma,
        truncation_ends=p.truncation == "end",
        skips_single_steps=not p.single_step_updates,
        errors=np.zeros((2, ERROR_WINDOW)),
        now=new_now(),
        rng=stream(seed, Purpose.AGENT),
    )
