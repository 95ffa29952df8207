"""Generalization of the classifiers that have the desired effect, and pruning of the redundant ones (section 4.2)."""

import numpy as np

from ...arrays import Words
from ...jit import kernel, trailing_zeros
from ...primitives.choice import choose_highest
from ...primitives.patterns import NONE, copy, count_specific, free, is_specific
from ..classifiers import INITIAL_ESTIMATE, Classifiers, conflicts, remove, set_condition
from ..situations import Situations, blocks_in_use
from ..step import INELIGIBLE, Step
from ..surveys import Surveys, survey

THRESHOLD = 0.5

CONTAINMENT, UNION, OVERLAP = range(3)
PRUNINGS = ("containment", "union", "overlap")


@kernel
def gather(classifiers: Classifiers, surveys: Surveys, step: Step, row: int) -> int:
    """Put the action's classifiers with the desired effect, matching or not, in `step.group`. Return how many."""
    slots, size = classifiers.lists[step.now.action], 0
    for first in range(0, classifiers.sizes[step.now.action], 64):
        right = surveys.kept[survey(surveys, classifiers, step, row, first)].right
        while right != 0:
            step.group[size] = slots[first + trailing_zeros(right)]
            size += 1
            right &= right - np.uint64(1)
    return size


@kernel
def generalize(classifiers: Classifiers, situations: Situations, step: Step, size: int, at_random: bool) -> None:
    """Free each member's feature with the highest i_g, if that is at least 0.5 and no conflict comes of it."""
    for member in range(size):
        slot = step.group[member]
        if not (at_random or has_candidate(classifiers, step, slot)):
            continue
        for feature in range(len(step.scores)):
            if is_specific(step.features, feature, classifiers.conditions[slot]):
                step.scores[feature] = THRESHOLD if at_random else classifiers.estimates[slot, feature]
            else:
                step.scores[feature] = INELIGIBLE
        chosen = choose_highest(step.scores, THRESHOLD, step.rng)
        if chosen != NONE:
            copy(classifiers.conditions[slot], step.draft)
            free(step.features, chosen, step.draft)
            if not conflicts(classifiers, situations, step.draft, step.now.action, step.desired):
                set_condition(classifiers, situations, slot, step.draft)
                classifiers.estimates[slot, chosen] = INITIAL_ESTIMATE


@kernel
def has_candidate(classifiers: Classifiers, step: Step, slot: int) -> bool:
    """Whether any i_g is at least 0.5. Once a model has settled few are, and this is the quickest way to tell."""
    condition, estimates, found = classifiers.conditions[slot], classifiers.estimates[slot], False
    for feature in range(len(estimates)):
        found |= is_specific(step.features, feature, condition) & (estimates[feature] >= THRESHOLD)
    return found


@kernel
def prune(classifiers: Classifiers, situations: Situations, step: Step, size: int, rule: int) -> None:
    """Remove the redundant members, the most specific and then the newest first.

    The paper removes the more specific of two conditions that overlap, and says that the rest cover the same
    situations. UNION keeps both promises, by removing only what the others cover between them.
    """
    if size < 2:
        return
    sort_group(classifiers.conditions, step, size)
    # Containment comes first, or one wide classifier could go in favour of two that lie within it.
    for test in range(CONTAINMENT if rule == UNION else rule, rule + 1):
        for member in range(size):
            slot = step.group[member]
            if slot != NONE and is_redundant(classifiers.covers, blocks_in_use(situations), step, size, member, test):
                remove(classifiers, step.now.action, slot)
                step.group[member] = NONE


@kernel
def is_redundant(covers: Words, blocks: int, step: Step, size: int, member: int, rule: int) -> bool:
    slot = step.group[member]
    for block in range(blocks):
        step.rest[block] = covers[block, slot]
    for other in range(size):
        if other == member or step.group[other] == NONE:
            continue
        shared = alone = np.uint64(0)
        for block in range(blocks):
            shared |= step.rest[block] & covers[block, step.group[other]]
            left = step.rest[block] & ~covers[block, step.group[other]]
            alone |= left
            if rule == UNION:
                step.rest[block] = left
        if alone == 0 or (rule == OVERLAP and shared != 0):
            return True
    return False


@kernel
def sort_group(conditions: Words, step: Step, size: int) -> None:
    """From oldest first to most specific first, with the newest first among equals."""
    group = step.group
    for member in range(1, size):
        slot, place = group[member], member
        specific = count_specific(step.features, conditions[slot])
        while place > 0 and count_specific(step.features, conditions[group[place - 1]]) <= specific:
            group[place] = group[place - 1]
            place -= 1
        group[place] = slot
