"""How a search divides its runs among rounds, the race of the finalists, and the final scoring.

Runs are counted here for one environment. A search over several has that many times as many.
"""

import math
from typing import NamedTuple

PILOT_SEEDS = 3
"""The defaults run on these first, to show what a run may cost."""

MAX_ENUMERATED = 64
"""A space with no more settings than this needs no sampler: they all race."""

_RACE_SHARE = 0.15
_RACE_HEATS = 3
_MIN_RACE_RUNS = 12
MAX_FINALISTS = 16
_ROUNDS_PER_FURTHER_SEED = 10


class Heat(NamedTuple):
    """Of the race: so many settings, each on so many new seeds."""

    settings: int
    seeds: int


def round_size_for(width: int) -> int:
    return min(max(4 * width, 8), 32)


def seeds_in_round(number: int) -> int:
    """Later settings differ less, and need more seeds to be told apart. Rounds count from 0."""
    return 1 + number // _ROUNDS_PER_FURTHER_SEED


def scoring_seeds(runs: int) -> int:
    """For the winner, and as many for the defaults."""
    return min(max(runs // 40, 10), 100)


def race_runs(runs: int) -> int:
    """What the rounds leave for the race at least."""
    return max(int(runs * _RACE_SHARE), _MIN_RACE_RUNS)


def least_race_runs(finalists: int) -> int:
    return _RACE_HEATS * finalists


def finalists_for(runs: int) -> int:
    """How many a race of so many runs can tell apart."""
    return min(max(runs // 15, 3), MAX_FINALISTS)


def race_heats(runs: int, finalists: int) -> list[Heat]:
    """Each heat has the better half of the one before, and an equal share of the runs."""
    sizes = [math.ceil(finalists / 2**heat) for heat in range(_RACE_HEATS)]
    sizes = [size for size in sizes if size > 1] or [1]
    return [Heat(size, max(runs // len(sizes) // size, 1)) for size in sizes]
