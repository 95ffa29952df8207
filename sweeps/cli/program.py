"""The command `lcs`: arguments in, exit status out."""

import argparse
import atexit
import gc
import importlib
import os
import sys
from collections.abc import Sequence
from importlib import metadata
from types import ModuleType
from typing import NoReturn

from ..outcome import SweepError

OK, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130

_COMMANDS = {
    "run": "Run what the result folder lacks, then print the summary",
    "search": "Look for the best setting in intervals and lists, and score it beside the defaults",
    "study": "Tune and score a study's arms, and judge its claims",
    "plan": "Print the configurations, the runs to do and their estimated time; store nothing",
    "summary": "Print a folder's table of results, by any metric, whether or not it is finished",
    "report": "Write DIR/report.html and DIR/figures/",
    "export": "Write a table of runs, results, curves or rules, or one figure for a paper",
    "trace": "Show one episode of a stored run, step by step",
    "census": "Count the rules in each niche of stored runs, over time and on the map",
    "reproduce": "Run both papers' experiments, and judge their claims",
    "list": "List the algorithms, environments and experiments, with their parameters",
    "show": "Draw a map, with its exact figures",
    "check": "Test a plug-in against its contract",
}
_FOLDER_COMMANDS = {
    "status": "Count a folder's done, failed and missing runs, and show the errors",
    "resume": "Finish the plans that a folder holds, and recompute its damaged shards",
    "verify": "Replay stored runs, and compare them bit for bit",
    "merge": "Join folders, without duplicates",
    "compact": "Rewrite a folder's many small files as few, and drop repeats and leftovers",
    "unpack": "Write the files that a folder's commands read, and print those commands",
}
_IN_PLACE_OF_HYDRAS = {
    ("--cfg", "-c", "--resolve", "--package"): "`lcs plan` prints the configurations",
    ("--config-path", "-cp"): "name your folder with --config-dir",
    ("--config-name", "-cn"): "choose a file of your folder's experiment/ with experiment=NAME",
    ("--info", "--hydra-help"): "`lcs list` has the options and their parameters",
}
_EXAMPLE = """example:
  lcs run algorithm.tau=0,0.1,0.4 env=woods1,woods7 seeds=30 out=results/tax

exit status: 0 all well; 1 a run failed or a replay differed; 2 bad input; 130 interrupted"""


def main(argv: Sequence[str] | None = None) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no use is made of them, and idle ones spin
    try:
        return _status_of(*(_start_own_process() if argv is None else _read_arguments(list(argv))))
    except KeyboardInterrupt:
        return INTERRUPTED


def _start_own_process() -> tuple[ModuleType, argparse.Namespace]:
    """A command's libraries never become garbage. To search them for it would take a fifth of a short command."""
    gc.disable()
    found = _read_arguments(sys.argv[1:])
    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)
    return found


def _status_of(command: ModuleType, arguments: argparse.Namespace) -> int:
    """A command's `main` says whether all is well."""
    from lcs_core import InputError

    from ..terminal.display import note

    try:
        status = OK if command.main(arguments) else FAILED
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # as under `lcs list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except (InputError, SweepError, OSError) as error:
        note(f"Error: {error}")
        return BAD_INPUT if isinstance(error, InputError) else FAILED


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """argparse quotes the arguments that it refuses, and a URL among them may hold a password."""
        from ..terminal.display import plain

        super().error(plain(message))


def _read_arguments(argv: list[str]) -> tuple[ModuleType, argparse.Namespace]:
    """In two steps, because argparse cannot mix flags among the overrides of a subcommand."""
    purposes = _COMMANDS | _FOLDER_COMMANDS
    listing = "\n".join(f"  {name:<10} {purpose}" for name, purpose in purposes.items())
    top = _Parser(
        prog="lcs",
        usage="lcs COMMAND [ARGUMENTS]",
        description=f"Sweeps of learning classifier systems. `lcs COMMAND --help` says more.\n\ncommands:\n{listing}",
        epilog=_EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    top.add_argument("--version", action="version", version=f"lcs-sweeps {metadata.version('lcs-sweeps')}")
    top.add_argument("command", choices=purposes, metavar="COMMAND", help=argparse.SUPPRESS)
    name = top.parse_args(argv[:1] or ["--help"]).command
    command = _module_of(name)
    parser = _Parser(prog=f"lcs {name}", description=f"{purposes[name]}.", allow_abbrev=False)
    command.add_arguments(parser)
    for flags, advice in _IN_PLACE_OF_HYDRAS.items():
        for flag in set(flags) & {word.partition("=")[0] for word in argv[1:]}:
            parser.error(f"{flag} is a flag of Hydra's own programs. Here, {advice}")
    return command, parser.parse_intermixed_args(argv[1:])


def _module_of(command: str) -> ModuleType:
    """Only the command that was asked for is imported."""
    package = f"{__package__}.folders" if command in _FOLDER_COMMANDS else __package__
    return importlib.import_module(f".{command}", package)
