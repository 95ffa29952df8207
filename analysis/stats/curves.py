"""Statistics of learning curves, from the tidy frames that `Results.curves` gives."""

import numpy as np
import pandas as pd

from lcs_core import InputError

from ..frames.curves import Points, mean_points
from ..frames.declarations import DECLARATIONS
from ..frames.design import Design
from ..frames.metrics import is_cost
from ..frames.results import KEY
from ..numerics.intervals import LEVEL
from . import derived
from .remarks import warn_if_undirected


def mean_curves(curves: pd.DataFrame, *, level: float = LEVEL) -> pd.DataFrame:
    """A row per configuration, curve and point: axis, x, n, mean, sd and the interval `low` to `high`.

    Runs that ended earlier drop out of n. A run's last point may close a shorter stretch than the others, and joins
    the point of that stretch in longer runs.

    Args:
        curves: From `Results.curves`.
        level: The share of intervals that hold the true value.
    """
    return mean_points([Points.of_frame(curves)], Design(curves).configs, level)


def time_to_threshold(
    curves: pd.DataFrame,
    runs: pd.DataFrame,
    threshold: float,
    *,
    stay: bool = False,
    lower_is_better: bool | None = None,
) -> pd.DataFrame:
    """`runs`, with whether each one's curve `reached` the threshold, and the `time` (the x) at which it first did.

    The time of a run that did not get there is infinite, also where no episode ended to give it a point, so that a
    median over all runs stays right and no mean quietly drops the slowest. A failed run has no time.

    Args:
        curves: One curve of each of the runs, from `Results.curves`.
        runs: Rows of `Results.runs`, or a frame like it.
        threshold: The value to reach.
        stay: Whether the curve must also stay there.
        lower_is_better: Which side counts. By default, the curve's declared direction.
    """
    name, points = _only_name(curves), Points.of_frame(curves)
    if lower_is_better is None:
        declaring = runs if DECLARATIONS in runs else curves
        warn_if_undirected(declaring, [name])
        lower_is_better = is_cost(declaring, name)
    times = points.curves[KEY].assign(time=derived.times(points, threshold, lower_is_better, stay))
    table = runs.drop(columns=["time", "reached"], errors="ignore").merge(times, on=KEY, how="left")
    time = table["time"].fillna(np.inf)
    if "status" in table:
        time = time.where(table["status"] == "ok")
    return table.assign(time=time, reached=np.isfinite(time))


def area_under_curve(curves: pd.DataFrame, runs: pd.DataFrame, *, until: float | None = None) -> pd.DataFrame:
    """`runs`, with the area under each one's curve over its length: its mean height, which shows how fast it learnt.

    The new column is named for the curve, such as `area_steps`, and has the curve's unit and direction.

    Args:
        curves: One curve of each of the runs, from `Results.curves`.
        runs: Rows of `Results.runs`, or a frame like it.
        until: The episode or step up to which the area is taken. A run that ended earlier has none. By default, the
            end of the shortest curve in each environment, so that a longer budget earns nothing.
    """
    column, points = f"area_{_only_name(curves)}", Points.of_frame(curves.merge(runs[KEY]))
    if until is not None and not until > 0:
        raise InputError(f"until must be above 0, not {until}")
    envs = points.curves["config_id"].map(Design(runs).envs)
    shortest = pd.Series(derived.ends(points)).groupby(envs).transform("min").to_numpy()
    areas = points.curves[KEY].assign(**{column: derived.areas(points, shortest if until is None else until)})
    return runs.drop(columns=column, errors="ignore").merge(areas, on=KEY, how="left")


def _only_name(curves: pd.DataFrame) -> str:
    names = curves["curve"].unique()
    if len(names) != 1:
        raise InputError(f"Select one curve, as in results.curves(curve='steps'). The frame has: {list(names)}")
    return str(names[0])
