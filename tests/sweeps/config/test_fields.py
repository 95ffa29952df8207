import pytest

from support.sweeps import assert_refused


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ("seeds='5'", ["seeds", "quotes"]),
        ("seeds=['5',6]", ["seeds", "quotes"]),
        ("algorithm.tau='1e-2'", ["algorithm.tau", "quotes"]),
        ("cluster.run_timeout='2'", ["cluster.run_timeout", "quotes"]),
        ("record.population='true'", ["record.population", "quotes"]),
        ("env=gymnasium env.id=CartPole-v1 env.bins='4'", ["env.bins", "quotes"]),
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
    ],
)
def test_a_bad_value_is_refused_with_its_cause(lcs, overrides, expected):
    assert_refused(lcs, overrides, expected)
