import math

import numpy as np
import pytest

from lcs_core.envs.table import coding
from lcs_core.envs.table.coding import encoded, learn_coding
from lcs_core.envs.table.dataset import Dataset

NAN = math.nan
TRAINING = [[10, 7, 0, 4, NAN], [20, 3, 1, 4, NAN], [50, 5, 1, 4, NAN], [NAN, NAN, 0, 4, NAN]]
OTHERS = [[90, 6, 2, 9, 1], [-5, 3, 1, NAN, NAN]]


def test_numbers_are_scaled_and_clipped_and_categories_numbered_by_the_training_rows_alone(monkeypatch):
    monkeypatch.setattr(coding, "_CELLS_AT_ONCE", 10)
    dataset = Dataset.of_arrays(TRAINING + OTHERS, [0, 1] * 3, categorical=[1])
    learnt, columns = learn_coding(dataset, np.arange(4))
    assert [column.categories for column in columns] == [(), ("3", "5", "7"), ("0", "1"), (), ()]
    assert columns[0][1:3] == (10, 50)
    expected = [[0, 2, 0, 0, NAN], [0.25, 0, 1, 0, NAN], [1, 1, 1, 0, NAN], [NAN, NAN, 0, 0, NAN]]
    np.testing.assert_equal(encoded(learnt, dataset.values), [*expected, [1, NAN, NAN, 0, 0], [0, 0, 1, NAN, NAN]])


def test_a_long_tail_is_spread_evenly_and_still_reads_in_its_own_units():
    values = np.random.default_rng(0).lognormal(0, 2, (1000, 1))
    learnt, (column,) = learn_coding(Dataset.of_arrays(values, np.arange(1000) % 2), np.arange(1000))
    seen = encoded(learnt, values)[:, 0]
    assert np.histogram(seen, 4, (0, 1))[0].tolist() == pytest.approx([250] * 4, abs=2)
    assert [float(column.text(each)) for each in seen] == pytest.approx(values[:, 0], rel=0.02)
    assert encoded(learnt, [[-1], [1e9]]).tolist() == [[0], [1]]
