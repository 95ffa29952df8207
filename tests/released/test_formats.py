"""Folders and saved trainings that releases wrote. Neither they nor the values here may ever change."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml

from lcs_analysis import load
from lcs_core import Budget, Record, Training, run
from support.released import CONTINUING, continuing
from support.sweeps import ROOT


@pytest.fixture
def format_1(lcs):
    return shutil.copytree(ROOT / "tests/fixtures/format-1", "old")


def test_format_1_opens_whole(format_1):
    results = load(format_1)
    runs = results.runs
    assert list(runs.config_id[::2]) == ["973cd780ebccde68", "73eb334374d5d4f2", "0d8a7fe548892f39", "4d4a748a576710c7"]
    assert list(runs.algorithm[::2]) == ["zcs", "zcs", "yacs", "fussy"]
    assert list(runs.status) == ["ok"] * 7 + ["failed"]
    assert runs.error[7].startswith("ValueError: not this seed")
    assert list(runs.final_steps[:7]) == [224 / 12, 94 / 12, 199 / 12, 356 / 12, 137 / 11, 9.5, 10.0]
    assert list(runs.total_steps[:7]) == [3365, 807, 1863, 1123, 1200, 1200, 50]
    assert list(runs["algorithm.tau"][:4]) == [0, 0, 0.1, 0.1]
    assert list(runs["algorithm.tax_order"][:4]) == ["early"] * 4
    assert (runs.truncated_episodes[6], runs.knowledge[5], runs.env[5]) == (5, 0.2375, "ring")

    curves, rules = results.curves(), results.populations()
    assert (len(curves), curves.value.sum()) == (31, pytest.approx(647.8129761904762, rel=1e-14))
    assert list(results.curves(runs[:1]).x) == [50, 100, 120]
    assert len(rules) == 228
    assert rules.loc[0, ["condition", "action", "strength"]].tolist() == ["0##010#0#0000000", "7", 13.64278683566217]
    assert results.cells("0d8a7fe548892f39") == "....\n.OF.\n...."
    assert results.commands == ["lcs run --config-dir conf experiment=sample cluster=serial out=format-1"]
    assert results.provenance[0]["versions"]["lcs-sweeps"] == "0.1.0"


@pytest.mark.slow
def test_every_command_takes_format_1(lcs, format_1):
    assert "7 done, 1 failed, 0 missing" in lcs("status", format_1).out
    for command in (f"report {format_1}", f"export {format_1} runs.csv", f"merge new {format_1}"):
        assert lcs(*command.split()).status == 0
    pd.testing.assert_frame_equal(load("new").runs, load(format_1).runs)


def test_format_1_replays_as_far_as_its_revisions_are_still_current(lcs, format_1):
    assert "all are identical" in lcs("verify", format_1, "--all", "--trust").out


def test_a_sweep_adds_to_a_folder_in_format_1(lcs, format_1):
    overrides = ["algorithm.population_size=20", "budget.episodes=120", "record.population=true", "cluster=serial"]
    assert lcs("run", *overrides, *continuing("zcs"), "seeds=[2]", f"out={format_1}").status == 0
    assert len(load(format_1).runs) == 9
    assert json.loads(Path(format_1, "store.json").read_text()) == {"format": 3}
    assert load(format_1).runs.config_id.nunique() == 4
    assert len(pd.read_parquet(Path(format_1, "runs"))) == 9
    assert len(load(format_1).populations()) == 228 + 20


def test_a_command_that_adds_nothing_leaves_a_folder_in_format_1(lcs, format_1):
    assert lcs("merge", format_1, format_1).status == 0
    assert json.loads(Path(format_1, "store.json").read_text()) == {"format": 1}


@pytest.fixture
def format_2(lcs):
    return shutil.copytree(ROOT / "tests/fixtures/format-2", Path("old"))


def test_format_2_opens_whole(format_2):
    """The sweep was written by one plain command and two shares, and then compacted."""
    results = load(format_2 / "sweep")
    runs, rules = results.runs, results.populations()
    assert list(runs.config_id) == ["5f4975e632e87989"] * 2 + ["6575d41112dcdf1c"] * 4
    assert list(runs.protocol) == ["alternate"] * 2 + ["final"] * 4
    assert list(runs["protocol.cover"]) == [True] * 6
    assert list(runs.total_steps) == [3468, 3400, 1555, 717, 1357, 1016]
    assert list(runs.final_steps) == [46 / 6, 145 / 6, 20.4, 13.35, 4.4, 6.75]
    assert (len(results.curves()), len(rules)) == (44, 60)
    assert rules.loc[0, ["condition", "strength", "numerosity"]].tolist() == ["###0#0#00##00000", 7.1, 1]
    assert results.provenance[0]["versions"]["lcs-sweeps"] == "0.2.0"


@pytest.mark.slow
def test_format_2_replays_and_its_search_ends_with_the_same_winner(lcs, format_2):
    assert "all are identical" in lcs("verify", format_2 / "sweep", "--all").out
    winner = yaml.safe_load((best := format_2 / "search/best.yaml").read_text()) | CONTINUING["zcs"]
    best.unlink()
    assert lcs("resume", format_2 / "search", "cluster=serial").status == 0
    assert (yaml.safe_load(best.read_text()), len(load(format_2 / "search").runs)) == (winner, 23)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["zcs", "trees", "q_learning", "yacs", "xcs", "acs2"])
def test_a_training_saved_in_format_1_goes_on_with_the_bits_of_an_undisturbed_run(name):
    training = Training.load(ROOT / "tests/fixtures/trainings-1" / f"{name}.training")
    assert training.steps == 150
    training.advance()
    budget, record = Budget(steps=400, max_episode_steps=20), Record(population=True)
    undisturbed = run(training.algorithm, training.environment, budget, 3, record, training.protocol)
    assert training.result().digest() == undisturbed.digest()
