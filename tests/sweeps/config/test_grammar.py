"""Each form of Hydra's override grammar means what its manual says, or is refused by name."""

import decimal
import json
import random
import re
from fractions import Fraction

import pytest

from lcs_core import InputError
from lcs_sweeps.config.catalog import Catalog
from lcs_sweeps.config.overrides import parse_value
from lcs_sweeps.config.values import values_of
from support.sweeps import ids, planned, write

TAKER = """
    class Taker:
        def __init__(self, k=1, layers=(8, 8), options=None, name="a", either: float | str = "auto"):
            pass

        def build(self, spaces, seed):
            raise NotImplementedError
"""
LAKE = ("env=gymnasium", "env.id=FrozenLake-v1", "algorithm=random")


def expanded(text, key="key"):
    return list(values_of(parse_value(key, text)))


def parameters(plan, name, group="algorithm"):
    return [json.loads(getattr(config, group))["parameters"].get(name) for config in plan.configs]


def naive_range(start, stop, step, kind):
    values = []
    while start < stop if step > 0 else start > stop:
        values.append(kind(start))
        start += step
    return values


def random_expression(rng):
    """Its text; its values, or None if it has none; and whether their order is defined."""
    unit, kind = rng.choice([(Fraction(1), int), (Fraction(1, 10), float), (Fraction(1, 4), float)])
    numbers = [rng.randint(-30, 30) * unit for _ in range(rng.randint(2, 5))]
    bounds = None
    if rng.random() < 0.6:
        bounds = [*numbers[:2], rng.choice([-7, -3, -1, 1, 2, 4, 10]) * unit]
        text = "range({},{},{})" if rng.random() < 0.8 else "range(start={}, stop={}, step={})"
        text = text.format(*map(kind, bounds))
    else:
        text = f"choice({','.join(str(kind(number)) for number in numbers)})"
    values, order = [kind(number) for number in numbers], "as written"
    for wrapper in rng.choices(["sort", "reverse", "shuffle", "int", "float", "tag"], k=rng.randint(0, 3)):
        named = rng.random() < 0.3
        if wrapper in ("int", "float"):
            text, kind = f"{wrapper}({'value=' * named}{text})", {"int": int, "float": float}[wrapper]
            values = list(map(kind, values))
            bounds = bounds and [Fraction(int(bound)) if kind is int else bound for bound in bounds]
        elif wrapper == "tag":
            text = f"tag(note,{text})"
        else:
            function, more = ("sort", ",reverse=true") if wrapper == "reverse" else (wrapper, "")
            text, order = f"{function}({'sweep=' * named}{text}{more})", wrapper
    if bounds:  # the manual: a cast of a range casts its start, stop and step
        values = naive_range(*bounds, kind) if bounds[2] else []
    return text, sorted(values, reverse=order == "reverse") if order != "as written" else values, order != "shuffle"


def test_random_sweep_expressions_expand_as_a_naive_model_says():
    rng, refused = random.Random(0), 0
    for _ in range(600):
        text, expected, is_ordered = random_expression(rng)
        if expected:
            found = expanded(text)
            assert repr(found if is_ordered else sorted(found)) == repr(expected), text
        else:
            refused += 1
            with pytest.raises(InputError, match=r"empty|step"):
                expanded(text)
    assert 50 < refused < 300


