import math

import pandas as pd
import pytest

from lcs_analysis.stats.judging import judge


def judged(metric, steps, truncated=0, cap=200, episodes=10_000, **more):
    total = max(steps * episodes, truncated * cap + episodes - truncated)
    counts = {"episodes": episodes, "truncated_episodes": truncated, "total_steps": total}
    run = {"config_id": "a", "status": "ok", "final_steps": steps, "budget.max_episode_steps": cap} | counts | more
    return judge(pd.DataFrame([run]), metric).iloc[0]


@pytest.mark.parametrize(
    ("metric", "run", "is_cut_short"),
    [
        ("final_steps", {"steps": 1.91, "truncated": 450, "cap": 2, "episodes": 500}, True),
        ("final_steps", {"steps": 4.2, "truncated": 40}, False),  # truncated while it knew nothing
        ("final_steps", {"steps": 4.2, "truncated": 1, "episodes": 50}, False),  # its last five have no room for one
        ("final_steps", {"steps": 9, "truncated": 300}, True),
        ("final_steps", {"steps": 9, "truncated": 300, "final_truncated": 0}, False),
        ("final_steps", {"steps": 9, "truncated": 1, "final_truncated": 0.001}, True),
        (
            "final_steps",
            {"steps": 20, "truncated": 5000, "cap": 10_000, "total_steps": 2e5},
            True,
        ),  # by the task's limit
        ("final_return", {"steps": 5, "truncated": 10_000, "cap": 5, "final_return": -5}, True),
        ("final_return", {"steps": 200, "truncated": 10_000, "final_return": 200}, False),  # a pole that stays up
        (
            "final_return",
            {"steps": 150, "truncated": 5000, "cap": 10_000, "total_steps": 2e6, "final_return": -150},
            False,
        ),
        ("greedy_steps", {"steps": 43, "truncated": 7000, "cap": 50, "greedy_steps": 3.5}, False),
        ("my_steps", {"steps": 43, "truncated": 7000, "cap": 50, "my_steps": 3.5}, False),
    ],
)
def test_a_run_is_cut_short_only_where_that_flatters_it(metric, run, is_cut_short):
    assert (judged(metric, **run)["cut"] > 0) == is_cut_short


def test_a_run_that_collapsed_at_its_end_is_seen_to_be_cut_short_throughout_its_score():
    assert judged("final_steps", 200, truncated=1000)["cut"] == 1


@pytest.mark.parametrize(
    ("run", "value", "cut"),
    [
        ({"steps": 4, "episodes": 990, "unfinished_steps": 104}, 5, 104 / 500),  # 99 scored episodes, and this one
        ({"steps": 4, "episodes": 990, "unfinished_steps": 6}, 4, 0),
        ({"steps": math.nan, "episodes": 0, "unfinished_steps": 150}, 150, 1),
        ({"steps": 4, "episodes": 990, "unfinished_steps": 104, "protocol": "alternate"}, 4, 0),  # which is not scored
    ],
)
def test_an_unfinished_last_episode_cannot_flatter_a_run(run, value, cut):
    assert judged("final_steps", **run)[["value", "cut"]].tolist() == pytest.approx([value, cut])
