"""How often YACS reaches the smallest model of other mazes. From tests/: python -m support.yacs.survey"""

import statistics

from lcs_core import YACS, GridWorld, Record, run
from support.yacs.mazes import Maze, random_maze


def survey(title, mazes, seeds, *others):
    targets = [(maze, maze.smallest_model(), sum(maze.distances().values()) / len(maze.empty)) for maze in mazes]
    for settings in ({}, {"merging": True}, *others):
        excess, complete, shortest = [], 0, 0
        for maze, size, steps in targets:
            for bits in (0, 2):
                for seed in range(seeds):
                    world, record = GridWorld(maze.text, irrelevant_bits=bits), Record(step_bin=80_000)
                    metrics = run(YACS(**settings), world, seed=seed, record=record).metrics
                    excess.append(metrics["classifiers"] - size)
                    complete += metrics["knowledge"] == 1
                    shortest += metrics["greedy_steps"] == steps and metrics["greedy_loops"] == 0
        print(
            f"{title}, {settings}: of {len(excess)} runs, {complete} complete, {shortest} with shortest paths, "
            f"{excess.count(0)} smallest; excess {statistics.mean(excess):.2f} on average, at most {max(excess):.0f}"
        )


if __name__ == "__main__":
    survey("Maze5, Woods1, Woods14", [Maze(GridWorld(name).cells) for name in ("maze5", "woods1", "woods14")], 50)
    survey("Random", [random_maze(seed) for seed in range(1000, 1050)], 5)
    two_rocks = [random_maze(seed, rocks="OQ") for seed in range(1000, 1020)]
    survey("Random, two kinds of rock", two_rocks, 5, {"pruning": "containment"}, {"pruning": "overlap"})
