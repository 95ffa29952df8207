import re

import pytest

from lcs_core import InputError
from lcs_sweeps.config.overrides import key_and_value
from lcs_sweeps.config.values import UNSET, Sweep
from support.sweeps import planned


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ("algorithm.population_size=range(100,300,100),800", "a sweep inside a sweep"),
        ("env=woods1,glob(maze*)", "a sweep inside a sweep"),
        ("env.kwargs={a:choice(1,2)}", "a sweep inside a sweep"),
        ("algorithm={tau:0.1}", "one by one"),
        ("env@other=woods7", "package after @"),
        ("env.low[0]=1", "env.low.0"),
        ("+algorithm._target_=lcs_core.YACS", "cannot be set here"),
        ("+~algorithm.tau=0.3", "KEY=VALUE"),
        ("algorithm.tau=???", "must be given"),
        ("algorithm.tau=0.1 ~algorithm.tau=0.2", "algorithm.tau is 0.1"),
        ("algorithm=zcs_niche ~algorithm.rho=0.5", "algorithm.rho is 0.06"),
        ("experiment=tau ~seeds=3", "seeds is 100"),
        ("hydra/launcher=joblib", "cluster="),
        ("hydra.launcher.n_jobs=4", "cluster="),
        ("hydra.sweep.dir=x", "out="),
        ("+hydra.searchpath=[x]", "--config-dir"),
    ],
)
def test_a_form_that_we_do_not_support_is_refused_by_name(overrides, expected):
    with pytest.raises(InputError, match=re.escape(expected)):
        planned(*overrides.split())


@pytest.mark.parametrize(
    "overrides",
    ["algorithm.tau=0,0.1 seeds=3 algorithm.tau=0.2", "algorithm.tau=0 algorithm.tau=0.2", "seeds=1,2 seeds=3"],
)
def test_a_key_that_is_given_twice_loses_no_axis_in_silence(overrides):
    (warning,) = planned(*overrides.split()).warnings
    assert f"given twice, and only {overrides.split()[-1]} counts" in warning


def test_any_word_gives_its_key_and_value():
    words = ["tuning.runs=200", "+arms.a.algorithm.tau=0,0.1", "~precision"]
    expected = [("tuning.runs", 200), ("arms.a.algorithm.tau", Sweep([0, 0.1])), ("precision", UNSET)]
    assert list(map(key_and_value, words)) == expected
