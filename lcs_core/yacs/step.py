"""The transition that is being learned, and what the operators that work on it share."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, Scalars, Words
from ..jit import kernel, scalars
from ..primitives.patterns import Features, features_of
from ..primitives.rng import Stream
from ..spaces import Spaces, word_count

INELIGIBLE = -1.0

_now = scalars(action=np.int64, matching=np.int64)


class Operator(NamedTuple):
    """The settings of specialization or of generalization."""

    rate: float  # of its estimates
    at_random: bool  # whether it ignores them when it chooses a feature


class Step(NamedTuple):
    features: Features
    situation: Words  # where the agent acted
    desired: Words  # DE
    match_set: Ints  # its first `now.matching` slots are the classifiers of `now.action` that match the situation
    now: Scalars
    rng: Stream
    # Working space, since a kernel cannot allocate. Nothing here outlasts one operator.
    draft: Words  # a condition
    group: Ints  # slots
    order: Ints  # features
    scores: Floats  # one per feature
    rest: Words  # a cover


def new_step(spaces: Spaces, max_classifiers: int, max_situations: int, rng: Stream) -> Step:
    words = word_count(spaces.bits)
    return Step(
        features=features_of(spaces),
        situation=np.zeros(words, np.uint64),
        desired=np.zeros((2, words), np.uint64),
        match_set=np.zeros(max_classifiers, np.int64),
        now=_now(),
        rng=rng,
        draft=np.zeros((2, words), np.uint64),
        group=np.zeros(max_classifiers, np.int64),
        order=np.zeros(len(spaces.features), np.int64),
        scores=np.zeros(len(spaces.features)),
        rest=np.zeros(word_count(max_situations), np.uint64),
    )


@kernel
def moved(estimate: float, up: bool, rate: float) -> float:
    """The Widrow-Hoff rule, toward 1 or 0."""
    estimate += rate * (float(np.int64(up)) - estimate)
    return estimate if estimate > 1e-200 else 0.0  # denormals are slow
