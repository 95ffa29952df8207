import collections
import itertools
import math
import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

from lcs_analysis import load
from lcs_analysis.claims import write_claims
from lcs_analysis.figures import drawing
from lcs_analysis.figures.style import render
from lcs_analysis.frames.reading import number
from lcs_analysis.report import write_report
from lcs_analysis.report.findings import findings
from lcs_analysis.report.methods import methods
from lcs_analysis.report.names import Names
from lcs_analysis.report.sections import analyses
from lcs_analysis.report.tables import failures_table, rules_table
from lcs_core import Curve, InputError
from lcs_core.envs.grid.layout import built_in_maps
from lcs_sweeps import search

OWN = ("data:image/svg+xml", "data:application/pdf", "#")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.texts, self.ids = [], [], [], []
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(self.texts).replace("  ", " ")
        self.figures = sorted(file.stem for file in path.parent.glob("figures/*.pdf"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.ids += [value for name, value in attrs if name == "id"]
        self.links += [value for name, value in attrs if name in ("src", "href") or name.startswith("on")]

    def handle_data(self, data):
        if self.cdata_elem is None:  # not within a script or a style
            self.texts.append(data)


@pytest.fixture
def svg_only(monkeypatch):
    """Each figure is still drawn, but once. The other formats are most of a small report's cost."""
    monkeypatch.setattr(drawing, "render", lambda figure, suffix: render(figure, suffix) if suffix == ".svg" else b"")


def runs_near(level, seeds=4, **more):
    return [
        {"final_steps": level + seed**2 / 10, "curves": {"steps": [20, level + seed]}} | more for seed in range(seeds)
    ]


@pytest.mark.slow
@pytest.mark.usefixtures("svg_only")
def test_a_grid_gets_fitting_figures_in_a_page_that_needs_nothing_else(folder):
    for env, tau, gamma in itertools.product(["woods1", "woods7"], [0, 0.1, 0.4], [0.5, 0.71]):
        folder.add(runs_near(3 + tau + gamma), env=env, tau=tau, gamma=gamma)
    page = Page(write_report(folder.load()))
    kinds = ["curves", "forest", "heat-tau-gamma", "importance", "sensitivity-gamma", "sensitivity-tau"]
    across = ["across-profiles", "across-ranks", "across-scores"]
    assert page.figures == [*across, *(f"woods1-woods7-final_steps-{kind}" for kind in kinds)]
    assert page.tags.count("img") == len(list(folder.path.glob("figures/*.png"))) == len(page.figures)
    assert {link[1:] for link in page.links if link.startswith("#")} <= set(page.ids)
    assert len(set(page.ids)) == len(page.ids)
    assert page.text.index("woods1: γ=0.5, τ=0 is best, with a final_steps of 3.85") < page.text.index("Provenance")
    assert "zcs [wilson1994] on woods1 [wilson1994] and woods7 [wilson1985, wilson1994]" in page.text
    assert "@article{wilson1994," in page.text
    assert all(link.startswith(OWN) for link in page.links)
    for expected in ("γ × τ", "γ=0.71, τ=0.1", "The best configuration", "lcs run seeds=3", "numpy 2.4"):
        assert expected in page.text


def test_the_same_folder_gives_the_same_page(folder):
    folder.add(runs_near(3, seeds=9))
    assert write_report(folder.load()).read_bytes() == write_report(folder.load()).read_bytes()


def test_users_text_stays_text(folder):
    text = '../<script>alert("$\\x{{1}}$")</script><img src=x onerror=y>'
    folder.add(
        [*runs_near(3, rules=[(text, text, 1.0)]), text],
        env=text,
        cells="woods1",
        algorithm=text,
        record={"population": True},
        **{text: text},
    )
    page = Page(write_report(folder.load()))
    assert (page.tags.count("script"), page.tags.count("img")) == (4, len(page.figures))
    assert all(link.startswith(OWN) for link in page.links)
    assert page.texts.count(text) >= 5
    assert [path.name for path in folder.path.parent.iterdir()] == ["sweep"]


def test_an_empty_folder_is_explained(folder):
    with pytest.raises(InputError, match="has no runs"):
        write_report(folder.load())


@pytest.mark.parametrize(("runs", "counts"), [([], "0. Missing runs: 2"), ([None, None], "2. Missing runs: 0")])
def test_a_folder_without_a_finished_run_gets_a_partial_report(folder, runs, counts):
    folder.add(runs, planned=2)
    folder.add([], algorithm="yacs", env="maze4", first_seed=5)
    page = Page(write_report(folder.load()))
    assert f"Failed runs: {counts}" in page.text
    assert ("ValueError: broken" in page.text) == bool(runs)
    assert page.figures == []


@pytest.mark.usefixtures("svg_only")
def test_a_sweep_that_has_barely_begun_gets_a_partial_report(folder):
    for env, tau, gamma in itertools.product(["woods1", "woods7"], [0, 0.2, 0.1], [0.5]):
        folder.add(
            runs_near(3, seeds=1) if (env, tau, gamma) == ("woods1", 0, 0.5) else [],
            planned=3,
            env=env,
            tau=tau,
            gamma=gamma,
        )
    page = Page(write_report(folder.load()))
    assert "Missing runs: 17" in page.text
    assert "woods1-woods7-final_steps-curves" in page.figures


@pytest.mark.slow
@pytest.mark.usefixtures("svg_only")
def test_a_large_sweep_is_drawn_in_slices_through_the_baseline(folder):
    for tau, gamma, beta in itertools.product(range(10), range(3), range(2, 4)):
        folder.add(runs_near(3 + tau * gamma / beta, seeds=2), tau=tau / 10, gamma=gamma / 10, beta=beta / 10)
    page = Page(write_report(folder.load(), ["algorithm.beta=0.3", "algorithm.gamma=0", "algorithm.tau=0.5"]))
    assert "τ × γ, at β=0.3." in page.text
    assert "Learning curves by τ, at β=0.3, γ=0." in page.text
    assert "40 of 59 are drawn" in page.text


@pytest.mark.slow
@pytest.mark.usefixtures("svg_only")
def test_yacs_is_judged_by_its_model_and_zcs_shows_its_rules(folder):
    model = {"classifiers": Curve("step", 500, 1000, [150, 123]), "knowledge": Curve("step", 500, 1000, [0.5, 1])}
    folder.add(runs_near(130, classifiers=123, knowledge=1, curves=model), algorithm="yacs", env="maze4")
    folder.add(runs_near(3, rules=[("#" * 16, "4", 5.0)] * 2), record={"population": True})
    page = Page(write_report(folder.load()))
    assert page.figures == ["maze4-classifiers-curves", "woods1-final_steps-curves", "woods1-final_steps-moves-woods1"]
    assert f"{'#' * 16} 4 2 10.0" in page.text
    assert "2 bits for each of the eight neighbours" in page.text
    assert "4 S, 5 SW" in page.text


@pytest.mark.usefixtures("svg_only")
def test_another_metric_can_be_reported(folder):
    folder.add([{"final_steps": 1, "score": score} for score in (7.4, 7.6)])
    page = Page(write_report(folder.load(), metric="score"))
    assert "6.23 to 8.77" in page.text
    assert "No component declares whether less or more score is better, so more is assumed" in page.text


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


@pytest.mark.slow
@pytest.mark.usefixtures("svg_only")
def test_the_report_shows_the_claims_once_they_are_written(folder):
    folder.add(runs_near(3))
    results = folder.load()
    write_claims(results)
    page = Page(write_report(results))
    assert "Woods1: random walk differs 27 29.1" in page.text
    assert "wilson_fig3" in page.figures
    assert page.text.index("Differs: Woods1: random walk") < page.text.index("Woods1: shortest path reproduced")
    assert page.text.index("Woods1: random walk differs") < page.text.index("Woods1: shortest path reproduced")
    assert "#figure-wilson_fig3" in page.links


def test_the_findings_name_no_winner_by_truncation_and_say_what_to_be_wary_of(folder):
    folder.add([{"final_steps": 1.9, "truncated": 90}] * 3, tau=0)
    folder.add([3, 3.1, 3.3])
    folder.add([3.3, 3.1, 3.2], tau=0.2)
    folder.add([2, 2, None], env="woods7", tau=0)
    folder.add([5, None, None], env="woods7")
    results = folder.load()
    anchors = collections.defaultdict(str)
    first, second = (
        " ".join([finding.headline, *(sentence.text for sentence in finding.sentences)])
        for analysis in analyses(results, {}, None, Names(results.configs, None))
        for finding in findings(analysis, anchors)
    )
    assert first.startswith("τ=0.1 leads, with a final_steps of 3.13 (95% interval 2.75 to 3.51). Next is τ=0.2")
    for words in ("Not distinguishable from it: τ=0.2.", "only 3 seeds", "flatter 3 runs"):
        assert words in first
    assert second.startswith("None is shown to be best.")
    assert "3 runs failed" in second


@pytest.mark.slow
@pytest.mark.usefixtures("svg_only")
def test_a_sample_gets_importance_and_scatters_and_numbered_names(folder):
    for tau, gamma, beta in np.random.default_rng(0).uniform(0.1, 0.9, (24, 3)).tolist():
        folder.add(runs_near(3 + 5 * tau, seeds=2), tau=tau, gamma=gamma, beta=beta)
    page = Page(write_report(folder.load()))
    assert page.figures == [f"woods1-final_steps-{kind}" for kind in ("curves", "importance", "scatter-woods1")]
    assert re.search(r"woods1: #\d+ (is best|leads)", page.text)
    assert "Shares of the variation between settings: τ 100%" in page.text
    assert not re.search(r"0\.\d{7}", page.text)


@pytest.mark.slow
@pytest.mark.usefixtures("svg_only")
def test_a_searchs_finding_is_its_winner_on_fresh_seeds(tmp_path):
    space = "algorithm.gamma=interval(0.1,0.9) algorithm.beta=interval(0.1,0.9) budget.episodes=100 search.runs=200"
    found = search(f"{space} budget.max_episode_steps=100 seeds=5 cluster=serial out={tmp_path}", quiet=True)
    results = load(found.path)
    page = Page(write_report(results))
    runs = results.runs
    fresh = runs[(runs["seed"] < 5) & (runs["algorithm.gamma"] == found.best["algorithm.gamma"])]
    assert f"winner has a final_steps of {number(fresh['final_steps'].mean())}" in page.text
    assert "on 5 seeds that chose nothing" in page.text
    assert {"woods1-final_steps-progress", "woods1-final_steps-scatter-woods1"} <= set(page.figures)


@pytest.mark.slow
@pytest.mark.usefixtures("svg_only")
def test_a_configuration_with_curves_and_no_value_does_not_stop_the_report(folder):
    folder.add(runs_near(3))
    folder.add(runs_near(3), env="woods7")
    folder.add([{"final_steps": math.nan, "curves": {"steps": [9, 8]}}, None], tau=0)
    folder.add(runs_near(4), env="woods7", tau=0)
    assert "1 run failed" in Page(write_report(folder.load())).text


def test_a_configuration_has_one_name_whatever_shares_its_section(folder):
    for env, tau, slip in [("woods1", 0, 0), ("woods1", 0.1, 0), ("woods1", 0.1, 0.2), ("woods7", 0, 0)]:
        folder.add([3], env=env, tau=tau, world={"slip": slip})
    results = folder.load()
    names = [analysis.names.tolist() for analysis in analyses(results, {}, None, Names(results.configs, None))]
    assert names == [["τ=0", "τ=0.1", "τ=0.1, env.slip=0.2"], ["τ=0"]]


def test_a_winner_among_random_walkers_comes_with_a_warning(folder):
    for env, level in [("woods1", 27), ("woods7", 27)]:  # of 29 and of 44 steps
        folder.add(runs_near(level), env=env)
    results = folder.load()
    (analysis,) = analyses(results, {}, None, Names(results.configs, None))
    found = findings(analysis, collections.defaultdict(str))
    assert [any("steps say little" in each.text for each in finding.sentences) for finding in found] == [True, False]


def test_every_built_in_map_is_cited(folder):
    for name in built_in_maps():
        folder.add([], planned=1, env=name)
    paragraph, bibtex = methods(folder.load(), ["final_steps"], False, False)
    for name in built_in_maps():
        keys = re.search(rf"\b{name} \[(.+?)\]", paragraph)[1].split(", ")
        assert all(f"{{{key},\n" in bibtex for key in keys)


def test_rules_with_a_fitness_are_listed_by_it_with_their_numerosity():
    rules = pd.DataFrame({"condition": ["0#", "1#"], "action": "0", "effect": "", "strength": [1000.0, 0.0]})
    table = rules_table(rules.assign(fitness=[0.123456, 0.9], numerosity=[1, 20]), "a run.")
    assert {column.title: column.texts for column in table.columns} == {
        "condition": ["1#", "0#"],
        "action": ["0", "0"],
        "copies": ["20", "1"],
        "strength": ["0", "1000"],
        "fitness": ["0.9", "0.123"],
    }


def test_a_long_traceback_does_not_crowd_out_its_message():
    error = "KeyError: 7" + "".join(f'\n  File "a.py", line {line}, in f\n    f()' for line in range(99))
    failed = pd.DataFrame({"config_id": ["a"], "seed": [0], "error": [error]})
    assert failures_table(failed, pd.Series({"a": "zcs"})).columns[1].texts == [
        'KeyError: 7\n  File "a.py", line 98, in f'
    ]
