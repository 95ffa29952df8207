"""Each claim of the two papers beside what a folder's runs say, with a verdict."""

import pandas as pd

from lcs_core.store.files.filesystem import write_file

from ..export.tables import csv_bytes
from ..frames.results import Results
from . import published
from .evidence import Evidence, NotTested
from .paper_figures import paper_figures
from .verdicts import NOT_TESTED

FILE = "claims.csv"

_FIGURES = ("ours", "low", "high", "ten_run_low", "ten_run_high")
_COLUMNS = ("id", "source", "claim", "published", *_FIGURES, "n", "truncated", "rule", "verdict", "note", "config_ids")


def judge_claims(results: Results) -> pd.DataFrame:
    """A row per claim. One whose experiment the folder does not hold in full is "not tested", and its note says why.

    Args:
        results: An open folder, such as that of `lcs reproduce`.

    Returns:
        The claim and its source, the `published` figure, `ours` with its interval, the `rule`, the `verdict` and a
        `note`.
    """
    evidence, rows = Evidence(results), []
    for claim in published.claims():
        try:
            found = claim.test.judge(evidence)
            note = f"{found.get('note', '')} {claim.note}".strip()
        except NotTested as reason:
            found, note = {"verdict": NOT_TESTED}, str(reason)
        stated = claim._asdict() | {"published": claim.test.published, "rule": claim.test.rule}
        rows.append(stated | found | {"note": note})
    kinds = dict.fromkeys(_FIGURES, "float64") | {"n": "Int64", "truncated": "Int64", "config_ids": "str"}
    return pd.DataFrame(rows, columns=_COLUMNS).astype(kinds)


def write_claims(results: Results) -> pd.DataFrame:
    """Write claims.csv and the papers' figures in the folder.

    Args:
        results: An open folder.

    Returns:
        The table of `judge_claims`.

    Raises:
        InputError: A file cannot be written.
    """
    claims = judge_claims(results)
    write_file(results.path / FILE, csv_bytes(claims))
    for drawing in paper_figures(results):
        drawing.write(results.path)
    return claims
