import re

import numpy as np
import pytest

from lcs_analysis import figures, stats
from support.frames import scores_from
from support.pages import note_of


def ranks_of(orders, **how):
    scores = [[[-order.index(method)] for order in orders] for method in "abc"]
    return stats.mean_ranks(scores_from(scores), **how), stats.rank_differences(scores_from(scores), **how)


def bars_in(ranks):
    return [bar.get_xdata().tolist() for bar in figures.plot_critical_difference(ranks).axes[0].lines[len(ranks) :]]


@pytest.mark.parametrize("level", [0.9, 0.95])
def test_a_bar_joins_two_methods_unless_their_ranks_differ_at_the_level(level):
    ranks, pairs = ranks_of(["abc"] * 4 + ["bac", "bac", "cba", "acb"], level=level)
    place = ranks.set_index("method")["mean_rank"]
    assert pairs["differs"].any() == (level == 0.9)
    for pair in pairs.itertuples():
        assert (
            any(low <= place[pair.method] and place[pair.other] <= high for low, high in bars_in(ranks)) != pair.differs
        )


def test_the_bars_do_not_depend_on_the_order_of_the_rows():
    ranks, _ = ranks_of(["abc"] * 8)
    assert bars_in(ranks) == bars_in(ranks[::-1]) == [[1, 2], [2, 3]]


@pytest.mark.parametrize("level", [0.5, 0.995])
def test_a_note_gives_the_level_of_its_table(level):
    scores = scores_from(np.random.default_rng(0).random((2, 3, 6)))
    drawn = [
        figures.plot_scores(stats.aggregate_scores(scores, level=level)),
        figures.plot_profiles(stats.performance_profiles(scores, level=level)),
    ]
    assert [re.findall(r"[\d.]+%", note_of(figure)) for figure in drawn] == [[f"{100 * level:g}%"]] * 2
