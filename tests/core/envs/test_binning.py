import math

import numpy as np
import pytest

from lcs_core import Budget, InputError, QLearning, Rule, run
from lcs_core.envs.table.dataset import Dataset
from lcs_core.envs.table.split import Split
from support.tables import Nearest


def task_of(*columns, **parameters):
    values = np.column_stack(columns)
    return Split.of_all(Dataset.of_arrays(values, np.arange(len(values)) % 2, **parameters))


def test_bins_hold_equally_many_rows_whatever_the_scale():
    binned = task_of(np.exp(np.arange(8.0))).binned()
    real = binned.task
    seen = {(real.reset(seed)[0], binned.reset(seed)[0]) for seed in range(80)}
    assert [place for _, place in sorted(seen)] == [0, 0, 1, 1, 2, 2, 3, 3]


def test_a_missing_value_a_category_and_a_common_least_value_each_have_a_value_of_their_own():
    columns = ([*range(15), math.nan], [3, 5, 7, 3] * 4, [0] * 14 + [1, 2], [1] * 16)
    assert task_of(*columns, categorical=[1]).binned().spaces.features == (5, 3, 2, 1)


@pytest.mark.parametrize(
    ("condition", "text"),
    [
        ("00###", "size < 4"),
        ("00100", "size in [2, 4) and zone = 3"),
        ("0#1#1", "(size in [2, 4) or size >= 6) and zone = 5"),
        ("1##0#", "size is missing and (zone = 3 or zone = 5)"),
        ("#####", "anything"),
    ],
)
def test_a_condition_of_bits_is_given_in_the_columns_units(condition, text):
    task = task_of([*range(8), math.nan], [3, 5, 7] * 3, names=["size", "zone"], categorical=[1])
    assert task.binned().reword_rule(Rule(condition, 1)).condition == text


def test_only_an_algorithm_that_needs_bits_is_told_of_bins():
    task = task_of(np.arange(8.0))
    assert [len(task.review_run(each, Budget())) for each in (QLearning(), Nearest())] == [1, 0]


def test_too_many_columns_for_bits_are_refused_with_a_way_out():
    with pytest.raises(InputError, match="fewer columns"):
        run(QLearning(), task_of(*[np.arange(8.0)] * 600))
