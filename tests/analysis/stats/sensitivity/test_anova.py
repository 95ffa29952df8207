import math

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.anova import AnovaRM

from lcs_analysis import stats
from lcs_core import InputError
from support.frames import many


def factorial(values):
    rows = [
        {"config_id": str(index[:-1]), "seed": index[-1], "final_steps": value}
        | {f"algorithm.{name}": level for name, level in zip("abc", index[:-1], strict=False)}
        for index, value in np.ndenumerate(values)
    ]
    return pd.DataFrame(rows)


def test_effects_by_hand():
    # a adds ±3, b adds ±1, nothing interacts, and the second seed adds 2: the variances are 9, 1 and 1.
    values = np.array([-3, 3])[:, None, None] + np.array([-1, 1])[:, None] + np.array([10.0, 12.0])
    table = stats.effects(factorial(values))
    assert table["term"].tolist() == ["a", "b", "a × b"]
    assert table["share"].tolist() == pytest.approx([9 / 11, 1 / 11, 0])
    margins = stats.marginal_means(factorial(values))
    assert margins[["effect", "mean", "n"]].to_numpy().tolist() == [[-3, 8, 2], [3, 14, 2], [-1, 10, 2], [1, 12, 2]]


def test_effects_agree_with_statsmodels_in_any_order_of_rows():
    runs = factorial(np.random.default_rng(6).normal(size=(2, 3, 4, 5))).sample(frac=1, random_state=0)
    plain = runs.rename(columns=lambda name: name.removeprefix("algorithm."))
    expected = AnovaRM(plain, "final_steps", "seed", list("abc")).fit().anova_table
    table = stats.effects(runs, order=3)
    table = table.set_index(table["term"].str.replace(" × ", ":")).loc[expected.index]
    assert table["F"].tolist() == pytest.approx(expected["F Value"].tolist())
    assert table["df"].tolist() == expected["Num DF"].tolist()
    assert table.loc["a", "p"] == pytest.approx(expected.loc["a", "Pr > F"])  # two levels need no correction


def test_unequal_spreads_do_not_make_effects_out_of_noise():
    runs = many(np.random.default_rng(7).normal(size=(3000, 12)) * np.tile([1, 1, 1, 1, 1, 10], 500)[:, None])
    runs = runs.assign(env=runs["config_id"] // 6, **{"algorithm.x": runs["config_id"] % 6})
    assert 0.025 < (stats.effects(runs)["p"] < 0.05).mean() < 0.08


def test_effects_leave_out_a_seed_that_failed_somewhere():
    runs = factorial(np.random.default_rng(8).normal(size=(2, 2, 4)))
    runs.loc[0, "final_steps"] = math.nan
    assert stats.effects(runs)[["seeds", "left_out"]].to_numpy().tolist() == [[3, 4]] * 3


def test_effects_refuse_a_grid_with_a_hole():
    with pytest.raises(InputError, match="3 configurations for the 4 combinations"):
        stats.effects(factorial(np.zeros((2, 2, 3)))[3:])
