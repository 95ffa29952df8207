"""Each claim of a study beside what its runs say, with a verdict."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd
import scipy

from ..frames.reading import percent, some
from ..numerics.intervals import LEVEL
from .evidence import Evidence, estimate, marks_of, over_tasks
from .record import Claim, Side
from .verdicts import DIFFERS, NOT_TESTED, REPRODUCED, UNDECIDED, Estimate, prediction, verdict_of, verdicts_of

_FIGURES = ("ours", "low", "high", "ten_run_low", "ten_run_high")
_COLUMNS = ("id", "source", "claim", "published", *_FIGURES, "n", "truncated", "rule", "verdict", "note", "config_ids")


class Judged(NamedTuple):
    """`of_tasks` has an estimate for each of the claim's parts. `shown` is their mean, or the one that holds least."""

    claim: Claim
    of_tasks: Sequence[Estimate]
    shown: Estimate | None
    verdict: str
    note: str


def judge(evidence: Evidence) -> list[Judged]:
    claims = evidence.record.claims
    of_tasks = {claim.id: [estimate(*map(evidence.units, part)) for part in claim.parts] for claim in claims}
    obstacles = {claim.id: next(_obstacles(claim, evidence), "") for claim in claims}
    tested = of_tasks | {
        claim.id: [over_tasks([list(map(evidence.units, part)) for part in claim.parts])]
        for claim in claims
        if claim.tasks == "mean" and claim.parts
    }
    judged = []
    families: dict[str, list[tuple[Claim, Sequence[Estimate]]]] = {}
    for claim in claims:
        if claim.parts and not obstacles[claim.id]:
            families.setdefault(claim.family, []).append((claim, tested[claim.id]))
    verdicts = {name: verdict for family in families.values() for name, verdict in verdicts_of(family).items()}
    for claim in claims:
        estimates = tested[claim.id]
        shown = min(estimates, key=lambda each: room_in(claim, each), default=None)
        if obstacles[claim.id]:
            verdict, remarks = NOT_TESTED, [obstacles[claim.id]]
        elif claim.exact is not None:
            verdict, remarks = verdict_of(claim, [_certain(claim.exact)], LEVEL), []
        else:
            verdict = verdicts[claim.id]
            remarks = [*_remarks(claim, estimates, verdict, len(families[claim.family]), evidence)]
        cause = claim.note or ("No cause is known." if verdict == DIFFERS and claim.source else "")
        judged.append(Judged(claim, of_tasks[claim.id], shown, verdict, " ".join([*remarks, cause]).strip()))
    return judged


def claims_table(evidence: Evidence, judged: Sequence[Judged]) -> pd.DataFrame:
    rows = []
    for claim, _, shown, verdict, note in judged:
        row: dict[str, Any] = {"id": claim.id, "source": claim.source, "claim": claim.says, "rule": claim.rule}
        row |= {"published": claim.published, "verdict": verdict, "note": note, "ours": claim.exact}
        if shown and shown.n:
            sides = sides_of(claim)
            ids = (each.config_id for side in sides for each in evidence.record.cells[side.cell].scored)
            row |= dict(zip(("low", "high"), shown.interval(LEVEL), strict=True))
            row |= {"ours": shown.value, "n": shown.n, "config_ids": " ".join(dict.fromkeys(ids))}
            row["truncated"] = sum(evidence.units(side).truncated for side in sides)
            if claim.rule == "value" and claim.of_runs:
                row["ten_run_low"], row["ten_run_high"] = prediction(claim, shown)
        rows.append(row)
    kinds = dict.fromkeys(_FIGURES, "float64") | {"n": "Int64", "truncated": "Int64", "config_ids": "str"}
    return pd.DataFrame(rows, columns=_COLUMNS).astype(kinds)


def sides_of(claim: Claim) -> list[Side]:
    return list(dict.fromkeys(side for part in claim.parts for side in part))


def claims_to_show(evidence: Evidence, judged: Sequence[Judged]) -> pd.DataFrame:
    """`claims_table`, with what each figure is `of`, its `metric`, and its `marks`."""
    sides = [sides_of(each.claim) for each in judged]
    return claims_table(evidence, judged).assign(
        of=[subject_of(each.claim, evidence) for each in judged],
        metric=[", ".join(dict.fromkeys(side.metric for side in own)) for own in sides],
        marks=[marks_of(*map(evidence.units, own)) for own in sides],
    )


