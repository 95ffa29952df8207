"""Which of a search's settings are ahead, by the analysis's one definition of "better"."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lcs_analysis.frames.configs import settings_of
from lcs_analysis.frames.declarations import DECLARATIONS, declared_in, with_goals
from lcs_analysis.frames.design import Design
from lcs_analysis.frames.metrics import from_curve, is_cost, metric_of
from lcs_analysis.stats import ranking
from lcs_analysis.stats.judging import judge
from lcs_core import InputError
from lcs_core.declarations import ENGINE_METRICS
from lcs_core.errors import suggest
from lcs_core.store.stages import Goal

from .problem import Candidate, Problem

ENGINE_CURVES = ("steps", "accuracy", "return")  # by episode, and no columns of the runs


class Judge:
    """Knows each task's metric and direction. Tasks are numbered as `Candidate.configs` has them."""

    def __init__(self, problem: Problem) -> None:
        configs, options = settings_of(problem.defaults.configs), problem.options
        self.metrics: list[str] = (
            [options.metric] * len(configs) if options.metric else list(Design(configs).own_metrics)
        )
        if options.metric:
            _check_metric(configs, options.metric, options.better)
        self.less_is_better = [
            options.better == "less" if options.better else is_cost(configs.iloc[[task]], metric)
            for task, metric in enumerate(self.metrics)
        ]
        # All that a ranking asks of a run's settings is as the defaults have it.
        self.configs = with_goals(configs, self.goals)

    @property
    def goals(self) -> tuple[Goal, ...]:
        pairs = zip(self.metrics, self.less_is_better, strict=True)
        return tuple(Goal(metric, "less" if is_less else "more") for metric, is_less in pairs)

    def judge(self, runs: pd.DataFrame, candidates: Sequence[Candidate], episodes: int | None) -> pd.DataFrame:
        """`judge` with each run's `candidate` and `task`. One with fewer than `episodes` was `stopped`."""
        owners = {c.config_id: (each.identity, task) for each in candidates for task, c in enumerate(each.configs)}
        identities, tasks = map(np.array, zip(*(owners[name] for name in runs["config_id"].tolist()), strict=True))
        runs = runs.assign(**{DECLARATIONS: self.configs[DECLARATIONS].array[tasks]})
        judged = pd.concat(judge(runs[tasks == task], metric) for task, metric in enumerate(self.metrics)).sort_index()
        stopped = (runs["episodes"] < (episodes or 0)).to_numpy(bool, na_value=False)
        return judged.assign(candidate=identities, task=tasks, stopped=stopped, lost=judged["lost"] | stopped)


def order_of(judged: pd.DataFrame) -> pd.DataFrame:
    """A row per candidate, best first, with its `place` from 1 and the counts of its runs.

    Metrics of different tasks have no common scale. So over several, the share of runs that were lost decides
    first, as it does in one; then the mean of a candidate's ranks in the tasks; then the worst of them.
    """
    # Grouping by numbers is faster, and they leave tied candidates in the order in which they were tried.
    numbers, identities = pd.factorize(judged["candidate"])
    tasks = judged.groupby("task").indices.values()
    tallies = [ranking.tally(judged.take(rows), numbers[rows], len(identities)) for rows in tasks]
    ranks = np.array([ranking.places_and_equals(tally)[0] for tally in tallies])
    counts = {name: np.bincount(numbers, judged[name]) for name in ("lost", "failed", "undefined", "stopped")}
    runs = np.bincount(numbers)
    keys = np.column_stack([counts["lost"] / runs, ranks.mean(axis=0), ranks.max(axis=0)])
    place = np.unique(keys, axis=0, return_inverse=True)[1].ravel() + 1
    columns, order = counts | {"runs": runs, "place": place}, np.argsort(place, kind="stable")
    return pd.DataFrame({name: values[order].astype(np.int64) for name, values in columns.items()}, identities[order])


def _check_metric(configs: pd.DataFrame, name: str, better: str | None) -> None:
    known = [key for key in ENGINE_METRICS if key not in ENGINE_CURVES]
    known += [key for each in declared_in(configs) for key in (*each.algorithm.metrics, *each.env.metrics)]
    derived = from_curve(name)
    if name == "cpu_s":
        raise InputError("search.metric cannot be cpu_s, which differs each time. total_steps is a cost that does not")
    if better is None and name not in known and not (derived and derived.curve in (*known, *ENGINE_CURVES)):
        raise InputError(
            f"search.metric: there is no declared metric '{name}'; {suggest(name, known)} "
            "(for one that a plug-in reports without declaring it, add search.better=less or more)"
        )
    if better is None and metric_of(configs, name).better is None:
        raise InputError(f"Neither less nor more {name} is declared to be better. Add search.better=less or more")
    for env, measure in zip(configs["env"], configs["measure"], strict=True):
        own = f"final_{measure if measure in ('steps', 'accuracy') else 'return'}"
        if name in ("final_accuracy", "final_return") and name != own:
            raise InputError(f"search.metric: env={env} has no {name}, but {own}")
