"""PDRC beside a naive one, and what a run reports of it."""

import numpy as np
import pytest

from lcs_core import UCS, XCS, Budget, InputError, Multiplexer, Record, Training, run
from lcs_core.envs.table.coding import encoded
from lcs_core.envs.table.dataset import Dataset
from lcs_core.envs.table.split import Split
from lcs_core.primitives.pool import taken_slots

pytestmark = pytest.mark.slow

BUDGET, RULES = Budget(episodes=5000), Record(population=True)
VALUES = np.random.default_rng(0).random((300, 3))
LABELS = (VALUES[:, 0] > 0.4).astype(int) + (VALUES[:, 1] > 0.7)


def table(labels=LABELS):
    return Split(dataset=Dataset.of_arrays(VALUES, labels), training=np.arange(200), test=np.arange(200, 300))


@pytest.mark.parametrize("cls", [UCS, XCS])
def test_each_training_row_keeps_the_best_rule_that_matches_it_and_has_its_class(cls):
    training = Training(cls(compaction=True), table(), budget=BUDGET)
    training.advance()
    rules, pool = training.agent.rules(), training.agent.state.population.pool
    bounds = pool.conditions[taken_slots(pool), :, :3]

    def score(number):
        rule, generality = rules[number], np.mean(bounds[number, 1] - bounds[number, 0])
        if cls is XCS:
            return rule.details["fitness"] * generality if rule.strength > 500 else 0
        return rule.strength * rule.details["numerosity"] * generality if rule.details["experience"] else 0

    kept = set()
    for row, label in zip(*next(table().examples()), strict=True):
        matching = np.flatnonzero(((bounds[:, 0] <= row) & (row <= bounds[:, 1])).all(axis=1))
        right = [number for number in matching if rules[number].action == label and score(number) > 0]
        kept |= {max(right, key=score)} if right else set()
    assert {number for number, rule in enumerate(rules) if rule.details["kept"]} == kept
    assert training.result().metrics["compact_classifiers"] == len(kept) < len(rules) / 4


@pytest.mark.parametrize("cls", [UCS, XCS])
def test_compaction_scores_a_copy_and_changes_nothing_else(cls):
    plain, compacted = (run(cls(compaction=switch), table(), BUDGET, 0, RULES) for switch in (False, True))
    assert plain.metrics.items() < compacted.metrics.items()
    assert plain.rules == compacted.rules


def test_the_compact_figures_are_those_of_a_vote_of_the_kept_rules():
    training = Training(UCS(compaction=True), task := table(), budget=BUDGET)
    training.advance()
    conditions, action, _, weights = training.agent.rule_set()
    rows = encoded(task.coding, VALUES[200:])[:, None]
    matches = ((conditions[:, 0, :3] <= rows) & (rows <= conditions[:, 1, :3])).all(axis=2)
    answers = ((matches * weights) @ np.eye(3)[action]).argmax(axis=1)
    answers[~matches.any(axis=1)] = task.majority_class
    metrics = training.result().metrics
    assert metrics["compact_test_accuracy"] == np.mean(answers == LABELS[200:])
    assert metrics["compact_test_unmatched"] == np.mean(~matches.any(axis=1))


def test_the_test_rows_decide_nothing():
    others = np.concatenate([LABELS[:200], (LABELS[200:] + 1) % 3])
    first, second = (run(UCS(compaction=True), table(labels), BUDGET, 0, RULES) for labels in (LABELS, others))
    assert [rule.details["kept"] for rule in first.rules] == [rule.details["kept"] for rule in second.rules]


def test_it_is_refused_where_there_are_no_rows():
    with pytest.raises(InputError, match="compaction"):
        XCS(compaction=True).review(Multiplexer())
