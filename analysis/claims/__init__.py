"""A study's claims beside its runs."""

import warnings

import pandas as pd

from ..frames.results import KEY, Results
from ..stats.summary import samples_of
from .evidence import Evidence
from .judging import claims_table, judge
from .outputs import write_outputs

__all__ = ["arm_runs", "judge_claims", "write_claims"]


def arm_runs(results: Results, metric: str | None = None) -> pd.DataFrame:
    """The runs that the figures of a study's arms come from, without those that tuned them or are an earlier study's.

    Args:
        results: An open folder, from `lcs study` or `lcs reproduce`.
        metric: What `value` holds. By default, the study's metric, or else each task's own.

    Returns:
        Rows of `results.runs`, after their `arm`, `task`, `search` and `value`. An arm's mean is that of `value`. If it
        is tuned, it is the mean of the means of its searches, which count from 1. Otherwise `search` is 0.

    Raises:
        InputError: The folder holds no study, or its runs have no such metric.
    """
    evidence = Evidence.of(results)
    if metric:
        samples_of(evidence.results, metric)  # which refuses an unknown one
    values = [
        evidence.values(scored, metric or cell.metric).assign(
            arm=cell.arm, task=cell.task, search=number if cell.repeats else 0, config_id=scored.config_id
        )
        for cell in evidence.record.cells
        for number, scored in enumerate(cell.scored, 1)
    ]
    first = pd.concat(values)[["arm", "task", "search", "value", *KEY]]
    return first.merge(evidence.results.runs, on=KEY, suffixes=("", "_metric"))


def judge_claims(results: Results) -> pd.DataFrame:
    """A row for each claim of the folder's latest study.

    Args:
        results: An open folder, from `lcs study` or `lcs reproduce`.

    Returns:
        The claim and its source, the `published` figure, `ours` with its interval, the `rule`, the `verdict` and a
        `note`, which says why a claim is not tested.

    Raises:
        InputError: The folder holds no study.
    """
    evidence = Evidence.of(results)
    return claims_table(evidence, judge(evidence))


def write_claims(results: Results) -> pd.DataFrame:
    """Write claims.csv, arms.csv and the study's outputs in the folder.

    Args:
        results: An open folder, from `lcs study` or `lcs reproduce`.

    Returns:
        The table of `judge_claims`.

    Raises:
        InputError: The folder holds no study, or a file cannot be written.
    """
    evidence = Evidence.of(results)
    judged = judge(evidence)
    for trouble in write_outputs(evidence, judged):
        warnings.warn(trouble, stacklevel=2)
    return claims_table(evidence, judged)
