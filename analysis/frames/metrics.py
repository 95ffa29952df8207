"""What each metric is called, which way it is better, and which curve leads up to it."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lcs_core import Metric
from lcs_core.declarations import ENGINE_METRICS
from lcs_core.errors import InputError, suggest
from lcs_core.store.earlier_formats import undeclared_metric

from .declarations import declared_by_row, declared_in

REFERENCES = {"optimal_steps": "shortest path", "random_steps": "random walk", "attainable_steps": "attainable"}
_GROUPS = ("algorithm", "env", "budget", "record", "protocol", "algorithm_revision", "env_revision")
AREA = "area_"  # before a curve's name, for its mean height
_DERIVED = {"time": Metric("Time to the threshold", "less", low=0)}
OPTIONS = ("algorithm_option", "env_option")
"""The names that the user typed. They name configurations, but are no factors: the other settings follow from them."""


def references_shown(table: pd.DataFrame) -> dict[str, str]:
    """The table's references, with their titles. Attainable steps add nothing where they are the shortest path."""
    both = table.reindex(columns=["attainable_steps", "optimal_steps"]).dropna(subset="attainable_steps")
    adds = (both["attainable_steps"] != both["optimal_steps"]).any()
    return {name: title for name, title in REFERENCES.items() if name in table and (adds or name != "attainable_steps")}


def common_references(table: pd.DataFrame) -> dict[str, float]:
    """By their titles, those that hold for every row of a summary that has runs, and are missing from none."""
    table = table[table["n"] > 0]
    columns = {title: table[name] for name, title in references_shown(table).items()}
    return {title: float(rows.max()) for title, rows in columns.items() if rows.nunique() == 1 and rows.notna().all()}


def metric_of(frame: pd.DataFrame, name: str) -> Metric:
    """What the engine, or the components of the frame's configurations, have declared of a column or a curve."""
    if name in ENGINE_METRICS:
        return ENGINE_METRICS[name]
    own = name.removeprefix("metric.")
    found = sorted({part.metrics[own] for part in declared_in(frame) if own in part.metrics}, key=repr)
    if not found and name.startswith(AREA) and (curve := metric_of(frame, name.removeprefix(AREA))).better:
        return replace(curve, title=f"{curve.title}, over the whole run", needs=None, in_summary=False)
    if len({metric.better for metric in found} - {None}) > 1:
        raise InputError(f"Less '{name}' is better for one algorithm here, and more for another. Select one of them")
    return next((metric for metric in found if metric.better), found[0] if found else _unowned(name))


def _unowned(name: str) -> Metric:
    return _DERIVED.get(name) or undeclared_metric(name)


def title_of(frame: pd.DataFrame, name: str) -> str:
    return metric_of(frame, name).title


def is_cost(frame: pd.DataFrame, name: str) -> bool:
    """Whether less is better."""
    return metric_of(frame, name).better == "less"


def is_directed(frame: pd.DataFrame, name: str) -> bool:
    """Whether its direction is declared, and not guessed from its name."""
    metric = metric_of(frame, name)
    is_guessed = metric is undeclared_metric(name) and metric.title == name
    return metric.better is not None and not is_guessed


def bounds_of(frame: pd.DataFrame, name: str, values: Any = ()) -> tuple[float, float]:
    """The declared bounds. One that `values` break is no bound: the column is then on a scale of the user's own."""
    metric, found = metric_of(frame, name), np.asarray(values, float)
    low = -math.inf if metric.low is None or (found < metric.low).any() else metric.low
    high = math.inf if metric.high is None or (found > metric.high).any() else metric.high
    return low, high


def is_share(frame: pd.DataFrame, name: str) -> bool:
    metric = metric_of(frame, name)
    return (metric.low, metric.high) == (0, 1)


def summary_metrics(frame: pd.DataFrame) -> list[str]:
    """The frame's columns that are declared to belong in a summary. One that another needs comes first."""
    shown = {name: metric for name in frame if not is_setting(name) and (metric := metric_of(frame, name)).in_summary}
    return sorted(shown, key=lambda name: (shown[name].needs is not None, name))


def measured_metrics(configs: pd.DataFrame) -> pd.Series:
    """The metric that each configuration's environment judges learners by."""
    return "final_" + configs["measure"].where(configs["measure"].isin(["steps", "accuracy"]), "return")


def own_metrics(configs: pd.DataFrame) -> pd.Series:
    """What each configuration is ranked by: the `measure` of its environment, as a rule.

    Where all the configurations of an environment declare one `ranking_metric`, that is used. A learner that walks
    at random declares one, because its steps say nothing about it. Those of exploit episodes do, so a protocol that
    scores them sets the algorithm's choice aside.
    """
    exploits = configs["protocol"] != "continuous" if "protocol" in configs else [False] * len(configs)
    names = [
        (None if is_exploited else each.algorithm.ranking_metric) or each.env.ranking_metric or ""
        for each, is_exploited in zip(declared_by_row(configs), exploits, strict=True)
    ]
    declared = pd.Series(names, index=configs.index, dtype="str")
    agreed = (declared != "") & (declared.groupby(configs["env"]).transform("nunique") == 1)
    return measured_metrics(configs).mask(agreed, declared)


def curve_of(metric: str) -> str:
    return metric.removeprefix("final_")


def check_metric(runs: pd.DataFrame, metric: str) -> None:
    known = [name for name in runs.select_dtypes("number") if name != "seed" and not is_setting(name)]
    if metric not in known:
        raise InputError(f"The runs have no metric '{metric}'; {suggest(metric, known)}")


def check_runs(runs: pd.DataFrame) -> None:
    if not {"config_id", "seed"} <= set(runs) or runs.duplicated(["config_id", "seed"]).any():
        raise InputError("The frame needs a seed column, and must hold each run (config_id and seed) only once")


def is_setting(column: str) -> bool:
    return column in OPTIONS or column.split(".")[0] in _GROUPS
