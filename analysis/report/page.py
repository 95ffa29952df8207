"""One HTML page that needs no other file and no network, and its figures as files beside it."""

import base64
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import jinja2
import pandas as pd
import pyarrow as pa
from plotly.offline import get_plotlyjs

from lcs_core import InputError
from lcs_core.store.files.filesystem import write_file
from lcs_core.store.files.locations import Place
from lcs_core.store.table_schemas import RUNS

from ..figures.drawing import Drawing, write_drawings
from ..frames.results import KEY, Results
from . import methods
from .parts import Explorer, Section, Table, Text, slug_of

_FORMATS = ("png", "pdf", "svg")
_COST = [*KEY, "cpu_s"]


def check_formats(formats: Sequence[str]) -> None:
    for name in sorted(set(formats) - set(_FORMATS)):
        raise InputError(f"A figure's format is one of {', '.join(_FORMATS)}, not '{name}'")


def write_page(
    results: Results,
    title: str,
    opening: Section,
    sections: Iterable[Section],
    formats: Sequence[str] = (),
    *,
    of_a_study: bool = False,
) -> Place:
    """Write the folder's report.html, which ends with the methods and the provenance.

    Args:
        results: The runs that it is about.
        title: Its heading.
        opening: What stands in the first screen, before the contents.
        sections: The rest.
        formats: Those in which figures/ has each figure, besides SVG.
        of_a_study: The runs are those that score its arms, whose sections give their settings.
    """
    body = [opening, *(section for section in sections if section.blocks)]
    about_the_runs, bibtex = methods.about_the_runs(results)
    paragraph = " ".join(dict.fromkeys([about_the_runs, *(text for section in body for text in section.methods)]))
    citations = [Text(bibtex, "code")] if bibtex else []
    settings = [] if of_a_study else [methods.settings_table(results)]
    body.append(Section("Methods", [Text(paragraph), *settings, *citations]))

    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__), autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    taken: set[str] = set()
    contents = [(section.title, slug_of(section.title), list(_blocks(section, taken))) for section in body]
    drawings = [block for *_, blocks in contents for kind, _, block in blocks if kind == "figure"]
    svgs = write_drawings(drawings, results.path, formats)
    explores = any(isinstance(block, Explorer) for section in body for block in section.blocks)
    pieces = pages.get_template("report.html").generate(
        title=title,
        counts=results.configs[["planned", "ok"]].sum(),
        configurations=len(results.configs),
        revisions=[name for name in results.design.axes if name.endswith("_revision")],
        sections=contents,
        svgs={name: base64.b64encode(svg).decode() for name, svg in svgs.items()},
        plotly=get_plotlyjs() if explores else "",
        cpu_s=results.outcomes["cpu_s"].sum(),
        others=_cpu_of_other_runs(results) if of_a_study else [],
        commands=results.commands,
        provenance=[{key: _text(value) for key, value in record.items()} for record in results.provenance],
    )
    path = results.path / "report.html"
    write_file(path, b"".join(piece.encode(errors="backslashreplace") for piece in pieces))
    return path


def _cpu_of_other_runs(results: Results) -> pd.Series:
    stored = pa.concat_tables([RUNS.empty_table().select(_COST), *(rows for _, rows in results.store.read_runs(_COST))])
    runs = stored.to_pandas().drop_duplicates(KEY).set_index(KEY)
    return runs["cpu_s"][~runs.index.isin(results.outcomes.set_index(KEY).index)]


def _blocks(section: Section, taken: set[str]) -> Iterator[tuple[str, str, Any]]:
    """Each one's kind, its anchor, and itself. A figure's anchor names its files too."""

    def unique(name: str) -> str:
        found = next(each for n in range(1, len(taken) + 2) if (each := name if n == 1 else f"{name}-{n}") not in taken)
        taken.add(found)
        return found

    for block in section.blocks:
        if isinstance(block, Drawing):
            name = unique(block.name)
            yield "figure", name, block._replace(name=name)
        elif isinstance(block, Table):
            yield "table", unique(f"{slug_of(section.title)}-{block.slug}"), block
        else:
            yield "explorer" if isinstance(block, Explorer) else "text", "", block


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_text(part)}" for name, part in value.items())
    return value if isinstance(value, str) else "none" if value is None else json.dumps(value)
