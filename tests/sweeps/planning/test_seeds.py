import pytest

from support.sweeps import planned


@pytest.mark.parametrize(
    ("text", "expected"),
    [("3", [0, 1, 2]), ("[3]", [3]), ("7,2,7", [2, 7]), ("range(5,6)", [5]), ("range(4,0,-2)", [2, 4])],
)
def test_seeds_are_a_count_a_list_or_a_range(text, expected):
    assert list(planned(f"seeds={text}").configs[0].seeds) == expected
