import math

import pytest

from lcs_core import InputError
from lcs_core.mixed_spaces import Column, MixedSpaces

SPACES = MixedSpaces.of([Column("length", 10, 50), Column("colour", categories=("blue", "red", "tan"))], 2)


def test_an_observation_comes_back_from_its_array_with_its_missing_values():
    assert SPACES.unpack(SPACES.pack((0.25, math.nan))) == (0.25, math.nan)


@pytest.mark.parametrize("observation", [(0.5,), (1.5, 0), (-0.1, 0), (0.5, 3), (0.5, 0.5), (math.inf, 0)])
def test_an_observation_that_does_not_fit_is_refused(observation):
    with pytest.raises(InputError):
        SPACES.pack(observation)


@pytest.mark.parametrize(
    ("parts", "text"),
    [
        ([(0, 0.25, 0.5), (1, 1, 1)], "length in [20, 30] and colour = red"),
        ([(0, 0, 1 / 3)], "length <= 23.33"),
        ([(0, 0.75, 1)], "length >= 40"),
        ([], "anything"),
    ],
)
def test_a_condition_is_in_the_columns_own_names_and_units(parts, text):
    assert SPACES.condition(parts) == text


def test_a_narrow_range_far_from_zero_keeps_its_digits():
    assert Column("time", 1e6, 1e6 + 0.01).text(0.5) == "1000000.005"
