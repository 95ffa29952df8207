"""Finding the few boxes that may hold a point, without looking at them one by one.

Each column is cut into bins. For each bin, a bit set says which slots' ranges reach into it, and the candidates are the
AND of one set per column. The caller then tests those exactly.
"""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Words
from ..jit import compiled, count_ones, simd
from ..jit.simd import WIDTH
from .pool import Pool, SlotList

BINS = 16
_GROUP = 64 * WIDTH


@compiled
class RangeIndex(NamedTuple):
    reaching: Words  # (groups of 512 slots, columns * BINS * 8 words)
    scale: Floats  # by column: a value times this is its bin
    everything: Words  # lanes with every bit set
    fitting: Words  # room for one group's candidates

    def enlist(self, slot: int, lows: Floats, highs: Floats) -> None:
        sets, bit = self.reaching[np.uint64(slot) // np.uint64(_GROUP)], np.uint64(1) << np.uint64(slot & 63)
        for column in range(len(self.scale)):
            first, last = int(lows[column] * self.scale[column]), int(highs[column] * self.scale[column])
            for place in range(BINS):
                word = np.uint64((column * BINS + place) * WIDTH + (slot >> 6 & 7))
                sets[word] = sets[word] & ~bit | bit * np.uint64((first <= place) & (place <= last))

    def narrow(self, pool: Pool, point: Floats, candidates: SlotList) -> None:
        """List, in rising order, taken slots among which are all that hold the point. A NaN rules out none."""
        count, words = 0, (pool.counts.end + 63) >> 6
        for group in range((words + WIDTH - 1) // WIDTH):
            sets, fitting = self.reaching[group], simd.load(self.everything, 0)
            for column in range(len(self.scale)):
                if not math.isnan(point[column]):
                    place = int(point[column] * self.scale[column])
                    fitting = fitting & simd.load(sets, (column * BINS + place) * WIDTH)
            simd.store(self.fitting, 0, fitting)
            for word in range(group * WIDTH, min(words, (group + 1) * WIDTH)):
                found = self.fitting[word & 7] & pool.taken[word]
                simd.list_ones(found, 64 * word, candidates.slots, count)
                count += count_ones(found)
        candidates.fill["size"] = count


def new_range_index(size: int, tops: Floats) -> RangeIndex:
    """For `size` boxes, whose values in each column run from 0 to its top."""
    groups = -(-size // _GROUP)
    reaching = simd.zeros(groups * len(tops) * BINS * WIDTH, np.uint64).reshape(groups, -1)
    return RangeIndex(reaching, (BINS - 0.01) / tops, np.full(WIDTH, ~np.uint64(0)), np.zeros(WIDTH, np.uint64))
