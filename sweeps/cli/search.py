"""lcs search."""

from argparse import Namespace

from ..searching.search import run_search


def main(arguments: Namespace) -> bool:
    """Settings that fail are among the things that a search finds out. Only a failure in the final scoring is one."""
    return not run_search(arguments.overrides, arguments.config_dir, arguments.quiet, arguments.trust).failed
