import numpy as np
import pytest

from lcs_core import Budget, QLearning, Record, Table, Training, check_environment, run
from lcs_core.limits import FIRST_TUNING_SEED
from support.tables import Nearest, as_text, mixed_rows

ROWS = mixed_rows()
BUDGET = Budget(episodes=600)


def table_of(rows=ROWS, **parameters):
    return Table(data=as_text(rows), target="class", **parameters)


def with_other_values(changed):
    """Far outside the ranges, in a colour that sorts first, and missing where nothing else is."""
    wild = [["", "amber", "-1e6"], ["1e6", "", "1e6"]]
    return [ROWS[0], *([*wild[at % 2], row[3]] if at in changed else row for at, row in enumerate(ROWS[1:]))]


def what_training_leaves(table, seed):
    """Of a learner that takes numbers, and of one that needs bins."""
    real, binned = (Training(each, table, seed, budget=BUDGET) for each in (Nearest(), QLearning()))
    real.advance(), binned.advance()
    result = binned.result()
    return repr((real.agent.spaces, real.agent.seen, result.rules, result.curves, result.metrics["training_accuracy"]))


@pytest.mark.parametrize("seed", [0, 7])
def test_no_test_row_affects_training_ranges_or_bins(seed):
    split, left = table_of().instances(seed)[0], what_training_leaves(table_of(), seed)
    assert what_training_leaves(table_of(with_other_values(split.test)), seed) == left
    assert what_training_leaves(table_of(with_other_values(split.training[:1])), seed) != left


@pytest.mark.parametrize("seed", [0, FIRST_TUNING_SEED])
def test_nothing_of_a_test_table_affects_training_or_tuning(seed):
    tests = (mixed_rows(20, seed=1), with_other_values(range(60)))
    assert len({what_training_leaves(table_of(test_data=as_text(rows)), seed) for rows in tests}) == 1


def test_no_row_that_scores_a_searchs_winner_affects_a_bit_of_its_runs():
    table = table_of()
    tested = np.concatenate([table.instances(seed)[0].test for seed in table.scoring_seeds(1)])
    other = table_of(with_other_values(tested))
    for seed, is_of_this_search in ((2 * FIRST_TUNING_SEED + 3, True), (FIRST_TUNING_SEED + 3, False)):
        digests = {run(QLearning(), each, BUDGET, seed).digest() for each in (table, other)}
        assert (len(digests) == 1) == is_of_this_search


def test_a_table_is_learnt_beyond_its_majority_class():
    result = run(Nearest(), table_of(mixed_rows(300), folds=3), BUDGET)
    assert result.metrics["test_accuracy"] > 0.9 > 0.6 > result.references["majority_accuracy"]


def test_the_tables_budget_holds_unless_one_is_set():
    assert [run(QLearning(), table_of(), budget).episodes for budget in (None, BUDGET)] == [50_000, 600]


def test_the_first_seeds_keep_their_rules_in_the_tables_own_words():
    first, later = (run(QLearning(), table_of(), BUDGET, seed).rules for seed in (9, 10))
    assert not later
    assert {rule.details["class"] for rule in first} == {"no", "yes"}
    assert all("colour = " in rule.condition and "length" in rule.condition for rule in first)


def test_test_accuracy_can_be_a_curve_without_the_confusion_matrix():
    curves = run(QLearning(), table_of(), BUDGET, record=Record(greedy_every=200)).curves
    assert len(curves["test_accuracy"].values) == 3
    assert not any(name.startswith("confusion") for name in curves)


def test_a_saved_training_goes_on_to_the_same_bits(tmp_path):
    table = table_of(ignore=["weight"])
    training = Training(QLearning(), table, 3, budget=BUDGET)
    training.advance(100)
    training.save(tmp_path / "run")
    loaded = Training.load(tmp_path / "run")
    loaded.advance()
    assert loaded.environment == table
    assert loaded.result().digest() == run(QLearning(), table, BUDGET, 3).digest()


@pytest.mark.slow
def test_it_passes_the_checker():
    assert [finding for finding in check_environment(table_of()) if finding.problem] == []
