import itertools

import numpy as np
import pandas as pd
import pytest

from lcs_sweeps.config.intervals import Interval
from lcs_sweeps.searching import schedule
from lcs_sweeps.searching.judging import order_of
from lcs_sweeps.searching.samplers import CmaEs
from lcs_sweeps.searching.space import Choice, Space


def judged(*runs):
    """Each run is a candidate, a task and a loss, which is infinite for a failure."""
    frame = pd.DataFrame(runs, columns=["candidate", "task", "loss"])
    failed = np.isinf(frame["loss"])
    return frame.assign(lost=failed, failed=failed, undefined=False, cut=0.0, stopped=False, shortfall=0.0)


def test_over_several_tasks_no_scale_dominates_and_a_failure_in_one_outweighs_the_rest():
    losses = {"uneven": (100, 9, 9), "even": (900, 2, 2), "fails": (1, 1, np.inf), "twin": (900, 2, 2)}
    table = order_of(judged(*((name, task, loss) for name in losses for task, loss in enumerate(losses[name]))))
    assert table["place"].to_dict() == {"even": 1, "twin": 1, "uneven": 2, "fails": 3}
    assert list(table.index) == ["even", "twin", "uneven", "fails"]


def test_numbers_keep_their_order_and_words_get_an_axis_each():
    space = Space({"words": Choice.among(["c", "a", "b"]), "size": Choice.among([800, 50, 400])})
    assert space.width == 4
    assert [space.at([share, 0.2, 0.9, 0.4]) for share in (0, 0.5, 1)] == [
        {"size": size, "words": "b"} for size in (50, 400, 800)
    ]
    assert (len(space.everything(9)), space.everything(8)) == (9, None)


def test_an_edge_is_the_outer_tenth_on_the_intervals_own_scale():
    space = Space({"x": Interval(0.001, 1, log=True), "n": Choice.among([1, 2, 3]), "on": Choice.among([True, False])})
    assert space.edges({"x": 0.01, "n": 2, "on": True}) == {}
    assert space.edges({"x": 0.6, "n": 1, "on": False}) == {"x": "high", "n": "low"}


@pytest.mark.parametrize("finalists", [1, 2, 3, 16, 64])
def test_a_race_stays_within_its_runs(finalists):
    for runs in range(schedule.least_race_runs(finalists), 600, 7):
        stages = schedule.race_heats(runs, finalists)
        assert stages[0].settings == finalists
        assert runs / 2 < sum(stage.settings * stage.seeds for stage in stages) <= runs


def test_cma_es_keeps_looking_around_and_reaches_an_edge():
    sampler, best = CmaEs(Space({"x": Interval(0, 1), "y": Interval(0, 1)}), 16), np.array([-0.2, 0.6])
    for number in range(30):
        points = list(itertools.islice(sampler.proposals(number), 16))
        sampler.tell(points, ((np.array(points) - best) ** 2).sum(axis=1))
    assert sampler.guesses()[0] == pytest.approx([0, 0.6], abs=0.02)
    assert np.std(points, axis=0).max() > 0.03
