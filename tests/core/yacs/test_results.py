"""Whole runs on mazes. The optimum is worked out from each maze's text by an exact set cover."""

import statistics

import pytest

from lcs_core import YACS, Budget, GridWorld, Record, run
from support.yacs.mazes import Maze, random_maze

END_ONLY = Record(step_bin=80_000)


def outcomes(params, maze, bits, seeds):
    results = (run(params, GridWorld(maze.text, irrelevant_bits=bits), None, seed, END_ONLY) for seed in range(seeds))
    return [tuple(r.metrics[name] for name in ("classifiers", "knowledge", "greedy_steps")) for r in results]


def optimum(maze):
    return maze.smallest_model(), 1, sum(maze.distances().values()) / len(maze.empty)


@pytest.mark.parametrize(("name", "expected"), [("maze4", (123, 1, 91 / 26)), ("maze6", (161, 1, 187 / 36))])
def test_the_set_cover_gives_the_papers_optimal_sizes(name, expected):
    assert optimum(Maze(GridWorld(name).cells)) == expected


@pytest.mark.parametrize("bits", [0, 2])
@pytest.mark.parametrize("name", ["maze4", "maze6", "maze5", "woods1", "woods14"])
def test_generalization_reaches_the_smallest_complete_model_and_the_shortest_paths(name, bits):
    maze = Maze(GridWorld(name).cells)
    assert outcomes(YACS(), maze, bits, 3) == [optimum(maze)] * 3


@pytest.mark.parametrize(
    ("name", "bits", "published"), [("maze4", 0, 127.3), ("maze6", 0, 164.1), ("maze4", 2, 132.1), ("maze6", 2, 168.6)]
)
def test_without_generalization_the_model_is_complete_but_larger(name, bits, published):
    maze = Maze(GridWorld(name).cells)
    sizes, knowledge, _ = zip(*outcomes(YACS(generalization=False), maze, bits, 20), strict=True)
    assert set(knowledge) == {1}
    assert maze.smallest_model() <= min(sizes) < max(sizes)
    # Three standard errors of the difference between a mean of 20 runs and the paper's mean of 10.
    assert statistics.mean(sizes) == pytest.approx(
        published, abs=3 * statistics.stdev(sizes) * (1 / 20 + 1 / 10) ** 0.5
    )


@pytest.mark.parametrize("seed", range(100, 108))
def test_on_a_random_maze_the_model_is_complete_and_with_merging_the_smallest(seed):
    maze, bits = random_maze(seed), 2 * (seed % 2)
    best = optimum(maze)
    for size, *rest in outcomes(YACS(), maze, bits, 2):
        assert size >= best[0]
        assert tuple(rest) == best[1:]
    assert outcomes(YACS(merging=True), maze, bits, 2) == [best] * 2


def test_a_maze_with_two_kinds_of_rock_is_learned_completely():
    maze = random_maze(100, rocks="OQ")
    assert outcomes(YACS(), maze, 1, 1)[0][1:] == optimum(maze)[1:]


def test_two_conditions_of_one_feature_each_cannot_be_generalized_into_the_one_that_would_do():
    world = GridWorld("OOOOO\nOOFQO\nO.QOO\nOO..O\nOOOOO")

    def blocked_north_west(**settings):
        rules = run(YACS(**settings), world, record=Record(population=True)).rules
        return sorted(rule.condition for rule in rules if (rule.action, rule.effect) == (7, "########"))

    assert blocked_north_west() == ["#######2", "#######3"]
    assert len(blocked_north_west(merging=True)) == 1


def test_the_rules_read_as_text_and_say_that_a_rock_blocks_a_move():
    rules = run(YACS(), GridWorld("maze4", irrelevant_bits=2), record=Record(population=True)).rules
    assert len(rules) == 123
    assert "2######### : 0 -> ##########  (5)" in map(str, rules)


def test_the_curves_run_over_steps_and_end_at_the_final_metrics():
    result = run(YACS(), GridWorld("maze4"))
    for name in ("knowledge", "classifiers"):
        curve = result.curves[name]
        assert (curve.axis, curve.x[0], curve.x[-1], curve.values[-1]) == ("step", 500, 80_000, result.metrics[name])
    assert result.curves["knowledge"].values[0] < 0.5
    assert result.metrics["peak_classifiers"] >= result.curves["classifiers"].values.max() > 123
    assert (result.metrics["reliable_classifiers"], result.metrics["situations"]) == (123, 26)


def test_an_episode_budget_ends_the_curves_at_the_last_step():
    result = run(YACS(), GridWorld("maze4"), Budget(episodes=30))
    assert result.episodes == 30
    assert result.curves["knowledge"].x[-1] == result.total_steps
