from pathlib import Path

import pytest

from support.sweeps import QUICK, planned, write


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ("algorithm.gama=0.5", ["algorithm.gama", "did you mean 'algorithm.gamma'"]),
        ("+algorithm.gama=0.5", ["algorithm.gama", "did you mean 'algorithm.gamma'"]),
        ("++budget.episode=5", ["budget.episode", "did you mean 'budget.episodes'"]),
        ("algoritm.tau=0.5", ["algoritm.tau", "did you mean 'algorithm.tau'"]),
        ("+sedes=3", ["sedes", "did you mean 'seeds'"]),
        ("~algorithm.tua", ["algorithm.tua", "did you mean 'algorithm.tau'"]),
        ("tau=0.5", ["did you mean 'algorithm.tau'"]),
        ("theta_ga=25", ["'algorithm.theta_ga'"]),
        ("algorithm.theta_ga=25", ["algorithm.theta_ga", "XCS", "ACS2"]),
        ("algorithm=xcs algorithm.rho=0.1", ["algorithm.rho", "ZCS"]),
        ("env.bits=6", ["env.bits", "Multiplexer"]),
        ("algorithm.episodes=5", ["'budget.episodes'"]),
        ("seeds='5'", ["seeds", "quotes"]),
        ("seeds=['5',6]", ["seeds", "quotes"]),
        ("algorithm.tau='1e-2'", ["algorithm.tau", "quotes"]),
        ("cluster.run_timeout='2'", ["cluster.run_timeout", "quotes"]),
        ("record.population='true'", ["record.population", "quotes"]),
        ("env=gymnasium env.id=CartPole-v1 env.bins='4'", ["env.bins", "quotes"]),
        ("budget=5", ["budget.episodes"]),
        ("algorithm=zsc", ["zsc", "did you mean 'zcs'"]),
        ("env=Woods1", ["did you mean 'woods1'"]),
        ("env=glob(forest*)", ["No env fits"]),
        ("env=[woods1,woods7]", ["env=woods1,woods7"]),
        ("experiment=nothing_like_it", ["Unknown experiment"]),
        ("cluster=serail", ["did you mean 'serial'"]),
        ("cluster.worker=2", ["did you mean 'cluster.workers'"]),
        ("cluster=serial,local", ["cluster takes one value"]),
        ("algorithm.credit=qb", ["algorithm.credit", "did you mean 'qbb'"]),
        ("algorithm=random algorithm.tau=0.1", ["algorithm.tau", "random"]),
        ("algorithm.tau=high", ["algorithm.tau", "a number"]),
        ("algorithm.tau=nan", ["algorithm.tau", "nan"]),
        ("algorithm.tau=inf", ["algorithm.tau", "inf"]),
        ("algorithm.tau=true", ["algorithm.tau"]),
        ("algorithm.tau=null", ["algorithm.tau"]),
        ("algorithm.tau=", ["algorithm.tau"]),
        ("algorithm.tau=0.1,1.5", ["algorithm.tau", "from 0 to 1", "1.5"]),
        ("algorithm.tau=[0.1,0.2]", ["algorithm.tau=0.1,0.2"]),
        ("algorithm.tau.x=1", ["algorithm.tau must be"]),
        ("algorithm.tau=glob(*)", ["algorithm.tau must be"]),
        ("algorithm.tau=interval(0,1)", ["algorithm.tau", "range("]),
        ("algorithm.tau=range(0.4,0.1,0.1)", ["algorithm.tau", "empty"]),
        ("algorithm.tau=range(0,1,0)", ["algorithm.tau", "step"]),
        ("algorithm.tau=range(0,inf,1)", ["algorithm.tau", "finite"]),
        ("algorithm.tau=${algorithm.nothing}", ["algorithm.tau", "algorithm.nothing"]),
        ("algorithm.tau=0.1)", ["algorithm.tau"]),
        ("algorithm.population_size=400.5", ["algorithm.population_size", "whole number"]),
        ("record.population=2", ["record.population", "true or false"]),
        ("algorithm.gamma=0,71", ["algorithm.gamma", "decimal comma", "0.71"]),
        ("algorithm.tau=0,05", ["algorithm.tau", "decimal comma", "0.05"]),
        ("algorithm.beta=0,2", ["algorithm.beta", "decimal comma", "0.2"]),
        ("budget.episodes=10,000", ["budget.episodes", "10,000 write 10000"]),
        ("algorithm.tau", ["KEY=VALUE"]),
        ("seeds=0", ["seeds"]),
        ("seeds=2.5", ["seeds"]),
        ("seeds=[-1]", ["seeds"]),
        ("seeds=[]", ["seeds"]),
        ("seeds=range(5,5)", ["seeds", "empty"]),
        ("out=", ["out is empty"]),
        ("env=map", ["env.path"]),
        ("env.path=a.txt", ["env=map"]),
        ("env=map env.path=absent.txt", ["absent.txt"]),
        ("env=multiplexer env.bits=7", ["env.bits", "6, 11, 20"]),
        ("env=gymnasium", ["env.id"]),
        ("cluster=remote", ["cluster.address"]),
        ("cluster=remote cluster.address=local", ["cluster.address", "HOST:PORT"]),
        ("cluster=local cluster.address=127.0.0.1:1", ["cluster=remote"]),
        ("env=map env.path=~nobody_here/a.txt", ["~nobody_here/a.txt"]),
        ("env=map env.path=[a.txt,b.txt]", ["env.path=a.txt,b.txt"]),
        ("algorithm.tau=0, seeds=1", ["no spaces"]),
        ("--config-dir ~nobody_here", ["no such folder"]),
        pytest.param("seeds=" + "9" * 5000, ["seeds"], id="5000 digits"),
        ("--config-dir absent", ["absent", "no such folder"]),
        # The stated limits
        ("algorithm.population_size=1e9", ["algorithm.population_size", "1,000,000"]),
        ("algorithm.memory_bits=60", ["algorithm.memory_bits"]),
        ("env.irrelevant_bits=100000", ["env.irrelevant_bits"]),
        ("budget.episodes=1e15", ["budget.episodes"]),
        ("budget.episodes=1e9 record.bin=1", ["record.bin", "limit"]),
        ("seeds=1e12", ["seeds", "100,000,000"]),
        ("seeds=range(0,1000000000000)", ["runs", "limit"]),
        ("seeds=range(0,1000000000000,2)", ["seeds"]),
        ("algorithm.tau=range(0,1,1e-12)", ["algorithm.tau", "limit"]),
        ("algorithm.population_size=range(2,100000000000000000000000)", ["configurations", "limit"]),
        ("algorithm.tau=range(0,1,0.001) algorithm.gamma=range(0,1,0.001)", ["1,000,000 configurations", "limit"]),
    ],
)
def test_bad_input_exits_2_by_name_before_anything_is_written(lcs, overrides, expected):
    done = lcs("run", *QUICK, *overrides.split())
    assert done.status == 2
    for words in expected:
        assert words in done.err
    assert list(Path().iterdir()) == []


