"""Statistics of learning curves, from the tidy frames that `Results.curves` gives."""

import numpy as np
import pandas as pd

from lcs_core import InputError

from ..frames.bands import with_bands
from ..frames.metrics import AREA, is_cost
from ..numerics.intervals import LEVEL
from .remarks import warn_about_the_metric

_RUN = ["config_id", "seed"]
_POINT = ["config_id", "curve", "axis", "point"]


def mean_curves(curves: pd.DataFrame, *, level: float = LEVEL) -> pd.DataFrame:
    """A row per configuration, curve and point: axis, x, n, mean, sd and the interval `low` to `high`.

    Runs that ended earlier drop out of n. A run's last point may close a shorter stretch than the others, and joins
    the point of that stretch in longer runs.

    Args:
        curves: From `Results.curves`.
        level: The share of intervals that hold the true value.

    Raises:
        InputError: `level` is not between 0 and 1.
    """
    points = curves.sort_values("x", kind="stable")
    by_point = points.assign(point=points.groupby([*_RUN, "curve"], sort=False).cumcount()).groupby(_POINT)
    moments = by_point.agg(x=("x", "max"), n=("value", "count"), mean=("value", "mean"), sd=("value", "std"))
    return with_bands(moments.astype({"x": "int64"}).reset_index().drop(columns="point"), level)


def time_to_threshold(
    curves: pd.DataFrame,
    runs: pd.DataFrame,
    threshold: float,
    *,
    stay: bool = False,
    lower_is_better: bool | None = None,
) -> pd.DataFrame:
    """`runs`, with whether each one's curve `reached` the threshold, and the `time` (the x) at which it first did.

    With `stay`, the time is that from which it never fell back. The time of a run that did not get there is
    infinite, also where no episode ended to give it a point, so that a median over all runs stays right and no mean
    quietly drops the slowest. A failed run has no time. `curves` must be those of all the `runs`.

    Args:
        curves: One curve of each of the runs, from `Results.curves`.
        runs: Rows of `Results.runs`, or a frame like it.
        threshold: The value to reach.
        stay: Whether the curve must also stay there.
        lower_is_better: Which side counts. By default, the curve's declared direction.

    Raises:
        InputError: `curves` holds more than one curve's name, or none.
    """
    name = _only_name(curves)
    warn_about_the_metric(curves, name, curves["value"], lower_is_better is not None)
    falls = is_cost(curves, name) if lower_is_better is None else lower_is_better
    good = curves["value"] <= threshold if falls else curves["value"] >= threshold
    x, run = curves["x"].astype(float), [curves[column] for column in _RUN]
    if stay:
        good &= x > x.mask(good, -np.inf).groupby(run).transform("max")
    times = x.where(good, np.inf).groupby(run, sort=False).min().rename("time").reset_index()
    times = runs.drop(columns=["time", "reached"], errors="ignore").merge(times, on=_RUN, how="left")
    time = (
        times["time"].fillna(np.inf).where(times["status"] == "ok")
        if "status" in times
        else times["time"].fillna(np.inf)
    )
    return times.assign(time=time, reached=np.isfinite(time))


def area_under_curve(curves: pd.DataFrame, runs: pd.DataFrame, *, until: float | None = None) -> pd.DataFrame:
    """`runs`, with the area under each one's curve over its length: its mean height, which shows how fast it learnt.

    The new column is named for the curve, such as `area_steps`, and has the curve's unit and direction.

    Args:
        curves: One curve of each of the runs, from `Results.curves`.
        runs: Rows of `Results.runs`, or a frame like it.
        until: The episode or step up to which the area is taken. A run that ended earlier has none. By default, the
            end of the shortest curve in each environment, so that a longer budget earns nothing.

    Raises:
        InputError: `curves` holds more than one curve's name, or none, or `until` is not above 0.
    """
    column = AREA + _only_name(curves)
    if until is not None and not until > 0:
        raise InputError(f"until must be above 0, not {until}")
    points = curves.merge(runs[_RUN].assign(env=runs.get("env", ""))).sort_values([*_RUN, "x"])
    x, ends = points["x"], points.groupby(_RUN)["x"].transform("max")
    limit = ends.groupby(points["env"]).transform("min") if until is None else until
    width = np.minimum(x, limit) - np.minimum(points.groupby(_RUN)["x"].shift(fill_value=0), limit)
    parts = (points["value"] * width / limit).where(width > 0, 0).where(ends >= limit)
    areas = parts.groupby([points[name] for name in _RUN]).sum(skipna=False).rename(column).reset_index()
    return runs.drop(columns=column, errors="ignore").merge(areas, on=_RUN, how="left")


def _only_name(curves: pd.DataFrame) -> str:
    names = curves["curve"].unique()
    if len(names) != 1:
        raise InputError(f"Select one curve, as in results.curves(curve='steps'). The frame has: {list(names)}")
    return str(names[0])
