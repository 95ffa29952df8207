import numpy as np
import pytest

from lcs_core import Spaces
from lcs_core.primitives.patterns import features_of, find_effect
from lcs_core.spaces import pack_bits


@pytest.mark.parametrize(
    "widths", [(1,), (1, 3, 1, 8, 2, 5), (8,) * 8, (1,) * 64, (3,) * 22, (8,) * 17, (60, 7, 61, 1), (2, 150, 2)]
)
def test_an_effect_has_every_bit_of_each_feature_that_changed_even_across_words(widths):
    features, rng = features_of(Spaces(tuple(2**width for width in widths), 1)), np.random.default_rng(0)

    def packed(bits):
        return pack_bits("".join("01"[bit] for bit in bits.tolist()))

    for _ in range(200):
        before = rng.random(sum(widths)) < 0.5
        after = before ^ (rng.random(sum(widths)) < 2 / sum(widths))
        changed = np.isin(features.of_bit, features.of_bit[before != after])
        effect = np.stack([packed(before)] * 2)
        find_effect(features, packed(before), packed(after), effect)
        assert effect.tolist() == [packed(changed).tolist(), packed(changed & after).tolist()]
