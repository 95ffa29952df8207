"""The examples' classes, without the command line."""

import importlib
import re
from pathlib import Path

import pytest

from lcs_core import ZCS, Budget, GridWorld, Multiplexer, QLearning, Record, check_algorithm, check_environment, run

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def example(monkeypatch):
    def load(folder, module):
        monkeypatch.syspath_prepend(EXAMPLES / folder)
        return importlib.import_module(module)

    return load


def problems(findings):
    return [finding for finding in findings if finding.problem]


def test_the_variant_keeps_the_contract_and_learns_woods1(example):
    variant = example("zcs_variant", "epsilon_zcs").EpsilonZCS()
    assert problems(check_algorithm(variant)) == []
    ours, roulette = (run(each, GridWorld(), Budget(episodes=500)) for each in (variant, ZCS()))
    assert ours.final_steps < ours.references["random_steps"] / 4
    assert ours.final_steps != roulette.final_steps


def test_tournaments_of_one_copy_have_no_pressure_and_larger_ones_solve_the_multiplexer(example):
    variant = example("xcs_variant", "tournament_xcs").TournamentXCS
    blind, keen = (run(variant(tournament_size=size), Multiplexer(bits=11)).metrics for size in (1, 8))
    assert keen["greedy_accuracy"] == 1
    assert keen["classifiers"] < blind["classifiers"] / 2


def test_the_corridor_keeps_the_contract_and_can_be_learnt(example):
    corridor = example("own_environment", "corridor").Corridor
    assert problems(check_environment(corridor())) == []
    assert run(QLearning(), corridor(5, gust=0), Budget(episodes=200)).metrics["greedy_steps"] == 4


def test_xcs_keeps_the_contract_and_learns_woods1(example):
    xcs = example("xcs", "xcs_plugin").XCS(pop_size=400)
    assert problems(check_algorithm(xcs)) == []
    result = run(xcs, GridWorld(), Budget(steps=5000), record=Record(population=True))
    assert result.metrics["greedy_steps"] < 2.5
    assert result.metrics["greedy_loops"] < 0.5
    assert len(result.rules) == result.metrics["classifiers"]


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*/*.py")), ids=lambda path: path.name)
def test_an_example_imports_only_public_names(path):
    imports = re.findall(r"^(?:from|import) (lcs_\S+)(?: import )?(.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    assert imports
    for module, names in imports:
        assert set(names.split(", ")) <= set(importlib.import_module(module).__all__)
