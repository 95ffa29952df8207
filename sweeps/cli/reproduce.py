"""lcs reproduce."""

from argparse import ArgumentParser, Namespace

from lcs_analysis import load
from lcs_analysis.claims import write_claims
from lcs_analysis.report import write_report
from lcs_core import InputError
from lcs_core.store.shares import WHOLE

from ..scheduling import sweep
from ..terminal.display import say, show_table
from . import flags


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_request(parser)
    flags.add_quiet(parser)


def main(arguments: Namespace) -> bool:
    overrides, config_dir = arguments.overrides, arguments.config_dir
    if any(override.lstrip("+~").partition("=")[0] == "experiment" for override in overrides):
        raise InputError("lcs reproduce runs the papers' experiments. For another, use lcs run experiment=NAME")
    plan, invocation = sweep.prepare(["experiment=reproduce", *overrides], config_dir)
    if plan.share != WHOLE:
        raise InputError(
            "The claims need every run. Compute each share with lcs run experiment=reproduce share=I/N, and then give "
            "lcs reproduce the same settings without share"
        )
    invocation = invocation._replace(command=sweep.command_line("reproduce", overrides, config_dir))
    result = sweep.complete(plan, invocation, arguments.quiet)
    results = load(result)
    claims = write_claims(results)
    report = write_report(results)
    if not arguments.quiet:
        show_table(["claim", "verdict"], claims[["claim", "verdict"]].itertuples(index=False))
    say(f"\nWrote {result.path / 'claims.csv'} and {report}")
    return not result.failed
