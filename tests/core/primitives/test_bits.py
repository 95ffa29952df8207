import numpy as np
import pytest

from lcs_core.primitives.bits import draw_bits
from lcs_core.primitives.rng import Purpose, stream
from lcs_core.spaces import pack_bits


@pytest.mark.parametrize("first", [0, 16, 31, 32, 33, 63, 64])
@pytest.mark.parametrize("count", [0, 1, 11, 31, 32, 33, 64, 70])
@pytest.mark.parametrize("old", "01")
def test_drawn_bits_come_32_to_a_number_and_leave_all_others_alone(first, count, old):
    rng = stream(5, Purpose.ENVIRONMENT)
    drawn = "".join(f"{rng.below(2**32):032b}"[::-1] for _ in range(3))[:count]
    words = np.array(pack_bits(old * 192))
    draw_bits(words, first, count, stream(5, Purpose.ENVIRONMENT))
    assert words.tolist() == pack_bits((old * first + drawn).ljust(192, old)).tolist()
