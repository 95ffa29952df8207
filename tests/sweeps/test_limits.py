"""Inputs that would never finish, or fill the memory, if they were expanded before they were measured."""

import pytest

from lcs_core import InputError
from support.sweeps import assert_refused, planned, write


def doubling(group, text, first, length=30):
    files = {f"{group}/e{i}": text.format(f"e{i - 1}") for i in range(1, length)}
    return {f"{group}/e0": first, **files, f"{group}/big": f"defaults: [e{length - 1}]"}


def experiment(text):
    return {"experiment/big": text}


def lines(text, count, first=""):
    return first + "".join(text.replace("THIS", str(i + 1)).replace("LAST", str(i)) + "\n" for i in range(count))


def kwargs(text, count=40):
    return experiment(
        lines("    aTHIS: " + text, count, "env:\n  id: FrozenLake-v1\n  kwargs:\n    a0: xx\n") + GYMNASIUM
    )


GYMNASIUM = "defaults: [{env: gymnasium}]"
HUNDRED = lines("  - seeds: THIS", 100, "sweep:\n")
OVERSIZE = {
    "includes": doubling("experiment", "include: [{0}, {0}]", "seeds: 1"),
    "defaults that square": doubling("experiment", "defaults: [{0}, {0}]", "sweep: [{seeds: 1}, {seeds: 2}]"),
    "a long chain": doubling("experiment", "include: [{0}]", "seeds: 1", 1000),
    "a product of sweeps": {f"experiment/{name}": HUNDRED for name in "abcd"} | experiment("defaults: [a, b, c, d]"),
    "wide grids": {"experiment/a": HUNDRED} | experiment(lines("env.kTHIS: 1", 2000, "defaults: [a, a]\n")),
    "an option's defaults": doubling("algorithm", "defaults: [{0}, {0}]", "defaults: [zcs]")
    | experiment("algorithm: big"),
    "aliases": experiment(lines("aTHIS: &aTHIS [*aLAST, *aLAST]", 30, "a0: &a0 x\n")),
    "merges among keys": experiment(lines("? &aTHIS {<<: [*aLAST, *aLAST]}\n: 1", 15, "a0: &a0 {x: 1}\n")),
    "aliases of a long text": experiment(f"a: &a {'x' * 100_000}\nb: [{'*a,' * 15_000}]"),
    "a list that holds itself": experiment(f"a: &a [{'*a,' * 15_000}]"),
    "deep lists": experiment(f"env.slip: {'[' * 150}{']' * 150}"),
    "interpolated texts": kwargs("${env.kwargs.aLAST}${env.kwargs.aLAST}"),
    "relative interpolations": kwargs("${.aLAST}${.aLAST}"),
    "interpolated lists": kwargs("{x: '${env.kwargs.aLAST}', y: '${env.kwargs.aLAST}'}"),
    "resolvers": kwargs("${oc.select:env.kwargs.aLAST}${oc.select:env.kwargs.aLAST}"),
    "computed names": kwargs("${env.kwargs.${.nTHIS}}${env.kwargs.${.nTHIS}}\n    nTHIS: aLAST"),
    "many long ranges": experiment(lines("  - algorithm.tau: range(0,1,2e-6)", 300, "sweep:\n")),
    "many shuffles": experiment(lines("  - budget.episodes: shuffle(range(1,500000))", 300, "sweep:\n")),
    "a range of options": experiment("env: range(0,1000000000000)"),
    "a paired range": experiment("samples: 2\nalgorithm.tau: interval(0,1)\npaired:\n  seeds: range(1,1000000000000)"),
    "many samples": experiment("samples: 400000\nalgorithm.tau: interval(0,1)\n" + HUNDRED),
    "samples times seeds": experiment("samples: 500000\nalgorithm.tau: interval(0,1)\nseeds: 1000"),
    "many listed seeds": experiment(lines("  - budget.episodes: THIS", 2000, "seeds: range(0,200000,2)\nsweep:\n")),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plan_of(files):
    for name, text in files.items():
        write(f"conf/{name}.yaml", text)
    return planned("experiment=big", config_dir="conf")


@pytest.mark.parametrize("files", OVERSIZE.values(), ids=OVERSIZE)
def test_an_oversize_input_is_refused(files):
    with pytest.raises(InputError, match="limit"):
        plan_of(files)


def test_a_file_that_is_reached_by_many_paths_is_expanded_once():
    (config,) = plan_of(doubling("experiment", "defaults: [{0}, {0}]", "seeds: 7")).configs
    assert config.seeds.count == 7


def test_a_value_that_is_nested_too_deeply_is_bad_input():
    with pytest.raises(InputError, match=r"env\.slip"):
        planned(f"env.slip={'[' * 2000}{']' * 2000}")


def test_sampling_ends_when_an_interval_has_no_more_values():
    configs = planned("algorithm.population_size=interval(100,110)", "samples=500000").configs
    assert sorted(config.components[0].parameters["population_size"] for config in configs) == list(range(100, 111))


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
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
def test_an_override_past_a_limit_is_refused(lcs, overrides, expected):
    assert_refused(lcs, overrides, expected)
