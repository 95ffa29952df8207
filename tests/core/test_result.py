"""A rule's action is the number that `act` returns, and is hashed as the text that is stored."""

import dataclasses

import numpy as np
import pytest

from lcs_core import ZCS, Budget, GridWorld, Record, Rule, Training, run
from lcs_core.result import plain_rule
from support.trainings import ALGORITHMS

PLAIN = [each for each in ALGORITHMS if each.id not in ("random", "zcs extended")]
SETTINGS = {"budget": Budget(episodes=20, max_episode_steps=20), "record": Record(population=True)}


@pytest.mark.parametrize("algorithm", PLAIN)
def test_rules_and_values_go_by_the_numbers_that_act_returns(algorithm):
    training = Training(algorithm, GridWorld(), **SETTINGS)
    training.advance()
    for rules in (training.agent.rules(), training.result().rules):
        assert {type(rule.action) for rule in rules} == {int}
        assert {rule.action for rule in rules} <= set(range(8))
    step = training.trace()[0]
    assert step.action in {rule.action for rule in step.match_set}
    assert step.values.keys() <= {rule.action for rule in step.match_set}


def test_an_action_that_also_writes_the_register_names_both_parts():
    rules = run(ZCS(memory_bits=1), GridWorld(), **SETTINGS).rules
    assert {rule.action for rule in rules} == {f"{move},{write}" for move in range(8) for write in "01#"}


@pytest.mark.parametrize(
    ("given", "plain"), [(3, 3), (np.uint8(3), 3), ("3", 3), ("-1", -1), ("011", "011"), ("left", "left"), (0.5, "0.5")]
)
def test_a_plug_ins_action_becomes_a_number_unless_that_would_change_its_text(given, plain):
    action = plain_rule(Rule("1#", given)).action
    assert (action, type(action)) == (plain, type(plain))


def test_a_digest_is_the_same_for_a_number_and_for_its_stored_text():
    result = run(ZCS(), GridWorld(), **SETTINGS)
    stored = tuple(rule._replace(action=str(rule.action)) for rule in result.rules)
    assert dataclasses.replace(result, rules=stored).digest() == result.digest()
