"""The setting `seeds`: a count, a list or a range."""

from typing import Any

from lcs_core import InputError
from lcs_core.parameters import Field
from lcs_core.store.seeds import Seeds
from lcs_core.training.runner import SEED

from ..config.fields import coerce_all
from ..config.keys import DEFAULT_SEEDS
from ..config.values import Sweep, count_of
from ..limits import MAX_RUNS, MAX_SEED_STRETCHES

_COUNT = Field("seeds", DEFAULT_SEEDS, int, low=1, high=MAX_RUNS)


def read_seeds(value: Any) -> Seeds:
    """A single number N means 0 to N - 1."""
    if not isinstance(value, Sweep | list):
        return Seeds(((0, coerce_all("seeds", _COUNT, [value])[0]),))
    sweep = value if isinstance(value, Sweep) else Sweep(value)
    listed = sweep.values
    if isinstance(listed, range) and abs(listed.step) == 1:
        ends = coerce_all("seeds", SEED, [listed[0], listed[-1]])
        return Seeds(((min(ends), max(ends) + 1),))
    if not 1 <= count_of(sweep) <= MAX_SEED_STRETCHES:
        raise InputError(f"seeds can list from 1 to {MAX_SEED_STRETCHES:,} seeds one by one, not {count_of(sweep):,}")
    return Seeds.joining((seed, seed + 1) for seed in coerce_all("seeds", SEED, listed))
