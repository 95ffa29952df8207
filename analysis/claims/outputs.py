"""The files of a study: arms.csv, claims.csv, path.csv, and the tables and figures that it names for a paper."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

import pandas as pd
from matplotlib.figure import Figure

from lcs_core import InputError
from lcs_core.store.files.filesystem import refuse_link, write_file

from ..export import markup
from ..export.tables import csv_bytes
from ..figures.style import render
from ..frames.reading import number, percent, some, span
from ..numerics.intervals import LEVEL
from . import drawings
from .evidence import Evidence, about_marks
from .judging import Judged, claims_table, claims_to_show
from .record import Output, recording_stages
from .tables import arms_table, path_table

TABLES = ("arms", "claims", "path")
FIGURES = ("arms", "path", "curves", "moves")

_SUFFIXES = {"table": (".csv", ".md", ".tex"), "figure": (".pdf", ".png", ".svg")}
_MAX_COLUMNS = 6
_FOLDERS = {"table": "tables", "figure": "figures"}


def files_of(output: Output) -> list[PurePosixPath]:
    """Within the folder. A name without a suffix gets each that suits it."""
    name, folder, suffixes = PurePosixPath(output.name), _FOLDERS[output.kind], _SUFFIXES[output.kind]
    if not re.fullmatch(r"\w[\w.+-]{0,99}", output.name):
        raise InputError(f"it is written into {folder}/, so its name may have only letters, digits and . _ + -")
    if name.suffix and name.suffix not in suffixes:
        raise InputError(f"the name of a {output.kind} ends in {', '.join(suffixes)}, or has no suffix")
    return [PurePosixPath(folder, name.stem + suffix) for suffix in ([name.suffix] if name.suffix else suffixes)]


def write_outputs(evidence: Evidence, judged: Sequence[Judged]) -> list[str]:
    """Return why some figure could not be drawn, and which files are left from an earlier study."""
    folder, troubles = evidence.results.path, []
    write_file(folder / "arms.csv", csv_bytes(arms_table(evidence)))
    write_file(folder / "claims.csv", csv_bytes(claims_table(evidence, judged)))
    if evidence.record.paths or (folder / "path.csv").exists():  # an earlier study's would mislead
        write_file(folder / "path.csv", csv_bytes(path_table(evidence)))
    earlier = (each.stage.details["record"]["outputs"] for each in recording_stages(evidence.results.store))
    stale = {file for outputs in earlier for output in outputs for file in files_of(Output(**output))}
    for output in evidence.record.outputs:
        files = files_of(output)
        try:
            if output.kind == "table":
                contents = [_table(evidence, judged, output, file.suffix) for file in files]
            else:
                figure = draw(evidence, output)
                contents = [render(figure, file.suffix) for file in files]
        except InputError as error:
            troubles.append(f"The output {output.name} was not written: {error}")
            continue
        refuse_link(folder / _FOLDERS[output.kind])
        for file, content in zip(files, contents, strict=True):
            write_file(folder / str(file), content)
        stale -= set(files)
    if left := [str(file) for file in sorted(stale) if (folder / str(file)).exists()]:
        troubles.append(f"An earlier study left {some(left)} in {folder}, which this one has not brought up to date")
    return troubles


def draw(evidence: Evidence, output: Output) -> Figure:
    if output.shows == "arms":
        return drawings.draw_arms(evidence, output.cells, output.metric)
    if output.shows == "curves":
        return drawings.draw_curves(evidence, output.cells, output.curves)
    return (drawings.draw_path if output.shows == "path" else drawings.draw_moves)(evidence, output.cells)


def _table(evidence: Evidence, judged: Sequence[Judged], output: Output, suffix: str) -> bytes:
    intervals = f"In brackets are {percent(LEVEL)} intervals."
    if output.shows == "claims":
        own = [each for each in judged if all(side.cell in output.cells for part in each.claim.parts for side in part)]
        table = claims_to_show(evidence, own)
        text = table[["claim", "verdict", "of", "metric"]]
        text = text.assign(claimed=table["published"], ours=with_intervals(table, "ours"))
        words, notes = 4, [intervals]
        if any(len(each.claim.parts) > 1 and each.claim.tasks == "each" for each in own):
            notes.append("A claim about each of several tasks has the figure of that in which it holds least.")
    elif output.shows == "path":
        table = path_table(evidence, output.cells)
        gains = table.assign(low=table["gain_low"], high=table["gain_high"], marks="")
        text = table[["env", "change"]].assign(mean=with_intervals(table), difference=with_intervals(gains, "gain"))
        words, notes = 2, [f"Each row keeps the changes above it. {intervals}"]
    else:
        table = arms_table(evidence, output.cells, output.metric)
        text = table.assign(text=with_intervals(table)).pivot(index="arm", columns="task", values="text")
        text = text.loc[table["arm"].unique(), table["task"].unique()].fillna("")
        text = (text.T if len(text.columns) > _MAX_COLUMNS else text).reset_index()
        about = f"{' or '.join(table['metric'].unique())}: {drawings.about_intervals(table)}"
        words, notes = 1, [about]
    if suffix == ".csv":
        return csv_bytes(table)
    notes += about_marks(table["marks"])
    return markup.plain_table(text, words, notes, markup.MARKDOWN if suffix == ".md" else markup.LATEX)


def with_intervals(table: pd.DataFrame, column: str = "mean") -> list[str]:
    """As text, with their `marks`."""
    spans, are_wide = map(span, table["low"], table["high"]), table["low"] < table["high"]
    rows = zip(table[column], table["marks"], spans, are_wide, strict=True)
    return [f"{number(value)}{marks}" + (f" ({ends})" if is_wide else "") for value, marks, ends, is_wide in rows]
