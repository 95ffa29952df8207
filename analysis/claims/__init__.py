"""A study's claims beside its runs."""

import warnings

import pandas as pd

from ..frames.results import Results
from .evidence import Evidence
from .judging import claims_table, judge
from .outputs import write_outputs

__all__ = ["judge_claims", "write_claims"]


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
