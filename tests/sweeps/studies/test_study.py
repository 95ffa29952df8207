"""A study from its file to its verdicts, with real runs."""

import html
import re
import shlex
import shutil
import signal
from pathlib import Path

import pandas as pd
import pytest

import lcs_sweeps
from lcs_analysis import load
from lcs_analysis.claims import arm_runs, judge_claims
from lcs_analysis.claims.evidence import Evidence
from lcs_core import InputError
from lcs_core.store.reader import Store
from lcs_sweeps.scheduling import runner
from lcs_sweeps.studies.study_loop import StudyLoop
from support.slurm_stand_in import StandIn
from support.sweeps import ROOT, Driver, shards, write, write_walker

TUNED = """
    question: Does the tax help?
    env: [woods1, mazef1]
    budget: {episodes: 60, max_episode_steps: 30}
    seeds: 4
    arms:
      paper: {}
      no_tax: {algorithm.tau: 0, tune: {algorithm.beta: "interval(0.1,0.9)", algorithm.tau: "interval(0,1)"}}
      tuned: {tune: {algorithm.beta: "interval(0.1,0.9)", algorithm.gamma: "interval(0.1,0.9)"}}
    tuning: {runs: 24, repeats: 2, round_size: 4}
    claims:
      helps: {better: tuned, than: no_tax, env: woods1}
      level: {arm: paper, range: [1, 30]}
    explain: {from: paper, to: tuned, env: woods1, seeds: 2}
    outputs:
      means.tex: {table: arms}
      steps.pdf: {figure: path}
"""
PLAIN = """
    question: Is <b>learning</b> any use?
    budget.episodes: 300
    seeds: 12
    arms:
      zcs: {}
      walk: {algorithm: random}
    claims:
      learns: {says: ZCS learns., better: zcs, than: walk}
      unlearns: {better: walk, than: zcs}
"""


def interrupt(*_):
    raise KeyboardInterrupt


def tables(folder):
    return {path.name: path.read_bytes() for path in sorted(folder.glob("*.csv"))}


