"""Tuning on tables. `Column` answers as the nearest row in one column, so on noise some column is always lucky."""

import shlex

import numpy as np
import pandas as pd
import pytest

import lcs_sweeps
from lcs_analysis import load
from lcs_analysis.stats.searches import searches_in
from lcs_core import InputError, Table
from lcs_core.limits import FIRST_TUNING_SEED
from support.sweeps import write
from support.tables import as_text, noise_rows

COLUMN = """
    from dataclasses import dataclass

    @dataclass
    class Column:
        takes_real_values = True
        column: int = 0

        def build(self, spaces, seed):
            return Agent(self.column)

    class Agent:
        def __init__(self, column):
            self.column, self.seen = column, {}

        def act(self, observation):
            self.value = observation[self.column]
            return 0

        def learn_label(self, action):
            self.seen[self.value] = action

        def learn(self, reward, observation, terminated, truncated):
            pass

        def greedy(self, observation):
            return self.seen[min(self.seen, key=lambda value: abs(value - observation[self.column]))]
"""
TASK = ["env=table", "env.target=class", "budget.episodes=100", "cluster=serial"]
SEARCH = [*TASK, "env.path=t.csv", "algorithm=column", "algorithm.column=range(0,6)", "search.runs=60"]


@pytest.fixture(autouse=True)
def _plug_in(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    write("column.py", COLUMN)
    write("conf/algorithm/column.yaml", "_target_: column.Column")


def searched(rows, *overrides):
    write("t.csv", as_text(rows))
    (search,) = searches_in(load(lcs_sweeps.search([*SEARCH, *overrides], config_dir="conf", quiet=True).path))
    return search


@pytest.mark.slow
def test_the_rows_that_score_a_winner_have_no_say_in_its_search():
    rows = noise_rows(40, 6, 0)
    search = searched(rows, "search.seed=1", "seeds=30")
    assert list(search.winner[0].seeds) == [1, 3, 5, 7, 9]
    assert "seeds=[1,3,5,7,9]" in shlex.split(search.command)

    table = Table(data=as_text(rows), target="class")
    for row in np.concatenate([table.instances(seed)[0].test for seed in search.winner[0].seeds]):
        rows[row + 1][:6] = [row + 100 * (rows[row + 1][6] == "a")] * 6
    other = searched(rows, "search.seed=1", "seeds=30")
    tried = [each.tried.runs[["algorithm.column", "seed", "test_accuracy"]] for each in (search, other)]
    pd.testing.assert_frame_equal(*tried)
    assert other.best == search.best
    assert other.scores["mean"][0] != search.scores["mean"][0]


def test_tasks_that_disagree_on_the_seeds_are_refused():
    with pytest.raises(InputError, match="folds"):
        searched(noise_rows(40, 6, 0), "env.folds=4,5")


def test_on_noise_a_winner_scores_at_chance_as_it_would_not_had_it_been_chosen_on_every_fold():
    def scores(split):
        values, labels = split.dataset.values, split.dataset.labels
        nearest = np.abs(values[split.test, None] - values[split.training]).argmin(axis=1)
        return (labels[split.training][nearest] == labels[split.test, None]).mean(axis=0)

    def mean_scores(table, seeds):
        return np.mean([scores(table.instances(seed)[0]) for seed in seeds], axis=0)

    found = []
    for table in (Table(data=as_text(noise_rows(60, 12, seed)), target="class") for seed in range(60)):
        winner = mean_scores(table, range(FIRST_TUNING_SEED, FIRST_TUNING_SEED + 10)).argmax()
        seen_all = mean_scores(table, range(10, 20)).argmax()
        found.append([mean_scores(table, table.scoring_seeds(0))[each] for each in (winner, seen_all)])
    errors = (np.mean(found, axis=0) - 0.5) / (np.std(found, axis=0) / 60**0.5)
    assert abs(errors[0]) < 3 < errors[1]


@pytest.mark.slow
def test_on_noise_the_tuned_arms_of_a_study_score_at_chance():
    for number in range(6):
        write(f"noise/{number}.csv", as_text(noise_rows(60, 8, number)))
    study = """
        env.path: noise
        algorithm: column
        seeds: 10
        arms:
          plain: {}
          tuned: {tune: {algorithm.column: [0, 1, 2, 3, 4, 5, 6, 7]}}
        tuning: {runs: 45, repeats: 2}
        explain: {from: plain, to: tuned, env: "0"}
    """
    folder = lcs_sweeps.study(write("noise.yaml", study), TASK, config_dir="conf", quiet=True).path
    tuned = pd.read_csv(folder / "arms.csv").query("arm == 'tuned'")
    assert tuned["mean"].mean() == pytest.approx(0.5, abs=3 * 0.5 / (6 * 60) ** 0.5)
    assert ((tuned["low"] < 0.5) & (tuned["high"] > 0.5)).sum() >= tuned["low"].count() - 1 > 2
    assert set(load(folder).runs.query(f"seed < {FIRST_TUNING_SEED}")["seed"]) == set(range(10))
