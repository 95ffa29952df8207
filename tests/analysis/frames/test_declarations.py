import itertools
import shutil

import pandas as pd
import pytest

from lcs_analysis import figures, load, stats, summarize
from lcs_analysis.frames import declarations
from lcs_analysis.report import write_report
from lcs_core import InputError, Metric
from lcs_core.declarations import declared_metrics_of, ranking_metric_of
from support.folders import Folder
from support.frames import runs_of
from support.sweeps import write


def test_an_export_of_built_ins_is_analysed_as_its_folder_is(folder, tmp_path):
    for selection, tau in itertools.product(["roulette", "boltzmann"], [0, 0.1]):
        folder.add([3 + tau, 4 + len(selection), 5], selection=selection, tau=tau)
    runs = folder.load().runs
    runs.to_parquet(tmp_path / "runs.parquet")
    expected = stats.compare(runs)[["config_id", "baseline", "low", "verdict"]]
    for copy in (pd.read_parquet(tmp_path / "runs.parquet"), runs.drop(columns="declarations")):
        pd.testing.assert_frame_equal(stats.compare(copy)[list(expected)], expected)


def test_loading_one_folder_changes_no_answer_about_another(tmp_path):
    steps, folders = {"zcs": [3, 4, 5], "q_learning": [6, 8, 9]}, [Folder(tmp_path / name) for name in "ab"]
    for folder, order in zip(folders, (1, -1), strict=True):
        for algorithm in list(steps)[::order]:
            folder.add(steps[algorithm], algorithm=algorithm)
    runs = folders[0].load().runs
    before = stats.compare(runs)
    assert stats.compare(folders[1].load().runs)["difference"][0] == -before["difference"][0]
    pd.testing.assert_frame_equal(stats.compare(runs), before)


def test_declarations_survive_cuts_merges_and_the_joining_of_folders(tmp_path):
    first, second = Folder(tmp_path / "a"), Folder(tmp_path / "b")
    first.add([{"final_steps": 1, "final_accuracy": 0.5}] * 2, env="bits", measure="accuracy")
    second.add([3, 4])
    results = first.load()
    joined = pd.concat([results.runs, second.load().runs])
    assert stats.estimate(joined)[["metric", "mean"]].to_numpy().tolist() == [
        ["final_accuracy", 0.5],
        ["final_steps", 3.5],
    ]
    merged = results.outcomes.merge(results.configs, on="config_id")
    assert stats.estimate(merged[:1])["metric"].tolist() == ["final_accuracy"]


def test_a_name_gives_no_direction_to_a_column_of_the_users_own():
    runs = runs_of({0: [1, 1], 1: [2, 2]}).rename(columns={"final_steps": "my_steps"})
    with pytest.warns(UserWarning, match="my_steps"):
        assert stats.best_configuration(runs, "my_steps")["mean"].tolist() == [2]


MODELLER = """
    from dataclasses import dataclass
    from lcs_core import Metric, Parameters, parameter

    @dataclass(frozen=True)
    class Modeller(Parameters):
        declared_metrics = {
            "coverage": Metric("Share of the world covered", "more", low=0, high=1, in_summary=True),
            "bulk": Metric("Bulk of the model", "less", low=0, needs="coverage", in_summary=True),
            "good_steps": Metric("Good steps", "more"),
        }
        size: int = parameter(20, "Rules", symbol="N")
        prunes: bool = parameter(False, "Whether it prunes")
        rate: float = parameter(0.5, "How fast it prunes")

        def idle(self):
            return {} if self.prunes else {"rate": "prunes=true"}

        def ranking_metric(self):
            return "bulk"

        def build(self, spaces, seed):
            return Agent(self.size + seed / 10, min(self.size / 20, 1))

        def monitor(self, agent, environment):
            return lambda: {"bulk": agent.bulk, "coverage": agent.coverage, "good_steps": agent.bulk}

    class Agent:
        def __init__(self, bulk, coverage):
            self.bulk, self.coverage = bulk, coverage

        def act(self, observation):
            return 0

        def learn(self, *outcome):
            pass
"""


