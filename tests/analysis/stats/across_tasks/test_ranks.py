import math

import numpy as np
import pytest

from lcs_analysis import stats
from support.frames import scores_from


def test_ranks_by_hand():
    # The same order in all six tasks: χ² = N (k - 1) = 12, with p = exp(-6). Nemenyi's q for three methods is 2.343.
    scores = scores_from([[[3]] * 6, [[2]] * 6, [[1]] * 6])
    row = stats.mean_ranks(scores).iloc[0]
    assert row[["statistic", "p", "critical_difference"]].tolist() == pytest.approx(
        [12, math.exp(-6), 2.343 / 3**0.5], 1e-3
    )
    pairs = stats.rank_differences(scores)
    assert pairs[["method", "other", "differs"]].to_numpy().tolist() == [
        ["a", "b", False],
        ["a", "c", True],
        ["b", "c", False],
    ]


@pytest.mark.parametrize(("wins", "p"), [(7, 18 / 256), (8, 2 / 256)])
def test_two_methods_get_the_sign_test(wins, p):
    ranks = stats.mean_ranks(scores_from([[[1]] * wins + [[-1]] * (8 - wins), [[0]] * 8]))
    assert ranks["p"][0] == pytest.approx(p)
    assert (np.ptp(ranks["mean_rank"]) >= ranks["critical_difference"][0]) == (p < 0.05)


def test_too_few_tasks_are_said_and_not_tested():
    scores = scores_from([[[3]] * 5, [[2]] * 5, [[1]] * 5])
    ranks = stats.mean_ranks(scores)
    assert (ranks["p"].isna().all(), ranks["note"][0]) == (True, "A test of ranks needs 6 tasks, and there are 5.")
    assert not stats.rank_differences(scores)["differs"].any()
