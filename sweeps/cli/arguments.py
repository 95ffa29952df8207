"""The command `lcs`: arguments in, exit status out."""

import argparse
import importlib
import os
import re
import sys
from collections.abc import Sequence
from typing import NoReturn

from ..outcome import SweepError
from ..worker import own_process

OK, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130
VERIFY_SAMPLE = 100
COMPACT_GRACE = 3600

_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d\d?)?"
_COMMANDS = {
    "run": "Run what the result folder lacks, then print the summary",
    "search": "Look for the best setting in intervals and lists, and score it beside the defaults",
    "plan": "Print the configurations, and the runs stored and to do; run nothing",
    "status": "Count a folder's done, failed and missing runs, and show the errors",
    "resume": "Finish the plans that a folder holds, and recompute its damaged shards",
    "report": "Write DIR/report.html and DIR/figures/",
    "export": "Write a table of runs, results, curves or rules, or one figure for a paper",
    "verify": "Replay stored runs, and compare them bit for bit",
    "trace": "Show one episode of a stored run, step by step",
    "merge": "Join folders, without duplicates",
    "compact": "Rewrite a folder's many small files as few, and drop repeats and leftovers",
    "unpack": "Write the files that a folder's commands read, and print those commands",
    "reproduce": "Run both papers' experiments, and judge their claims",
    "list": "List the algorithms, environments and experiments, with their parameters",
    "show": "Draw a map, with its exact figures",
    "check": "Test a plug-in against its contract",
}
_IN_FOLDERS = ("status", "resume", "verify", "merge", "compact", "unpack")  # the subpackage that has their files
_WITHOUT_FRAMES = ("plan", "status", "verify", "merge", "compact", "unpack")  # they use Arrow, and no pandas
_IN_PLACE_OF_HYDRAS = {
    ("--cfg", "-c", "--resolve", "--package"): "`lcs plan` prints the configurations, and runs nothing",
    ("--config-path", "-cp"): "name your folder with --config-dir",
    ("--config-name", "-cn"): "choose a file of your folder's experiment/ with experiment=NAME",
    ("--info", "--hydra-help"): "`lcs list` has the options and their parameters",
}
_EXAMPLE = """example:
  lcs run algorithm.tau=0,0.1,0.4 env=woods1,woods7 seeds=30 out=results/tax

exit status: 0 all well; 1 a run failed or a replay differed; 2 bad input; 130 interrupted"""


def main(argv: Sequence[str] | None = None) -> int:
    """Without `argv`, this is the program `lcs`, which has the process to itself."""
    arguments = _read_arguments(sys.argv[1:] if argv is None else list(argv))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no use is made of them, and idle ones spin
    try:
        if argv is None:
            _claim_process(arguments)
        from lcs_core import InputError

        from ..terminal.display import note

        try:
            # Only the command that was asked for is imported. Its `main` says whether all is well.
            package = f"{__package__}.folders" if arguments.command in _IN_FOLDERS else __package__
            command = importlib.import_module(f".{arguments.command}", package)
            status = OK if command.main(arguments) else FAILED
            sys.stdout.flush()
            return status
        except BrokenPipeError:  # as under `lcs list | head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return FAILED
        except (InputError, SweepError, OSError) as error:
            note(f"Error: {error}")
            return BAD_INPUT if isinstance(error, InputError) else FAILED
    except KeyboardInterrupt:
        return INTERRUPTED


def _claim_process(arguments: argparse.Namespace) -> None:
    own_process.claim()
    if arguments.command in _WITHOUT_FRAMES or (arguments.command == "run" and arguments.quiet):
        own_process.keep_pandas_out_of_arrow()


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """argparse quotes the arguments that it refuses, and a URL among them may hold a password."""
        from ..terminal.display import plain

        super().error(plain(message))


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib import metadata

        print(f"lcs-sweeps {metadata.version('lcs-sweeps')}")
        parser.exit()


