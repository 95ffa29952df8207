import pandas as pd
import pytest

from lcs_analysis import stats
from lcs_core import InputError
from lcs_core.declarations import confusion_metric

ODD = 'a", "b'
RUNS = pd.DataFrame(
    [
        {"config_id": "x", confusion_metric("2", "2"): 3, confusion_metric("10", "2"): 1},
        {"config_id": "x", confusion_metric("2", "2"): 4, confusion_metric("10", ODD): 2},
        {"config_id": "y", confusion_metric("cat", "cat"): 9},
        {"config_id": "z"},
    ]
)


def test_counts_are_added_up_over_the_runs_by_true_and_given_class():
    matrix = stats.confusion_matrix(RUNS[:2])
    assert matrix.index.tolist() == matrix.columns.tolist() == ["2", "10", ODD]
    assert matrix.to_numpy().tolist() == [[7, 0, 0], [1, 0, 2], [0, 0, 0]]


@pytest.mark.parametrize("runs", [RUNS[:3], RUNS[3:]])
def test_it_needs_one_configuration_that_has_counts(runs):
    with pytest.raises(InputError):
        stats.confusion_matrix(runs)
