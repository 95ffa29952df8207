import numpy as np
import pytest

from lcs_core.envs.table.folds import cross_validation, hold_out, scoring_seeds
from lcs_core.limits import FIRST_TUNING_SEED

LABELS = np.random.default_rng(0).choice(3, 103, p=[0.7, 0.25, 0.05])


def test_each_shuffle_tests_every_row_once_in_folds_that_keep_the_classes_shares():
    shuffles = [[cross_validation(LABELS, 5, seed) for seed in range(first, first + 5)] for first in (0, 5)]
    for splits in shuffles:
        assert sorted(np.concatenate([test for _, test in splits])) == list(range(103))
        for training, test in splits:
            assert sorted([*training, *test]) == list(range(103))
            assert np.abs(np.bincount(LABELS[test], minlength=3) - np.bincount(LABELS) / 5).max() < 1
    assert set(shuffles[0][0][1]) != set(shuffles[1][0][1])


def test_a_seeds_rows_never_change():
    assert cross_validation(np.arange(20) % 2, 5, 7)[1].tolist() == [8, 13, 17, 18]


@pytest.mark.parametrize("folds", [2, 3, 10, 103])
@pytest.mark.parametrize("search", [0, 1, 6, 2**31 - 1])
def test_no_run_of_a_search_meets_a_row_that_scores_its_winner(folds, search):
    seeds = scoring_seeds(folds, search)
    assert 0 <= seeds[0] <= seeds[-1] < FIRST_TUNING_SEED
    tested = {row for seed in seeds for row in cross_validation(LABELS, folds, seed)[1]}
    for step in range(12):
        training, validation = map(set, cross_validation(LABELS, folds, (search + 1) * FIRST_TUNING_SEED + step))
        assert validation
        assert training.isdisjoint(validation)
        assert training | validation == set(range(103)) - tested


def test_two_searches_are_scored_on_all_the_folds_of_a_shuffle():
    assert sorted([*scoring_seeds(5, 2), *scoring_seeds(5, 3)]) == [5, 6, 7, 8, 9]


def test_a_search_meets_no_row_of_a_test_table():
    assert [rows.tolist() for rows in hold_out(LABELS, 80, 3)] == [list(range(80)), list(range(80, 103))]
    assert sorted(np.concatenate(hold_out(LABELS, 80, FIRST_TUNING_SEED))) == list(range(80))
