import math

import numpy as np
import pandas as pd
import pytest

from lcs_analysis import stats, summarize
from lcs_core import Curve
from support.frames import learning


def steps(*values):
    return {"curves": {"steps": list(values)}}


def test_curves_of_unequal_length_share_an_axis(folder):
    ends = {70: [2, 4], 150: [4, 8, 1], 50: [6]}
    folder.add([{"curves": {"steps": Curve("episode", 50, end, values)}} for end, values in ends.items()])
    table = stats.mean_curves(folder.load().curves())
    assert table[["x", "n", "mean"]].to_numpy().tolist() == [[50, 3, 4], [100, 2, 6], [150, 1, 1]]
    assert table["high"].tolist() == pytest.approx(
        [4 + 4 * 4.302653 * 2 / 3**0.5, 6 + 4 * 12.706205 * 2, math.nan],  # so near the bound, stretched in full
        nan_ok=True,
    )


def test_means_pooled_over_shards_equal_those_of_the_whole(folder):
    rng = np.random.default_rng(0)
    for shard in range(3):
        runs = [steps(math.nan, *rng.normal(1e6, 1, rng.integers(1, 6))) for _ in range(4)]
        folder.add(runs, first_seed=4 * shard)
        results = folder.load()
    pd.testing.assert_frame_equal(results.mean_curves(), stats.mean_curves(results.curves()), rtol=1e-8)
    assert results.mean_curves()["n"].tolist()[:2] == [0, 12]


def test_pooled_means_keep_configurations_and_curves_apart(folder):
    rng = np.random.default_rng(1)
    for shard, tau in [(0, 0.3), (0, 0.1), (1, 0.1), (1, 0.3), (2, 0.3)]:
        ends = rng.integers(1, 200, 3).tolist()
        runs = [
            {"curves": {name: Curve("step", 50, end, rng.normal(9, 1, -(-end // 50))) for name in ("size", "age")}}
            for end in ends
        ]
        folder.add(runs, first_seed=3 * shard, tau=tau)
        results = folder.load()
    whole = [stats.mean_curves(results.curves(results.configs[at : at + 1])) for at in range(2)]
    pd.testing.assert_frame_equal(results.mean_curves(), pd.concat(whole, ignore_index=True), rtol=1e-10)


def test_the_end_of_a_curve_has_the_interval_of_the_same_runs_in_the_summary(folder):
    steps = [3, 3.1, 3.2, 3.3, 3.1, 3.4, 3.2, 6]
    folder.add([learning(level) for level in steps], budget={"episodes": 200, "max_episode_steps": 25})
    results = folder.load()
    for means in (results.mean_curves(), stats.mean_curves(results.curves())):
        ends = means[["mean", "low", "high"]].iloc[-1].tolist()
        assert ends == pytest.approx(summarize(results)[["mean", "low", "high"]].iloc[0].tolist())
        assert means["high"].max() == 25
