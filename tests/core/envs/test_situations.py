import numpy as np

from lcs_core import GridWorld, Multiplexer
from lcs_core.envs.situations import situations_of
from support.yacs.worlds import Chain


def test_on_a_map_a_move_is_right_in_the_share_of_look_alike_cells_where_it_begins_a_shortest_path():
    found = situations_of(GridWorld("woods100"))
    east_and_west = sorted(map(tuple, found.right[:, [2, 6]].tolist()))
    assert east_and_west == [(0, 1), (0, 1), (0.5, 0.5), (1, 0), (1, 0)]
    assert found.right.sum() == 5


def test_a_task_that_knows_its_answers_is_sampled_with_them():
    found = situations_of(Multiplexer(bits=3))
    assert found.texts == [f"{number:03b}" for number in range(8)]
    assert found.right.argmax(axis=1).tolist() == [0, 0, 1, 1, 0, 1, 0, 1]


def test_in_any_other_task_the_right_action_is_unknown():
    found = situations_of(Chain())
    assert len(found.texts) == 60
    assert np.isnan(found.right).all()
