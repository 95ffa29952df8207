import re
import shutil

import pytest

from lcs_analysis import load, summarize
from support.sweeps import ROOT, write

OLD = ("algorithm.population_size=20", "budget.episodes=120", "record.population=true", "cluster=serial", "out=old")
FROZEN = ("protocol=final", "protocol.learn=false", "protocol.exploit_episodes=5", "budget.episodes=5", "out=o")
STUDY = """
    algorithm.population_size: 20
    budget.episodes: 120
    record.population: true
    seeds: 2
    arms:
      paper: {}
      other: {OTHER}
"""


@pytest.fixture
def old(lcs):
    shutil.copytree(ROOT / "tests/fixtures/format-1", "old")


@pytest.mark.usefixtures("old")
def test_a_command_names_the_override_that_continues_a_released_folder(lcs):
    assert "algorithm.tax_order=early" in lcs("plan", "--no-estimate", *OLD).err
    continued = lcs("plan", "--no-estimate", *OLD, "algorithm.tax_order=early", "seeds=3")
    assert ("tax_order" in continued.err, "2 stored, 1 to do" in continued.out) == (False, True)


@pytest.mark.usefixtures("old")
def test_tables_keep_the_two_apart(lcs):
    assert "algorithm.tax_order=early" in lcs("run", *OLD, "seeds=2").err
    summary = summarize(load("old")).query("algorithm == 'zcs' and `algorithm.tau` == 0.1")
    assert sorted(summary["algorithm.tax_order"]) == ["early", "last"]


@pytest.mark.usefixtures("old")
@pytest.mark.parametrize("other", ["algorithm.tax_order=last", "algorithm.gamma=0.5"])
def test_nothing_is_said_of_a_typed_value_or_of_runs_that_differ_in_more(lcs, other):
    assert "tax_order" not in lcs("plan", "--no-estimate", *OLD, other).err


def test_a_protocols_corrected_default_counts_too(lcs):
    assert lcs("run", *FROZEN, "protocol.cover=true", "seeds=1", "cluster=serial").status == 0
    assert "protocol.cover=true" in lcs("plan", "--no-estimate", *FROZEN).err


@pytest.mark.usefixtures("old")
def test_a_study_names_the_override_too_and_then_continues_the_stored_runs(lcs):
    write("mine.yaml", STUDY.replace("OTHER", "algorithm: random"))
    words = ("mine.yaml", "cluster=serial", "out=old")
    assert "algorithm.tax_order=early" in lcs("plan", "--no-estimate", *words).err
    continued = lcs("plan", "--no-estimate", *words, "algorithm.tax_order=early")
    assert "tax_order" not in continued.err
    assert re.search(r"paper +woods1 +2 +2\n", continued.out)
    assert lcs("study", *words, "-q").err.count("algorithm.tax_order=early") == 1


@pytest.mark.usefixtures("old")
@pytest.mark.parametrize(
    ("other", "typed"), [("algorithm.tax_order: early", []), ("algorithm: random", ["algorithm.tax_order=last"])]
)
def test_nothing_is_said_of_runs_that_another_arm_asks_for_or_of_a_value_that_a_study_sets(lcs, other, typed):
    write("mine.yaml", STUDY.replace("OTHER", other))
    done = lcs("plan", "--no-estimate", "mine.yaml", "out=old", *typed)
    assert (done.status, "tax_order" in done.err) == (0, False)
