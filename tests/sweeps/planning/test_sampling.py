import json

import numpy as np
import pytest

from lcs_analysis import load
from lcs_sweeps.config.intervals import Interval
from lcs_sweeps.planning.sampling import sobol_points
from support.sweeps import ids, planned, write

SPACE = ("algorithm.gamma=interval(0.1,0.9)", "algorithm.mu=tag(log,interval(0.0001,0.1))")


def values(*overrides, name, config_dir=None):
    configs = planned(*overrides, config_dir=config_dir).configs
    return [config.components[0].parameters[name] for config in configs]


def test_the_points_fill_the_space_evenly_on_each_intervals_own_scale():
    gamma, mu = (np.array(values(*SPACE, "samples=64", name=name)) for name in ("gamma", "mu"))
    cells = np.histogram2d(gamma, np.log10(mu), bins=4, range=[(0.1, 0.9), (-4, -1)])[0]
    assert cells.sum() == 64
    assert 3 <= cells.min() <= cells.max() <= 5  # exactly 4, but for rounding across a border


def test_the_points_of_a_release_stay():
    intervals = [Interval(0, 1), Interval(100, 2000, whole=True, log=True)]
    assert list(sobol_points(intervals, 3, 0)) == [(0.41, 1800), (0.722, 137), (0.905, 486)]


def test_more_samples_keep_the_earlier_ones_whatever_the_order_of_the_overrides():
    few = ids(*SPACE, "samples=5")
    assert ids(*reversed(SPACE), "samples=21")[:5] == few
    assert set(ids(*SPACE, "samples=5", "sample_seed=1")).isdisjoint(few)


def test_points_are_crossed_with_the_other_axes():
    plan = planned(*SPACE, "samples=4", "env=woods1,woods7", "algorithm.tau=0,0.1", "seeds=3")
    assert (len(plan.configs), plan.runs) == (16, 48)
    assert len({config.components[0].parameters["gamma"] for config in plan.configs}) == 4


def test_an_option_without_the_parameter_runs_once():
    assert len(ids(*SPACE, "samples=4", "algorithm=zcs,random")) == 5


def test_values_have_three_digits_or_as_many_as_tell_them_apart():
    def digits(interval, count):
        found = [value for (value,) in sobol_points([interval], count, 0)]
        assert len(set(found)) == count
        assert interval.low <= min(found) < max(found) <= interval.high
        return np.array([len(f"{value:.15g}".replace(".", "").strip("0")) for value in found])

    assert digits(Interval(0.0001, 0.1, log=True), 32).max() == 3
    assert digits(Interval(0.99, 0.999), 8).max() == 5
    assert np.median(digits(Interval(0.12345, 1), 1024)) == 3


@pytest.mark.parametrize("text", ["int(interval(2,5))", "interval(2,5)"])
def test_whole_numbers_come_equally_often_and_repeats_run_once(text):
    assert sorted(values(f"algorithm.population_size={text}", "samples=16", name="population_size")) == [2, 3, 4, 5]
    drawn = [Interval(2, 5, whole=True).at(share) for share in np.linspace(0, 1, 400)]
    assert np.bincount(drawn)[2:].tolist() == [100] * 4


def test_points_that_differ_only_where_it_has_no_effect_are_one_configuration():
    arguments = ("algorithm.selection=roulette,boltzmann", "algorithm.temperature=interval(5,50)", "samples=8")
    assert len(found := ids(*arguments)) == 9
    assert ids()[0] in found


def test_environments_and_budgets_can_be_sampled():
    configs = planned("env.slip=interval(0,0.5)", "budget.episodes=interval(100,900)", "samples=4").configs
    assert len({config.components[1].parameters["slip"] for config in configs}) == 4
    assert len({json.loads(config.budget)["episodes"] for config in configs}) == 4


def test_an_experiment_file_means_the_same_and_an_override_replaces_its_interval(lcs):
    text = "samples: 4\nalgorithm:\n  gamma: interval(0.1, 0.9)\n  mu: tag(log, interval(1e-4, 0.1))"
    write("conf/experiment/mine.yaml", text)
    assert ids("experiment=mine", config_dir="conf") == ids(*SPACE, "samples=4")
    assert ids("experiment=mine", "algorithm.gamma=0.71", "~algorithm.mu", config_dir="conf") == ids()


def test_a_sample_resumes_grows_and_is_shared_out(lcs):
    sweep = ("run", *SPACE, "seeds=1", "budget.episodes=20", "cluster=serial", "out=o")
    assert lcs(*sweep, "samples=3").status == 0
    assert "3 stored, 5 to do" in lcs("plan", *sweep[1:], "samples=8").out
    assert [lcs(*sweep, "samples=8", f"share={part}/2").status for part in (0, 1)] == [0, 0]
    assert sorted(load("o").runs.config_id) == sorted(ids(*SPACE, "budget.episodes=20", "samples=8"))


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ("algorithm.tau=interval(0.5,0.1) samples=4", "reversed. Write interval(0.1,0.5)"),
        ("algorithm.tau=interval(0.5,0.5) samples=4", "holds one value"),
        ("algorithm.tau=interval(0,2) samples=4", "leaves the parameter's range: it must be a number from 0 to 1"),
        ("algorithm.beta=interval(0,1) samples=4", "leaves the parameter's range"),
        ("algorithm.population_size=interval(2.5,9) samples=4", "a whole number"),
        ("algorithm.tau=tag(log,interval(0,1)) samples=4", "log scale that reaches zero"),
        ("algorithm.tau=tag(logg,interval(0.1,1)) samples=4", "'logg'"),
        ("algorithm.tau=interval(0,inf) samples=4", "not finite"),
        ("algorithm.tau=interval(nan,1) samples=4", "not finite"),
        ("algorithm.selection=interval(0,1) samples=4", "algorithm.selection=roulette,boltzmann,energy"),
        ("algorithm.tua=interval(0,1) samples=4", "did you mean 'algorithm.tau'"),
        ("algorithm.tau=interval(0,1)", "Add samples=N"),
        ("algorithm.tau=0,0.1 samples=4", "needs an interval"),
        ("algorithm.tau=interval(0,1) samples=0", "samples must be a whole number from 1"),
        ("algorithm.tau=interval(0,1) samples=4,8", "takes one value"),
        ("algorithm.tau=interval(0,1) samples=interval(4,8)", "samples cannot be an interval"),
        ("algorithm.tau=interval(0,1) samples=400000 env=woods1,woods7", "800,000 configurations"),
        ("seeds=interval(0,9) samples=4", "seeds cannot be an interval"),
        ("env=interval(0,9) samples=4", "env cannot be an interval"),
        ("cluster.workers=interval(1,9) samples=4", "takes one value"),
    ],
)
def test_bad_input_is_refused_with_its_cause(lcs, tmp_path, overrides, expected):
    done = lcs("run", *overrides.split(), "cluster=serial")
    assert (done.status, expected in done.err) == (2, True), done.err
    assert not list(tmp_path.iterdir())
