"""lcs report."""

from argparse import ArgumentParser, Namespace

from lcs_analysis import load
from lcs_analysis.report import write_report

from ..terminal.display import say
from . import flags


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_folder(parser)
    parser.add_argument(
        "--baseline", action="append", default=[], metavar="KEY=VALUE", help="what to compare with; repeatable"
    )
    flags.add_metric(parser)
    parser.add_argument("--formats", default="png,pdf", help="those of DIR/figures/; svg alone is quickest")


def main(arguments: Namespace) -> bool:
    formats = arguments.formats.lower().split(",")
    say(f"Wrote {write_report(load(arguments.folder), arguments.baseline, arguments.metric, formats=formats)}")
    return True
