"""lcs export."""

from argparse import Namespace

from lcs_analysis import load
from lcs_analysis.export import export
from lcs_core import InputError

from ..terminal.display import say

_OF_FIGURES = ("of", "baseline", "width", "height", "font_size", "xlim", "ylim")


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
