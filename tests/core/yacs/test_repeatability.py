"""One seed gives one result, however the run is driven or watched."""

import os
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from lcs_core import YACS, Budget, GridWorld, Record, run
from lcs_core.check import check_algorithm
from support.yacs import golden


@dataclass(frozen=True)
class InPython(GridWorld):
    """A subclass from outside the engine is run by the Python loop."""


@pytest.mark.parametrize("name", golden.RUNS)
def test_golden_outputs_move_only_with_the_revision(name):
    assert (YACS.revision, golden.digest_of(name)) == (golden.REVISION, golden.RUNS[name][2])


@pytest.mark.slow
def test_no_index_is_out_of_bounds():
    program = "from support.yacs import golden; print(*map(golden.digest_of, golden.RUNS))"
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    checked = subprocess.run(
        [sys.executable, "-c", program], cwd=Path(__file__).parents[2], env=environment, capture_output=True, text=True
    )
    assert checked.stdout.split() == [digest for _, _, digest in golden.RUNS.values()], checked.stderr


@pytest.mark.parametrize("params", [YACS(), YACS(exploration="epsilon_greedy", merging=True)])
def test_the_compiled_and_python_loops_give_the_same_bits(params):
    budget, record = Budget(steps=2000, max_episode_steps=50), Record(population=True, greedy=False)
    compiled, in_python = (run(params, kind("maze4", 2), budget, 5, record) for kind in (GridWorld, InPython))
    assert compiled.digest() == in_python.digest()


@pytest.mark.parametrize("params", [YACS(), YACS(exploration="epsilon_greedy")])
def test_yacs_keeps_the_contract_of_an_algorithm(params):
    assert [finding for finding in check_algorithm(params) if finding.problem] == []


def test_measuring_changes_nothing_that_the_learner_does():
    params, world, budget = YACS(exploration="epsilon_greedy"), GridWorld("maze6"), Budget(steps=5000)
    seldom = run(params, world, budget, 1, Record(population=True, step_bin=5000))
    often = run(params, world, budget, 1, Record(population=True, step_bin=7, greedy_every=1))
    assert (seldom.rules, seldom.metrics) == (often.rules, often.metrics)


OTHER_VALUES = {
    "merging": True,
    "pruning": "overlap",
    "split_when": "any",
    "trace_length": 3,
    "specialization_rate": 0.9,
    "generalization_rate": 0.9,
    "specialization_choice": "random",
    "generalization_choice": "random",
    "epsilon": 0.5,
    "planning_steps": 0,
}


@pytest.mark.parametrize("name", OTHER_VALUES)
@pytest.mark.parametrize(
    "base",
    [
        YACS(exploration="epsilon_greedy"),
        YACS(generalization=False),
        YACS(specialization_choice="random", generalization_choice="random"),
    ],
)
def test_a_parameter_changes_the_run_unless_it_is_declared_idle(base, name):
    varied = replace(base, **{name: OTHER_VALUES[name]})
    first, second = (run(each, GridWorld("maze4"), Budget(steps=6000)).digest() for each in (base, varied))
    assert (first == second) == (name in base.idle() or varied == base)
