"""An environment's reference figures, under the limit that the runs beside them had on the steps of an episode.

The runs store them without a limit. Beside runs that stop at 50 steps, a random walk of 143 would flatter any learner.
"""

import functools
import math
from collections.abc import Callable

import numpy as np
import pandas as pd

from lcs_core.envs.grid.layout import layout_of

from ..frames.metrics import REFERENCES
from .truncation import CAP

# A limit of this many times a reference leaves its readable digits alone: a random walk has a long tail.
_FAR_BEYOND_A_WALK = 50
_FAR_BEYOND_A_PATH = 5
_MAX_CELLS_AS_MATRIX = 400
_MAX_CELL_STEPS = 20_000_000


def under_the_limit(table: pd.DataFrame, configs: pd.DataFrame, cells_of: Callable[[str], str | None]) -> pd.DataFrame:
    """`table` has the references of `configs`, row for row. One that the limit changes is NaN if it cannot be had."""
    if CAP not in configs:
        return table
    rows = configs.reindex(columns=["config_id", "env", "env.slip", CAP]).fillna({"env.slip": 0}).set_axis(table.index)
    shortest, table = table.get("optimal_steps", {}), table.copy()
    for name in [name for name in REFERENCES if name in table]:
        is_walk = name == "random_steps"
        is_near = rows[CAP] < table[name] * _FAR_BEYOND_A_WALK
        for (_, slip, cap), group in rows[is_near].groupby(["env", "env.slip", CAP]):
            stored, cells, limited = table.loc[group.index[0], name], cells_of(group["config_id"].iloc[0]), math.nan
            if cells and (is_walk or stored == shortest.get(group.index[0])):
                limited = limited_steps(cells, 1.0 if is_walk else slip, int(cap))
            if math.isnan(limited) and not is_walk and cap >= stored * _FAR_BEYOND_A_PATH:
                continue
            if not math.isclose(limited, stored, rel_tol=1e-6):
                table.loc[group.index, name] = limited
    return table


@functools.lru_cache(maxsize=256)
def limited_steps(cells: str, slip: float, cap: int) -> float:
    """The least mean of min(steps to food, cap) over a map's starts, or NaN if that is too much work.

    With k steps left, steps_k = 1 + (1 - slip) min steps_k-1 + slip mean steps_k-1, over the eight moves. A slip of
    1 is the random walk.
    """
    layout = layout_of(cells)
    moves = np.minimum(layout.moves, layout.empty)  # all food is one last place
    if slip == 1 and layout.empty <= _MAX_CELLS_AS_MATRIX:
        # The recursion is linear then. The last place holds the 1 that each step adds.
        step = np.zeros((layout.empty + 1,) * 2)
        np.add.at(step, (np.arange(layout.empty)[:, None], moves), 1 / moves.shape[1])
        step[:, -1] = 1
        return float(f"{np.linalg.matrix_power(step, cap)[:-1, -1].mean():.9g}")
    steps = np.zeros(layout.empty + 1)
    for left in range(1, _MAX_CELL_STEPS // (layout.empty + 200)):
        ahead, before = steps[moves], steps.sum()
        steps[:-1] = 1 + (1 - slip) * ahead.min(axis=1) + slip * ahead.mean(axis=1)
        if left == cap or steps.sum() - before < 1e-10 * before:
            return float(f"{steps[:-1].mean():.9g}")
    return math.nan
