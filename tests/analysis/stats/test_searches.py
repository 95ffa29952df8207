import re
import shlex

import pytest

from lcs_analysis import load, summarize
from lcs_analysis.frames.reading import number, span
from lcs_analysis.report import write_report
from lcs_analysis.stats.searches import searches_in
from support.pages import Page
from support.synthetic import write_bowl


@pytest.mark.slow
def test_a_search_is_reported_by_its_own_goal_and_its_winner_is_a_command_that_runs(lcs):
    space = ["algorithm.shape=flat,round,square", "algorithm.size=1,12", "algorithm.noise=0.01"]
    goal = ["search.metric=depth", "search.better=more", "search.runs=80", "seeds=6"]
    assert lcs("search", "-cd", "conf", *write_bowl(), *space, *goal, "out=s").status == 0
    assert set(summarize(load("s"))["metric"]) == {"depth"}
    assert lcs("run", "algorithm=random", "budget.episodes=1", "seeds=2", "cluster=serial", "out=s").status == 0
    (search,) = searches_in(load("s"))
    assert lcs(*shlex.split(search.command)[1:], "cluster=serial", "out=again").status == 0
    again, winner = load("again").runs, search.scores.iloc[0]
    assert (set(again["config_id"]), again["depth"].mean()) == (
        {search.winner[0].config_id},
        pytest.approx(winner["mean"]),
    )

    sections = Page(write_report(load("s"))).sections
    own = " ".join(text for anchor, text in sections.items() if anchor.startswith("search-"))
    assert f"depth {number(winner['mean'])}" in own
    assert ("is better than" in own, search.command in own, "random" in own) == (True, True, False)
    assert re.search(r"shape \d+%", sections[f"search-{search.id[:8]}-what-matters"])
    assert span(*search.scores.loc[2, ["low", "high"]]) in own  # that of the difference, as the terminal has it
    assert "more depth" in sections["methods"]


@pytest.mark.slow
def test_a_search_can_go_by_a_metric_that_is_derived_from_a_curve(lcs):
    space = ["algorithm=q_learning", "algorithm.exploration=epsilon_greedy", "algorithm.epsilon=0.1,1"]
    space += ["budget.episodes=200", "cluster=serial", "seeds=4"]
    assert lcs("search", *space, "search.metric=time_to_steps@8", "search.runs=30", "out=s").status == 0
    (search,) = searches_in(load("s"))
    assert (search.best, set(search.scores["metric"])) == ({"algorithm.epsilon": 0.1}, {"time_to_steps@8"})
    assert "time_to_steps@8" in lcs("summary", "s").out
