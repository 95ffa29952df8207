"""What each run counts for under a metric: its value, and whatever makes that value look better than it is."""

from typing import Any

import numpy as np
import pandas as pd

from lcs_core import Metric
from lcs_core.arrays import Floats

from ..frames.declarations import by_row
from ..frames.metrics import from_curve, metric_of

_NEGLIGIBLE = 0.01
_LONG_EPISODE = 3  # times the mean. One episode in twenty of a random walk is longer


def judge(runs: pd.DataFrame, name: str) -> pd.DataFrame:
    """A row for each of the runs, with their index.

    Returns:
        The `value` that is shown, which is NaN if the run `failed` or left it `undefined`. The `loss` is that or its
        negative, so that less is better. `cut` is the share of what the value counts that was cut short, where that
        flatters it. `shortfall` is how far the run is from the best of what the metric needs, as a share of its range.
        A run is `lost` if it has no value and no shortfall accounts for that. `truncated` is of any of its episodes.
    """
    metric = metric_of(runs, name)
    failed = (runs["status"] != "ok").to_numpy(bool) if "status" in runs else np.zeros(len(runs), bool)
    value, unfinished = _with_the_last_episode(runs, name)
    value = np.where(failed, np.nan, value)
    loss = value if metric.better == "less" else -value
    shortfall = np.where(failed, np.nan, _shortfall(runs, metric))
    cut = np.zeros(len(runs))
    if metric.cumulative:  # a truncated episode counts with a part of its cost, which is no gain to a positive return
        cut = np.where(loss > 0, np.fmax.reduce([_truncated_share(runs, name, metric), unfinished, shortfall]), 0)
    undefined = ~failed & ~np.isfinite(value)
    marks = {"failed": failed, "undefined": undefined, "lost": failed | (undefined & ~(shortfall > 0))}
    marks["truncated"] = (_column(runs, "truncated_episodes") > 0) | (unfinished > 0)
    return pd.DataFrame({"value": value, "loss": loss, "cut": cut, "shortfall": shortfall} | marks, runs.index)


def _with_the_last_episode(runs: pd.DataFrame, name: str) -> tuple[Floats, Floats]:
    """The values, and the share of the scored steps that an episode took which the budget cut off.

    A stored mean leaves that episode out, so a run that ends stuck would look its best. Where it had already taken far
    longer than the others, it joins `final_steps` with the steps that it took.
    """
    final, last = _column(runs, "final_steps"), _column(runs, "unfinished_steps")
    scored = np.ceil(_column(runs, "episodes") / 10)
    steps = np.where(scored == 0, 0, scored * final) + last
    is_long = (last > _LONG_EPISODE * final) & (steps / (scored + 1) > (1 + _NEGLIGIBLE) * final)
    counts = (is_long | ((scored == 0) & (last > 0))) & ~by_row(runs, lambda declared: declared.exploits, bool)
    values = np.where(counts & (name == "final_steps"), steps / (scored + 1), _column(runs, name))
    return values, np.divide(last, steps, out=np.zeros(len(runs)), where=counts)


def _truncated_share(runs: pd.DataFrame, name: str, metric: Metric) -> Any:
    """Of the episodes that the metric counts. Runs store it only for exploit episodes; else it is an estimate."""
    names = ("truncated_episodes", "episodes", "total_steps", "final_steps", "final_truncated")
    truncated, episodes, steps, final_steps, stored = (_column(runs, each) for each in names)
    cap, scored = by_row(runs, lambda declared: declared.cap), np.ceil(episodes / 10)
    with np.errstate(divide="ignore", invalid="ignore"):
        throughout = np.minimum(truncated / episodes, 1)
        has_own_limit = truncated * cap > steps
        # Of n scored episodes, k at the cap and the others at one step or more take n + k (cap - 1) steps at least.
        room = np.where(has_own_limit, 1, np.floor(scored * (final_steps - 1) / (cap - 1) + 1e-9) / scored)
        # Episodes that end by themselves seldom average more than half the cap, so a higher mean shows truncation.
        evident = np.where(has_own_limit, 0, np.minimum(2 * final_steps / cap - 1, truncated / scored))
    estimate = np.fmax(np.fmin(throughout, room), evident)
    final = np.where(np.isnan(stored), np.where((estimate < _NEGLIGIBLE) | ~(truncated > 0), 0, estimate), stored)
    derived = from_curve(name)
    if derived and derived.kind == "time_to":  # it counts whole episodes, or all their steps
        return np.zeros(len(runs))
    share = np.nan_to_num(final if metric.curve and not derived else throughout)
    # A task's own time limit is part of what its return means.
    return share if metric.better == "less" else np.where(has_own_limit, 0, share)


def _shortfall(runs: pd.DataFrame, metric: Metric) -> Floats:
    """Where others have a value of what the metric needs, a run without one falls short altogether."""
    values = _column(runs, metric.needs or "")
    if np.isnan(values).all() or (needed := metric_of(runs, str(metric.needs))).best is None:
        return np.zeros(len(runs))
    gaps = np.nan_to_num(np.abs(values - needed.best), nan=np.inf)
    if needed.low is None or needed.high is None:  # without a range, no shortfall is most of it
        return np.asarray(np.arctan(gaps) / np.pi)
    return np.asarray(np.minimum(gaps / (needed.high - needed.low), 1))


def _column(runs: pd.DataFrame, name: str) -> Floats:
    """NaN where a run, or the whole frame, lacks it."""
    return np.asarray(runs[name].to_numpy(float, na_value=np.nan)) if name in runs else np.full(len(runs), np.nan)
