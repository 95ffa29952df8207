"""From parameters to the state in which a run of ZCS starts."""

import numpy as np

from ..jit import as_python
from ..primitives.input_table import new_input_table
from ..primitives.rng import Purpose, stream
from ..spaces import Spaces, word_count
from . import actions, population, selection
from .conditions import sexpr, ternary
from .conditions.base import Conditions
from .credit import Credit
from .discovery import DELETIONS, Discovery
from .params import ZCSParameters
from .sets import new_sets
from .state import ZCSState, new_counters


def _new_conditions(p: ZCSParameters, bits: int) -> Conditions:
    if p.conditions == "ternary":
        return ternary.new_ternary(p.population_size, bits, p.p_wildcard, p.mu)
    return sexpr.new_sexpressions(
        p.population_size, bits, p.mu, p.tree_size, p.tree_clauses, p.tree_depth, p.tree_sum, p.tree_if
    )


def _new_selection(p: ZCSParameters) -> selection.Selection:
    climate = selection.new_climate()
    climate["temperature"], climate["energy"] = p.temperature, p.initial_energy
    selector = selection.Selection(
        method=selection.METHODS.index(p.selection),
        temperature=p.temperature,
        min_temperature=p.min_temperature,
        cooling=p.cooling,
        absent_actions=p.absent_actions,
        absent_strength=p.absent_strength,
        initial_energy=p.initial_energy,
        step_cost=p.step_cost,
        alarm=p.energy_response == "alarm",
        trend_rate=p.trend_rate,
        climate=climate,
    )
    if p.selection == "energy":
        climate["temperature"] = as_python(selection.energy_temperature)(selector)
    return selector


def new_state(p: ZCSParameters, spaces: Spaces, seed: int) -> ZCSState:
    size, bits = p.population_size, spaces.bits + p.memory_bits
    action_side = actions.new_actions(size + 2, spaces.actions, p.memory_bits, p.null_action, p.exclusive_actions, p.mu)
    pool = population.new_population(size, _new_conditions(p, bits), action_side, p.initial_strength)
    state = ZCSState(
        population=pool,
        sets=new_sets(size, len(pool.strength) - 1, action_side.codes),
        phi=p.phi,
        selector=_new_selection(p),
        brigade=Credit(p.beta, p.gamma, p.tau, p.credit == "qbb", p.tax_order == "early"),
        ga=Discovery(
            p.chi, p.rho, p.rho_niche, p.niche_set == "action", DELETIONS.index(p.niche_deletion), p.niche_size_rate
        ),
        input_bits=spaces.bits,
        message=np.zeros(word_count(bits), np.uint64),
        seen=new_input_table(0, word_count(bits)),
        counters=new_counters(),
        rng=stream(seed, Purpose.AGENT),
    )
    population.randomize(state.population, state.message, state.rng)
    return state
