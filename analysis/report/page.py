"""One HTML page that needs no other file and no network, and its figures as PNG, PDF and SVG."""

import base64
import contextlib
import dataclasses
import gc
import json
from collections.abc import Iterator, Sequence
from typing import Any

import jinja2
import pandas as pd
from plotly.offline import get_plotlyjs

from lcs_core import InputError
from lcs_core.store.files.filesystem import write_file
from lcs_core.store.files.locations import Place

from ..claims.judging import FILE
from ..figures import look
from ..figures.drawing import Drawing
from ..frames import swept_settings as sweep
from ..frames.metrics import check_metric
from ..frames.reading import rounded_texts
from ..frames.results import Results
from ..stats.comparisons import baselines
from ..stats.searches import searches_in, sweeps_in
from ..stats.selection import parse_baseline
from . import tables
from .across_tasks import Suite, across_tasks
from .analysis import Analysis
from .explorer import pens
from .methods import methods
from .names import Names
from .parts import Section
from .sections import analyses, claims_section, section_of

_PIXELS_PER_INCH = 104
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def write_report(results: Results, baseline: Sequence[str] = (), metric: str | None = None) -> Place:
    """Write report.html and figures/ in the folder.

    Args:
        results: An open folder.
        baseline: Settings such as "algorithm.tau=0.1". `stats.compare` says how they are used.
        metric: The column to judge by. By default, each environment's own.

    Returns:
        The path of the page.

    Raises:
        InputError: The folder is empty, has no such baseline or metric, or cannot be written.
    """
    configs, outcomes = results.configs, results.outcomes
    if configs.empty:
        raise InputError(f"{results.path} has no runs, and none are planned")
    wanted = parse_baseline(baseline)
    baselines(configs, wanted)
    if metric is not None:
        check_metric(outcomes, metric)

    sweeps, searches = sweeps_in(results), searches_in(results)
    owners = [(sweeps, Names(sweeps.configs, None))] if sweeps else []
    owners += [(search.results, Names(search.results.configs, search)) for search in searches]
    body: list[Section] = []
    names, places, metrics, file_names, has_suite = pd.Series(dtype="str"), dict[str, int](), [], set[str](), False
    for own, naming in owners:
        suite = None if naming.are_numbered(own.configs) else Suite.of(own, own.configs, metric, naming.methods)
        parts = list(analyses(own, wanted, metric, naming))
        own_names = pd.concat([analysis.names for analysis in parts])
        names, places, has_suite = names.combine_first(own_names), naming.places() | places, has_suite or bool(suite)
        metrics += [analysis.metric for analysis in parts]
        with look.changed(names=own_names.to_dict(), places=places), _old_objects_set_aside():
            sections = _sections(own, suite, parts, len(body), file_names)
            body += [_finished(section, results.path) for section in sections]
    paragraph, bibtex = methods(results, metrics, bool(searches), has_suite)

    axes, failed = sweep.swept(configs), outcomes[outcomes["status"] != "ok"]
    counts = {name: int(configs[name].sum()) for name in ("planned", "ok", "failed", "missing")}
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    pieces = pages.get_template("report.html").generate(
        name=results.path.resolve().name,
        configurations=len(configs),
        counts=counts,
        cpu_s=outcomes["cpu_s"].sum(),
        axes={name: _values(column) for name, column in axes.items() if column.nunique() > 1},
        revisions=[name for name in axes if name.endswith("_revision")],
        failures=tables.failures_table(failed, axes["env"] + ": " + names) if len(failed) else None,
        findings=[finding for section in body for finding in section.findings],
        sections=body,
        methods=paragraph,
        bibtex=bibtex,
        plotly=get_plotlyjs() if any(section.explorer for section in body) else "",
        pens=pens(places, [section.explorer for section in body if section.explorer]),
        commands=results.commands,
        provenance=[{key: _text(value) for key, value in record.items()} for record in results.provenance],
    )
    path = results.path / "report.html"
    write_file(path, b"".join(piece.encode(errors="backslashreplace") for piece in pieces))
    return path


@contextlib.contextmanager
def _old_objects_set_aside() -> Iterator[None]:
    """Figures and fonts make much cyclic garbage, and each collection would also walk through every loaded library."""
    if gc.get_freeze_count():  # the caller manages this
        yield
        return
    thresholds = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(max(thresholds[0], _OBJECTS_BETWEEN_COLLECTIONS))
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        gc.unfreeze()


def _sections(
    results: Results, suite: Suite | None, parts: list[Analysis], first: int, file_names: set[str]
) -> Iterator[Section]:
    if not first and (results.path / FILE).exists():
        yield claims_section(results)
    if suite:
        yield across_tasks(suite)
    for index in range(len(parts)):
        yield section_of(parts.pop(0), index, f"section-{first + index + 1}", file_names)  # which frees its frames


def _finished(section: Section, folder: Place) -> Section:
    """With its figures written, and in their place what the page shows of them. That frees their memory."""
    pictures: Any = [_picture(drawing, folder) for drawing in section.drawings]
    rules: Any = [
        each._asdict() | {"drawing": each.drawing and _picture(each.drawing, folder)} for each in section.rules
    ]
    return dataclasses.replace(section, drawings=pictures, rules=rules)


def _picture(drawing: Drawing, folder: Place) -> dict[str, Any]:
    files = {suffix[1:]: base64.b64encode(content).decode() for suffix, content in drawing.write(folder).items()}
    width = round(drawing.figure.get_figwidth() * _PIXELS_PER_INCH)
    return {"name": drawing.name, "caption": drawing.caption, "svg": files["svg"], "pdf": files["pdf"], "width": width}


def _values(column: Any) -> str:
    values = rounded_texts(pd.Series(sweep.levels(column), dtype=object)).tolist()
    return ", ".join(values if len(values) <= 12 else [*values[:6], "…", f"{values[-1]} ({len(values):,} values)"])


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_text(part)}" for name, part in value.items())
    return value if isinstance(value, str) else "none" if value is None else json.dumps(value)
