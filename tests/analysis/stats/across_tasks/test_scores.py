import math

import pytest

from lcs_analysis import stats
from lcs_core import GridWorld, InputError


def test_other_tasks_are_scored_between_the_references_given(folder):
    folder.add([{"final_accuracy": 0.9}], env="bits", measure="accuracy")
    results = folder.load()
    assert stats.normalized_scores(results, references={"bits": (0.5, 1)})["score"].tolist() == [0.8]
    with pytest.raises(InputError, match="give `references`"):
        stats.aggregate_scores(stats.normalized_scores(results))
    with pytest.raises(InputError, match="did you mean 'bits'"):
        stats.normalized_scores(results, references={"bit": (0.5, 1)})


def test_steps_are_scored_on_a_log_scale_from_the_random_walk_to_the_best_attainable(folder):
    walk = GridWorld("woods1").references()["random_steps"]
    folder.add([walk, 1.6875, math.sqrt(walk * 1.6875), walk**2 / 1.6875, None])
    aliased = {"optimal_steps": 2, "attainable_steps": 4, "random_steps": 64}
    folder.add([{"final_steps": 8} | aliased], env="mine", measure="return")
    scores = stats.normalized_scores(folder.load(), "final_steps")
    assert scores["score"].tolist() == pytest.approx([0, 1, 0.5, -1, -1, 0.75])
    assert scores["sound"].tolist() == [True] * 4 + [False, True]


def test_neither_a_low_cap_nor_loops_earn_a_score(folder):
    run = {"final_steps": 3, "truncated": 100, "greedy_steps": 1.6875, "greedy_loops": 0.75}
    folder.add([run], budget={"episodes": 100, "max_episode_steps": 3})
    assert stats.normalized_scores(folder.load())["score"][0] < 0
    assert stats.normalized_scores(folder.load(), "greedy_steps")["score"][0] == pytest.approx(0.25)
