import math

import numpy as np
import pandas as pd
import pytest

from lcs_analysis.stats.census import count_niches
from lcs_core import XCS, ZCS, Budget, GridWorld, InputError, Multiplexer, Training
from lcs_core.envs.situations import Situations, situations_of
from lcs_core.spaces import pack_bits

BITS = np.array([[0, 0], [0, 1], [1, 1]], bool)
SITUATIONS = Situations(["00", "01", "11"], BITS, np.array([[1, 0], [0.25, 0.75], [0, 1]]))
RULES = pd.DataFrame({"condition": ["0#", "00", "01", "10"], "action": [0, 1, 1, 0], "strength": [30, 10, 50, 10]})


def test_each_measure_worked_by_hand():
    found = count_niches(RULES.assign(effect=""), SITUATIONS).to_dict("list")
    assert found["match_set_size"] == [2, 2, 0]
    assert found["strength_share"] == [0.4, 0.8, 0]
    assert found["generality"] == pytest.approx([0.5, 0.5, math.nan], nan_ok=True)
    assert found["action"] == ["0", "1", ""]
    assert found["action_share"] == pytest.approx([0.75, 0.625, math.nan], nan_ok=True)
    assert found["right"] == [1, 0.75, 0]


def test_rules_with_a_fitness_are_weighed_by_it_and_counted_by_their_copies():
    rules = RULES.assign(effect="", fitness=[0.1, 0.6, 0.2, 0.1], numerosity=[3, 1, 1, 1])
    first = count_niches(rules, SITUATIONS).iloc[0]
    assert (first["match_set_size"], first["action"]) == (4, "0")
    assert first[["strength_share", "generality"]].tolist() == pytest.approx([0.7, (3 * 2 + 1) / 3 / 4])


@pytest.mark.parametrize(
    "change", [{"effect": "1#"}, {"effect": "", "action": 2}, {"effect": "", "strength": math.nan}]
)
def test_rules_of_another_kind_are_refused(change):
    with pytest.raises(InputError, match="A census needs"):
        count_niches(RULES.assign(**change), SITUATIONS)


@pytest.mark.parametrize(
    ("algorithm", "environment"),
    [
        (ZCS(), GridWorld("woods7", irrelevant_bits=2)),
        (ZCS(memory_bits=1), GridWorld("woods101")),
        pytest.param(ZCS(conditions="sexpr"), GridWorld(), id="trees"),
        pytest.param(XCS(), Multiplexer(), marks=pytest.mark.slow),
    ],
)
def test_the_best_action_is_that_of_the_agents_greedy_policy(algorithm, environment):
    training = Training(algorithm, environment, budget=Budget(steps=3000))
    training.advance()
    rules, situations = training.agent.rules(), situations_of(environment)
    table = pd.DataFrame(rules).join(pd.DataFrame([dict(rule.details) for rule in rules]))
    found = [int(text.partition(",")[0] or -1) for text in count_niches(table, situations)["action"]]
    assert found == training.agent.policy(np.stack([*map(pack_bits, situations.texts)])).action[:, 0].tolist()
