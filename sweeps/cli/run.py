"""lcs run."""

from argparse import Namespace

from ..scheduling.sweep import run_sweep


def main(arguments: Namespace) -> bool:
    return not run_sweep(arguments.overrides, arguments.config_dir, arguments.quiet, arguments.trust).failed
