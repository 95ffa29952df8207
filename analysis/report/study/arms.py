"""What a study's page says of its arms: what each is, its mean, its searches' winners, and what it learnt."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

import pandas as pd

from lcs_core import InputError

from ...claims.drawings import MAX_PANELS
from ...claims.evidence import Evidence, about_marks
from ...claims.record import Cell, Side
from ...claims.tables import arms_table
from ...stats.confusion import has_confusion
from ..analysis import Analysis
from ..confusion import confusion_tables
from ..methods import unusual_settings
from ..parts import Column, Section, Table, Text, figures, filtered, first_rows, interval, marked, words
from ..rules import blocks_of, rules_of


def arms_section(evidence: Evidence) -> Section:
    return Section("Arms", [_settings(evidence), _means(evidence), *_winners(evidence)])


def _settings(evidence: Evidence) -> Table:
    arms: dict[str, list[Cell]] = {}
    for cell in (cell for cell in evidence.record.cells if cell.scored):
        arms.setdefault(cell.arm, []).append(cell)
    ids = ([each.config_id for cell in cells for each in cell.scored] for cells in arms.values())
    spaces = [{key: text for cell in cells for key, text in cell.space.items()} for cells in arms.values()]
    fixed = [
        [f"{key}: {values}" for key, values in settings.items() if key not in space]
        for settings, space in zip(unusual_settings(evidence.results, ids), spaces, strict=True)
    ]
    shared = [text for text in fixed[0] if all(text in own for own in fixed)]
    rows = [shared, *([text for text in own if text not in shared] for own in fixed)]
    columns = [Column("arm", ["(all)", *arms]), Column("settings", ["\n".join(own) for own in rows], role="code")]
    if any(spaces):
        searched = ["\n".join(f"{key}: {text}" for key, text in space.items()) for space in spaces]
        columns.append(Column("searched", ["", *searched], role="code"))
    return Table("Settings", "All others are at their defaults.", columns)


def _means(evidence: Evidence) -> Table:
    rows, cut = first_rows(arms_table(evidence))
    references = pd.DataFrame([evidence.references(Side(*side)) for side in rows["metric"].items()])
    columns = [filtered(name, rows[name]) for name in ("arm", "task")]
    columns += [words("metric", rows["metric"]), marked("mean", rows), interval(rows)]
    columns += [figures(title, references[title]) for title in references]
    columns += [words(name, rows[name]) for name in ("n", "unit")]
    if rows["note"].any():
        columns.append(words("note", rows["note"]).minor())
    return Table("Means", " ".join(about_marks(rows["marks"])) + cut, columns)


def _winners(evidence: Evidence) -> Iterator[Table]:
    cells = [cell for cell in evidence.record.cells if cell.repeats]
    winners = [
        {"arm": cell.arm, "task": cell.task, "search": number, **scored.setting}
        for cell in cells
        for number, scored in enumerate(cell.scored, 1)
    ]
    if not winners:
        return
    rows, cut = first_rows(pd.DataFrame(winners))
    columns = [filtered(name, rows[name]) for name in rows.columns[:2]]
    columns += [words(name.removeprefix("algorithm."), rows[name]) for name in rows.columns[2:]]
    edges = Counter(key.removeprefix("algorithm.") for cell in cells for each in cell.scored for key in each.edges)
    if edges:
        found = ", ".join(f"{key} in {number}" for key, number in edges.most_common())
        cut += f" Of the {len(winners)} winners, these lie at an end of their range, which may be too narrow: {found}."
    yield Table("Winners", f"The setting that each search chose.{cut}", columns)


def learnt_section(evidence: Evidence) -> Section:
    """The confusion matrices and rules that the runs have kept. A tuned arm has those of its first search's winner."""
    section, results = Section("What was learnt"), evidence.results
    kept = results.configs.set_index("config_id")["record.population"].astype(bool) | has_confusion(results.outcomes)
    cells = [cell for cell in evidence.record.cells if cell.scored and kept[cell.scored[0].config_id]]
    for cell in cells[:MAX_PANELS]:
        with suppress(InputError):  # no run has a value
            analysis = Analysis(evidence.runs_of(cell.scored[:1]), cell.metric, {})
            whose = f"the winner of {cell.arm}'s first search" if cell.repeats else cell.arm
            analysis.names = pd.Series(whose, analysis.design.ids)
            name = f"{cell.arm} in {cell.task}"
            section.blocks += [table._replace(title=name) for table in confusion_tables(analysis, analysis.summary)]
            for found in rules_of(analysis, analysis.summary):
                section.blocks += blocks_of(found._replace(name=f"Rules of {name}"))
    if section.blocks and len(cells) > MAX_PANELS:
        section.blocks.append(Text(f"These are the first {MAX_PANELS} of {len(cells):,} arms on their tasks.", "note"))
    return section
