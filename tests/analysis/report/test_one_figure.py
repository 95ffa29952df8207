import itertools
import re

import pytest

from lcs_analysis import figures
from lcs_analysis.report import write_figure
from lcs_core import InputError

MAPS = ["woods1", "woods7", "maze4", "maze5", "maze6", "woods101"]


@pytest.fixture
def results(folder):
    for (place, env), tau, gamma in itertools.product(enumerate(MAPS), [0, 0.1], [0.3, 0.71]):
        level = 6 + place + 20 * tau + gamma
        runs = [{"final_steps": level + seed / 9, "curves": {"steps": [30, level + seed / 9]}} for seed in range(2)]
        folder.add(runs, env=env, tau=tau, gamma=gamma)
    return folder.load()


def test_the_command_draws_at_the_size_asked_for_with_embedded_fonts(results, lcs, monkeypatch, tmp_path):
    drawn, save = [], figures.save
    monkeypatch.setattr(figures, "save", lambda figure, file: (drawn.append(figure), save(figure, file)))
    options = "--figure curves --select env=woods1 --select algorithm.gamma=0.3 --width 84mm --font-size 7 --ylim 0,40"
    assert lcs("export", str(results.path), "a.pdf", *options.split(), "--label", "τ=0=no tax").status == 0
    content = (tmp_path / "a.pdf").read_bytes()
    assert float(re.search(rb"/MediaBox \[ 0 0 (\S+)", content)[1]) == pytest.approx(84 / 25.4 * 72)
    assert b"/FontFile2" in content
    (axes,) = drawn[0].axes
    assert [text.get_text() for text in drawn[0].legends[0].get_texts()][:2] == ["no tax", "τ=0.1"]
    assert (axes.get_ylim(), axes.yaxis.label.get_fontsize(), axes.get_xticklabels()[0].get_fontsize()) == (
        (0, 40),
        7,
        7,
    )


def test_a_configuration_keeps_its_colour_whatever_is_selected(results, monkeypatch):
    drawn = []
    monkeypatch.setattr(figures, "save", lambda figure, file: drawn.append(figure.legends[0]))
    for select in (["env=woods1"], ["env=maze4", "algorithm.tau=0.1"]):
        write_figure(results, "curves", "a.pdf", select=select)
    whole, part = (
        {text.get_text(): line.get_color() for text, line in zip(key.get_texts(), key.get_lines(), strict=True)}
        for key in drawn
    )
    assert [part[f"γ={gamma}"] for gamma in (0.3, 0.71)] == [whole[f"γ={gamma}, τ=0.1"] for gamma in (0.3, 0.71)]
    assert len(set(whole.values())) == 5  # four configurations, and the grey of the references


@pytest.mark.slow
@pytest.mark.parametrize(
    "kind", ["heat-map", "ranking", "scatter", "importance", "forest", "scores", "profiles", "ranks"]
)
def test_each_kind_can_be_written(results, tmp_path, kind):
    write_figure(results, kind, tmp_path / "a.svg", width=3.3, select="env=woods1,woods7")
    assert 'width="237.6pt"' in (tmp_path / "a.svg").read_text()


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("curve", {}, "did you mean 'curves'"),
        ("curves", {"of": ["stpes"]}, "did you mean 'steps'"),
        ("curves", {"width": 330}, "from 1.5 to 40 inches"),
        ("curves", {"labels": {"tau": "tax"}}, "no text 'tau'. It has: .*γ=0.3, τ=0"),
        ("curves", {"xlim": (5, 1)}, "must rise"),
        ("sensitivity", {}, "Name one setting with --of"),
        ("progress", {}, "holds no search"),
        ("ranks", {}, "two tasks or more"),
        ("moves", {}, "record.population=true"),
    ],
)
def test_a_figure_that_cannot_be_had_is_explained(folder, tmp_path, kind, options, message):
    for tau, gamma in itertools.product([0, 0.1], [0.3, 0.71]):
        folder.add([{"final_steps": 3, "curves": {"steps": [9, 3]}}], tau=tau, gamma=gamma)
    with pytest.raises(InputError, match=message):
        write_figure(folder.load(), kind, tmp_path / "a.pdf", **options)
    assert not (tmp_path / "a.pdf").exists()