def test_a_folder_with_files_that_ours_would_mix_with_is_refused(lcs):
    notes = write("mine/runs/notes.txt", "keep me")
    done = lcs("run", *QUICK, "out=mine")
    assert (done.status, "not a result folder" in done.err) == (2, True)
    assert [path for path in Path("mine").rglob("*") if path.is_file()] == [notes]


@pytest.mark.parametrize("out", ["file", "file/below"])
def test_out_that_cannot_be_a_folder_is_refused(lcs, out):
    write("file", "keep me")
    assert lcs("run", *QUICK, f"out={out}").status == 2
    assert Path("file").read_text() == "keep me"


@pytest.mark.parametrize("command", ["status", "verify", "resume", "report"])
def test_a_folder_that_holds_no_results_is_named(lcs, command):
    done = lcs(command, "nowhere")
    assert (done.status, "nowhere is not a result folder" in done.err) == (2, True)
    assert not Path("nowhere").exists()


def test_a_parameter_of_a_mechanism_that_is_off_is_warned_about_by_name():
    (warning,) = planned("algorithm=zcs,zcs_boltzmann", "algorithm.temperature=10,20").warnings
    assert warning.startswith("algorithm.temperature has no effect on algorithm=zcs here")
    assert "selection=boltzmann" in warning


def test_no_warning_where_the_mechanism_is_on_in_part_of_the_grid():
    assert planned("algorithm.rho_niche=0,0.1", "algorithm.niche_set=match,action").warnings == ()


def test_the_user_is_told_why_yacs_cannot_model_woods7(lcs):
    done = lcs("plan", "algorithm=yacs", "env=woods7")
    assert done.status == 0
    assert "algorithm=yacs on env=woods7" in done.err


def test_control_characters_and_markup_in_names_stay_text(lcs):
    write("[red]\x1b[2Jx.txt", "F.\n..")
    done = lcs("plan", "env=map", "env.path=[red]\x1b[2Jx.txt")
    assert r"[red]\x1b[2Jx" in done.out
    assert "\x1b" not in done.out


@pytest.mark.parametrize("file", ["up.YAML", "up.yml", "up.Yml", "up.yaml.txt"])
@pytest.mark.parametrize("with_suffix", [False, True])
def test_a_file_with_another_suffix_is_named(lcs, file, with_suffix):
    write(f"conf/experiment/{file}", "seeds: 2")
    done = lcs("plan", "--config-dir", "conf", f"experiment={file if with_suffix else 'up'}")
    assert (done.status, f"experiment/{file}" in done.err) == (2, True)


@pytest.mark.parametrize("key", ["seeds", "samples", "sample_seed", "out", "share"])
def test_a_key_outside_the_sections_is_listed(lcs, key):
    assert f"\n{key}: " in lcs("list").out
    assert lcs("list", key).out.startswith(f"{key}: ")
