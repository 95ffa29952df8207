"""lcs reproduce."""

from argparse import ArgumentParser, Namespace

from ..config.catalog import Catalog
from ..studies.study import run_study
from . import flags


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_request(parser)
    flags.add_quiet(parser)


def main(arguments: Namespace) -> bool:
    name = Catalog(arguments.config_dir).built_in("study", "reproduce")
    return not run_study(name, arguments.overrides, arguments.config_dir, arguments.quiet, trust=False).failed
