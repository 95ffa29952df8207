"""Runs of several tasks on one scale.

A *task* is an environment with its parameters, its protocol and its episode cap. A *method* is all the rest of a
configuration: the algorithm, its parameters and its budget.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from lcs_core.errors import InputError, suggest

from ...frames.labels import method_names, task_names
from ...frames.metrics import metric_of, overlap_of, references_beside
from ...frames.results import Results
from ..samples import Samples
from ..summary import samples_of, summary_of


def normalized_scores(
    results: Results,
    metric: str | None = None,
    *,
    runs: pd.DataFrame | None = None,
    references: Mapping[str, tuple[float, float]] | None = None,
) -> pd.DataFrame:
    """A row per run, with a `score` of 0 at its task's random figure and of 1 at the best attainable one.

    Steps are scored on a log scale, since a random walk takes so many that all learners would score alike. The
    references are those that the task declares, under the run's own cap. A score shrinks by the run's `shortfall` in
    what its metric needs. A run that failed or has no value scores 0, or as the task's worst run if that is lower.

    Args:
        results: An open folder.
        metric: The column to score. By default, each task's own.
        runs: Rows of `results.runs` or `results.configs`, whose configurations are scored. By default, all.
        references: The random and the best figure by task, for tasks without their own, as in {"mux11": (0.5, 1)}.

    Returns:
        task, method, config_id, seed, `value` and `score`, which is empty in a task without references. The rest is
        what ranks: `loss`, `shortfall`, whether the run is `sound`, and how many of its fellows are `missing`.
    """
    results, samples = samples_of(results if runs is None else results.selected(runs), metric)
    return scores_of(samples, summary_of(results, samples), references or {})


def scores_of(samples: Samples, summary: pd.DataFrame, references: Mapping[str, tuple[float, float]]) -> pd.DataFrame:
    design, judged = samples.design, samples.judged.reset_index(drop=True)
    configs = pd.DataFrame({"task": task_names(design), "method": method_names(design), "in_steps": False})
    configs = configs.assign(random=np.nan, best=np.nan, missing=samples.missing, overlap=overlap_of(design.configs))
    for name, rows in summary.set_index("config_id").groupby("metric"):
        configs.loc[rows.index, "in_steps"] = metric_of(rows, name).in_steps
        for column, reference in references_beside(rows, name).items():
            if reference.role:
                configs[reference.role] = configs[reference.role].fillna(rows[column])
    for task, (zero, one) in references.items():
        if task not in set(configs["task"]):
            raise InputError(f"There is no task '{task}'; {suggest(task, configs['task'])}")
        if not (np.isfinite([zero, one]).all() and zero != one):
            raise InputError(f"The references of {task} must be two different numbers, not {zero} and {one}")
        configs.loc[configs["task"] == task, ["random", "best"]] = zero, one

    runs = configs.take(judged["position"]).reset_index().join(judged)
    figures = runs[["value", "random", "best"]]
    figures = figures.mask(runs["in_steps"], np.log(figures.where(figures > 0)), axis="index")
    score = (figures["value"] - figures["random"]) / (figures["best"] - figures["random"]).replace(0, np.nan)
    score = score.mask(score > 0, score * (1 - runs["shortfall"]))
    score = score.fillna(score.groupby(runs["task"]).transform("min").clip(upper=0))
    runs = runs.assign(score=score, loss=runs["loss"].fillna(np.inf), sound=~runs["lost"])
    shown = ["task", "method", "config_id", "seed", "value", "score"]
    return runs[[*shown, "loss", "shortfall", "sound", "missing", "overlap"]]
