"""lcs unpack"""

import shlex
from argparse import ArgumentParser, Namespace

from lcs_core.errors import count
from lcs_core.paths import user_path
from lcs_core.store.reader import Store

from ...folders.unpacking import unpack
from ...terminal.display import note, say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a result folder")
    parser.add_argument("into", metavar="NEW", help="a new or empty folder")


def main(arguments: Namespace) -> bool:
    for folder, files, commands in unpack(Store(arguments.folder), user_path(arguments.into)):
        note(f"Wrote {count(files, 'file')} in {folder}. To make the runs again:")
        for line in (shlex.join(["cd", str(folder.absolute())]), *commands):
            say(line)
    return True
