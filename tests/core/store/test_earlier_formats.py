import pytest

from lcs_core.store.earlier_formats import stage_from
from lcs_core.store.reader import Store
from lcs_core.store.stages import Goal, Stage
from support.sweeps import ROOT

FIXTURES = ROOT / "tests/fixtures"


@pytest.mark.parametrize("folder", ["format-1", "format-2/sweep"])
def test_a_released_sweeps_plans_are_sweep_stages(folder):
    assert {stored.stage.json for stored in Store(FIXTURES / folder).stages()} == {Stage().json}


def test_a_released_search_has_its_stages():
    (stages,) = Store(FIXTURES / "format-2/search").searches().values()
    assert [stored.stage.role for stored in stages] == ["pilot", "round", "race", "race", "scoring"]
    assert stages[-1].stage.details["settings"] == [{"algorithm.beta": 0.242}, {}]


@pytest.mark.parametrize(
    ("overrides", "experiment", "goal"),
    [
        (["search.metric=classifiers"], "seeds: 3", Goal("classifiers")),
        ([], "search: {metric: depth, better: more}", Goal("depth", "more")),
        (["search.metric=height", "~search.better"], "search.metric: depth\nsearch.better: more", Goal("height")),
    ],
)
def test_a_released_searchs_goal_is_in_its_command_or_its_experiment(overrides, experiment, goal):
    about = Store(FIXTURES / "format-2/search").plans()[0].metadata
    about["notes"]["search"]["overrides"], about["sources"] = overrides, {"experiment/mine.yaml": "asset"}
    assert stage_from(about, lambda name: experiment.encode()).goals == (goal,)
