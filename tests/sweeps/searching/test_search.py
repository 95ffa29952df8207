"""`lcs search` on the real engine."""

import itertools
import shutil
import signal
from pathlib import Path

import pytest
import yaml

from lcs_analysis import load
from lcs_analysis.frames.reading import number
from lcs_analysis.stats.searches import searches_in, sweeps_in
from lcs_core.store.reader import Store
from lcs_sweeps import search
from lcs_sweeps.config.catalog import Catalog
from lcs_sweeps.config.request import read_request
from lcs_sweeps.scheduling import runner
from lcs_sweeps.searching import samplers
from lcs_sweeps.searching.problem import Problem
from support.slurm_stand_in import StandIn
from support.sweeps import Driver, assert_same_results, shards, write

SPACE = ("algorithm.gamma=interval(0.1,0.9)", "algorithm.beta=tag(log,interval(0.01,1))", "algorithm.credit=bucket,qbb")
SMALL = (*SPACE, "budget.episodes=60", "search.runs=60", "search.round_size=8", "seeds=5")


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return search([*SMALL, "cluster=serial", f"out={tmp_path_factory.mktemp('search')}"], quiet=True)


def stages_in(folder):
    return [stored.stage for stored in Store(folder).stages()]


def interrupt(monkeypatch, at):
    """Stop the command at its stage of that number, and lose that stage's runs."""
    run, calls = runner.Runner.run, itertools.count(1)

    def run_and_lose_the_runs(*arguments, **options):
        before = set(shards("o"))
        result = run(*arguments, **options)
        if next(calls) == at:
            for shard in set(shards("o")) - before:
                shard.unlink(), Path("o/curves", shard.name).unlink()
            raise KeyboardInterrupt
        return result

    monkeypatch.setattr(runner.Runner, "run", run_and_lose_the_runs)


def preset(path):
    return {f"algorithm.{name}": value for name, value in yaml.safe_load(Path(path).read_text()).items()}


def assert_same_search(folder, expected):
    assert Path(folder, "best.yaml").read_text() == Path(expected, "best.yaml").read_text()
    assert_same_results(folder, expected)


def test_a_search_is_ordinary_runs_within_its_budget(found, lcs):
    assert 55 <= len(load(found).runs) == found.runs <= 60
    assert [stage.role for stage in stages_in(found)] == ["pilot", *["round"] * 4, "race", "race", "scoring"]
    assert [lcs("status", found.path).status, lcs("verify", found.path, "--sample", "5").status] == [0, 0]


def test_no_seed_serves_twice_so_the_scoring_seeds_chose_nothing(found):
    seeds = [seed for stored in Store(found).stages() for seed in stored.configs[0].seeds]
    assert len(seeds) == len(set(seeds))
    assert seeds[-5:] == [0, 1, 2, 3, 4]


def test_the_preset_gives_the_reported_scores_in_a_plain_sweep(found, lcs):
    Path("conf/algorithm").mkdir(parents=True)
    shutil.copy(found.path / "best.yaml", "conf/algorithm")
    sweep = ("algorithm=best,zcs", "budget.episodes=60", "seeds=5", "cluster=serial", "out=o")
    assert lcs("run", "-q", "--config-dir", "conf", *sweep).status == 0
    runs = load("o").runs
    assert {key: runs[key][0] for key in found.best} == found.best
    winner, defaults = runs.groupby("config_id", sort=False).final_steps.mean()
    assert [score.of for score in found.scores] == ["winner", "defaults", "difference"]
    assert [score.mean for score in found.scores] == pytest.approx([winner, defaults, winner - defaults])
    assert all(score.n == 5 and score.low < score.mean < score.high for score in found.scores)


def test_the_same_command_computes_nothing_and_shows_its_progress_and_the_winner(found, lcs, monkeypatch):
    monkeypatch.setattr(runner.Runner, "run", None)
    done = lcs("search", *reversed(SMALL), "cluster=serial", f"out={found.path}")
    assert done.status == 0
    assert "Round 4, 35/60 runs. Best so far: " in done.err
    assert all(text in done.out for text in ("95% interval", str(found.best["algorithm.gamma"]), "0.71", "seeds 0-4"))


@pytest.mark.parametrize(("step", "command"), [(3, "search"), (7, "resume")])
@pytest.mark.slow
def test_an_interrupted_search_goes_on_to_the_same_winner(found, lcs, monkeypatch, step, command):
    interrupt(monkeypatch, step)
    assert lcs("search", *SMALL, "cluster=serial", "out=o").status == 130
    assert lcs(command, *([*SMALL, "out=o"] if command == "search" else ["o"]), "cluster=serial").status == 0
    assert_same_search("o", found)


@pytest.mark.slow
def test_a_killed_search_goes_on_to_the_same_winner(found, lcs, tmp_path):
    with Driver(tmp_path, "search", *SMALL, "cluster=serial", "out=o") as driver:
        driver.wait_for(lambda: len(shards("o", "plans")) >= 2)
        driver.process.send_signal(signal.SIGKILL)
    assert lcs("search", *SMALL, "cluster=serial", "out=o").status == 0
    assert_same_search("o", found)


