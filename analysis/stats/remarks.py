"""What a reader of a summary must be told, in the same words in the terminal, in the report and as a warning."""

import warnings

import pandas as pd

from lcs_core.errors import count
from lcs_core.spaces import FULL_REWARD

from ..frames import swept_settings as sweep
from ..frames.metrics import bounds_of, is_cost, is_directed
from ..frames.reading import number

UNSOUND = {"failed": "failed", "undefined": "have no value", "cut_short": "were cut short"}

_MAX_NAMED = 3
_SUSPECT_ACCURACY = 0.01


def about_the_metric(frame: pd.DataFrame, metric: str, values: pd.Series, is_told: bool = False) -> list[str]:
    """Doubts about what the `values` mean. `is_told` says that the caller was given the direction."""
    found = []
    if not is_told and not is_directed(frame, metric):
        assumed = "less" if is_cost(frame, metric) else "more"
        found.append(
            f"No component declares whether less or more {metric} is better, so {assumed} is assumed. "
            "Declare it with lcs_core.Metric, or give lower_is_better in Python."
        )
    low, high = bounds_of(frame, metric)
    greatest = values.groupby(frame["env"]).max() if "env" in frame else pd.Series([values.max()])
    is_outside = values.min() < low or values.max() > high
    if metric.endswith("_accuracy") and (is_outside or greatest.between(0, _SUSPECT_ACCURACY, "right").any()):
        found.append(
            f"{metric} is the mean reward over {FULL_REWARD:g}, and here it looks as if a right answer earned another "
            f'reward. Pay {FULL_REWARD:g} for a right answer and 0 for a wrong one, or set measure = "return".'
        )
    return found


def warn_about_the_metric(frame: pd.DataFrame, metric: str, values: pd.Series, is_told: bool) -> None:
    for doubt in about_the_metric(frame, metric, values, is_told):
        warnings.warn(doubt, stacklevel=3)


def remarks(summary: pd.DataFrame) -> list[str]:
    """Whole sentences about a table of `summarize`."""
    found = [
        doubt for metric, rows in summary.groupby("metric") for doubt in about_the_metric(rows, metric, rows["mean"])
    ]
    return found + _unsound(summary) + _ties(summary) + protocol_remarks(summary) + _without_interval(summary)


def _unsound(summary: pd.DataFrame) -> list[str]:
    found = []
    if cut := int(summary["cut_short"].sum()):
        found.append(
            f"Truncated episodes flatter {count(cut, 'run')} (cut short), which can make a mean look better than it is."
        )
    contested = summary[_tasks(summary).duplicated(keep=False)]
    is_unsound = contested[[*UNSOUND, "missing"]].any(axis="columns")
    if is_unsound.any():
        found.append(
            "A configuration with failed, undefined, cut-short or missing runs ranks after those without, "
            "whatever its mean."
        )
    if len(leaders := contested[is_unsound & (contested["rank"] == 1)]):
        found.append(f"Every configuration has such runs in {some(leaders['env'])}, so none is shown to be the best.")
    return found


def _ties(summary: pd.DataFrame) -> list[str]:
    tied = summary[(summary["rank"] == 1) & (summary["tied"] > 0) & (summary["n"] > 0)]
    firsts = tied[~_tasks(tied).duplicated()]
    places = [f"{row.env} ({row.tied + 1:,} at {number(row.mean)})" for row in firsts.itertuples()]
    return [f"Configurations are tied for the first place in {some(pd.Series(places))}."] if places else []


def protocol_remarks(summary: pd.DataFrame) -> list[str]:
    if "protocol" not in summary:
        return []
    mixed = summary[summary.groupby(_tasks(summary))["protocol"].transform("nunique") > 1]
    sentence = (
        f"In {some(mixed['env'])}, configurations are scored under different protocols ({some(mixed['protocol'])}). "
        "A score without exploration is not like one with it."
    )
    return [sentence] * (not mixed.empty)


def _without_interval(summary: pd.DataFrame) -> list[str]:
    reasons = sorted(set(summary.loc[summary["n"] > 0, "no_interval"]) - {""})
    wording = {"fewer than 2 runs": "there is only one run"}
    return [f"No interval is given where {', or '.join(wording.get(each, each) for each in reasons)}."] * bool(reasons)


def _tasks(summary: pd.DataFrame) -> pd.Series:
    return sweep.group_numbers(summary, sweep.task_columns(summary))


def some(names: pd.Series, between: str = ", ") -> str:
    """The first few, and a count of the rest."""
    distinct = names.unique().tolist()
    rest = f" and {len(distinct) - _MAX_NAMED:,} more" if len(distinct) > _MAX_NAMED else ""
    return between.join(distinct[:_MAX_NAMED]) + rest
