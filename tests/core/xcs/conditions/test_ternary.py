"""Ternary conditions are compared by what they fit, whether or not they share an input."""

import itertools

import numpy as np
import pytest

from lcs_core.primitives.pool import members, new_pool, new_slot_list
from lcs_core.spaces import pack_bits
from lcs_core.xcs.conditions.ternary import new_ternary

TEXTS = ["".join(symbols) for symbols in itertools.product("01#", repeat=3)]


def pattern(text):
    return np.array([pack_bits(text.replace("0", "1").replace("#", "0")), pack_bits(text.replace("#", "0"))])


def inputs_of(text):
    return set(itertools.product(*("01" if symbol == "#" else symbol for symbol in text)))


def test_generality_and_equality_are_those_of_the_sets_of_inputs():
    kind = new_ternary(32, 3, 0.5, 0)
    for one, other in itertools.product(TEXTS, repeat=2):
        assert kind.is_more_general(pattern(one), pattern(other)) == (inputs_of(one) > inputs_of(other))
        assert kind.equal(pattern(one), pattern(other)) == (one == other)


@pytest.mark.parametrize("lead", [0, 7, 62, 70], ids=lambda lead: f"after {lead} alleles")
def test_the_shortlist_has_all_with_the_action_that_contain_a_condition(lead):
    kind, start = new_ternary(64, lead + 3, 0.5, 0), ("1#0" * lead)[:lead]
    pool, candidates, rules = new_pool(kind.blank(64)), new_slot_list(64), list(itertools.product(TEXTS, (0, 1)))
    for text, action in rules:
        slot = pool.add(action)
        pool.conditions[slot] = pattern(start + text)
        kind.enlist(slot, pool.conditions[slot])
    for text in TEXTS:
        kind.shortlist(pool, pattern(start + text), 1, candidates)
        containing = [(other, 1) for other in TEXTS if inputs_of(other) >= inputs_of(text)]
        assert [rules[slot] for slot in members(candidates)] == containing


def test_crossing_exchanges_whole_alleles():
    kind, one, other = new_ternary(32, 4, 0.5, 0), pattern("01#1"), pattern("#010")
    kind.cross_between(one, other, 3, 1)
    assert (kind.text(one, None), kind.text(other, None)) == ("0011", "#1#0")