@pytest.mark.parametrize("cluster", ["processes", pytest.param("ray", marks=pytest.mark.ray)])
@pytest.mark.slow
def test_another_backend_starts_once_and_gives_the_same_winner(found, lcs, monkeypatch, cluster):
    opened, open_backend = [], runner.open_backend
    monkeypatch.setattr(runner, "open_backend", lambda *arguments: opened.append(1) or open_backend(*arguments))
    assert lcs("search", *SMALL, f"cluster={cluster}", "cluster.workers=2", "out=o").status == 0
    assert opened == [1]
    assert_same_search("o", found)


@pytest.mark.slow
def test_job_arrays_give_the_same_winner(found, lcs, monkeypatch, tmp_path):
    StandIn(tmp_path / "bin", monkeypatch)
    done = lcs("search", *SMALL, "cluster=slurm", "cluster.jobs=2", "out=o")
    assert done.status == 0, done.err
    assert_same_search("o", found)


@pytest.mark.slow
def test_more_runs_go_on_from_the_stored_rounds_even_under_another_sampler(found, lcs, monkeypatch):
    shutil.copytree(found.path, "o")
    arguments = ("search", *SMALL, "cluster=serial", "out=o")
    assert f"has used {found.runs}," in lcs(*arguments, "search.runs=61").err
    monkeypatch.setitem(samplers.SAMPLERS, "cmaes", samplers.Uniform)
    assert lcs(*arguments, "search.runs=110").status == 0
    before, after = stages_in(found), stages_in("o")
    assert after[: len(before)] == before
    assert [stage.details["number"] for stage in after if stage.role == "round"] == list(range(7))
    assert 90 < len(load("o").runs) <= 110


def test_a_best_yaml_of_the_users_own_is_not_replaced(lcs):
    write("o/best.yaml", "mine: 1")
    assert lcs("search", *SMALL, "out=o").status == 2
    assert [(file.name, file.read_text()) for file in Path("o").iterdir()] == [("best.yaml", "mine: 1")]


def test_an_edited_best_yaml_stays(found, lcs):
    edited = write(
        shutil.copytree(found.path, Path("o")) / "best.yaml", (found.path / "best.yaml").read_text() + "mu: 1"
    )
    assert lcs("resume", "o", "cluster=serial").status == 0
    assert preset(edited)["algorithm.mu"] == 1


def test_the_preset_says_under_what_it_scored_what(found):
    comments = [line for line in (found.path / "best.yaml").read_text().splitlines() if line.startswith("#")]
    for expected in ("protocol=continuous", "budget.episodes=60", f"final_steps {number(found.scores[0].mean)}"):
        assert expected in " ".join(comments)


def test_a_merged_search_brings_its_preset(found, lcs):
    assert lcs("merge", "m", found.path).status == 0
    assert Path("m/best.yaml").read_text() == (found.path / "best.yaml").read_text()


@pytest.mark.slow
def test_a_folder_holds_several_searches_and_a_sweep_and_every_command_keeps_them_apart(found, lcs):
    goal = ("search.metric=total_steps", "search.better=more", "search.slowdown=null")
    other = search([*SMALL, *goal, "cluster=serial", "out=other"], quiet=True)
    assert lcs("run", "algorithm=random", "budget.episodes=60", "seeds=3", "cluster=serial", "out=other").status == 0
    assert lcs("merge", "other", found.path).status == 0
    results = load("other")
    assert set(sweeps_in(results).configs.algorithm) == {"random"}
    status = lcs("status", "other").out
    for each, expected in zip(searches_in(results), (found, other), strict=True):
        assert (each.best, len(each.results.runs)) == (expected.best, expected.runs)
        assert each.scores["mean"].tolist() == [score.mean for score in expected.scores]
        assert expected.best.items() <= preset(f"other/best/{each.id[:8]}.yaml").items()
        (line,) = (line for line in status.splitlines() if each.id[:8] in line)
        assert f"algorithm.gamma={expected.best['algorithm.gamma']}" in line
        assert expected.scores[0].metric in line
    assert not Path("other/best.yaml").exists()
    assert lcs("report", "other").status == 0
    page = Path("other/report.html").read_text()
    for expected in (found, other):
        assert f"{expected.scores[0].metric} {number(expected.scores[0].mean)}" in page


