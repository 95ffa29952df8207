"""lcs merge"""

from argparse import ArgumentParser, Namespace

from lcs_core.errors import count

from ...folders.merging import merge
from ...terminal.display import note, say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", metavar="OUT", help="a new folder, or a result folder to add to")
    parser.add_argument("folders", nargs="+", metavar="DIR", help="result folders, which stay as they are")


def main(arguments: Namespace) -> bool:
    merged = merge(arguments.out, arguments.folders)
    say(f"{merged.path} has {count(merged.runs, 'run')}. {count(merged.duplicates, 'duplicate')} left out.")
    if merged.engines > 1:
        note(f"Warning: {merged.engines} sets of engine and libraries computed these runs. Check them with lcs verify.")
    return True
