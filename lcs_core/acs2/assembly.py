"""From parameters to the state in which a run of ACS2 starts."""

import numpy as np

from ..arrays import reserved_zeros
from ..errors import InputError
from ..primitives.pool import new_slot_list
from ..primitives.rng import Purpose, stream
from ..spaces import Spaces, word_count
from .anticipation import Anticipation
from .exploration import new_exploration
from .generalization import Generalization
from .params import ACS2Parameters
from .population import new_population
from .state import ACS2State, new_now

MAX_BYTES = 2**31


def check_size(p: ACS2Parameters, spaces: Spaces) -> None:
    """A mark has a bit for each value of each feature, and the match index has two for each bit of a situation."""
    per_classifier = 8 * word_count(sum(spaces.features)) + 48 * word_count(spaces.bits) + 96
    needed = p.max_classifiers * per_classifier
    if needed > MAX_BYTES:
        raise InputError(
            f"ACS2 could need {needed / 2**30:,.1f} GiB for max_classifiers={p.max_classifiers} here, where the "
            f"features have {sum(spaces.features):,} values in all. The limit is {MAX_BYTES // 2**30} GiB: lower either"
        )


def new_state(p: ACS2Parameters, spaces: Spaces, seed: int) -> ACS2State:
    capacity, words = p.max_classifiers, word_count(spaces.bits)
    change, draft, added, unchanging = (np.zeros((2, words), np.uint64) for _ in range(4))
    conditions, effects = (np.zeros((2, 2, words), np.uint64) for _ in range(2))
    return ACS2State(
        population=new_population(capacity, spaces, p.theta_r, p.theta_exp),
        match_set=new_slot_list(capacity),
        values=np.zeros(spaces.actions),
        situation=np.zeros(words, np.uint64),
        alp=Anticipation(
            p.beta, p.theta_i, p.u_max or 0, p.corrected_child == "changed", change, draft, added, unchanging
        ),
        ga=Generalization(
            is_on=p.generalization,
            theta_ga=p.theta_ga,
            theta_as=p.theta_as,
            mu=p.mu,
            chi=p.chi,
            drops_twin=p.equal_children == "one",
            conditions=conditions,
            effects=effects,
            ends=reserved_zeros((capacity,), np.float64),
        ),
        exploration=new_exploration(p.epsilon, p.exploration_bias, spaces.actions),
        gamma=p.gamma,
        now=new_now(),
        rng=stream(seed, Purpose.AGENT),
    )
