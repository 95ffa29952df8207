"""What the user typed names a configuration, in any script, and long decimals are rounded."""

import itertools
import shutil

import pandas as pd
import pytest

from lcs_analysis import figures, load, stats, summarize
from lcs_analysis.figures import text
from lcs_analysis.figures.drawing import file_name
from lcs_analysis.frames.reading import rounded_texts
from lcs_analysis.frames.swept_settings import labels, matching, swept
from lcs_core import InputError
from support.summaries import summary_for_terminal
from support.sweeps import ROOT

CURVE = {"curves": {"steps": [9, 3]}}


def test_the_typed_option_is_a_column_and_names_rows_and_lines(folder):
    for tau, bits in itertools.product([0, 0.1], [0, 1]):
        runs = [{"final_steps": 3 + bits + tau + seed**2 * (tau + bits) / 9} | CURVE for seed in range(2)]
        folder.add(runs, option="zcs_memory" if bits else "zcs", memory_bits=bits, tau=tau)
    results = folder.load()
    runs, summary = results.runs, summarize(results)
    assert (set(runs["algorithm"]), runs.groupby("algorithm_option").ngroups) == ({"zcs"}, 2)
    assert summary_for_terminal(results)["algorithm"].tolist() == ["zcs", "zcs", "zcs_memory", "zcs_memory"]
    legend = figures.plot_curves(results.mean_curves(), summary).legends[0]
    assert [text.get_text() for text in legend.get_texts()][:2] == ["zcs, τ=0", "zcs_memory, τ=0"]
    assert len(figures.plot_sensitivity(summary, "algorithm.memory_bits").axes[0].lines[0].get_xdata()) == 2
    assert len(stats.effects(runs)) == 3  # the name is no third factor
    assert set(stats.compare(runs, {"algorithm": "zcs_memory"})["algorithm_option"]) == {"zcs"}


def test_two_options_for_one_map_are_told_apart_by_name(folder):
    folder.add([3], env_option="woods1")
    folder.add([4], env_option="icy", world={"slip": 0.2})
    results = folder.load()
    assert labels(swept(results.configs)).tolist() == ["woods1, env.slip=0", "icy, env.slip=0.2"]
    assert summary_for_terminal(results)["env_option"].tolist() == ["woods1", "icy"]


def test_format_1_has_the_column_too(tmp_path):
    runs = load(shutil.copytree(ROOT / "tests/fixtures/format-1", tmp_path / "old")).runs
    assert runs["algorithm_option"].equals(runs["algorithm"])


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([0.00017907936180990187, 0.71, 0.12345], ["0.000179", "0.71", "0.12345"]),
        ([0.123456789, 0.123456712], ["0.1234568", "0.1234567"]),
        ([0.1 + 0.2, 0.3], ["0.30000000000000004", "0.3"]),
        ([0.99999991, 123456.789, 12345678.0], ["0.9999999", "123457", "12345678"]),
        ([True, 1 / 3, "auto", None], ["true", "0.333", "auto", ""]),
    ],
)
def test_long_decimals_are_rounded_but_never_to_read_alike(values, texts):
    assert rounded_texts(pd.Series(values, dtype=object)).tolist() == texts


def test_a_rounded_value_is_in_tables_and_labels_and_can_be_typed_back(folder):
    for mu in (0.00017907936180990187, 0.002):
        folder.add([3, 4], mu=mu)
    results = folder.load()
    assert summary_for_terminal(results)["mu"].tolist() == ["0.002", "0.000179"]
    assert stats.compare(results.runs, {"algorithm.mu": "0.000179"})["baseline"].tolist() == ["μ=0.000179"]


def test_a_label_is_never_cut_within_a_number():
    label = "beta=0.123, gamma=0.45678, tau=0.00123, rho=0.98765, phi=1.25"
    for length in range(20, len(label)):
        head, tail = text.clip(label, length).split("…")
        assert not (head[-1] in "0123456789." and label[len(head)] in "0123456789.")
        assert not (tail[0] in "0123456789." and label[-len(tail) - 1] in "0123456789.")


def test_file_names_keep_the_letters_of_any_script():
    assert file_name("迷路", "Лабиринт 2", "भूलभुलैया", "../a b") == "迷路-лабиринт_2-भूलभुलैया-_a_b"
    assert len(file_name("迷" * 99).encode()) == 30


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["迷路", "λαβύρινθος", "\U00016a40"])
def test_a_name_is_drawn_in_a_font_that_has_it_or_as_its_codes(folder, tmp_path, name):
    folder.add([{"final_steps": 3} | CURVE], env=name, cells="woods1")
    results = folder.load()
    figure = figures.plot_curves(results.mean_curves(), summarize(results))
    figures.save(figure, tmp_path / "curves.pdf")
    assert figure.axes[0].get_title() in (name, "".join(f"[U+{ord(letter):04X}]" for letter in name))


def test_null_chooses_the_configurations_without_a_value():
    settings = pd.DataFrame({"budget.steps": [500, None], "algorithm.tau": [0.1, 0.2]})
    assert matching(settings, {"budget.steps": "null"}).tolist() == [False, True]
    with pytest.raises(InputError, match="its values are"):
        matching(settings, {"algorithm.tau": "null"})
