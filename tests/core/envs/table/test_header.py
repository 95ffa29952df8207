import pytest

from lcs_core import Budget, InputError, Table
from support.tables import Nearest, as_text, mixed_rows

ROWS = mixed_rows()
WORDS = [[row[1], row[3]] for row in ROWS]
NUMBERED = [[0, 1, 2], *([row[0], row[2], 1 + (row[3] == "yes")] for row in ROWS[1:])]


@pytest.mark.parametrize("rows", [ROWS, ROWS[1:], WORDS[1:]])
def test_a_header_that_is_worked_out_costs_no_row_and_is_told(rows):
    table = Table(data=as_text(rows), target=-1)
    assert table._parsed.own_rows == 60
    assert ["env.header" in note for note in table.review_run(Nearest(), Budget())] == [True]


@pytest.mark.parametrize("rows", [ROWS, WORDS])
def test_a_target_by_name_leaves_no_doubt(rows):
    table = Table(data=as_text(rows), target="class")
    assert (table._parsed.own_rows, table.review_run(Nearest(), Budget())) == (60, [])


@pytest.mark.parametrize(("rows", "target"), [(WORDS, 2), (NUMBERED, -1), (ROWS[1:], ROWS[1][3])])
def test_a_first_row_that_could_be_either_is_asked_about(rows, target):
    with pytest.raises(InputError, match="header must say"):
        Table(data=as_text(rows), target=target)
    assert Table(data=as_text(rows), target=target, header=True)._parsed.own_rows == len(rows) - 1


@pytest.mark.parametrize("target", [None, "clas", 0, 5])
def test_a_missing_target_lists_the_columns(target):
    with pytest.raises(InputError, match=r"target .*'length', 'colour', 'weight', 'class'"):
        Table(data=as_text(ROWS), target=target)


def test_without_a_header_a_column_is_its_position():
    assert Table(data=as_text(ROWS[1:]), target=4, ignore=2)._parsed.dataset.names == ("column 1", "column 3")
    with pytest.raises(InputError, match="from 1 to 4"):
        Table(data=as_text(ROWS[1:]), target="class")


def test_two_columns_of_one_name_are_refused():
    with pytest.raises(InputError, match="'length'"):
        Table(data=as_text([row[0], *row] for row in ROWS), target="class")
