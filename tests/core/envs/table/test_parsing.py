import numpy as np
import pytest

from lcs_core import InputError, Table
from support.tables import as_text, mixed_rows

ROWS = mixed_rows()


def parsed(rows, target="class", **parameters):
    return Table(data=as_text(rows), target=target, **parameters)._parsed


def contents(rows, *arguments, **parameters):
    dataset = parsed(rows, *arguments, **parameters).dataset
    return dataset.values.tobytes(), dataset.labels.tolist(), dataset.classes, dataset.categories


def with_column(name, cells, rows=ROWS):
    return [[str(cell), *row] for cell, row in zip([name, *cells], rows, strict=True)]


def test_numbers_words_and_missing_values():
    dataset = parsed(ROWS).dataset
    assert (dataset.names, dataset.classes) == (("length", "colour", "weight"), ("no", "yes"))
    assert dataset.categories == {1: ["blué", "green", "red"]}
    for row, values, label in zip(ROWS[1:], dataset.values, dataset.labels, strict=True):
        assert (values[0], dataset.word(1, values[1]), dataset.classes[label]) == (float(row[0]), row[1], row[3])
        np.testing.assert_equal(values[2], float(row[2] or "nan"))


@pytest.mark.parametrize("mark", ["NA", "NaN", "?", "n/a", "-", "None"])
def test_every_mark_of_a_missing_number_is_the_same(mark):
    assert contents([[cell or mark for cell in row] for row in ROWS]) == contents(ROWS)


def test_the_class_may_be_anywhere_and_be_named_by_its_position():
    first = [[row[3], *row[:3]] for row in ROWS]
    assert contents(first) == contents(first, 1) == contents(ROWS, -1) == contents(ROWS, "CLASS") == contents(ROWS)


@pytest.mark.parametrize(
    "written",
    [
        lambda number: f"{number:,.2f}",
        lambda number: f"{number:.2f}".replace(".", ","),
        lambda number: f"{number:,.2f}".translate(str.maketrans(",.", ".,")),
        lambda number: f"$ {number:.2f}",
        lambda number: f"{number:.8e}",
    ],
)
def test_a_number_may_be_written_in_the_ways_of_spreadsheets(written):
    numbers = np.arange(60) * 123.25
    assert parsed(with_column("cost", map(written, numbers))).dataset.values[:, 0].tolist() == numbers.tolist()


def test_a_comma_before_three_digits_follows_the_other_columns_or_is_refused():
    costs = [f"{number % 20 * 501:,}" for number in range(60)]
    assert parsed(with_column("cost", costs)).dataset.values[2, 0] == 1002
    with_commas = [[cell.replace(".", ",") for cell in row] for row in ROWS]
    assert parsed(with_column("cost", costs, with_commas)).dataset.values[2, 0] == 1.002
    with pytest.raises(InputError, match=r"'cost'.*decimal comma"):
        parsed(with_column("cost", costs, [row[3:] for row in ROWS]))


@pytest.mark.parametrize("stray", ["about 5", "inf", "#DIV/0!"])
def test_a_word_among_numbers_is_named_and_never_makes_them_categories(stray):
    rows = [*ROWS, [stray, "red", "1", "no"]]
    with pytest.raises(InputError, match=rf"'length'.*'{stray}' in row 61"):
        parsed(rows)
    assert np.isnan(parsed(rows, numeric="length").dataset.values[:, 0]).tolist() == [False] * 60 + [True]


def test_numbers_with_a_unit_are_no_categories_but_a_few_numbers_among_words_are():
    with pytest.raises(InputError, match="'size'"):
        parsed(with_column("size", [f"{number % 20} cm" for number in range(60)]))
    assert parsed(with_column("doors", ["2", "4", "more"] * 20)).dataset.categories[0] == ["2", "4", "more"]


def test_columns_can_be_left_out_or_be_made_categories():
    rows = with_column("zone", [7, 3, 5] * 20)
    assert contents(rows, ignore=["zone"]) == contents(rows, ignore=1) == contents(ROWS)
    assert Table(data=as_text(rows), target="class", categorical="zone").spaces.columns[0].categories == ("3", "5", "7")


def test_rows_without_a_class_are_left_out_and_counted():
    rows = [*ROWS, ["Total", "", "12", ""], ["1", "red", "1", "?"]]
    assert contents(rows) == contents(ROWS)
    assert "2 rows" in parsed(rows).notes[0]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("", range(60)),
        ("n", np.random.default_rng(0).permutation(60) + 1000),
        ("PatientId", range(7, 6007, 100)),
        ("who", [f"person {chr(0x100 + number)}" for number in range(60)]),
    ],
)
def test_an_id_is_refused_until_it_is_named(name, cells):
    rows = with_column(name, cells)
    with pytest.raises(InputError, match=r"ignore should name .* id"):
        parsed(rows)
    assert contents(rows, ignore=1) == contents(ROWS)
    assert len(parsed(rows, categorical=1).dataset.names) == 4


def test_whole_numbers_that_merely_differ_are_no_id():
    assert parsed(with_column("paid", range(7, 6007, 100))).dataset.names[0] == "paid"


def test_a_test_table_is_matched_by_its_names():
    found = parsed(ROWS, test_data=as_text([row[::-1] for row in ROWS[:11]]))
    assert found.own_rows == 60
    np.testing.assert_equal(found.dataset.values[60:], found.dataset.values[:10])


@pytest.mark.parametrize(
    ("rows", "parameters", "cause"),
    [
        (ROWS, {"target": "length"}, "measurements"),
        ([[*row[:3], "no"] if number else row for number, row in enumerate(ROWS)], {}, "only one class"),
        (ROWS[:1], {}, "no row"),
        (ROWS[:9], {}, "folds"),
        (ROWS, {"ignore": [1, 2, 3]}, "no column beside"),
        (ROWS, {"numeric": 1, "categorical": "length"}, "categorical"),
        (ROWS, {"test_data": as_text(row[1:] for row in ROWS)}, "lacks 'length'"),
        (ROWS, {"test_data": as_text([ROWS[0], ["1", "red", "1", "yes."]])}, "'yes.'"),
    ],
)
def test_a_table_that_makes_no_task_is_refused(rows, parameters, cause):
    with pytest.raises(InputError, match=cause):
        parsed(rows, **parameters)
