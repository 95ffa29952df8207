"""A variant inserts and deletes classifiers, in Python or compiled."""

import runpy
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pytest

from lcs_core import ZCS, Budget, GridWorld, InputError, Record, ZCSAgent, run
from lcs_core.compiled import compiled, zcs_with
from lcs_core.zcs.editing import COVER, CREDIT

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[3] / "examples/zcs_variant/within_niche.py"
RULES = [("10", 0, 10), ("1#", 1, 20), ("00", 2, 40)]


def digest(algorithm, steps):
    return run(algorithm, GridWorld("woods7"), Budget(steps=steps), 3, Record(population=True)).digest()


@pytest.fixture(scope="module")
def example():
    return runpy.run_path(str(EXAMPLE))["WithinNicheZCS"]


@pytest.mark.parametrize("settings", [{}, {"rho": 0}, {"population_size": 1500, "p_wildcard": 0.05}])
def test_the_example_gives_the_bits_of_the_built_in_deletion(example, settings):
    settings |= {"credit": "qbb", "rho_niche": 0.3}
    assert len(EXAMPLE.read_text(encoding="utf-8").splitlines()) < 30
    assert digest(example(**settings), 20_000) == digest(ZCS(**settings, niche_deletion="within_niche"), 20_000)


class WithinNicheAgent(ZCSAgent):
    """With a roulette of its own."""

    def discover(self):
        if self.rng.uniform() >= self.params.rho_niche:
            return
        members = self.match_set.tolist()
        parents = self.population.draw_parents(True)
        offspring = self.population.breed(*parents, len(members) > 1 and self.rng.uniform() < self.params.chi)
        slots = [self.take_one(members), self.take_one(members)] if len(members) > 2 else None
        for slot, child in zip(slots or self.population.draw_victims(False), offspring, strict=True):
            self.population.replace(slot, child)

    def take_one(self, members):
        ends = (1 / self.strength[members]).cumsum()
        return members.pop(ends.searchsorted(self.rng.uniform() * ends[-1], "right"))


@dataclass(frozen=True, kw_only=True)
class InPython(ZCS):
    def build(self, spaces, seed):
        return WithinNicheAgent(self, spaces, seed)


def test_a_variant_in_python_gives_them_too():
    settings = {"rho": 0, "rho_niche": 0.5, "niche_deletion": "within_niche"}
    assert digest(InPython(**settings), 1500) == digest(ZCS(**settings), 1500)


def test_an_inserted_rule_fits_the_input_and_joins_the_match_set_while_that_is_open(bench):
    agent = bench(RULES, p_wildcard=0).see("11")
    agent._editor.notes["stage"] = COVER
    agent.population.insert(2, 3, 5)
    assert (agent.texts()[2], agent.match_set.tolist()) == ("11:3", [1, 2])
    assert agent.state.population.ledger["total"] == agent.strength.sum() == 35
    agent.population.set_allele(0, 1, agent.population.input_bit(1))
    agent.population.set_allele(1, 0, 0)
    assert (agent.texts()[:2], agent.match_set.tolist()) == (["11:0", "0#:1"], [0, 2])
    assert [agent.population.allele(1, position) for position in range(2)] == [0, 2]


def test_the_copy_that_replaces_a_rule_is_not_paid_for_it(bench):
    agent = bench(RULES)
    agent.take("10", 0)
    agent.population.replace(0, 2)
    assert (agent.texts()[0], agent.strength[0], agent.previous_action_set.tolist()) == ("00:2", 40, [])


def test_a_victim_that_is_spared_can_be_drawn_again(bench):
    agent = bench([("0", 0, 1e9)] * 598 + [("0", 0, 1e-9)] * 2)
    assert [set(agent._editor.draw_victims(False)) for _ in range(3)] == [{598, 599}] * 3


@pytest.mark.parametrize(
    ("method", "arguments", "error"),
    [
        ("replace", (3, 0), IndexError),
        ("replace", (0, 3), IndexError),  # nothing has been bred
        ("replace", (-1, 0), IndexError),
        ("breed", (0, 3, True), IndexError),
        ("insert", (0, 4, 1), InputError),
        ("insert", (0, 0, -1), InputError),
        ("set_allele", (0, 2, 0), IndexError),
        ("set_allele", (0, 0, 3), InputError),
        ("draw_victims", (True,), InputError),
    ],
)
def test_a_call_that_would_leave_the_arrays_is_refused_and_changes_no_rule(bench, method, arguments, error):
    agent = bench(RULES).see("11")
    before = agent.rules()
    with pytest.raises(error):
        getattr(agent.population, method)(*arguments)
    assert agent.rules() == before


def test_rules_stay_while_they_are_being_paid(bench):
    agent = bench(RULES).see("11")
    agent._editor.notes["stage"] = CREDIT
    with pytest.raises(InputError, match="credit"):
        agent.population.replace(0, 1)


def test_a_tree_has_no_alleles():
    with pytest.raises(InputError, match="conditions=ternary"):
        ZCS(conditions="sexpr").build(GridWorld().spaces, 0).population.allele(0, 0)


@compiled
class Emptying(NamedTuple):
    unused: int = 0

    def select(self, zcs):
        while zcs.match_set_size() > 0:
            zcs.population.set_allele(zcs.match_set(0), 0, 1 - zcs.population.input_bit(0))
        return zcs.select()


def test_selection_from_a_match_set_that_a_variant_has_emptied_is_refused():
    world = GridWorld()
    with pytest.raises(InputError, match="too few members"):
        zcs_with(Emptying(), ZCS(), world.spaces, 0).act(world.reset(0))
