import math

import numpy as np
import pytest
import scipy.stats

from lcs_analysis.numerics.moments import Moments


def test_moments_merged_from_pieces_are_scipys_of_the_whole():
    values = 1e6 + np.random.default_rng(0).exponential(size=60)
    merged = Moments.of(values, np.arange(60) % 6, 7).merged(np.array([0, 1, 0, 1, 0, 1, 0]), 3)
    for group, whole in enumerate([values[::2], values[1::2]]):
        found = [merged.mean[group], merged.sd[group], merged.skew[group]]
        assert found == pytest.approx([whole.mean(), whole.std(ddof=1), scipy.stats.skew(whole, bias=False)])
    assert (merged.n.tolist(), math.isnan(merged.mean[2])) == ([30, 30, 0], True)