@pytest.mark.slow
def test_a_search_that_stopped_in_its_scoring_is_ended_from_the_folder_alone(found, lcs, monkeypatch):
    shutil.copytree(found.path, "o")
    write("conf/experiment/unused.yaml", "seeds: 5")
    more = (*SMALL, "search.runs=110", "seeds=6", "cluster=serial")
    expected = search([*more, f"out={shutil.copytree(found.path, 'whole')}"], quiet=True)
    with pytest.MonkeyPatch.context() as patch:
        interrupt(patch, len(stages_in("whole")) - len(stages_in(found)))
        assert lcs("search", "--config-dir", "conf", *more, "out=o").status == 130
    assert searches_in(load("o"))[0].best == found.best != expected.best
    shutil.rmtree("conf")
    assert lcs("resume", "o", "cluster=serial").status == 0
    assert expected.best.items() <= preset("o/best.yaml").items()
    # The earlier command names its own winner again.
    assert search([*SMALL, "cluster=serial", "out=o"], quiet=True).best == found.best
    assert found.best.items() <= preset("o/best.yaml").items()


@pytest.mark.slow
def test_a_slow_setting_is_stopped_and_cannot_win(lcs):
    space = ("algorithm=q_learning", "algorithm.exploration=epsilon_greedy", "algorithm.epsilon=0.05,0.1,1")
    # By this metric the random walk would be best, if it were let run.
    goal = ("search.metric=total_steps", "search.better=more", "search.slowdown=3")
    result = search([*space, *goal, "budget.episodes=500", "search.runs=50", "cluster=serial"], quiet=True)
    runs = load(result).runs
    walks, pilot = runs[runs["algorithm.epsilon"] == 1], runs[runs["budget.steps"].isna() & (runs.seed > 99)]
    assert result.best["algorithm.epsilon"] < 1
    assert walks.total_steps.tolist() == pytest.approx([3 * pilot.total_steps.mean()] * len(walks), abs=1)
    assert 0 < walks.episodes.max() < 500


@pytest.mark.parametrize("name", [name for name in Catalog().options("experiment") if name.startswith("search_")])
@pytest.mark.slow
def test_every_shipped_space_can_be_searched_and_has_no_idle_parameter(lcs, name):
    brief = ("budget.episodes=20", "budget.steps=300", "search.runs=30", "search.round_size=4", "seeds=2")
    done = lcs("search", f"experiment={name}", *brief, "cluster=serial", "out=o")
    assert (done.status, "anywhere" in done.err) == (0, False), done.err
    assert set(load("o").runs.status) == {"ok"}


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ("algorithm.tau=interval(1,0)", "reversed"),
        ("algorithm.tau=interval(0,1.5)", "leaves the parameter's range"),
        ("algorithm.tau=0,2", "algorithm.tau must be a number from 0 to 1"),
        ("algorithm.tua=interval(0,1)", "did you mean 'algorithm.tau'"),
        ("algorithm.tau=interval(0,1) search.runs=42", "one round of 8 settings, a race of the finalists, and scoring"),
        ("algorithm.tau=interval(0,1) search.runs=85 env=woods1,woods7", "Give it 86 or more"),
        ("algorithm.tau=interval(0,1) search.run=99", "did you mean 'search.runs'"),
        ("algorithm.tau=interval(0,1) search.method=cma", "did you mean 'cmaes'"),
        ("algorithm.tau=interval(0,1) search.seed=0,1", "takes one value"),
        ("algorithm.tau=interval(0,1) search.metric=final_step", "did you mean 'final_steps'"),
        ("algorithm.tau=interval(0,1) search.metric=final_accuracy", "env=woods1 has no final_accuracy"),
        ("algorithm.tau=interval(0,1) search.metric=cpu_s", "differs each time"),
        ("algorithm.tau=interval(0,1) samples=8", "belongs to `lcs run`"),
        ("algorithm.tau=interval(0,1) share=0/2", "cannot be shared"),
        ("algorithm.tau=interval(0,1) seeds=[1000000001]", "choose the winner"),
        ("algorithm.tau=interval(0,1) env.slip=interval(0,0.1)", "varies only algorithm"),
        ("algorithm.tau=interval(0,1) budget.episodes=10,20", "takes one value"),
        ("algorithm.gamma=interval(0,1) algorithm=zcs,q_learning", "algorithm takes one value"),
        ("algorithm.tau=0.2", "nothing to search"),
        ("algorithm.temperature=interval(1,9)", "no effect anywhere in this search: it needs selection="),
        ("algorithm=zcs_energy algorithm.temperature=interval(0.1,0.9)", "must not exceed temperature"),
        ("experiment=niche_ga", "may differ only in env"),
    ],
)
def test_bad_input_is_refused_before_any_run(lcs, tmp_path, overrides, expected):
    done = lcs("search", *overrides.split(), "cluster=serial")
    assert (done.status, expected in done.err) == (2, True), done.err
    assert not list(tmp_path.iterdir())


def test_a_sweep_refuses_the_settings_of_a_search(lcs):
    assert "belongs to `lcs search`" in lcs("run", "search.runs=100").err


def test_an_experiments_space_keeps_what_another_algorithm_has():
    problem = Problem(read_request(["experiment=search_zcs", "algorithm=q_learning"]))
    assert list(problem.space.dimensions) == ["algorithm.beta", "algorithm.gamma"]
    assert any("algorithm.tau is left out" in warning for warning in problem.warnings)
