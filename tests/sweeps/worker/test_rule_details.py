"""What an agent keeps for a rule beyond its four values is stored, verified, and read back as columns."""

import copy
import dataclasses
import math
import pickle

import numpy as np
import pandas as pd
import pytest

from lcs_analysis import load
from lcs_analysis.stats import move_strengths
from lcs_core import GridWorld, InputError, Result, Rule
from lcs_core.store.reader import Store
from lcs_core.store.rows import digest, results_in, rows_of
from support.sweeps import write

KEEPER = """
    from lcs_core import Rule

    class Keeper:
        def build(self, spaces, seed):
            return Agent(seed)

    class Agent:
        def __init__(self, seed):
            self.seed = seed

        def act(self, observation):
            return 0

        def learn(self, reward, observation, terminated, truncated):
            pass

        def rules(self):
            return [Rule("1#", "0").with_details(copies=self.seed, error=0.1 + 0.2, note='é,"='), Rule("##", "1")]
"""


def test_a_rule_with_details_is_still_four_values():
    rule = Rule("1#", "0", 2.0).with_details(a=np.int64(3), b=np.float32(0.5)).with_details(c=math.inf, d=np.True_)
    assert rule == Rule("1#", "0", 2.0) == ("1#", "0", 2.0, "")
    assert repr(dict(rule.details)) == "{'a': 3, 'b': 0.5, 'c': None, 'd': True}"
    assert pickle.loads(pickle.dumps(rule)).details == copy.deepcopy(rule).details == rule.details
    assert Rule("1#", "0").details == {}


@pytest.mark.parametrize(("details", "message"), [({"seed": 1}, "has the column 'seed'"), ({"mark": {1}}, "'mark' is")])
def test_a_detail_that_cannot_be_stored_is_refused(details, message):
    with pytest.raises(InputError, match=message):
        Rule("1#", "0").with_details(**details)


def test_the_digest_covers_every_detail():
    def digest_of(rule):
        return Result(1, 1, 0, {}, {}, {}, (rule,)).digest()

    rule = Rule("1#", "0")
    variants = [rule, rule.with_details(a=1), rule.with_details(a=2), rule.with_details(b=1)]
    assert len(set(map(digest_of, variants))) == 4
    assert digest_of(rule.with_details()) == digest_of(rule)


@pytest.mark.slow
def test_details_are_stored_verified_and_read_as_columns(lcs):
    write("keeper.py", KEEPER)
    write("conf/algorithm/keeper.yaml", "_target_: keeper.Keeper")
    sweep = "algorithm=keeper env=multiplexer budget.episodes=2 seeds=2 record.population=true cluster=serial out=o"
    assert lcs("run", "--config-dir", "conf", *sweep.split()).status == lcs("verify", "o").status == 0
    rules = load("o").populations()
    assert list(rules)[6:] == ["copies", "error", "note"]
    assert rules.iloc[::2, 6:].to_numpy().tolist() == [[seed, 0.1 + 0.2, 'é,"='] for seed in (0, 1)]
    assert rules.iloc[1::2, 6:].isna().all(axis=None)

    rows = rows_of(Store("o").files("runs")[0])
    _, stored = next(results_in(rows))
    altered = dataclasses.replace(stored, rules=(stored.rules[0].with_details(error=0.3), stored.rules[1]))
    assert digest(stored) == rows.runs["digest"][0].as_py() != digest(altered)


def test_where_rules_have_a_fitness_a_moves_strength_is_their_weighted_mean():
    rules = pd.DataFrame({"condition": "#" * 16, "action": ["0", "0", "1"], "strength": [100.0, 500.0, 300.0]})
    cells = GridWorld("woods1").cells
    assert move_strengths(rules, cells)["strength"][:3].tolist() == [600, 300, 0]
    assert move_strengths(rules.assign(fitness=[0.75, 0.25, 0.1]), cells)["strength"][:3].tolist() == [200, 300, 0]
