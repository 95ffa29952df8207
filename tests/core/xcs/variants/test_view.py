"""What a stage can see and do, and that its mistakes raise."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np
import pytest

from lcs_core import XCS, InputError, RealMultiplexer, Spaces
from lcs_core.compiled import xcs_with

pytestmark = pytest.mark.slow

ALL = np.ones(3, bool)


def played(inputs=("101",), parameters=None, **stages):
    """An agent with these functions as its stages, after a single-step episode on each input."""

    class Empty(NamedTuple):
        unused: int = 0

    own = type("Own", (Empty,), {name: staticmethod(stage) for name, stage in stages.items()})()
    agent = xcs_with(own, XCS(**{"population_size": 6, "p_wildcard": 0} | (parameters or {})), Spaces((2,) * 3, 2), 0)
    for bits in inputs:
        agent.act(tuple(map(int, bits)))
        agent.learn(1000, (0, 0, 0), True, False)
    agent._check_loaded()
    return agent


def texts(agent):
    return sorted(f"{rule.condition}:{rule.action}×{rule.details['numerosity']}" for rule in agent.rules())


def test_an_inserted_rule_has_the_inputs_bits_and_an_equal_one_gains_a_copy():
    def discover(xcs):
        for specific in ([1, 0, 1], [1, 0, 1], [1, 1, 1]):
            xcs.insert(np.array(specific), 1, 5, 2, 0.5)

    agent = played(["100"], discover=discover)
    assert texts(agent) == ["1#0:1×2", "100:0×1", "100:1×2"]
    assert (agent.rules()[2].strength, agent.rules()[2].details["error"]) == (5, 2)


def test_a_stage_reads_the_match_set_its_conditions_and_its_values():
    seen = []

    def cover(xcs, action):
        assert math.isnan(xcs.value(action))
        xcs.insert(np.array([1, action, 0]), action, 30 + action, 0, 0.5)

    def select(xcs):
        for index in range(xcs.match_set_size()):
            slot = xcs.match_set(index)
            action = xcs.classifier(slot).action
            seen.append((action, xcs.value(action), [xcs.is_specific(slot, bit) for bit in range(3)]))
        return 1

    agent = played(cover=cover, select=select)
    assert sorted(seen) == [(0, 30, [True, False, False]), (1, 31, [True, True, False])]
    assert {rule.action: rule.strength for rule in agent.rules()} == {0: 30, 1: 1000}


def test_deletion_takes_the_copy_that_the_stage_names():
    victims = iter([0, 1])
    agent = played(["000", "111"], {"population_size": 2}, delete=lambda xcs: xcs.remove(next(victims)))
    assert texts(agent) == ["111:0×1", "111:1×1"]


def test_estimates_that_a_stage_sets_are_kept():
    agent = played(
        select=lambda xcs: 0, update=lambda xcs, target: xcs.set_estimates(xcs.action_set(0), target, 3, 0.5)
    )
    (rule,) = (rule for rule in agent.rules() if rule.action == 0)
    assert (rule.strength, rule.details["error"], rule.details["fitness"]) == (1000, 3, 0.5)


def test_a_copy_is_drawn_by_numerosity():
    drawn = Counter()

    def cover(xcs, action):
        for specific in ([1, 1, 1], [0, 0, 0], [0, 0, 0], [0, 0, 0]):
            xcs.insert(np.array(specific), action, 0, 0, 0.5)

    def discover(xcs):
        drawn.update(xcs.classifier(xcs.draw_copy()).numerosity for _ in range(1000))

    played(parameters={"population_size": 8}, cover=cover, discover=discover)
    assert drawn[3] / 1000 == pytest.approx(0.75, abs=0.055)  # four standard errors


def test_on_real_values_an_inserted_rule_covers_the_columns_that_it_specifies():
    class Covering(NamedTuple):
        specific: np.ndarray

        def cover(self, xcs, action):
            xcs.insert(self.specific, action, 0, 0, 0.5)
            assert [xcs.is_specific(0, column) for column in range(3)] == [False, True, False]

    agent = xcs_with(Covering(np.array([0, 1, 0])), XCS(cover_spread=0), RealMultiplexer(bits=3).spaces, 0)
    agent.act((0.25, 0.5, 0.75))
    assert [rule.condition for rule in agent.rules()] == ["x1 in [0.5, 0.5]"] * 2


def flood(xcs):
    for _ in range(100):
        xcs.insert(ALL, 0, 0, 0, 1)


def drain(xcs):
    for _ in range(100):
        xcs.delete()


@pytest.mark.parametrize(
    ("stages", "error", "named"),
    [
        ({"select": lambda xcs: 2}, InputError, "action"),
        ({"select": lambda xcs: 0.5}, InputError, "action"),
        ({"select": lambda xcs: xcs.value(2)}, InputError, "action"),
        ({"select": lambda xcs: xcs.discover()}, InputError, "stage"),
        ({"select": lambda xcs: xcs.remove(0)}, InputError, "stage"),
        ({"select": lambda xcs: xcs.insert(ALL, 0, 0, 0, 1)}, InputError, "cover and discover"),
        ({"select": lambda xcs: xcs.classifier(2)}, IndexError, "slot"),
        ({"select": lambda xcs: xcs.is_specific(0, 3)}, IndexError, "bit"),
        ({"select": lambda xcs: xcs.draw_copy()}, IndexError, "member"),
        ({"update": lambda xcs, target: xcs.match_set(0)}, IndexError, "member"),
        ({"update": lambda xcs, target: xcs.update(math.nan)}, InputError, "target"),
        ({"update": lambda xcs, target: xcs.set_estimates(0, 0, 0, 0)}, InputError, "fitness"),
        ({"discover": lambda xcs: xcs.breed(0, -1)}, IndexError, "slot"),
        ({"discover": lambda xcs: xcs.insert(ALL[:2], 0, 0, 0, 1)}, InputError, "each bit"),
        ({"discover": flood}, InputError, "population_size"),
        ({"cover": lambda xcs, action: None, "discover": lambda xcs: xcs.draw_parent()}, InputError, "empty"),
        ({"delete": lambda xcs: None}, InputError, "nothing"),
        ({"delete": drain}, InputError, "empty"),
    ],
)
def test_a_mistake_raises(stages, error, named):
    with pytest.raises(error, match=named):
        played(["000", "001", "010", "011"], **stages)
