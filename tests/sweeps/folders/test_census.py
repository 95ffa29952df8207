"""The census by replay, from Python and from `lcs census`, beside that of the stored rules."""

import pandas as pd
import pytest

from lcs_analysis import load, stats
from lcs_core import InputError, Training
from lcs_core.store.rows import digest
from lcs_sweeps import census, sweep

SWEEP = "cluster=serial env=woods1 algorithm.tau=0,0.1 budget.episodes=90 seeds=2 record.population=true"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    more = "record.population_every=30 env.change_at=60 env.change_to=maze4"
    return load(sweep(f"{SWEEP} {more} out={tmp_path_factory.mktemp('census') / 'r'}", quiet=True))


def test_a_replay_and_the_stored_rules_give_one_census_on_the_map_of_each_moment(results):
    replayed = census(results.path, results.configs["config_id"], every=30)
    pd.testing.assert_frame_equal(replayed, stats.niche_census(results))
    assert replayed.groupby("episode")["situation"].nunique().to_dict() == {30: 16, 60: 16, 90: 26}


@pytest.mark.parametrize(
    "settings",
    [
        "protocol=alternate budget.steps=700",
        "protocol=final protocol.exploit_episodes=20 algorithm.memory_bits=1 budget.episodes=50",
        pytest.param("algorithm=xcs env=multiplexer budget.episodes=50", marks=pytest.mark.slow),
    ],
)
def test_taking_it_changes_no_result(tmp_path, monkeypatch, settings):
    stored = load(sweep(f"cluster=serial seeds=1 record.population=true {settings} out={tmp_path}/r", quiet=True))
    trainings, advance = set(), Training.advance
    monkeypatch.setattr(Training, "advance", lambda self, *counts: trainings.add(self) or advance(self, *counts))
    assert census(stored.path, stored.runs["config_id"][0], every=2)["episode"].nunique() > 3
    ((_, table),) = stored.store.read_runs(["digest"])
    assert [digest(training.result()) for training in trainings] == table["digest"].to_pylist()


def test_bad_arguments_are_named(results):
    config_id = results.configs["config_id"][0]
    for arguments, words in [(("x",), "'x'"), ((config_id, [7]), "seed 7"), ((config_id, 1, 0), "every")]:
        with pytest.raises(InputError, match=words):
            census(results.path, *arguments)


@pytest.mark.slow
def test_the_command_draws_the_chosen_configurations_and_writes_their_table(lcs, results, tmp_path):
    done = lcs("census", results.path, "algorithm.tau=0,0.1", "--seed", 1, "--every", 45, "--out", "c")
    assert done.status == 0, done.err
    table = pd.read_csv("c/census.csv")
    assert table.groupby(["label", "seed", "episode"]).ngroups == 4
    assert {path.name for path in (tmp_path / "c/figures").iterdir()} == {"census-map.svg", "census-over_time.svg"}


def test_a_strangers_plug_in_is_counted_only_with_trust(lcs, tmp_path, monkeypatch):
    (tmp_path / "conf/algorithm").mkdir(parents=True)
    (tmp_path / "conf/algorithm/mine.yaml").write_text("_target_: mine.Mine")
    (tmp_path / "mine.py").write_text("from lcs_core import ZCS\n\nclass Mine(ZCS):\n    pass\n")
    assert lcs("run", "-cd", "conf", "algorithm=mine", *SWEEP.split(), "out=r").status == 0
    (tmp_path / "mine.py").unlink()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another account"))
    refused = lcs("census", "r")
    assert (refused.status, "--trust" in refused.err, (tmp_path / "r/census").exists()) == (2, True, False)
    config_id = load("r").configs["config_id"][0]
    assert len(census("r", config_id, 1, 90, trust=True)) == len(stats.niche_census(load("r"))) / 4 == 16


@pytest.mark.slow
def test_the_report_draws_it_from_the_stored_rules(lcs, results):
    assert lcs("report", results.path).status == 0
    assert len(list((results.path / "figures").glob("*census*.svg"))) == 2
