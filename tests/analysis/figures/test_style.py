import itertools

import pandas as pd
import pytest

from lcs_analysis import figures, stats, summarize
from lcs_core import GridWorld
from support.frames import learning
from support.pages import assert_legible

WOODS1 = GridWorld("woods1").cells


def rules_of(*rules):
    return pd.DataFrame(rules, columns=["condition", "action", "strength"])


@pytest.mark.parametrize(
    ("envs", "values"),
    [
        (["woods1"], [0, 0.001, 0.01, 0.1, 1]),
        (["a map with a long name, " * 4, "_b", "c"], [f"$\\oops{{ a long word for {n}$" for n in range(8)]),
        (["a", "b"], [10**power for power in range(-3, 6)]),
    ],
)
@pytest.mark.slow
def test_figures_stay_legible_with_awkward_names_and_values(folder, envs, values):
    for env, (place, value), size in itertools.product(envs, enumerate(values), [100, 20_000]):
        runs = [learning(1 + place + seed + size / 100) for seed in range(2)]
        folder.add(runs, algorithm="mine", env=env, cells="woods1", a_rather_long_parameter=value, size=size)
    results = folder.load()
    summary = summarize(results)
    assert_legible(figures.plot_curves(results.mean_curves(summary[summary["algorithm.size"] == 100]), summary))
    assert_legible(figures.plot_sensitivity(summary, "algorithm.a_rather_long_parameter"))
    assert_legible(figures.plot_heat_map(summary, "algorithm.a_rather_long_parameter", "algorithm.size"))
    assert_legible(figures.plot_forest(stats.compare(results.runs)))


@pytest.mark.parametrize("suffix", [".png", ".pdf", ".svg"])
def test_a_figure_drawn_twice_gives_the_same_file(tmp_path, suffix):
    for name in ("first", "second"):
        moves = stats.move_strengths(rules_of(("#" * 16, "4", 5.0)), WOODS1)
        figures.save(figures.plot_moves(moves, WOODS1), tmp_path / f"{name}{suffix}")
    assert (tmp_path / f"first{suffix}").read_bytes() == (tmp_path / f"second{suffix}").read_bytes()
