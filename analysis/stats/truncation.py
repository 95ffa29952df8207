"""When a truncated episode flatters a run. It counts with the steps that it took, which are fewer than it needed."""

import numpy as np
import pandas as pd

from lcs_core.arrays import Floats

CAP = "budget.max_episode_steps"
TOLERATED = 0.01
"""A run is cut short from this share of its scored episodes on."""

_GROW_WITH_STEPS = ("cpu_s", "time", "area")


def was_truncated(runs: pd.DataFrame) -> pd.Series:
    """Any episode was truncated, or the budget ended one that had taken over a tenth of the run's steps."""
    return pd.Series((column_of(runs, "truncated_episodes") > 0) | (_unfinished_share(runs) > 0), runs.index)


def flattering_share(runs: pd.DataFrame, metric: str, lower_is_better: bool) -> Floats:
    """The share of each run's scored episodes whose truncation made `metric` look better than it is.

    Truncation lowers a count of steps, and raises a return that is made of penalties. It takes from a positive
    return, and leaves alone what is measured apart from the episodes, such as the greedy policy or a model's size.
    """
    counts_steps = metric in _GROW_WITH_STEPS or (metric.endswith("steps") and not metric.startswith("greedy_"))
    if metric in runs and counts_steps and lower_is_better:
        return _truncated_share(runs, own_limit_counts=True)
    if metric in runs and metric == "final_return" and not lower_is_better:
        # A task's own time limit is part of what its return means.
        is_penalty = runs[metric].to_numpy(float, na_value=np.nan) < 0
        return np.where(is_penalty, _truncated_share(runs, own_limit_counts=False), 0.0)
    return np.zeros(len(runs))


def _truncated_share(runs: pd.DataFrame, own_limit_counts: bool) -> Floats:
    """`final_truncated` if it is stored, or else the run's share, as far as `final_steps` has room for it."""
    names = ("truncated_episodes", "total_steps", "episodes", "final_steps", "final_truncated", CAP)
    truncated, steps, episodes, final_steps, stored, cap = (column_of(runs, name) for name in names)
    truncated = np.nan_to_num(truncated)
    with np.errstate(divide="ignore", invalid="ignore"):
        throughout = np.fmin(truncated / episodes, np.sign(truncated))
        # Of n scored episodes, k at the cap and the others at one step or more take n + k (cap - 1) steps at least.
        scored = np.ceil(episodes / 10)
        room = np.maximum(np.floor(scored * (final_steps - 1) / (cap - 1) + 1e-9), 0) / scored
    has_own_limit = truncated * cap > steps
    room[has_own_limit] = np.nan if own_limit_counts else 0
    is_known = ~np.isnan(stored) & (own_limit_counts | ~has_own_limit)
    found: Floats = np.fmax(np.where(is_known, stored, np.fmin(throughout, room)), _unfinished_share(runs))
    return found


def _unfinished_share(runs: pd.DataFrame) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        share = column_of(runs, "unfinished_steps") / column_of(runs, "total_steps")
    return np.where(share > 0.1, share, 0.0)


def column_of(runs: pd.DataFrame, name: str) -> Floats:
    """NaN where a run, or the whole frame, lacks it."""
    return np.asarray(runs[name].to_numpy(float, na_value=np.nan)) if name in runs else np.full(len(runs), np.nan)
