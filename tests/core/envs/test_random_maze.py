import gymnasium
import numpy as np
import pytest

from lcs_core import Budget, GridWorld, InputError, RandomMaze, RandomWalk, Training, register_gymnasium, run
from lcs_core.envs.grid.references import distances


@pytest.mark.parametrize(("size", "density"), [(2, 0.5), (5, 0), (7, 0.25), (12, 0.6), (9, 0.95)])
def test_a_maze_has_its_walls_its_rocks_and_a_path_from_every_cell(size, density):
    for map_seed in range(10):
        layout = RandomMaze(size=size, density=density, map_seed=map_seed).layout
        grid = np.array([list(row) for row in layout.rows])
        inside = grid[1:-1, 1:-1]
        assert inside.shape == (size, size)
        assert (grid != "O").sum() == (inside != "O").sum() == size**2 - round(density * size**2)
        assert (inside == "F").sum() == 1
        assert np.isfinite(distances(layout.moves)).all()


def test_each_map_seed_gives_its_own_maze_for_good():
    assert len({RandomMaze(map_seed=map_seed).cells for map_seed in range(100)}) == 100
    assert RandomMaze(size=4).cells.split() == ["OOOOOO", "O..O.O", "O..O.O", "O...OO", "O.FO.O", "OOOOOO"]


def test_rocks_fall_on_all_cells_alike():
    mazes = np.array([[list(row) for row in RandomMaze(size=5, map_seed=seed).cells.split()] for seed in range(1_000)])
    assert (mazes[:, 1:-1, 1:-1] == "O").mean(axis=0) == pytest.approx(np.full((5, 5), 6 / 25), abs=0.05)


def test_rocks_that_leave_no_room_are_refused():
    with pytest.raises(InputError, match="density"):
        RandomMaze(size=3, density=0.9)


def test_it_plays_as_its_map_does_and_is_saved_by_its_parameters(tmp_path):
    maze, budget = RandomMaze(map_seed=5, slip=0.1), Budget(episodes=30)
    training = Training(RandomWalk(), maze, budget=budget)
    training.advance(steps=77)
    training.save(tmp_path / "t")
    training = Training.load(tmp_path / "t")
    training.advance()
    expected = run(RandomWalk(), GridWorld(maze.cells, slip=0.1), budget)
    assert (training.result().digest(), training.result().references) == (expected.digest(), expected.references)


def test_it_is_a_gymnasium_task():
    register_gymnasium()
    assert gymnasium.make("lcs/RandomMaze-v0", map_seed=3).unwrapped.world == RandomMaze(map_seed=3)


def test_it_changes_to_another_maze_of_its_kind_unless_it_is_given_a_map():
    before, after = RandomMaze(change_at=9, slip=0.2).instances(0).values()
    assert (before.cells, after.slip, after.layout.empty) == (RandomMaze().cells, 0.2, before.layout.empty)
    assert after.cells not in {RandomMaze(map_seed=map_seed).cells for map_seed in range(100)}
    assert RandomMaze(change_at=9, change_to="maze4").instances(0)[9].cells == GridWorld("maze4").cells
