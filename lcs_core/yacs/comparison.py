"""The comparisons that every step makes with each classifier, for all the features at once and without a branch.

They are for situations that fit in one word. Longer ones go to the plain kernels of `primitives.patterns`, which say
the same feature by feature.
"""

import numpy as np

from ..arrays import Words
from ..jit import count_ones, kernel, rarely, trailing_zeros
from ..primitives import patterns
from ..primitives.patterns import MASK, NONE, SEVERAL, VALUE, Features


@kernel
def _touched(features: Features, bits: np.uint64) -> np.uint64:
    """The last bit of each feature that has any of `bits`. Adding ones to its other bits carries into that one."""
    others = features.later_bits[0] >> np.uint64(1)
    return np.uint64((((bits & others) + others) | bits) & ~others)


@kernel
def matches(condition: Words, situation: Words) -> bool:
    if rarely(len(situation) > 1):
        return patterns.matches(condition, situation)
    return bool((situation[0] ^ condition[VALUE, 0]) & condition[MASK, 0] == 0)


@kernel
def misses(features: Features, condition: Words, situation: Words) -> tuple[int, int]:
    """On how many features `condition` misses `situation`: 0, 1 or more. If on one, also a bit of that feature."""
    if rarely(len(situation) > 1):
        feature = patterns.mismatch(features, condition, situation)
        return int(feature != NONE) + int(feature == SEVERAL), features.starts[max(feature, 0)]
    missed = _touched(features, (situation[0] ^ condition[VALUE, 0]) & condition[MASK, 0])
    return count_ones(missed), trailing_zeros(missed)


@kernel
def same(one: Words, other: Words) -> bool:
    if rarely(one.shape[1] > 1):
        return patterns.same(one, other)
    return bool((one[MASK, 0] ^ other[MASK, 0]) | (one[VALUE, 0] ^ other[VALUE, 0]) == 0)
