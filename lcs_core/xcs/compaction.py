"""Rule compaction by PDRC (Tan, Moore and Urbanowicz 2013). It draws no random number, and changes no classifier."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Floats, Ints, Slots
from ..jit import kernel
from ..primitives.patterns import NONE
from ..primitives.pool import SlotList, new_slot_list
from .population import Population


@kernel
def _count_wins(
    population: Population, scores: Floats, observations: Floats, labels: Ints, matching: SlotList, wins: Ints
) -> None:
    for row in range(len(labels)):
        population.kind.match(population.pool, observations[row], matching)
        best, highest = NONE, 0.0
        for position in range(matching.size()):
            slot = int(np.int64(matching.slots[position]))
            if population.pool.action[slot] == labels[row] and scores[slot] > highest:
                best, highest = slot, scores[slot]
        if best != NONE:
            wins[best] += 1


def kept_slots(population: Population, worth: Floats, examples: Iterable[tuple[Floats, Ints]]) -> Slots:
    """Each training row keeps the first of the best rules that match it and have its class.

    A rule's score is its `worth`, by slot, times its generality. One that scores 0 is never kept.
    """
    scores = worth * (1 - population.classifiers["specific"] / population.kind.most_specific)
    wins, matching = np.zeros(len(scores), np.int64), new_slot_list(len(scores))
    for observations, labels in examples:
        _count_wins(population, scores, observations, labels, matching, wins)
    return np.flatnonzero(wins).astype(np.uint32)
