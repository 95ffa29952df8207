"""A study's arms and verdicts, for the terminal."""

from collections.abc import Sequence

from lcs_analysis.claims.evidence import Evidence, about_marks
from lcs_analysis.claims.judging import Judged, claims_to_show
from lcs_analysis.claims.outputs import with_intervals
from lcs_analysis.claims.tables import arms_table
from lcs_analysis.claims.verdicts import REPRODUCED
from lcs_analysis.frames.reading import percent
from lcs_analysis.numerics.intervals import LEVEL
from lcs_analysis.report.study.page import verdict_counts

from .display import say, show_table


def show_study(evidence: Evidence, judged: Sequence[Judged]) -> None:
    say(f"\n{evidence.record.question}\n")
    heading, arms = f"({percent(LEVEL)} interval)", arms_table(evidence)
    rows = zip(arms["arm"], arms["task"], arms["metric"], with_intervals(arms), arms["n"], arms["unit"], strict=True)
    show_table(["arm", "task", "metric", f"mean {heading}", "n", "of"], rows, len(arms), "arms.csv has them all.")
    marks = [*arms["marks"]]
    if judged:
        claims = claims_to_show(evidence, judged)
        marks += [*claims["marks"]]
        say()
        columns = (claims["id"], claims["of"], claims["published"], with_intervals(claims, "ours"), claims["verdict"])
        show_table(["claim", "of", "claimed", f"ours {heading}", "verdict"], zip(*columns, strict=True))
    for meaning in about_marks(marks):
        say(meaning)
    if judged:
        say(f"\n{verdict_counts(judged)}")
        for each in (each for each in judged if each.verdict != REPRODUCED and each.note):
            say(f"{each.claim.id}: {each.note}")
