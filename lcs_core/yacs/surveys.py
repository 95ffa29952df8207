"""Which of an action's classifiers match the situation, which nearly do, and which have the desired effect.

The answer changes only if the classifier list does, and once a model has settled it seldom does. So the surveys of
recent transitions are kept. No result depends on which ones are.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Records, Words
from ..jit import kernel, rarely
from ..primitives.input_table import ABSENT
from ..primitives.patterns import copy
from ..spaces import Spaces, word_count
from .classifiers import Classifiers
from .comparison import misses, same
from .step import Step

KEPT = 4096

_FIELDS = [
    # What was surveyed.
    ("choice", np.int64),  # row of P * actions + action
    ("first", np.int64),  # the position in the action's list of the first of up to 64 classifiers
    ("edition", np.int64),  # of the list
    # A bit for each of those classifiers.
    ("matching", np.uint64),
    ("near", np.uint64),  # it misses the situation on just one feature
    ("right", np.uint64),  # it has the desired effect
]
SURVEY = np.dtype((np.record, _FIELDS))


class Surveys(NamedTuple):
    kept: Records
    desired: Words  # (KEPT, 2, words)
    missed: NDArray[np.uint16]  # (KEPT, 64): for a near miss, a bit of the feature that it misses


def new_surveys(spaces: Spaces) -> Surveys:
    desired = np.zeros((KEPT, 2, word_count(spaces.bits)), np.uint64)
    return Surveys(np.zeros(KEPT, SURVEY), desired, np.zeros((KEPT, 64), np.uint16))


def surveys_bytes(spaces: Spaces) -> int:
    return KEPT * (SURVEY.itemsize + 16 * word_count(spaces.bits) + 2 * 64)


@kernel
def survey(surveys: Surveys, classifiers: Classifiers, step: Step, row: int, first: int) -> np.uint64:
    """Where in `surveys` to read about the action's classifiers from position `first` on. `row` is that of P."""
    choice = row * len(classifiers.sizes) + step.now.action
    entry = np.uint64((choice + 63 * first) & (KEPT - 1))
    kept = surveys.kept[entry]
    is_current = kept.choice == choice and kept.first == first and kept.edition == classifiers.edition[0]
    if rarely(not (is_current and row != ABSENT and same(surveys.desired[entry], step.desired))):
        kept.choice, kept.first, kept.edition = choice, first, classifiers.edition[0]
        copy(step.desired, surveys.desired[entry])
        kept.matching, kept.near, kept.right = _compare(classifiers, step, first, surveys.missed[entry])
    return entry


@kernel
def _compare(
    classifiers: Classifiers, step: Step, first: int, missed: NDArray[np.uint16]
) -> tuple[np.uint64, np.uint64, np.uint64]:
    """The oracles are `matching` and `update_i_g` of `NaiveAgent` in tests/support/oracles/yacs.py."""
    slots = classifiers.lists[step.now.action]
    matching = near = right = np.uint64(0)
    for offset in range(min(64, classifiers.sizes[step.now.action] - first)):
        slot, place = np.uint64(slots[np.uint64(first + offset)]), np.uint64(offset)
        count, missed[place] = misses(step.features, classifiers.conditions[slot], step.situation)
        matching |= np.uint64(count == 0) << place
        near |= np.uint64(count == 1) << place
        right |= np.uint64(same(classifiers.effects[slot], step.desired)) << place
    return matching, near, right
