import pandas as pd
import pytest

from lcs_analysis import stats
from lcs_analysis.frames.settings import matching
from lcs_core import InputError
from support.summaries import summary_for_terminal


def test_a_rounded_value_is_in_tables_and_labels_and_can_be_typed_back(folder):
    for mu in (0.00017907936180990187, 0.002):
        folder.add([3, 4], mu=mu)
    results = folder.load()
    assert summary_for_terminal(results)["mu"].tolist() == ["0.002", "0.000179"]
    assert stats.compare(results.runs, {"algorithm.mu": "0.000179"})["baseline"].tolist() == ["μ=0.000179"]


def test_null_chooses_the_configurations_without_a_value():
    settings = pd.DataFrame({"budget.steps": [500, None], "algorithm.tau": [0.1, 0.2]})
    assert matching(settings, {"budget.steps": "null"}).tolist() == [False, True]
    with pytest.raises(InputError, match="its values are"):
        matching(settings, {"algorithm.tau": "null"})
