"""lcs search."""

from argparse import ArgumentParser, Namespace

from ..searching.search import run_search
from . import flags


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_request(parser)
    flags.add_quiet(parser)
    flags.add_trust(parser)


def main(arguments: Namespace) -> bool:
    """Settings that fail are among the things that a search finds out. Only a failure in the final scoring is one."""
    return not run_search(arguments.overrides, arguments.config_dir, arguments.quiet, arguments.trust).failed
