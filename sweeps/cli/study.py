"""lcs study."""

from argparse import ArgumentParser, Namespace

from ..studies.study import run_study
from . import flags


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME_OR_FILE", help="a study that `lcs list` shows, or a YAML file")
    flags.add_request(parser)
    flags.add_quiet(parser)
    flags.add_trust(parser)


def main(arguments: Namespace) -> bool:
    """A claim that differs is a finding, and no failure."""
    return not run_study(
        arguments.name, arguments.overrides, arguments.config_dir, arguments.quiet, arguments.trust
    ).failed