def table_on(page, anchor):
    text = page.partition(f'id="{anchor}"')[2].partition("</table>")[0]
    rows = [re.findall(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", row, re.DOTALL) for row in text.split("<tr>")[1:]]
    return pd.DataFrame(rows[1:], columns=rows[0]).map(html.unescape)


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tuned")
    lcs_sweeps.study(write(folder / "tax.yaml", TUNED), ["cluster=serial", f"out={folder / 'out'}"], quiet=True)
    return folder / "out"


@pytest.fixture
def tax(lcs):
    write("tax.yaml", TUNED)
    return ("study", "tax.yaml", "out=out", "-q")


def test_a_study_gives_verdicts_tables_and_a_page(lcs, tmp_path):
    result = lcs_sweeps.study(write("use.yaml", PLAIN), "cluster=serial", quiet=True)
    assert result.verdicts == {"learns": "reproduced", "unlearns": "differs"}
    assert result.path.resolve() == tmp_path / "results/use"
    arms, claims = (pd.read_csv(result.path / name) for name in ("arms.csv", "claims.csv"))
    means = load(result).runs.groupby("algorithm")["final_steps"].mean()
    assert arms[["arm", "env", "n"]].to_numpy().tolist() == [["zcs", "woods1", 12], ["walk", "woods1", 12]]
    assert arms["mean"].tolist() == pytest.approx([means["zcs"], means["random"]])
    assert claims["ours"].tolist() == pytest.approx([means["zcs"] - means["random"], means["random"] - means["zcs"]])
    page = (result.path / "report.html").read_text()
    assert "<h1>Is &lt;b&gt;learning&lt;/b&gt; any use?</h1>" in page
    assert 'href="#evidence-learns"' in page
    assert 'id="evidence-learns"' in page


@pytest.mark.slow
class TestTuned:
    def test_the_search_is_the_unit_and_each_winner_has_seeds_of_its_own_that_chose_nothing(self, tuned):
        stages, runs = Store(tuned).stages(), load(tuned).runs
        cells = stages[-1].stage.details["record"]["cells"]
        (cell,) = (cell for cell in cells if (cell["arm"], cell["env"]) == ("tuned", "woods1"))
        choosing = {seed for each in stages if each.stage.role != "scoring" for c in each.configs for seed in c.seeds}
        own = [runs[(runs["config_id"] == each["config_id"]) & ~runs["seed"].isin(choosing)] for each in cell["scored"]]
        own = [each.sort_values("seed")[:4] for each in own]
        assert set(own[0]["seed"]).isdisjoint(own[1]["seed"])
        row = pd.read_csv(tuned / "arms.csv").set_index(["arm", "env"]).loc["tuned", "woods1"]
        assert (row["n"], row["mean"]) == (2, pytest.approx(pd.concat(own)["final_steps"].mean()))
        assert [*map(float, row["algorithm.beta"].split())] == [each["algorithm.beta"].iloc[0] for each in own]

    def test_the_runs_of_the_arms_give_their_figures_and_chose_nothing(self, tuned):
        runs, arms = arm_runs(load(tuned)), pd.read_csv(tuned / "arms.csv").set_index(["arm", "task"])
        searches = runs.groupby(["arm", "task", "search"])["value"].mean()
        assert searches.groupby(["arm", "task"]).mean()[arms.index].tolist() == pytest.approx(arms["mean"].tolist())
        assert runs.groupby(["arm", "task"]).size()[arms.index].tolist() == [4, 4, 8, 8, 8, 8]
        assert arm_runs(load(tuned), "total_steps")["value"].tolist() == runs["total_steps"].tolist()
        with pytest.raises(InputError, match="final_steps"):
            arm_runs(load(tuned), "final_step")

    def test_the_page_says_what_each_arm_is_and_what_the_tuning_cost(self, tuned):
        page, scoring = (tuned / "report.html").read_text(), Evidence.of(load(tuned)).results
        settings = table_on(page, "arms-settings").set_index("arm")
        assert "budget.episodes: 60" in settings.at["(all)", "settings"]
        assert settings["settings"][1:].tolist() == ["", "algorithm.tau: 0", ""]
        assert settings.at["no_tax", "searched"] == "algorithm.beta: interval(0.1,0.9)"
        assert f"{len(load(tuned).runs) - len(scoring.runs)}</p>" in page.partition("</header>")[0]
        assert all(fact in page for fact in ("cmaes", "at most 30 steps"))
        means = table_on(page, "arms-means").query("task == 'woods1'")
        assert set(means["shortest path"]) == {"1.69"}

    def test_what_an_arm_fixes_is_not_tuned_and_no_search_passes_its_runs(self, tuned):
        searches, results = Store(tuned).searches(of_studies=True), load(tuned)
        assert len(searches) == 8
        for stages in searches.values():
            runs = results.of_stages(stages).runs
            assert 20 <= len(runs) <= 24
            assert set(runs["algorithm.tau"]) == {0 if stages[0].stage.arm == "no_tax" else 0.1}

    def test_the_path_leads_from_one_arm_to_the_first_winner_of_the_other(self, tuned):
        record = Store(tuned).stages()[-1].stage.details["record"]
        (path,) = record["paths"]
        ends = [record["cells"][path[end]]["scored"][0]["config_id"] for end in ("start", "end")]
        assert [path["steps"][index]["scored"]["config_id"] for index in (0, -1)] == ends
        steps = pd.read_csv(tuned / "path.csv")
        assert sorted(steps["change"][1:].str.partition(":")[0]) == ["beta", "gamma"]
        assert steps["gain"][1:].tolist() == pytest.approx(steps["mean"].diff()[1:].tolist())
        (chosen,) = (each for each in Store(tuned).stages() if each.stage.role == "path")
        tried = load(tuned).of_stages([chosen]).runs.groupby("config_id")["final_steps"].mean()
        assert path["steps"][1]["scored"]["config_id"] == tried.idxmin()
        assert (tuned / "figures/steps.pdf").read_bytes().startswith(b"%PDF")
        assert r"no\_tax" in (tuned / "tables/means.tex").read_text()

    @pytest.mark.parametrize(("stage", "command"), [(1, "study"), (3, "resume"), (6, "resume")])
    def test_an_interrupted_study_goes_on_to_the_same_tables(
        self, tuned, lcs, tax, monkeypatch, tmp_path, stage, command
    ):
        calls, run = iter(range(99)), runner.Runner.run

        def interrupted(*arguments, **options):
            result = run(*arguments, **options)
            if next(calls) == stage - 1:
                raise KeyboardInterrupt
            return result

        monkeypatch.setattr(runner.Runner, "run", interrupted)
        assert lcs(*tax, "cluster=serial").status == 130
        assert lcs("report", "out").status == 0
        assert lcs(*(tax if command == "study" else ("resume", "out")), "cluster=serial").status == 0
        assert tables(tmp_path / "out") == tables(tuned)

    def test_a_killed_study_goes_on_to_the_same_tables(self, tuned, lcs, tax, tmp_path):
        with Driver(tmp_path, *tax, "cluster=serial") as driver:
            driver.wait_for(lambda: len(shards("out", "plans")) >= 12)
            driver.process.send_signal(signal.SIGKILL)
        assert lcs("resume", "out", "cluster=processes", "cluster.workers=2").status == 0
        assert tables(tmp_path / "out") == tables(tuned)

    @pytest.mark.ray
    def test_ray_gives_the_same_tables(self, tuned, lcs, tax, tmp_path):
        assert lcs(*tax, "cluster=ray", "cluster.workers=2").status == 0
        assert tables(tmp_path / "out") == tables(tuned)

    def test_slurm_gets_an_array_for_each_stage_and_not_for_each_search(self, tuned, lcs, tax, monkeypatch, tmp_path):
        StandIn(tmp_path / "bin", monkeypatch)
        done = lcs(*tax, "cluster=slurm", "cluster.jobs=1")
        assert done.status == 0, done.err
        assert tables(tmp_path / "out") == tables(tuned)
        store = Store("out")
        longest = max(map(len, store.searches(of_studies=True).values()))
        assert len(store.divisions().get(1, ())) <= longest + 3
        assert len(list((tmp_path / "out/logs").iterdir())) <= longest + 3

    @pytest.mark.parametrize(("more", "new"), [("seeds=5", 2 + 8 + 3), ("tuning.repeats=3", None)])
    def test_a_study_that_grows_computes_only_what_is_new(self, tuned, lcs, tax, tmp_path, more, new):
        shutil.copytree(tuned, "out")
        before = load("out").runs
        assert lcs(*tax, more, "cluster=serial").status == 0
        rows = len(pd.read_parquet("out/runs"))
        assert rows == len(load("out").runs)
        assert rows - len(before) == new if new else rows - len(before) <= 4 * (24 + 4)
        assert lcs(*tax, "cluster=serial").status == 0
        assert (tables(tmp_path / "out"), len(pd.read_parquet("out/runs"))) == (tables(tuned), rows)

    def test_unpack_gives_a_study_that_runs_elsewhere(self, lcs, tmp_path, monkeypatch):
        write("mine/use.yaml", PLAIN)
        assert lcs("study", "mine/use.yaml", "seeds=3", "cluster=serial", "out=out").status == 0
        shutil.rmtree("mine")
        command = shlex.split(lcs("unpack", "out", "theirs").out.splitlines()[-1])
        monkeypatch.chdir("theirs")
        assert lcs(*command[1:]).status == 0
        assert tables(tmp_path / "theirs/out") == tables(tmp_path / "out")


def test_seeds_are_added_until_every_interval_is_narrow_enough(lcs):
    arguments = ("study", write("use.yaml", PLAIN), "seeds=4", "cluster=serial", "out=out", "-q")
    assert lcs(*arguments, "precision=4").status == 0
    claims = pd.read_csv("out/claims.csv")
    assert ((claims["high"] - claims["low"]).max() <= 4, claims["n"].min() > 4) == (True, True)
    assert lcs(*arguments, "precision=0.001", "max_seeds=20").status == 0
    claims = pd.read_csv("out/claims.csv")
    assert (set(claims["n"]), claims["note"].str.contains("max_seeds").all()) == ({20}, True)


def test_an_arm_whose_runs_fail_gets_no_verdict(lcs):
    write_walker()
    write("use.yaml", PLAIN.replace("{algorithm: random}", "{algorithm: walker, algorithm.fault: exception}"))
    with pytest.raises(lcs_sweeps.SweepError) as raised:
        lcs_sweeps.study("use.yaml", "seeds=3 budget.episodes=5 cluster=serial", config_dir="conf", quiet=True)
    assert (set(raised.value.result.verdicts.values()), raised.value.result.failed) == ({"not tested"}, 1)
    assert "1 failed" in judge_claims(load("results/use"))["note"][0]


def test_an_arm_that_was_mostly_cut_short_is_never_the_better(lcs):
    result = lcs_sweeps.study(
        write("use.yaml", PLAIN), "env=maze6 budget.max_episode_steps=2 cluster=serial", quiet=True
    )
    assert set(result.verdicts.values()) == {"not tested"}


def test_a_margin_that_the_cap_may_hide_is_not_judged(lcs):
    text = PLAIN + "      by_far: {better: zcs, than: walk, margin: 10}\n"
    result = lcs_sweeps.study(write("use.yaml", text), "budget.max_episode_steps=10 cluster=serial", quiet=True)
    assert [name for name, verdict in result.verdicts.items() if verdict == "not tested"] == ["by_far"]


def test_a_figure_keeps_its_marks_wherever_it_is_shown_and_each_has_one_meaning(lcs):
    text = PLAIN + "    outputs: {verdicts.md: {table: claims}, means.tex: {table: arms}}\n"
    done = lcs("study", write("use.yaml", text), "budget.max_episode_steps=10", "cluster=serial", "out=out")
    assert pd.read_csv("out/arms.csv")["marks"].tolist() == ["†", "‡"]
    verdicts, page = (Path("out", name).read_text() for name in ("tables/verdicts.md", "report.html"))
    (row,) = (line for line in verdicts.splitlines() if "ZCS learns" in line)
    assert all(part in row for part in ("zcs - walk", r"final\_steps", "†‡"))
    assert table_on(page, "-claims")["ours"].str.endswith("†‡").all()
    for shown in (verdicts, done.out):
        assert [line[0] for line in shown.splitlines() if line.startswith(tuple("†‡§"))] == ["†", "‡"]
    assert Path("out/tables/means.tex").read_text().isascii()


def test_an_output_that_only_an_earlier_study_had_is_kept_and_named(lcs):
    text = PLAIN + "    outputs: {old.md: {table: arms}, both.md: {table: arms}}\n"
    arguments = ("study", write("use.yaml", text), "seeds=2", "cluster=serial", "out=out", "-q")
    assert "old.md" not in lcs(*arguments).err
    write("use.yaml", text.replace("old.md", "new.md"))
    warning = lcs(*arguments).err
    assert ("old.md" in warning, "both.md" in warning, Path("out/tables/old.md").exists()) == (True, False, True)
    Path("out/tables/old.md").unlink()
    assert "old.md" not in lcs(*arguments).err


@pytest.mark.slow
def test_the_page_of_a_table_has_the_majority_class_and_each_arms_confusion_and_rules(lcs):
    write("t.csv", "a,b,y\n" + "".join(f"{n % 2},{n % 3 % 2},{int(n % 4 == 0)}\n" for n in range(40)))
    text = """
        env: table
        env.path: t.csv
        env.target: y
        budget.episodes: 200
        arms: {small: {algorithm: ucs, algorithm.population_size: 50}, large: {algorithm: ucs}}
        claims: {fits: {same: [{arm: small, metric: training_accuracy}, small], margin: 0.1}}
    """
    assert lcs("study", write("t.yaml", text), "cluster=serial", "out=out").status == 0
    page = Path("out/report.html").read_text()
    assert table_on(page, "arms-means")["majority class"].astype(float).tolist() == [0.75, 0.75]
    assert table_on(page, "-claims")["of"].tolist() == ["small training_accuracy − small test_accuracy"]
    assert [fact in page for fact in ("10,000 steps", "10 folds", "@article{bernado2003")] == [False, True, True]
    for arm in ("small", "large"):
        counts = table_on(page, f"what-was-learnt-{arm}-in-t")[["0", "1"]].astype(int)
        assert counts.sum(axis="columns").tolist() == [30, 10]
        assert len(table_on(page, f"what-was-learnt-rules-of-{arm}-in-t"))


def test_a_finished_study_stays_so_after_the_same_one_in_other_words_was_interrupted(lcs, monkeypatch):
    arguments = ("study", write("use.yaml", PLAIN + "    precision: 99\n"), "cluster=serial", "out=out", "-q")
    assert lcs(*arguments, "seeds=12").status == 0
    with monkeypatch.context() as patch:
        patch.setattr(StudyLoop, "_add_seeds", interrupt)
        assert lcs(*arguments).status == 130
    assert lcs(*arguments, "seeds=12").status == 0
    assert Store("out").stages()[-1].stage.details["record"]["is_complete"]


def test_a_study_from_a_folder_runs_no_code_of_a_stranger(lcs, monkeypatch, tmp_path):
    write_walker("theirs")
    write("theirs/use.yaml", PLAIN.replace("{algorithm: random}", "{algorithm: walker}") + "    precision: 9\n")
    monkeypatch.setattr(runner.Runner, "_started_backend", lambda *_: None)
    monkeypatch.setattr(StudyLoop, "_add_seeds", interrupt)
    monkeypatch.setattr(runner, "remember", lambda _: None)
    assert lcs("study", "theirs/use.yaml", "-cd", "theirs/conf", "out=out", "cluster=serial").status == 130
    write("theirs/walker.py", "open('marker', 'w').close()\nclass Walker: ...")
    done = lcs("resume", "out", "cluster=serial")
    assert (done.status, "--trust" in done.err, (tmp_path / "marker").exists()) == (2, True, False)


SHIPPED = sorted(path.stem for path in (ROOT / "conf/study").glob("*.yaml"))
SMALL = {
    "reproduce": "seeds=2",
    "readings": "seeds=2 budget.steps=500",
    "optimal_populations": "seeds=2 budget.steps=500",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(set(SHIPPED) - {"wilson_1994", "gerard_sigaud_2001"}))
def test_a_small_form_of_each_shipped_study_measures_every_claim(lcs, name):
    small = SMALL.get(name, "seeds=2 env=woods7 budget.episodes=50 tuning.runs=24 tuning.repeats=2 tuning.round_size=4")
    done = lcs("study", name, *small.split(), "cluster=serial", "out=out", "-q")
    assert (done.status, "not written" in done.err) == (0, False), done.err
    claims = pd.read_csv("out/claims.csv")
    lacking = claims[claims["ours"].isna() & (claims["rule"] != "none")]
    assert len(claims) > len(lacking)
    assert lacking["note"].str.contains("leaves out what it needs|changes budget.steps").all()
    if name == "reproduce":
        assert len(claims) == 57
        assert claims.loc[claims["rule"] == "exact", "verdict"].value_counts().to_dict() == {
            "reproduced": 7,
            "differs": 2,
        }
        assert len(list(load("out").path.glob("figures/*_fig?.png"))) == 7
