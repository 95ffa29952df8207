"""Which rows the run of a seed trains on, and which it is scored on.

A search must not see the rows that score its winner, in any of its runs: a setting that suits the validation rows of
one fold has been fitted to rows that are test rows in another. So a search has the rows of every other fold of one
shuffle, and its winner is scored by the seeds that hold out the remaining folds. The next search has those instead.
"""

import numpy as np

from ...arrays import Ints
from ...limits import FIRST_TUNING_SEED

TUNING_FOLDS = 5


def _fold_of_each(labels: Ints, folds: int, *shuffle: int) -> Ints:
    """Stratified: the rows of one class after another are dealt out in a random order."""
    # NumPy keeps a bit generator's raw stream from one version to the next, as it does not keep its shuffles.
    keys = np.random.PCG64(np.random.SeedSequence(shuffle)).random_raw(len(labels))
    order = np.argsort(labels.astype(np.uint64) << np.uint64(56) | keys >> np.uint64(8), kind="stable")
    fold = np.empty(len(labels), np.int64)
    fold[order] = np.arange(len(labels)) % folds
    return fold


def _search_of(seed: int) -> int:
    return seed // FIRST_TUNING_SEED - 1


def scoring_seeds(folds: int, search: int) -> range:
    """Those whose test rows no run of this search has seen."""
    shuffle, half = divmod(search, 2)
    first = shuffle % (FIRST_TUNING_SEED // folds) * folds
    return range(first + half, first + folds, 2)


def cross_validation(labels: Ints, folds: int, seed: int) -> tuple[Ints, Ints]:
    """The training rows and the scored rows."""
    if seed < FIRST_TUNING_SEED:
        is_held_out = _fold_of_each(labels, folds, seed // folds) == seed % folds
        return np.flatnonzero(~is_held_out), np.flatnonzero(is_held_out)
    shuffle, half = divmod(scoring_seeds(folds, _search_of(seed)).start, folds)
    return _validation(labels, np.flatnonzero(_fold_of_each(labels, folds, shuffle) % 2 != half), seed)


def hold_out(labels: Ints, own_rows: int, seed: int) -> tuple[Ints, Ints]:
    """Likewise, where the test rows follow the table's own."""
    if seed < FIRST_TUNING_SEED:
        return np.arange(own_rows), np.arange(own_rows, len(labels))
    return _validation(labels, np.arange(own_rows), seed)


def _validation(labels: Ints, rows: Ints, seed: int) -> tuple[Ints, Ints]:
    folds = min(TUNING_FOLDS, len(rows))
    is_held_out = _fold_of_each(labels[rows], folds, seed // folds, 1) == seed % folds
    return rows[~is_held_out], rows[is_held_out]
