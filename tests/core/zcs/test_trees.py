import itertools

import numpy as np
import pytest

from lcs_core import ZCS, Budget, GridWorld, Record, Spaces, run
from lcs_core.zcs.conditions import trees
from lcs_core.zcs.conditions.trees import AND, AT_LEAST, BIT, IF, NOT, OR


def bit(position):
    return (BIT, 0, position)


def planted(nodes):
    """An agent on eight bits, with this tree in slot 0."""
    agent = ZCS(conditions="sexpr", population_size=2).build(Spaces((2,) * 8, 2), 0)
    conditions = agent.state.population.conditions
    conditions.nodes[0, : len(nodes)], conditions.length[0] = np.array(nodes, trees.NODE), len(nodes)
    conditions.enlist(0)
    return agent


@pytest.mark.parametrize(
    ("nodes", "text", "meaning"),
    [
        ([(OR, 2, 0), bit(3), bit(5)], "(or b3 b5)", lambda b: b[3] or b[5]),
        ([(AT_LEAST, 3, 2), bit(3), bit(5), bit(7)], "(at-least 2 b3 b5 b7)", lambda b: b[3] + b[5] + b[7] >= 2),
        ([(IF, 3, 0), bit(0), bit(1), bit(2)], "(if b0 b1 b2)", lambda b: b[1] if b[0] else b[2]),
        ([(AND, 2, 0), (NOT, 1, 0), bit(6), bit(4)], "(and (not b6) b4)", lambda b: not b[6] and b[4]),
        *[
            (
                [(AT_LEAST, 7, k), *map(bit, range(7))],
                f"(at-least {k} b0 b1 b2 b3 b4 b5 b6)",
                lambda b, k=k: sum(b[:7]) >= k,
            )
            for k in (1, 4, 7)
        ],
    ],
)
def test_one_rule_says_what_no_ternary_condition_can(nodes, text, meaning):
    agent = planted(nodes)
    assert agent.rules()[0].condition == text
    members = agent.state.sets.match
    for bits in itertools.product((0, 1), repeat=8):
        count = agent.state.population.conditions.match(agent.spaces.pack(bits), members)
        assert (0 in members[:count]) == bool(meaning(bits))


def final_trees(**parameters):
    algorithm = ZCS(conditions="sexpr", population_size=60, rho=2, chi=1, mu=0.1, **parameters)
    rules = run(algorithm, GridWorld(), Budget(steps=1500), record=Record(population=True)).rules
    return [rule.condition.replace("(", " ").replace(")", " ").split() for rule in rules]


@pytest.mark.parametrize("limit", [2, 3, 12])
def test_no_tree_outgrows_the_limit(limit):
    sizes = [sum(not word.isdigit() for word in words) for words in final_trees(tree_size=limit, tree_depth=5)]
    assert max(sizes) in (1, 2) if limit == 2 else max(sizes) == limit  # only a lone `not` has two nodes


@pytest.mark.parametrize(("tree_sum", "tree_if"), list(itertools.product((False, True), repeat=2)))
def test_the_optional_functions_appear_only_when_switched_on(tree_sum, tree_if):
    words = set().union(*final_trees(tree_sum=tree_sum, tree_if=tree_if))
    assert {"and", "or", "not"} <= words
    assert ("at-least" in words, "if" in words) == (tree_sum, tree_if)


def test_a_tree_can_read_the_register():
    assert {"m0", "m1"} <= set().union(*final_trees(memory_bits=2))
