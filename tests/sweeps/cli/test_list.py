import re

import pytest

from lcs_core.parameters import fields_of
from lcs_core.store.schema import built_in_classes


@pytest.mark.parametrize("key", ["seeds", "samples", "sample_seed", "out", "share"])
def test_a_key_outside_the_sections_is_listed(lcs, key):
    assert f"\n{key}: " in lcs("list").out
    assert lcs("list", key).out.startswith(f"{key}: ")


def test_list_gives_no_default_for_what_run_asks_for(lcs):
    assert re.search(r"env\.id +\(needed\)", lcs("list", "gymnasium").out)


def test_the_list_has_every_parameter_of_every_built_in_algorithm(lcs):
    algorithms = [cls for cls in built_in_classes().values() if hasattr(cls, "build")]
    keys = {f"algorithm.{name}" for cls in algorithms for name in fields_of(cls)}
    assert "algorithm.theta_ga" in keys
    assert keys - set(lcs("list", "algorithm").out.split()) == set()


def test_list_shows_options_and_parameters(lcs):
    everything = lcs("list").out
    for words in ("zcs_niche", "woods101", "algorithm.gamma", "0.71", "algorithm.generalization", "budget.steps"):
        assert words in everything
    assert "woods101" not in lcs("list", "algorithm").out
    assert "qbb" in lcs("list", "zcs_qbb").out.split("algorithm.credit")[1].split()[0]
    assert "did you mean 'zcs'" in lcs("list", "zsc").err
