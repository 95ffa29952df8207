import math
from pathlib import Path

import pytest

from lcs_analysis import figures, load, summarize
from lcs_analysis.stats.summary import as_text
from lcs_core import GridWorld


def add(folder, env, **settings):
    folder.add([{"final_steps": steps, **GridWorld(env).references()} for steps in (4, 5)], env=env, **settings)


def test_attainable_steps_are_shown_where_they_are_not_the_shortest_path(folder):
    add(folder, "maze4")
    assert "attainable" not in as_text(summarize(folder.load()))
    add(folder, "woods101")
    assert sorted(map(float, as_text(summarize(folder.load()))["attainable"])) == [2.9, 3.5]


def test_under_a_tight_limit_they_are_limited_or_left_out(folder):
    for env in ("maze4", "woods101"):
        add(folder, env, budget={"episodes": 100, "max_episode_steps": 3})
    summary = summarize(folder.load()).set_index("env")
    assert summary.loc["maze4", "attainable_steps"] == summary.loc["maze4", "optimal_steps"] < 3
    assert math.isnan(summary.loc["woods101", "attainable_steps"])


@pytest.mark.slow
def test_the_report_draws_them_and_says_what_they_are(lcs):
    lcs("run", "env=woods101", "algorithm.tau=0,0.1", "seeds=2", "budget.episodes=200", "cluster=serial", "out=o")
    assert lcs("report", "o").status == 0
    page = Path("o/report.html").read_text(encoding="utf-8")
    assert "attainable 2.9" in page
    assert "remembers everything" in page
    results = load("o")
    figure = figures.plot_curves(results.mean_curves(results.runs, "steps"), summarize(results))
    assert 2.9 in [line.get_ydata()[0] for line in figure.axes[0].lines if len(line.get_ydata())]
