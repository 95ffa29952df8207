import json

import pytest

from support.sweeps import ids, planned


def test_a_parameter_of_a_mechanism_that_is_off_is_warned_about_by_name():
    (warning,) = planned("algorithm=zcs,zcs_boltzmann", "algorithm.temperature=10,20").warnings
    assert warning.startswith("algorithm.temperature has no effect on algorithm=zcs here")
    assert "selection=boltzmann" in warning


def test_no_warning_where_the_mechanism_is_on_in_part_of_the_grid():
    assert planned("algorithm.rho_niche=0,0.1", "algorithm.niche_set=match,action").warnings == ()


def values(plan, name, part="algorithm"):
    return [json.loads(getattr(config, part))["parameters"].get(name) for config in plan.configs]


def test_an_interpolation_follows_the_swept_value():
    plan = planned("algorithm.tau=0.2,0.4", "algorithm.beta=${algorithm.tau}", "env.slip=${algorithm.gamma}")
    assert (values(plan, "beta"), values(plan, "slip", "env")) == ([0.2, 0.4], [0.71, 0.71])


def test_a_sample_of_a_parameter_without_effect_ends_at_its_first_point():
    plan = planned("algorithm=zcs,random", "algorithm.temperature=interval(1,9)", "samples=250000")
    assert [each.config_id for each in plan.configs] == ids("algorithm=zcs,random")
    assert "algorithm.temperature" in plan.warnings[0]


@pytest.mark.parametrize(
    "other", ["algorithm.tau=interval(0,1)", "env.slip=interval(0,0.5)", "algorithm.initial_strength=${.temperature}"]
)
def test_a_sample_goes_on_if_anything_else_follows_its_points(other):
    assert len(ids("algorithm.temperature=interval(1,9)", other, "samples=8")) == 8
