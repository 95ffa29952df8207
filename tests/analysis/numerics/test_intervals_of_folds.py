"""Cross-validation of a nearest neighbour on many tables from one source, whose mean accuracy is the truth."""

import numpy as np
import pytest

from lcs_analysis.numerics.intervals import difference_interval, mean_interval
from lcs_core.envs.table.folds import cross_validation

TABLES, ROWS, FOLDS = 300, 100, 10
OVERLAP = 1 / (FOLDS - 1)
LABELS = np.arange(ROWS) % 2
LEAST = 0.95 - 2 * (0.95 * 0.05 / TABLES) ** 0.5


def accuracies(separation, seeds, rng):
    """A row per table, and a column per seed."""
    points = rng.normal(size=(TABLES, ROWS)) + separation * LABELS
    distances, columns = np.abs(points[:, :, None] - points[:, None]), []
    for training, test in (cross_validation(LABELS, FOLDS, seed) for seed in range(seeds)):
        nearest = distances[:, test][:, :, training].argmin(axis=2)
        columns.append((LABELS[training][nearest] == LABELS[test]).mean(axis=1))
    return np.column_stack(columns)


@pytest.mark.parametrize("separation", [0, 2, 3])
@pytest.mark.parametrize("seeds", [10, 30])
def test_the_interval_of_a_mean_holds_its_level_and_would_not_without_the_correction(separation, seeds):
    scores = accuracies(separation, seeds, np.random.default_rng(separation))
    truth, varied = scores.mean(), scores[scores.std(axis=1) > 0]
    low, high = np.array([mean_interval(each, bounds=(0, 1), overlap=OVERLAP)[3:5] for each in varied]).T
    assert np.mean((low < truth) & (truth < high)) > LEAST
    assert np.mean(high - low) < 2 * 2 * 1.96 * scores.mean(axis=1).std()
    low, high = np.array([mean_interval(each)[3:5] for each in varied]).T
    assert np.mean((low < truth) & (truth < high)) < LEAST


def test_two_equally_good_learners_are_seldom_told_apart():
    rng = np.random.default_rng(0)
    pairs = zip(accuracies(2, 30, rng), accuracies(2, 30, rng), strict=True)
    p = [difference_interval(*pair, paired=True, bounds=(0, 1), overlap=OVERLAP).p for pair in pairs]
    assert np.mean(np.greater(p, 0.05)) > LEAST
