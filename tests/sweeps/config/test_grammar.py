"""Each form of Hydra's override grammar means what its manual says, or is refused by name."""

import decimal
import random
import re
from fractions import Fraction

import numpy as np
import pytest

from lcs_core import InputError
from lcs_sweeps.config.catalog import Catalog
from lcs_sweeps.config.overrides import parse_value
from lcs_sweeps.config.values import values_of


def expanded(text, key="key"):
    return list(values_of(parse_value(key, text)))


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
    ("text", "expected"),
    [
        ("logrange(0.0001,0.1,4)", [0.0001, 0.001, 0.01, 0.1]),
        ("logrange(start=1600,stop=100,count=5)", [1600.0, 800.0, 400.0, 200.0, 100.0]),
        ("sort(logrange(9,1,3))", [1.0, 3.0, 9.0]),
        ("int(logrange(1,1e6,7))", [10**power for power in range(7)]),
        ("logrange(1,10,3)", [1.0, 3.16227766017, 10.0]),
    ],
)
def test_a_log_range_has_both_ends_and_equal_ratios(text, expected):
    assert repr(expanded(text)) == repr(expected)


def test_random_log_ranges_are_geometric():
    rng = random.Random(0)
    for _ in range(50):
        start, stop, count = 10 ** rng.uniform(-9, 9), 10 ** rng.uniform(-9, 9), rng.randint(2, 200)
        found = expanded(f"logrange({start!r},{stop!r},{count})")
        assert (found[0], found[-1]) == (start, stop)
        np.testing.assert_allclose(found, np.geomspace(start, stop, count), rtol=1e-11)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("logrange(-4,-1,4)", "above 0"),
        ("logrange(0,1,4)", "above 0"),
        ("logrange(1,inf,4)", "above 0"),
        ("logrange(1,9,1)", "count"),
        ("logrange(1,9,2.5)", "count"),
        ("logrange(1,9,1000000000)", "limit"),
        ("logspace(1,9,3)", "logrange"),
        ("tag(log,range(1,100,10))", "logrange"),
        ("tag(other,tag(LOG,range(1,100,10)))", "logrange"),
        ("int(tag(log,sort(range(1,100,10))))", "logrange"),
    ],
)
def test_what_would_be_no_log_scale_is_refused(text, expected):
    with pytest.raises(InputError, match=expected):
        expanded(text)
