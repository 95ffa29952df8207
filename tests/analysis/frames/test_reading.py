import pandas as pd
import pytest

from lcs_analysis.frames.reading import number, rounded_texts


def test_a_share_below_one_never_reads_as_one():
    assert [number(value) for value in (0.999826, 0.9999999, 0.9994, 1.0)] == ["0.99983", "0.99999", "0.999", "1.00"]


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (2.5, "2.50"), (99.96, "100.0"), (127.34, "127.3"), (8400.2, "8400"), (-0.01, "-0.0100")],
)
def test_numbers_keep_three_digits_or_more(value, text):
    assert number(value) == text


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([0.00017907936180990187, 0.71, 0.12345], ["0.000179", "0.71", "0.12345"]),
        ([0.123456789, 0.123456712], ["0.1234568", "0.1234567"]),
        ([0.1 + 0.2, 0.3], ["0.30000000000000004", "0.3"]),
        ([0.99999991, 123456.789, 12345678.0], ["0.9999999", "123457", "12345678"]),
        ([True, 1 / 3, "auto", None], ["true", "0.333", "auto", ""]),
    ],
)
def test_long_decimals_are_rounded_but_never_to_read_alike(values, texts):
    assert rounded_texts(pd.Series(values, dtype=object)).tolist() == texts
