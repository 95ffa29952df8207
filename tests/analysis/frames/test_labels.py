import itertools
import shutil

import pytest

from lcs_analysis import figures, load, stats, summarize
from lcs_analysis.frames.design import Design
from lcs_analysis.frames.labels import labels
from support.summaries import summary_for_terminal
from support.sweeps import ROOT

CURVE = {"curves": {"steps": [9, 3]}}


def test_a_parameter_without_effect_is_left_out_of_labels(folder):
    folder.add([1])
    folder.add([1], selection="boltzmann", temperature=10)
    folder.add([1], selection="boltzmann", temperature=100)
    assert labels(Design(folder.load().configs)).tolist() == [
        "selection=roulette",
        "selection=boltzmann, temperature=10",
        "selection=boltzmann, temperature=100",
    ]


@pytest.mark.parametrize(
    "other", [{"temperature": 5}, {"record": {"bin": 1}}, {"budget": {"steps": 9}}, {"world": {"slip": 0.1}}]
)
def test_different_configurations_never_share_a_label(folder, other):
    folder.add([1])
    folder.add([1], **other)
    assert labels(Design(folder.load().configs)).is_unique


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
    assert labels(Design(results.configs)).tolist() == ["woods1, env.slip=0", "icy, env.slip=0.2"]
    assert summary_for_terminal(results)["env_option"].tolist() == ["woods1", "icy"]


def test_format_1_has_the_column_too(tmp_path):
    runs = load(shutil.copytree(ROOT / "tests/fixtures/format-1", tmp_path / "old")).runs
    assert runs["algorithm_option"].equals(runs["algorithm"])


def test_a_configuration_has_one_name_whatever_its_environment(folder):
    for env, tau, slip in [("woods1", 0, 0), ("woods1", 0.1, 0.2), ("woods7", 0, 0.1)]:
        folder.add([3], env=env, tau=tau, world={"slip": slip})
    assert labels(folder.load().design).tolist() == ["τ=0, env.slip=0", "τ=0.1, env.slip=0.2", "τ=0"]
