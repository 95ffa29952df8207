"""A study's page: the question, the verdicts and the arms; then the ablation path, and each claim's evidence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

import pandas as pd

from lcs_core import InputError
from lcs_core.errors import count

from ...claims import drawings
from ...claims.evidence import Evidence, about_marks
from ...claims.judging import Judged, claims_to_show, judge, room_in, sides_of, subject_of
from ...claims.outputs import draw
from ...claims.tables import arms_table, path_table
from ...claims.verdicts import DIFFERS, NOT_TESTED, REPRODUCED, UNDECIDED, VERDICTS
from ...figures import for_paper
from ...figures.drawing import Drawing, file_name
from ...figures.study import plot_claim
from ...frames.reading import percent, text_of
from ...numerics.intervals import LEVEL
from ..parts import (
    FIGURE_WIDTH,
    Block,
    Column,
    Section,
    Table,
    Text,
    figures,
    first_rows,
    interval,
    marked,
    slug_of,
    verdicts,
    words,
)
from .arms import arms_section, learnt_section

_CLAIMS_BEFORE_THE_FIGURE = 10
_MAX_EVIDENCE_ROWS = 12
_ORDER = (DIFFERS, UNDECIDED, REPRODUCED, NOT_TESTED)


def study_sections(evidence: Evidence) -> list[Section]:
    judged = judge(evidence)
    with for_paper(FIGURE_WIDTH):
        proofs = Section("Evidence", [block for each in judged for block in _evidence(evidence, each)])
        opening, paths = _opening(evidence, judged), _path(evidence)
        arms, learnt = arms_section(evidence), learnt_section(evidence)
    return [opening, arms, paths, _outputs(evidence), learnt, proofs]


def verdict_counts(judged: Sequence[Judged]) -> str:
    counts = Counter(each.verdict for each in judged)
    found = ", ".join(f"{counts[name]:,} {name}" for name in VERDICTS if counts[name])
    return f"Of {count(len(judged), 'claim')}: {found.replace('differs', 'differ') if counts[DIFFERS] > 1 else found}."


def _opening(evidence: Evidence, judged: Sequence[Judged]) -> Section:
    record, section = evidence.record, Section("", methods=[*_methods(evidence, judged)])
    if not record.is_complete:
        section.blocks.append(Text("This study is unfinished. lcs resume goes on with it.", "warning"))
    tasks: dict[str, list[int]] = {}
    for index, cell in enumerate(record.cells):
        tasks.setdefault(cell.task, []).append(index)
    drawn: list[Block] = []
    for task, cells in tasks.items() if len(tasks) <= drawings.MAX_PANELS else [("all", [*range(len(record.cells))])]:
        with suppress(InputError):
            drawn.append(Drawing(file_name("arms", task), "", drawings.draw_arms(evidence, cells)))
    if judged:
        section.blocks.append(Text(verdict_counts(judged), "lead"))
        table = _claims(evidence, judged)
        drawn.insert(0 if len(judged) <= _CLAIMS_BEFORE_THE_FIGURE else len(drawn), table)
    section.blocks += [*drawn, *(Text(note, "note") for note in record.notes)]
    section.blocks += [Text(f"{warning}.", "warning") for warning in record.warnings]
    return section


def _anchor(judged: Judged) -> str:
    return f"evidence-{slug_of(judged.claim.id)}"


def _claims(evidence: Evidence, judged: Sequence[Judged]) -> Table:
    if len(judged) > _CLAIMS_BEFORE_THE_FIGURE:
        judged = sorted(judged, key=lambda each: _ORDER.index(each.verdict))
    rows = claims_to_show(evidence, judged)
    links = [_anchor(each) if each.claim.parts else "" for each in judged]
    columns = [words("claim", rows["claim"])._replace(links=links), verdicts("verdict", rows["verdict"])]
    columns += [words("of", rows["of"]), words("metric", rows["metric"]).minor()]
    columns += [words("claimed", rows["published"]), marked("ours", rows), interval(rows)]
    columns += [words(name, rows[name]).minor() for name in ("source",) if rows[name].any()]
    # A claim with evidence has its note there.
    notes = rows["note"].where([not link for link in links], "")
    return Table(
        "Claims", " ".join(about_marks(rows["marks"])), [*columns, *([words("note", notes)] if notes.any() else [])]
    )


def _methods(evidence: Evidence, judged: Sequence[Judged]) -> Iterator[str]:
    record = evidence.record
    if repeats := sorted({cell.repeats for cell in record.cells} - {0}):
        searches = sorted({cell.method for cell in record.cells if cell.repeats})
        yield (
            f"Each tuned arm was searched independently {' or '.join(map(str, repeats))} times, with up to "
            f"{record.tuning_runs:,} runs for each task and the method {' or '.join(searches)}. Each winner was "
            "scored on seeds of its own that chose nothing, and the search was the unit of that arm's intervals."
        )
    if arms_table(evidence)["low"].notna().any():
        yield f"Means and differences have Student's {percent(LEVEL)} intervals, lengthened where runs are skewed."
    if any(evidence.units(side).overlap for each in judged for side in sides_of(each.claim)):
        yield "Where runs share data, variances have Nadeau and Bengio's correction."
    if any(each.claim.precision for each in judged):
        yield "Seeds were added in steps, up to a limit, by the widths of the intervals and not by the verdicts."
    tested = Counter(each.claim.family for each in judged if each.claim.parts and each.verdict != NOT_TESTED)
    if tested:
        yield "A claim was reproduced if its interval lay inside the claimed range, and differed if it lay outside."
    if max(tested.values(), default=0) > 1:
        sizes = " and for ".join(map(str, tested.values()))
        yield f"For that, intervals were widened by Holm's method for {sizes} claims."


def _path(evidence: Evidence) -> Section:
    section, record = Section("Ablation path"), evidence.record
    if not (rows := path_table(evidence)).empty:
        starts: dict[str, list[int]] = {}
        for path in record.paths:
            cells = (record.cells[path.start], record.cells[path.end])
            ends = [f"the winner of {cell.arm}'s first search" if cell.repeats else cell.arm for cell in cells]
            starts.setdefault(f"From {ends[0]} to {ends[1]}, by the most helpful change first.", []).append(path.start)
        for caption, own in starts.items():
            for start in own[: drawings.MAX_PANELS]:
                with suppress(InputError):
                    name = file_name("path", record.cells[start].task)
                    section.blocks.append(Drawing(name, caption, drawings.draw_path(evidence, [start])))
        gains = rows.assign(low=rows["gain_low"], high=rows["gain_high"])
        columns = [words("task", rows["env"]), words("change", rows["change"]), marked("mean", rows)]
        columns += [interval(rows), figures("difference", rows["gain"]), interval(gains, "its")]
        columns += [words("note", rows["note"])] if rows["note"].any() else []
        notes = ["A difference is from the row above, seed by seed.", *about_marks(rows["marks"])]
        section.blocks.append(Table("Steps", " ".join(notes), columns))
        section.methods.append("Each step of an ablation path was chosen on seeds of its own, and scored on others.")
    return section


def _outputs(evidence: Evidence) -> Section:
    section = Section("Figures")
    for output in evidence.record.outputs:
        if output.kind == "figure" and output.shows in ("curves", "moves"):
            with suppress(InputError):
                section.blocks.append(Drawing(file_name("shown", output.name), output.name, draw(evidence, output)))
    return section


def _evidence(evidence: Evidence, judged: Judged) -> Iterator[Block]:
    claim, cells = judged.claim, evidence.record.cells
    if not claim.parts:
        return
    sides = sides_of(claim)
    rows, cut = first_rows(pd.concat([arms_table(evidence, [side.cell], side.metric) for side in sides]))
    columns: list[Column] = [words(name, rows[name]) for name in ("arm", "task", "metric")]
    columns += [marked("mean", rows), interval(rows), words("n", rows["n"]), words("unit", rows["unit"])]
    columns.append(words("config_id", rows["config_ids"]).minor())
    says = f"{claim.says.rstrip('.')}{f' ({claim.source})' if claim.source else ''}: {judged.verdict}."
    yield Table(claim.id, " ".join([f"{says} {judged.note}{cut}".strip(), *about_marks(rows["marks"])]), columns)

    names = [cells[part[0].cell].task for part in claim.parts]
    found = list(zip(names, judged.of_tasks, strict=True))
    if len(found) > _MAX_EVIDENCE_ROWS:  # those in which it holds least
        found = sorted(found, key=lambda each: room_in(claim, each[1]))[:_MAX_EVIDENCE_ROWS]
    if claim.tasks == "mean" and judged.shown:
        found = [(f"the mean of {count(len(names), 'task')}", judged.shown)]
    points = [(name, each.value, *each.interval(LEVEL)) for name, each in found if each.n]
    if points and claim.rule != "none":
        note = f"{subject_of(claim, evidence)}, with the {percent(LEVEL)} interval."
        if claim.tasks == "each" and len(names) > _MAX_EVIDENCE_ROWS:
            note += f" These are the {len(points)} of {len(names)} tasks in which it holds least."
        if claim.rule == "value" and claim.of_runs:
            note += f" The claimed figure is a mean of {text_of(claim.of_runs)} runs, whose luck is allowed for."
        table = pd.DataFrame(points, columns=["name", "mean", "low", "high"]).assign(marks="")
        figure = plot_claim(table, (claim.lowest, claim.highest), evidence.metric(sides[0]).title, note)
        yield Drawing(file_name("claim", claim.id), "", figure)