def _read_arguments(argv: list[str]) -> argparse.Namespace:
    """In two steps, because argparse cannot mix flags among the overrides of a subcommand."""
    listing = "\n".join(f"  {name:<10} {purpose}" for name, purpose in _COMMANDS.items())
    top = _Parser(
        prog="lcs",
        usage="lcs COMMAND [ARGUMENTS]",
        description=f"Sweeps of learning classifier systems. `lcs COMMAND --help` says more.\n\ncommands:\n{listing}",
        epilog=_EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    top.add_argument("--version", action=_Version, nargs=0, help="show program's version number and exit")
    top.add_argument("command", choices=_COMMANDS, metavar="COMMAND", help=argparse.SUPPRESS)
    command = top.parse_args(argv[:1] or ["--help"]).command
    parser = _parser_of(command)
    for flags, advice in _IN_PLACE_OF_HYDRAS.items():
        for flag in set(flags) & {word.partition("=")[0] for word in argv[1:]}:
            parser.error(f"{flag} is a flag of Hydra's own programs. Here, {advice}")
    return parser.parse_intermixed_args(argv[1:], argparse.Namespace(command=command))


def _parser_of(command: str) -> argparse.ArgumentParser:
    parser = _Parser(prog=f"lcs {command}", description=_COMMANDS[command] + ".", allow_abbrev=False)
    add = parser.add_argument
    if command in ("status", "resume", "report", "export", "verify", "trace", "compact"):
        add("folder", metavar="DIR", help="a result folder, or s3://BUCKET/PREFIX")
    if command in ("run", "search", "plan", "reproduce"):
        add("overrides", nargs="*", metavar="KEY=VALUE", help="Hydra overrides; commas sweep. `lcs list` has the keys")
        add("-m", "--multirun", action="store_true", help="accepted, and not needed")
    if command == "resume":
        add("overrides", nargs="*", metavar="KEY=VALUE", help="cluster settings, share=I/N, and plan=ID for one plan")
    if command == "verify":
        add("overrides", nargs="*", metavar="KEY=VALUE", help="cluster settings, such as cluster=local")
    if command in ("run", "search", "resume", "reproduce", "verify"):
        add("-q", "--quiet", action="store_true", help="print no progress and no tables")
    if command in ("run", "search", "resume", "verify", "trace"):
        add("--trust", action="store_true", help="run the plug-ins that the folder names, even if they are not yours")
    if command == "resume":  # how a SLURM job inherits the trust of the command that submitted it
        add("--trusted", action="append", default=[], help=argparse.SUPPRESS)
    if command == "report":
        add("--baseline", action="append", default=[], metavar="KEY=VALUE", help="what to compare with; repeatable")
        add("--metric", help="the column to judge by, in place of the environment's own measure")
    elif command == "export":
        _add_export_arguments(parser)
    elif command == "verify":
        add("--sample", type=_positive, default=VERIFY_SAMPLE, metavar="N", help="runs to replay (%(default)s)")
        add("--all", action="store_true", help="replay every run")
    elif command == "trace":
        add("settings", nargs="*", metavar="KEY=VALUE", help="what picks one configuration, or its config_id")
        add("--seed", type=int, metavar="S", help="the run's seed (its first)")
        add("--at", type=_positive, metavar="EPISODE", help="the episode's number, from 1 (the last)")
        add("--exploit", action="store_true", help="count exploit episodes, and show one of those")
        add("--steps", type=_positive, default=50, metavar="N", help="the most steps to show (%(default)s)")
        add("--rules", type=_positive, default=8, metavar="N", help="the most rules to show per step (%(default)s)")
    elif command == "merge":
        add("out", metavar="OUT", help="a new folder, or a result folder to add to")
        add("folders", nargs="+", metavar="DIR", help="result folders, which stay as they are")
    elif command == "compact":
        purpose = "keep uncommitted files this long, unless their writer is known to have ended (%(default)s)"
        add("--grace", type=_whole, default=COMPACT_GRACE, metavar="SECONDS", help=purpose)
    elif command == "unpack":
        add("folder", metavar="DIR", help="a result folder")
        add("into", metavar="NEW", help="a new or empty folder")
    elif command == "list":
        add("name", nargs="?", metavar="NAME", help="only this group or option, such as env or zcs")
    elif command == "show":
        add("what", metavar="ENV_OR_FILE", help="an environment's name, or a map file")
        add("overrides", nargs="*", metavar="KEY=VALUE", help="such as env.slip=0.1")
        add("--memoryless", action="store_true", help="also search for the best policy without memory")
    elif command == "check":
        add("targets", nargs="+", metavar="TARGET", help="algorithm=NAME, env=NAME or module.Class, with parameters")
    if command not in ("unpack", "status", "trace", "report", "export", "merge", "compact"):
        add("-cd", "--config-dir", metavar="DIR", help="a folder with your own algorithm/, env/ or experiment/ files")
    return parser


def _add_export_arguments(parser: argparse.ArgumentParser) -> None:
    add, what = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("file", metavar="FILE", help=".csv or .parquet; the summary or tasks also as .md or .tex; .pdf, .svg or .png")
    what("--summary", action="store_true", help="a row per configuration")
    what("--table", metavar="NAME", help="runs (the default), summary, tasks (by methods), curves or rules")
    kinds = "curves, sensitivity, heat-map, scatter, importance, forest, moves, progress, scores, profiles or ranks"
    what("--figure", metavar="KIND", help=kinds)
    add("--select", action="append", default=[], metavar="KEY=VALUES", help="only these configurations; repeatable")
    add("--metric", help="the column to judge by, in place of the environment's own measure")
    add = parser.add_argument_group("options of a figure").add_argument
    add("--of", action="append", metavar="NAME", help="a setting along an axis, or a curve; repeatable")
    add("--baseline", action="append", metavar="KEY=VALUE", help="what a forest plot compares with; repeatable")
    add("--width", type=_inches, metavar="LENGTH", help="such as 3.3in, 84mm, 8.4cm or 240pt")
    add("--height", type=_inches, metavar="LENGTH")
    add("--font-size", type=float, metavar="POINTS")
    add(
        "--label",
        action="append",
        type=_renaming,
        metavar="OLD=NEW",
        help="rename a line, title, axis or cell; repeatable",
    )
    add("--xlim", type=_limits, metavar="LOW,HIGH", help="either may be empty")
    add("--ylim", type=_limits, metavar="LOW,HIGH")


def _inches(text: str) -> float:
    per_inch = {"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72.27}  # TeX's point, in which it gives \columnwidth
    if not (found := re.fullmatch(r"(\d+\.?\d*) ?(in|cm|mm|pt)", text)):
        raise argparse.ArgumentTypeError(f"must be a number with a unit, such as 3.3in, 84mm or 240pt, not '{text}'")
    return float(found[1]) / per_inch[found[2]]


def _renaming(text: str) -> tuple[str, str]:
    old, _, new = text.rpartition("=")
    if not old:
        raise argparse.ArgumentTypeError(f"must be OLD=NEW, not '{text}'")
    return old, new


def _limits(text: str) -> tuple[float | None, ...]:
    if not re.fullmatch(rf"({_NUMBER})?,({_NUMBER})?", text.replace(" ", "")):
        raise argparse.ArgumentTypeError(f"must be LOW,HIGH, such as 0,20 or ,20, not '{text}'")
    return tuple(float(end) if end.strip() else None for end in text.split(","))


def _whole(text: str) -> int:
    if not text.isdecimal() or len(text) > 12:
        raise argparse.ArgumentTypeError(f"must be a whole number from 0 up, not '{text}'")
    return int(text)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 up, not '{text}'")
    return int(text)
