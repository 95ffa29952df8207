import tracemalloc

import numpy as np
import pytest

from lcs_core import Budget, run
from lcs_core.declarations import confused_classes
from lcs_core.envs.table.dataset import Dataset
from lcs_core.envs.table.split import Split
from support.tables import Nearest


def test_the_figures_of_the_test_rows_worked_by_hand():
    values, labels = [0, 1, 2, 10, 0, 1.1, 9, 10, 6.5], ["b", "b", "b", "a", "b", "a", "a", "a", "a"]
    dataset = Dataset.of_arrays(np.array(values)[:, None], labels)
    split = Split(dataset=dataset, training=np.arange(4), test=np.arange(4, 9))
    result = run(Nearest(reach=0.2), split, Budget(episodes=100))
    expected = {
        "training_accuracy": 1,
        "test_accuracy": 3 / 5,
        "test_balanced_accuracy": 3 / 4,
        "test_unmatched": 1 / 5,
    }
    assert {name: result.metrics[name] for name in expected} == pytest.approx(expected)
    assert result.references == {"majority_accuracy": 1 / 5, "majority_balanced_accuracy": 1 / 2}
    counts = {confused_classes(name): value for name, value in result.metrics.items() if confused_classes(name)}
    assert counts == {("a", "a"): 2, ("a", "b"): 2, ("b", "b"): 1}


def test_a_run_makes_no_copy_of_the_table():
    values = np.random.default_rng(0).random((20_000, 200))
    tracemalloc.start()
    world = Split.of_all(Dataset.of_arrays(values, np.arange(len(values)) % 2)).start(0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert world.rows.values is values
    assert peak < values.nbytes / 4