def test_random_globs_choose_as_a_naive_model_says():
    rng, catalog = random.Random(0), Catalog()
    options = catalog.options("env")

    def pattern():
        name = rng.choice(options)
        return name[: rng.randint(0, len(name))] + "*" + name[len(name) - rng.randint(0, 1) :]

    def fits(name, patterns):
        return any(re.fullmatch(each.replace("*", ".*"), name) for each in patterns)

    for _ in range(100):
        include, exclude = [pattern(), pattern()], [pattern()]
        value = parse_value("env", f"glob([{','.join(include)}],exclude={exclude[0]})")
        if expected := [name for name in options if fits(name, include) and not fits(name, exclude)]:
            assert catalog.choices("env", value) == expected
        else:
            with pytest.raises(InputError, match="No env fits"):
                catalog.choices("env", value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sort(range(700,0,-300))", [100, 400, 700]),
        ("sort(range(100,450,100),reverse=true)", [400, 300, 200, 100]),
        ("sort(range(0.9,0,-0.4))", [0.1, 0.5, 0.9]),
        ("range(3)", [0, 1, 2]),
        ("sort(b,'a')", ["a", "b"]),
        ("sort([3,1])", [[1, 3]]),
        ("str(1,true)", ["1", "true"]),
        ("bool(choice(0,'true'))", [False, True]),
        ("int({a:'1',b:[2.5]})", [{"a": 1, "b": [2]}]),
        (r"a\,b,'c,d'", ["a,b", "c,d"]),
    ],
)
def test_the_manuals_other_forms(text, expected):
    assert repr(expanded(text)) == repr(expected)


def test_a_shuffle_is_the_same_every_time_and_another_for_each_key():
    for text in ("shuffle(range(20))", f"shuffle({list(range(20))})"):
        assert expanded(text) == expanded(text) not in (list(range(20)), [list(range(20))])
    assert expanded("shuffle(range(20))", "one") != expanded("shuffle(range(20))", "other")


def test_a_range_does_not_depend_on_the_programs_decimal_precision():
    with decimal.localcontext(prec=2):
        assert expanded("range(0.125,0.3,0.125)") == [0.125, 0.25]


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [
        ("algorithm.population_size=range(100,300,100),800", "a sweep inside a sweep"),
        ("env=woods1,glob(maze*)", "a sweep inside a sweep"),
        ("env.kwargs={a:choice(1,2)}", "a sweep inside a sweep"),
        ("algorithm={tau:0.1}", "one by one"),
        ("env@other=woods7", "package after @"),
        ("env.low[0]=1", "env.low.0"),
        ("+algorithm._target_=lcs_core.YACS", "cannot be set here"),
        ("+~algorithm.tau=0.3", "KEY=VALUE"),
        ("algorithm.tau=???", "must be given"),
        ("algorithm.tau=0.1 ~algorithm.tau=0.2", "algorithm.tau is 0.1"),
        ("algorithm=zcs_niche ~algorithm.rho=0.5", "algorithm.rho is 0.06"),
        ("experiment=tau ~seeds=3", "seeds is 100"),
        ("hydra/launcher=joblib", "cluster="),
        ("hydra.launcher.n_jobs=4", "cluster="),
        ("hydra.sweep.dir=x", "out="),
        ("+hydra.searchpath=[x]", "--config-dir"),
    ],
)
def test_a_form_that_we_do_not_support_is_refused_by_name(overrides, expected):
    with pytest.raises(InputError, match=re.escape(expected)):
        planned(*overrides.split())


def test_a_tilde_removes_the_experiments_value_or_else_the_presets():
    assert ids("algorithm=zcs_qbb", "~algorithm.credit") == ids("algorithm=zcs_qbb", "~algorithm.credit=qbb") == ids()
    assert ids("experiment=niche_ga", "~algorithm.rho") == ids("experiment=niche_ga", "algorithm.rho=0.06")


@pytest.mark.parametrize(
    "overrides",
    ["algorithm.tau=0,0.1 seeds=3 algorithm.tau=0.2", "algorithm.tau=0 algorithm.tau=0.2", "seeds=1,2 seeds=3"],
)
def test_a_key_that_is_given_twice_loses_no_axis_in_silence(overrides):
    (warning,) = planned(*overrides.split()).warnings
    assert f"given twice, and only {overrides.split()[-1]} counts" in warning


def test_an_experiments_axis_that_the_chosen_option_lacks_is_not_dropped_in_silence():
    (warning,) = planned("experiment=tau", "algorithm=random").warnings
    assert "algorithm.tau is left out" in warning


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
