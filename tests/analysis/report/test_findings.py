import itertools

import pytest

from lcs_analysis.report.analysis import Analysis
from lcs_analysis.report.findings import about_each_task, about_the_runs
from support.frames import runs_near

CUT = [{"final_steps": 9, "truncated": 100}] * 4


@pytest.mark.parametrize(
    ("first", "second", "planned", "has", "lacks"),
    [
        ([3, 3.1, 3.2, 3.1], [5, 5.2, 5.1, 5], 4, ["τ=0 is best", "3.10"], ["τ=0.1"]),
        ([3, 3.1, 3.2, 3.1], [3.3, 3, 3.1, 3.2], 4, ["τ=0 leads", "τ=0.1 cannot be told"], ["best"]),
        ([3], [5], 1, ["τ=0 leads", "no test"], ["interval", "best"]),
        ([2, None, 2, None], [5, 5.2, 5.1, 5], 4, ["τ=0.1 alone", "5.08"], ["2.00", "best"]),
        ([2, None], [5, None], 2, ["no configuration is the best"], ["τ="]),
        ([3, 3.2], [5, 5.2], 4, ["nothing is ranked", "τ=0 leads"], ["best"]),
        (CUT, CUT, 4, ["nothing solved"], ["τ=", "best"]),
    ],
)
def test_a_finding_says_no_more_than_the_runs_show(folder, first, second, planned, has, lacks):
    for tau, runs in {0: first, 0.1: second}.items():
        folder.add(runs, tau=tau, planned=planned, budget={"episodes": 100, "max_episode_steps": 9})
    (sentence,) = about_each_task(Analysis(folder.load(), None, {}))
    assert [words for words in (*has, *lacks) if words in sentence] == has


def test_a_best_among_random_walkers_comes_with_a_warning(folder):
    for env, tau in itertools.product(["woods1", "woods7"], [0, 0.1]):  # whose walks take 29 and 44 steps
        folder.add(runs_near(27 + tau), env=env, tau=tau)
    (caution,) = about_the_runs(Analysis(folder.load(), None, {}))
    assert ("woods1" in caution, "woods7" in caution) == (True, False)
