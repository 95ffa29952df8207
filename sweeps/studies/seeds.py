"""Which seeds score what, so that no run both chooses a setting and scores it, and no two repeats share a run."""

import math

from lcs_core import InputError
from lcs_core.limits import FIRST_TUNING_SEED
from lcs_core.store.seeds import Seeds

from ..limits import MAX_TUNING_REPEATS

_BLOCK = 720_720

_PATH_BLOCK = MAX_TUNING_REPEATS
_LEAST_STEP = 10
_SPARE = 1.1


def check_seeds(seeds: Seeds) -> Seeds:
    if seeds.stretches[-1][1] > _BLOCK:
        raise InputError(f"a study's seeds must be below {_BLOCK:,}: those from there on belong to its searches")
    return seeds


def of_repeat(seeds: Seeds, repeat: int) -> Seeds:
    """Repeats that shared their seeds would share their luck, and so agree more than they should."""
    return Seeds(tuple((start + repeat * _BLOCK, stop + repeat * _BLOCK) for start, stop in seeds.stretches))


def confirming_a_path(seeds: Seeds) -> Seeds:
    return of_repeat(seeds, _PATH_BLOCK)


def choosing_a_step(count: int, step: int, search: int) -> Seeds:
    """They see the data that this search has seen, and no other."""
    first = FIRST_TUNING_SEED * (search + 1) + (_PATH_BLOCK + step) * _BLOCK
    return Seeds(((first, first + count),))


def grown(seeds: Seeds, count: int) -> Seeds:
    """With the seeds after its last, until there are so many."""
    stop = seeds.stretches[-1][1]
    return seeds | Seeds(((stop, stop + count - seeds.count),)) if count > seeds.count else seeds


def for_precision(count: int, too_wide: float, most: int) -> int:
    """The next count of seeds, where an interval is so many times too wide. Widths are noisy, so it doubles at most."""
    return min(max(count + _LEAST_STEP, math.ceil(count * min(_SPARE * too_wide**2, 2))), most)
