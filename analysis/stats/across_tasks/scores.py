"""Runs of several tasks on one scale, and each task's configurations against its best.

A *task* is an environment with its own settings. A *method* is all the rest of a configuration: the algorithm, its
parameters, the budget and the protocol.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lcs_core.errors import InputError, suggest

from ...frames import swept_settings as sweep
from ...frames.metrics import is_cost
from ...frames.results import Results
from ...numerics.intervals import LEVEL
from ..comparisons import difference, holm
from ..ranking import judge
from ..remarks import UNSOUND
from ..samples import Samples
from ..selection import selected_summary

BEST, CLOSE, BEHIND, UNRANKED = "best", "not distinguishable", "behind", "unsound"

IN_STEPS = ("final_steps", "greedy_steps")


def normalized_scores(
    results: Results,
    metric: str | None = None,
    *,
    runs: pd.DataFrame | None = None,
    references: Mapping[str, tuple[float, float]] | None = None,
) -> pd.DataFrame:
    """A row per run, with a `score` of 0 at its task's random figure and of 1 at the best attainable one.

    On a map those are `random_steps` and `attainable_steps`, or `optimal_steps` where that is unknown, under the run's
    own limit on steps. A run that failed or has no value scores 0, or as the task's worst run if that is lower. One
    that was cut short is scored by its steps per episode that arrived, down to 0.

    Args:
        results: An open folder.
        metric: The column to score. By default, each environment's own.
        runs: Rows of `results.runs` or `results.configs`, whose configurations are scored. By default, all.
        references: The random and the best figure by task, for tasks without their own, as in {"mux11": (0.5, 1)}.

    Returns:
        task, method, config_id, seed, `value`, `score`, whether the run is `sound`, and the `loss` that ranks it. The
        score is empty in a task without references.

    Raises:
        InputError: The runs have no such metric, or `references` names another task or has two equal figures.
    """
    return scores_of(selected_summary(results, metric, runs), results.runs, references or {})


def scores_of(summary: pd.DataFrame, runs: pd.DataFrame, references: Mapping[str, tuple[float, float]]) -> pd.DataFrame:
    configs = sweep.tasks_and_methods(summary).join(summary.set_index("config_id")["metric"])
    known = summary.set_index("config_id").reindex(columns=["random_steps", "attainable_steps", "optimal_steps"])
    known = known.astype(float).where(configs["metric"].isin(IN_STEPS), axis="index")
    configs = configs.assign(zero=known["random_steps"], one=known["attainable_steps"].fillna(known["optimal_steps"]))
    for task, (zero, one) in references.items():
        if task not in set(configs["task"]):
            raise InputError(f"There is no task '{task}'; {suggest(task, configs['task'])}")
        if not (np.isfinite([zero, one]).all() and zero != one):
            raise InputError(f"The references of {task} must be two different numbers, not {zero} and {one}")
        configs.loc[configs["task"] == task, ["zero", "one"]] = zero, one
    configs["one"] = configs["one"].mask(configs["one"] == configs["zero"])

    runs = runs[runs["config_id"].isin(configs.index)].reset_index(drop=True)
    table = runs[["config_id", "seed"]].join(configs, on="config_id")
    table = table.assign(value=np.nan, score=np.nan, sound=False, loss=np.inf)
    for metric, rows in table.groupby("metric"):
        judged = judge(runs.loc[rows.index], metric)
        value = runs.reindex(columns=[metric]).loc[rows.index, metric].where(judged["sound"] | judged["cut_short"])
        fair = judged["loss"] * (1 if is_cost(runs, metric) else -1)
        own, lowered = ((each - rows["zero"]) / (rows["one"] - rows["zero"]) for each in (value, fair))
        score = own.mask(judged["cut_short"], np.maximum(lowered, own.clip(upper=0)))
        worst = score.groupby(rows["task"]).transform("min").clip(upper=0)
        found = judged[["sound", "loss"]].assign(value=value, score=score.fillna(worst))
        table.loc[rows.index, list(found)] = found
    return table[["task", "method", "config_id", "seed", "value", "score", "sound", "loss"]]


def task_table(results: Results, metric: str | None = None, *, runs: pd.DataFrame | None = None) -> pd.DataFrame:
    """`summarize`, with each configuration's `task`, `method` and `standing` against the best of its task.

    The standing is "best" (ties share it), "not distinguishable" where a t test against the best has a `p_holm` of
    0.05 or more within the task, "behind", or "unsound" where runs failed, are missing, have no value or were cut
    short. With too few runs for a test, a configuration is not distinguishable.

    Args:
        results: An open folder.
        metric: The column to judge by. By default, each environment's own.
        runs: Rows of `results.runs` or `results.configs`, whose configurations take part. By default, all.

    Returns:
        A row per configuration. `gap`, from `gap_low` to `gap_high`, is its mean less that of the best.

    Raises:
        InputError: The runs have no such metric.
    """
    return against_the_best(selected_summary(results, metric, runs), results.runs)


def against_the_best(summary: pd.DataFrame, runs: pd.DataFrame) -> pd.DataFrame:
    table = summary.join(sweep.tasks_and_methods(summary), on="config_id").reset_index(drop=True)
    samples: dict[str, Any] = {}
    for metric, rows in table[table["n"] > 0].groupby("metric"):
        found = Samples.of(runs[runs["config_id"].isin(rows["config_id"])], metric)
        samples |= zip(found.axes.index, found.each, strict=True)
    figures = np.full((len(table), 4), np.nan)
    for _, rows in table[table["n"] > 0].groupby("task"):
        best, *others = rows["config_id"]
        for place, config_id in zip(rows.index[1:], others, strict=True):
            gap = difference(samples[config_id], samples[best])
            figures[place] = gap.difference, gap.low, gap.high, gap.p
        if len(tested := rows.index[~np.isnan(figures[rows.index, 3])]):
            figures[tested, 3] = holm(figures[tested, 3])
    table[["gap", "gap_low", "gap_high", "p_holm"]] = figures
    # A configuration with a better mean is behind only for falling short in what the metric needs.
    is_less = table["metric"].map({metric: is_cost(summary, metric) for metric in table["metric"].unique()})
    is_behind = (table["p_holm"] < 1 - LEVEL) | (table["gap"] * np.where(is_less, 1, -1) < 0)
    is_unsound = table[[*UNSOUND, "missing"]].any(axis="columns")
    standing = np.select([is_unsound, table["rank"] == 1, is_behind], [UNRANKED, BEST, BEHIND], CLOSE)
    return table.assign(standing=pd.Series(standing, dtype="str"))