@pytest.fixture
def results(lcs):
    write("mine/modeller.py", MODELLER)
    write("mine/algorithm/base.yaml", "_target_: modeller.Modeller")
    write("mine/algorithm/modeller.yaml", "defaults: [base, _self_]")
    write("mine/algorithm/unused.yaml", "_target_: modeller.Modeller")
    sweep = ["algorithm=modeller", "algorithm.size=10,20,30", "budget.steps=1000", "seeds=4", "cluster=serial"]
    assert lcs("run", "-cd", "mine", *sweep, "out=o").status == 0
    shutil.rmtree("mine")
    return load("o")


def test_a_plug_in_gets_its_ranking_tables_and_figures_from_its_declarations(results):
    summary = summarize(results)
    assert list(summary.metric.unique()) == ["bulk"]
    assert list(summary["algorithm.size"]) == [20, 30, 10]  # the smallest model lacks coverage
    assert list(summary.coverage) == [1, 1, 0.5]

    merged = results.runs.merge(pd.DataFrame({"seed": range(4)}))  # a frame of the user's own making
    assert list(stats.best_configuration(merged, "bulk")["algorithm.size"]) == [20]
    assert list(stats.best_configuration(merged, "good_steps")["algorithm.size"]) == [30]
    assert set(stats.compare(merged, metric="bulk").baseline) == {"N=20"}  # its default
    (panel,) = figures.plot_sensitivity(summary, "algorithm.size").axes
    assert (panel.get_xlabel(), panel.get_ylabel()) == ("N", "Bulk of the model")

    page = write_report(results).read_text()
    assert "Bulk of the model (bulk): less is better" in page
    assert "fall short in coverage" in page
    assert {each.algorithm.idle for each in declarations.declared_in(results.configs)} == {("rate",)}


@pytest.mark.slow
def test_the_plan_keeps_the_option_and_the_files_that_made_it_through_a_merge(lcs, results):
    assert lcs("merge", "all", "o").status == 0
    store = load("all").store
    assert {(config.algorithm_option, config.env_option) for config in store.planned().values()} == {
        ("modeller", "woods1")
    }
    files = {path: store.asset(name) for path, name in store.plans()[0].metadata["sources"].items()}
    assert files == {
        "algorithm/base.yaml": b"_target_: modeller.Modeller",
        "algorithm/modeller.yaml": b"defaults: [base, _self_]",
    }


@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ({"size": "less"}, "must map each name"),
        ({"final_steps": Metric("Mine", "more")}, "declared by the engine"),
        ({"size": Metric("Size", "less", needs="skill")}, "needs 'skill'"),
        ({"size": Metric("Size", "less", needs="skill"), "skill": Metric("Skill", "more")}, "a best bound"),
    ],
)
def test_a_declaration_that_cannot_be_used_is_refused(declared, cause):
    with pytest.raises(InputError, match=cause):
        declared_metrics_of(type("Mine", (), {"declared_metrics": declared}))


def test_a_direction_or_a_ranking_metric_that_is_unknown_is_refused():
    with pytest.raises(InputError, match="'less' or 'more'"):
        Metric("Size", "lower")
    with pytest.raises(InputError, match="not among the declared_metrics"):
        ranking_metric_of(type("Mine", (), {"ranking_metric": lambda self: "size"})())


@pytest.mark.slow
@pytest.mark.parametrize(("protocol", "metric"), [("continuous", "classifiers"), ("final", "final_steps")])
def test_random_walkers_are_ranked_by_their_models_unless_exploit_episodes_are_scored(lcs, protocol, metric):
    common = ["env=maze4", f"protocol={protocol}", "budget.steps=300", "budget.max_episode_steps=5", "seeds=2"]
    for algorithm in (["algorithm=yacs"], ["algorithm=acs2", "algorithm.epsilon=1"]):
        assert lcs("run", *algorithm, *common, "cluster=serial", "out=o").status == 0
    assert list(summarize(load("o")).metric) == [metric] * 2
