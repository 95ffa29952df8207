"""lcs export."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from lcs_analysis import load
from lcs_analysis.export import export
from lcs_core import InputError

from ..terminal.display import say
from . import flags

_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d\d?)?"
_OF_FIGURES = ("of", "baseline", "width", "height", "font_size", "xlim", "ylim")


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_folder(parser)
    add, what = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("file", metavar="FILE", help=".csv or .parquet; the summary or tasks also as .md or .tex; .pdf, .svg or .png")
    what("--summary", action="store_true", help="a row per configuration")
    what("--table", metavar="NAME", help="runs (the default), summary, tasks (by methods), curves or rules")
    what("--figure", metavar="KIND", help="such as curves, heat-map or forest; the error for any other lists them all")
    add("--select", action="append", default=[], metavar="KEY=VALUES", help="only these configurations; repeatable")
    flags.add_metric(parser)
    add = parser.add_argument_group("options of a figure").add_argument
    add("--of", action="append", metavar="NAME", help="a setting along an axis, or a curve; repeatable")
    add("--baseline", action="append", metavar="KEY=VALUE", help="what a forest plot compares with; repeatable")
    add("--width", type=_inches, metavar="LENGTH", help="such as 3.3in, 84mm, 8.4cm or 240pt")
    add("--height", type=_inches, metavar="LENGTH")
    add("--font-size", type=float, metavar="POINTS")
    add(
        "--label",
        action="append",
        type=_renaming,
        metavar="OLD=NEW",
        help="rename a line, title, axis or cell; repeatable",
    )
    add("--xlim", type=_limits, metavar="LOW,HIGH", help="either may be empty")
    add("--ylim", type=_limits, metavar="LOW,HIGH")


def main(arguments: Namespace) -> bool:
    options = {name: value for name in _OF_FIGURES if (value := getattr(arguments, name)) is not None}
    shared = {"select": arguments.select, "metric": arguments.metric, "labels": dict(arguments.label or ())}
    if arguments.figure:
        from lcs_analysis.report import write_figure  # which loads Matplotlib

        write_figure(load(arguments.folder), arguments.figure, arguments.file, **shared, **options)
    elif options:
        raise InputError(f"--{next(iter(options)).replace('_', '-')} is for a figure. Name one, as in --figure curves")
    else:
        export(load(arguments.folder), arguments.file, arguments.summary, table=arguments.table, **shared)
    say(f"Wrote {arguments.file}")
    return True


def _inches(text: str) -> float:
    per_inch = {"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72.27}  # TeX's point, in which it gives \columnwidth
    if not (found := re.fullmatch(r"(\d+\.?\d*) ?(in|cm|mm|pt)", text)):
        raise ArgumentTypeError(f"must be a number with a unit, such as 3.3in, 84mm or 240pt, not '{text}'")
    return float(found[1]) / per_inch[found[2]]


def _renaming(text: str) -> tuple[str, str]:
    old, _, new = text.rpartition("=")
    if not old:
        raise ArgumentTypeError(f"must be OLD=NEW, not '{text}'")
    return old, new


def _limits(text: str) -> tuple[float | None, ...]:
    if not re.fullmatch(rf"({_NUMBER})?,({_NUMBER})?", text.replace(" ", "")):
        raise ArgumentTypeError(f"must be LOW,HIGH, such as 0,20 or ,20, not '{text}'")
    return tuple(float(end) if end.strip() else None for end in text.split(","))
