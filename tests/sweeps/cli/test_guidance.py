"""What the commands tell a user who comes from Hydra, or who asks what a parameter or a map is."""

import re

import pytest

from lcs_core.parameters import fields_of
from lcs_core.store.schema import built_in_classes
from support.sweeps import write


@pytest.mark.parametrize(
    ("arguments", "pointer"),
    [
        ("--cfg job", "lcs plan"),
        ("--config-path=conf", "--config-dir"),
        ("-cp conf", "--config-dir"),
        ("--config-name study", "experiment="),
        ("--info", "lcs list"),
        ("hydra/launcher=joblib", "cluster="),
    ],
)
def test_hydras_own_flags_point_to_ours(lcs, arguments, pointer):
    done = lcs("run", *arguments.split())
    assert (done.status, pointer in done.err.splitlines()[-1]) == (2, True), done.err


def test_list_gives_no_default_for_what_run_asks_for(lcs):
    assert re.search(r"env\.id +\(needed\)", lcs("list", "gymnasium").out)


def test_show_reads_a_map_with_the_symbols_given(lcs):
    write("m.txt", "TOOFT")
    assert "env.symbols.empty=O" in lcs("show", "m.txt").err
    assert "O..FO" in lcs("show", "m.txt", "env.symbols.empty=O").out
    assert "env.symbols has the unknown kind" in lcs("show", "m.txt", "env.symbols.open=O").err


@pytest.mark.slow
def test_show_gives_the_best_policy_without_memory_on_request(lcs):
    assert "without memory" not in lcs("show", "woods7").out
    shown = lcs("show", "woods7", "--memoryless").out
    assert "3.0536 steps" in shown
    assert "without memory: 3.1029 steps on average. This is a proven optimum" in shown
    assert "only for a map" in lcs("show", "multiplexer", "--memoryless").err


def test_the_list_has_every_parameter_of_every_built_in_algorithm(lcs):
    algorithms = [cls for cls in built_in_classes().values() if hasattr(cls, "build")]
    keys = {f"algorithm.{name}" for cls in algorithms for name in fields_of(cls)}
    assert "algorithm.theta_ga" in keys
    assert keys - set(lcs("list", "algorithm").out.split()) == set()


@pytest.mark.parametrize("what", ["xcs", "algorithm=xcs"])
def test_showing_an_algorithm_points_to_the_list(lcs, what):
    done = lcs("show", what)
    assert (done.status, "`lcs list xcs`" in done.err) == (2, True)
