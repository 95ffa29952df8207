import pytest

from support.sweeps import assert_refused, write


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
        ("algorithm=xcs algorithm.rho=0.1", ["algorithm.rho", "ZCS"]),
        ("env.bits=6", ["env.bits", "Multiplexer"]),
        ("algorithm.episodes=5", ["'budget.episodes'"]),
        ("budget=5", ["budget.episodes"]),
    ],
)
def test_an_unknown_key_is_refused_with_the_likely_one(lcs, overrides, expected):
    assert_refused(lcs, overrides, expected)


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ("algorithm=zsc", ["zsc", "did you mean 'zcs'"]),
        ("env=Woods1", ["did you mean 'woods1'"]),
        ("env=glob(forest*)", ["No env fits"]),
        ("env=[woods1,woods7]", ["env=woods1,woods7"]),
        ("experiment=nothing_like_it", ["Unknown experiment"]),
    ],
)
def test_an_unknown_option_is_refused_with_the_likely_one(lcs, overrides, expected):
    assert_refused(lcs, overrides, expected)


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ("algorithm.theta_ga=25", ["XCS", "ACS2", "algorithm.rho "]),
        ("algorithm=xcs algorithm.rho=0.1", ["ZCS", "algorithm.theta_ga "]),
        ("algorithm=xcs algorithm.epsilon=0.1", ["ACS2", "algorithm.p_explore "]),
    ],
)
def test_another_algorithms_parameter_is_answered_with_its_owner_and_its_nearest_here(lcs, overrides, expected):
    assert_refused(lcs, overrides, expected)


OPTUNA = """
    # @package _global_
    defaults:
      - override /hydra/sweeper: optuna
      - override /hydra/sweeper/sampler: tpe
    hydra:
      mode: MULTIRUN
      sweeper:
        _target_: hydra_plugins.hydra_optuna_sweeper.optuna_sweeper.OptunaSweeper
        sampler: {seed: 123}
        direction: minimize
        study_name: tax
        storage: null
        n_trials: 20
        params:
          algorithm.tau: tag(log, interval(0.01, 0.5))
          algorithm.credit: choice(bucket, qbb)
"""


@pytest.mark.parametrize("command", ["run", "search"])
def test_a_config_for_the_optuna_sweeper_gets_one_message_with_every_counterpart(lcs, command):
    write("conf/experiment/mine.yaml", OPTUNA)
    done = lcs(command, "--config-dir", "conf", "experiment=mine", "hydra.sweeper.n_jobs=2")
    advice = dict(line.strip().split(": ", 1) for line in done.err.splitlines()[1:])
    counterparts = {
        "hydra/sweeper": "lcs search",
        "hydra/sweeper/sampler": "search.method",
        "hydra.sweeper._target_": "lcs search",
        "hydra.sweeper.sampler.seed": "search.seed",
        "hydra.sweeper.direction": "search.better",
        "hydra.sweeper.study_name": "out",
        "hydra.sweeper.storage": "out",
        "hydra.sweeper.n_trials": "search.runs",
        "hydra.sweeper.n_jobs": "cluster.workers",
    }
    assert (done.status, advice.keys()) == (2, counterparts.keys())
    assert [key for key, ours in counterparts.items() if ours not in advice[key]] == []