def subject_of(claim: Claim, evidence: Evidence) -> str:
    """Whose mean, or whose minus whose. Sides are also named by the task and the metric, where those differ."""
    cells = evidence.record.cells
    names = [(cells[side.cell].arm, cells[side.cell].task, side.metric) for part in claim.parts[:1] for side in part]
    shown = [0, *(place for place in (1, 2) if len({name[place] for name in names}) > 1)]
    return " − ".join(" ".join(name[place] for place in shown) for name in names)


def _certain(value: float) -> Estimate:
    return Estimate(value, lambda _: (value, value), 1, 0)


def room_in(claim: Claim, found: Estimate) -> float:
    """How far inside the claimed range its interval ends."""
    low, high = (found.value if math.isnan(end) else end for end in found.interval(LEVEL))
    below = math.inf if claim.lowest is None else low - claim.lowest
    return min(below, math.inf if claim.highest is None else claim.highest - high)


def _obstacles(claim: Claim, evidence: Evidence) -> Iterator[str]:
    """Why it gets no verdict."""
    if claim.untested:
        yield claim.untested
    for side in sides_of(claim):
        if lack := evidence.units(side).lack:
            yield f"{_name(side, evidence)}: {lack}"
    for part in claim.parts:
        units = [evidence.units(side) for side in part]
        leaders = range(len(part))
        if claim.rule == "direction" and (better := evidence.metric(part[0]).better):
            found = estimate(*units)
            first = int((found.value < 0) != (better == "less"))
            # On the side that is behind, a mean that flatters does no harm, unless it hides the claimed margin.
            if abs(found.value) > abs(claim.lowest or claim.highest or 0):
                leaders = range(first, first + 1)
            if units[first].shortfall > units[1 - first].shortfall:
                needs = evidence.metric(part[first]).needs
                yield f"{_name(part[first], evidence)} leads only in what is left, since it is behind in {needs}."
        for index in (index for index in leaders if not units[index].is_solved):
            yield f"{_name(part[index], evidence)} mostly did not solve the task, so its mean flatters it."


def _remarks(
    claim: Claim, estimates: Sequence[Estimate], verdict: str, among: int, evidence: Evidence
) -> Iterator[str]:
    shown = min(estimates, key=lambda each: room_in(claim, each))
    if len(estimates) > 1:
        weakest = evidence.record.cells[claim.parts[estimates.index(shown)][0].cell].task
        yield f"It is claimed of {len(estimates)} tasks. The figures are those of {weakest}, where it holds least."
    if verdict == UNDECIDED:
        if any(math.isnan(each.interval(LEVEL)[0]) for each in estimates):
            yield "There are too few runs, searches or tasks for an interval. Equal values need 10."
        elif (alone := verdict_of(claim, estimates, LEVEL)) != UNDECIDED:
            outcome = "be reproduced" if alone == REPRODUCED else "differ"
            yield f"By its {percent(LEVEL)} interval alone it would {outcome}, but not as one of {among} claims."
        elif claim.rule == "value" and claim.lowest == claim.highest and not claim.of_runs:
            yield "No interval fits inside a single number: give a tolerance."
    if claim.precision and evidence.record.is_complete:
        widest = max(high - low for low, high in (each.interval(LEVEL) for each in estimates))
        if not widest <= claim.precision:
            is_tuned = any(evidence.record.cells[side.cell].repeats for side in sides_of(claim))
            limit = "tuning.repeats" if is_tuned else "max_seeds"
            tasks = ", or add tasks" if claim.tasks == "mean" else ""
            yield f"Its interval is wider than {claim.precision:g}. Raise {limit}{tasks}."
    if claim.rule == "direction" and verdict == DIFFERS:
        low, high = shown.interval(LEVEL)
        is_opposite = high < 0 if claim.highest is None else low > 0
        yield "We find the opposite." if is_opposite else "No such gap shows."
    if claim.rule == "direction" and verdict != REPRODUCED and claim.of_runs and shown.spread:
        sign = 1 if claim.highest is None else -1
        chance = scipy.special.ndtr(sign * shown.value * math.sqrt(claim.of_runs) / shown.spread)
        yield f"Two means of {claim.of_runs} runs fall in the claimed order {chance:.0%} of the time."
    if bounded := [_name(side, evidence) for side in sides_of(claim) if evidence.units(side).cut_short]:
        yield f"Truncation may flatter the mean of {some(bounded)}."


def _name(side: Side, evidence: Evidence) -> str:
    cell = evidence.record.cells[side.cell]
    return f"{cell.arm} on {cell.task}"
