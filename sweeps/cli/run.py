"""lcs run."""

from argparse import ArgumentParser, Namespace

from ..scheduling.sweep import run_sweep
from . import flags


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_request(parser)
    flags.add_quiet(parser)
    flags.add_trust(parser)


def main(arguments: Namespace) -> bool:
    return not run_sweep(arguments.overrides, arguments.config_dir, arguments.quiet, arguments.trust).failed
