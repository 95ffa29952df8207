import json

import pytest

from lcs_core import InputError
from support.sweeps import ids, ids_of, plan_of, planned, write

TAKER = """
    class Taker:
        def __init__(self, k=1, layers=(8, 8), options=None, name="a", either: float | str = "auto"):
            pass

        def build(self, spaces, seed):
            raise NotImplementedError
"""


LAKE = ("env=gymnasium", "env.id=FrozenLake-v1", "algorithm=random")


def parameters(plan, name, group="algorithm"):
    return [json.loads(getattr(config, group))["parameters"].get(name) for config in plan.configs]


def test_a_tilde_removes_the_experiments_value_or_else_the_presets():
    assert ids("algorithm=zcs_qbb", "~algorithm.credit") == ids("algorithm=zcs_qbb", "~algorithm.credit=qbb") == ids()
    assert ids("experiment=niche_ga", "~algorithm.rho") == ids("experiment=niche_ga", "algorithm.rho=0.06")


@pytest.fixture
def taker(tmp_path):
    write(tmp_path / "taker.py", TAKER)
    write(tmp_path / "conf/algorithm/taker.yaml", "_target_: taker.Taker\noptions: {a: 1, deep: {b: 2}}")
    write(tmp_path / "conf/algorithm/floating.yaml", "_target_: taker.Taker\nk: 2.0")
    return lambda *overrides: planned("algorithm=taker", "seeds=1", *overrides, config_dir=tmp_path / "conf")


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ("algorithm.options={deep:{c:3}}", [{"a": 1, "deep": {"b": 2, "c": 3}}]),
        ("~algorithm.options algorithm.options={c:3}", [{"c": 3}]),
        ("~algorithm.options.deep", [{"a": 1}]),
        ("algorithm.options.a=5 algorithm.options={a:6,deep:0}", [{"a": 6, "deep": 0}]),
        ("algorithm.options={a:6,deep:0} algorithm.options.a=5", [{"a": 5, "deep": 0}]),
        ("algorithm.options={c:1} ~algorithm.options.c ~algorithm.options.deep", [{"a": 1}]),
        (
            "algorithm.options.a=2,3 algorithm.options.deep=${algorithm.options.a}",
            [{"a": n, "deep": n} for n in (2, 3)],
        ),
    ],
)
def test_mappings_are_merged_in_the_order_given(taker, overrides, expected):
    assert parameters(taker(*overrides.split()), "options") == expected


@pytest.mark.slow
def test_two_axes_of_mappings_under_one_key_multiply():
    slippery, size = "+env.kwargs={is_slippery:true},{is_slippery:false}", "+env.kwargs={map_name:4x4},{map_name:8x8}"
    found = ids(*LAKE, slippery, size)
    assert found == ids(*LAKE, "env.kwargs.is_slippery=true,false", "env.kwargs.map_name=4x4,8x8")
    assert len(found) == 4


def test_an_axis_that_a_later_entry_overwrites_is_warned_about(taker):
    (warning,) = taker("algorithm.options={a:2},{a:3}", "algorithm.options.a=4").warnings
    assert "The 2 values of algorithm.options and algorithm.options.a come to 1" in warning


def test_an_item_of_a_list_is_set_by_its_position(taker):
    assert parameters(taker("algorithm.layers.1=2,3"), "layers") == [[8, 2], [8, 3]]
    with pytest.raises(InputError, match="no entry there"):
        taker("algorithm.layers.2=1")


def test_a_whole_number_without_a_type_has_one_form_and_so_one_id(taker):
    plan = taker("algorithm.k=2,2.0,2.5")
    assert repr(parameters(plan, "k")) == "[2, 2.5]"
    assert "Annotate it" in plan.warnings[0]
    assert repr(parameters(taker("algorithm.either=2,2.0"), "either")) == "[2.0]"
    assert repr(parameters(taker("algorithm=floating", "algorithm.k=2,2.0"), "k")) == "[2.0]"


def test_keys_that_would_change_on_the_way_to_a_worker_are_refused(taker):
    with pytest.raises(InputError, match=r"algorithm\.layers has the key 1"):
        taker("algorithm.layers={1:2}")


CAR = ("algorithm=random", "env=gymnasium", "env.id=MountainCar-v0")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("text", "task", "override"),
    [
        ("env: {bins: [4, 12]}", CAR, "env.bins=[4,12]"),
        ("env: {low: [-1, null]}", CAR, "env.low=[-1,null]"),
        ("env: {bins: [[4, 12], [8, 8]]}", CAR, "env.bins=[4,12],[8,8]"),
        ("env.bins: [4, 12]", CAR, "env.bins=4,12"),
        ("sweep: [{env: {bins: [4, 12]}}]", CAR, "env.bins=4,12"),
        ("env: {reward_scale: [1, 2]}", CAR, "env.reward_scale=1,2"),
        ("env: {kwargs: [{map_name: 4x4}, {map_name: 8x8}]}", LAKE, "env.kwargs.map_name=4x4,8x8"),
    ],
)
@pytest.mark.slow
def test_an_overlays_list_is_one_value_where_the_parameter_takes_such_a_list(text, task, override):
    assert ids_of(text, *task) == ids(*task, override)


@pytest.mark.parametrize(
    ("entry", "override", "reading"),
    [
        ("desc: [SF, FG]", "desc=[SF,FG]", "one value"),
        ("is_slippery: [true, false]", "is_slippery=true,false", "an axis"),
    ],
)
@pytest.mark.slow
def test_where_nothing_says_what_a_parameter_takes_a_warning_says_how_its_list_was_read(entry, override, reading):
    plan = plan_of(f"env: {{kwargs: {{{entry}}}}}", *LAKE)
    assert [config.config_id for config in plan.configs] == ids(*LAKE, f"env.kwargs.{override}")
    assert f"is read as {reading}" in plan.warnings[0]


@pytest.mark.parametrize(
    ("text", "override"),
    [
        ("env.ignore: [a, b]", "env.ignore=[a,b]"),
        ("env.categorical: [2, 3]", "env.categorical=[2,3]"),
        ("sweep: [{env.ignore: [a, b]}]", "env.ignore=[a,b]"),
        ("sweep: [{env: {ignore: [a, b]}}]", "env.ignore=[a,b]"),
        ("env.ignore: [[a], [a, b]]", "env.ignore=[a],[a,b]"),
        ("env.ignore: choice(a,b)", "env.ignore=a,b"),
        ("paired: {env.ignore: [a, b]}", "env.ignore=a,b"),
        ("env.folds: [2, 3]", "env.folds=2,3"),
    ],
)
def test_a_flat_list_is_one_value_of_a_parameter_that_takes_a_list_in_any_file(tmp_path, text, override):
    table = write(tmp_path / "t.csv", "a,b,c,y\n" + "".join(f"{n % 2},{n % 3},{n % 5},{n % 2}\n" for n in range(30)))
    task = ("env=table", f"env.path={table}", "env.target=y")
    assert ids_of(text, *task) == ids(*task, override)
