import itertools
import math
import re

import numpy as np
import pytest

from lcs_analysis.report import write_report
from lcs_core import InputError
from support.frames import learning, runs_near
from support.pages import Page


def test_an_empty_folder_is_explained(folder):
    with pytest.raises(InputError, match="has no runs"):
        write_report(folder.load())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"baseline": ["algorithm.tau"]}, "KEY=VALUE"),
        ({"baseline": ["algorithm.tua=0.1"]}, "did you mean 'algorithm.tau'"),
        ({"baseline": ["algorithm.tau=0.1", "algorithm.tau=0"]}, "two values"),
        ({"baseline": ["algorithm.tau=0.7"]}, "its values are: 0.1"),
        ({"metric": "final_stesp"}, "did you mean 'final_steps'"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(folder, arguments, message):
    folder.add(runs_near(3))
    with pytest.raises(InputError, match=message):
        write_report(folder.load(), **arguments)
    assert not (folder.path / "figures").exists()


def test_a_grid_opens_with_its_heat_maps_and_has_no_ranks_across_two_tasks(folder):
    for env, tau, gamma in itertools.product(["woods1", "woods7"], [0, 0.1, 0.4], [0.5, 0.71]):
        folder.add(runs_near(3 + tau + gamma), env=env, tau=tau, gamma=gamma)
    folder.add(runs_near(29), algorithm="random")
    page = Page(write_report(folder.load()))
    assert page.figures[:2] == [f"{env}-final_steps-heat_map-tau-gamma" for env in ("woods1", "woods7")]
    assert sorted(page.figures) == sorted(file.stem for file in folder.path.glob("figures/*.svg"))
    assert (len(page.sentences), list(page.sections)[-2:]) == (2, ["methods", "provenance"])
    assert "mean rank" not in page.text.lower()
    assert re.search(r"Left out[^.]*random", page.sections["across-tasks"])
    assert {link[1:] for link in page.links if link.startswith("#")} <= set(page.ids)
    assert len(set(page.ids)) == len(page.ids)


@pytest.mark.parametrize(
    ("settings", "kind"),
    [
        ([{}], "curves-steps"),
        ([{"tau": tau} for tau in (0, 0.1, 0.2)], "sensitivity-tau"),
        ([{}, {"algorithm": "q_learning"}], "ranking"),
    ],
)
def test_the_first_figure_fits_the_design(folder, settings, kind):
    for place, each in enumerate(settings):
        folder.add(runs_near(3 + place), **each)
    assert Page(write_report(folder.load())).figures[0] == f"woods1-final_steps-{kind}"


@pytest.mark.slow
def test_a_suite_opens_with_three_sentences_at_most_and_names_the_method_that_lacks_a_task(folder):
    for env, tau in itertools.product(["woods1", "woods7", "maze4", "maze5", "maze6"], [0, 0.1, 0.2, 0.3]):
        if (env, tau) != ("maze6", 0.3):
            folder.add(runs_near(5 + tau), env=env, tau=tau)
    page = Page(write_report(folder.load()))
    assert (len(page.sentences) <= 3, page.figures[:2]) == (True, ["across-ranks", "across-scores"])
    assert "maze6" in page.sentences[-1]


@pytest.mark.parametrize("runs", [[], [None, None]])
def test_a_folder_without_a_finished_run_gets_a_page_without_figures(folder, runs):
    folder.add(runs, planned=2)
    folder.add([], algorithm="yacs", env="maze4", first_seed=5)
    page = Page(write_report(folder.load()))
    assert ("ValueError: broken" in page.text, page.figures) == (bool(runs), [])


def test_a_sweep_that_has_barely_begun_gets_a_report(folder):
    for env, tau in itertools.product(["woods1", "woods7"], [0, 0.2, 0.1]):
        folder.add(runs_near(3, seeds=1) if (env, tau) == ("woods1", 0) else [], planned=3, env=env, tau=tau)
    folder.add([{"final_steps": math.nan, "curves": {"steps": [9, 8]}}], tau=0.3)
    assert "17 are missing" in Page(write_report(folder.load())).sentences[-1]


@pytest.mark.slow
def test_a_large_sweep_is_drawn_in_slices_through_its_best(folder):
    for tau, gamma, beta in itertools.product(range(10), range(3), range(2, 4)):
        folder.add(runs_near(4 + tau + gamma - beta / 4, seeds=2), tau=tau / 10, gamma=gamma / 10, beta=beta / 10)
    page = Page(write_report(folder.load()))
    assert "τ × γ, at β=0.3." in page.sections["opening"]
    assert "by τ, at β=0.3, γ=0." in page.sections["learning-curves"]


@pytest.mark.slow
def test_a_sample_opens_with_the_setting_that_matters_most(folder):
    for tau, gamma, beta in np.random.default_rng(0).uniform(0.1, 0.9, (24, 3)).tolist():
        folder.add(runs_near(3 + 5 * tau, seeds=2), tau=tau, gamma=gamma, beta=beta)
    page = Page(write_report(folder.load()))
    assert page.figures[0] == "woods1-final_steps-scatter-tau"
    assert not re.search(r"0\.\d{7}", page.text)


def test_a_derived_metric_can_be_asked_for_and_figures_come_in_three_formats(folder):
    folder.add([learning(2), learning(4)])
    page = Page(write_report(folder.load(), metric="steps@100"))
    assert "steps@100 9.00" in page.sentences[0]
    assert {file.suffix for file in folder.path.glob("figures/*")} == {".svg", ".png", ".pdf"}
