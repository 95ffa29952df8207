import itertools

import numpy as np
import pytest

from lcs_analysis import figures, summarize
from lcs_core import InputError


def test_heat_maps_and_sensitivity_put_each_mean_at_its_settings(folder):
    for tau, gamma in itertools.product([0.4, 0, 0.2], [0.9, 0.5]):
        folder.add([10 * tau + gamma] if tau + gamma < 1.2 else [None], tau=tau, gamma=gamma)
    summary = summarize(folder.load())
    heat = figures.plot_heat_map(summary, "algorithm.tau", "algorithm.gamma").axes[0]
    np.testing.assert_equal(heat.collections[0].get_array().filled(np.nan), [[0.5, 2.5, 4.5], [0.9, 2.9, np.nan]])
    assert [text.get_position() for text in heat.texts if "†" in text.get_text()] == [(2, 1)]
    figure = figures.plot_sensitivity(summary, "algorithm.tau")
    assert figure.axes[0].lines[0].get_xydata().tolist() == [[0, 0.5], [0.2, 2.5], [0.4, 4.5]]
    assert [text.get_text() for text in figure.legends[0].get_texts()] == [
        "γ=0.5",
        "γ=0.9",
        "leads",
        "shortest path",
    ]


def test_a_control_is_on_the_line_of_every_setting_that_cannot_affect_it(folder):
    folder.add([3], rho_niche=0)
    for rate, (extra, deletion) in itertools.product([0.5, 1], enumerate(["inverse_strength", "niche_size"])):
        folder.add([4 * rate + extra], rho_niche=rate, niche_deletion=deletion)
    figure = figures.plot_sensitivity(summarize(folder.load()), "algorithm.rho_niche")
    assert [line.get_ydata().tolist() for line in figure.axes[0].lines[:2]] == [[3, 2, 4], [3, 3, 5]]
    assert figure.legends[0].get_texts()[0].get_text() == "niche_deletion=inverse_strength"


def test_a_heat_map_never_averages_over_a_third_setting(folder):
    for tau, gamma, beta in itertools.product([0, 0.2], [0.9, 0.5], [0.1, 0.2]):
        folder.add([1], tau=tau, gamma=gamma, beta=beta)
    with pytest.raises(InputError, match=r"select one value of algorithm\.beta"):
        figures.plot_heat_map(summarize(folder.load()), "algorithm.tau", "algorithm.gamma")


@pytest.mark.parametrize(("lower_is_better", "framed"), [(True, [(0, 0), (0, 1)]), (False, [(2, 1)])])
def test_a_heat_map_frames_the_best_and_those_not_told_from_it(folder, lower_is_better, framed):
    noise = np.random.default_rng(0).normal(0, 0.1, (6, 8))
    for place, (tau, gamma) in enumerate(itertools.product([0, 0.1, 0.2], [0.5, 0.9])):
        folder.add((noise[place] - noise[place].mean() + [5, 5.02, 7, 8, 9, 11][place]).tolist(), tau=tau, gamma=gamma)
    summary = summarize(folder.load(), lower_is_better=lower_is_better)
    axes = figures.plot_heat_map(summary, "algorithm.tau", "algorithm.gamma").axes[0]
    assert [tuple(np.round(patch.get_center())) for patch in axes.patches] == framed
    cells = axes.collections[0]
    lightness = cells.to_rgba(cells.get_array())[..., :3].sum(axis=2)
    assert np.unravel_index(lightness.argmax(), lightness.shape)[::-1] == framed[0]
