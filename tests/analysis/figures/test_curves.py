import numpy as np
import pytest

from lcs_analysis import figures, stats, summarize
from support.frames import learning
from support.pages import note_of


def test_curves_show_means_references_and_run_counts(folder):
    folder.add([learning(2), learning(4), None])
    results = folder.load()
    figure = figures.plot_curves(results.mean_curves(), summarize(results))
    mean, shortest, random = figure.axes[0].lines
    assert mean.get_xydata().tolist() == [[50, 12], [100, 9], [150, 6], [200, 3]]
    assert [shortest.get_ydata()[0], random.get_ydata()[0]] == pytest.approx([1.6875, 29.06], abs=0.01)
    assert "2 runs each (in all, 1 failed)" in figure.get_supxlabel()


def test_a_curve_is_thin_where_runs_have_dropped_out(folder):
    folder.add([learning(1, 2), learning(1, 3)])
    results = folder.load()
    thin, thick, *_ = figures.plot_curves(results.mean_curves(), summarize(results)).axes[0].lines
    np.testing.assert_equal([thin.get_ydata(), thick.get_ydata()], [[2.5, 1.5, 1], [2.5, 1.5, np.nan]])


def test_the_note_gives_the_level_of_the_bands_if_there_are_any(folder):
    folder.add([learning(2), learning(4)])
    results = folder.load()
    curves, summary = results.curves(), summarize(results)
    assert "80%" in note_of(figures.plot_curves(stats.mean_curves(curves, level=0.8), summary))
    assert "%" not in note_of(figures.plot_curves(stats.mean_curves(curves[curves["seed"] == 0]), summary))
