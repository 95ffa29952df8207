"""lcs compact. It only reads and copies: no code that a folder names is run."""

from argparse import ArgumentParser, Namespace

from lcs_core.errors import count
from lcs_core.store.compaction import compact
from lcs_core.store.reader import Store
from lcs_core.store.writer import Writer

from ... import interrupts
from ...stopping import stopped
from ...terminal.display import say
from .. import flags


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_folder(parser)
    purpose = "keep uncommitted files this long, unless their writer is known to have ended (%(default)s)"
    parser.add_argument("--grace", type=flags.whole, default=3600, metavar="SECONDS", help=purpose)


def main(arguments: Namespace) -> bool:
    """Rewrite many small shards as few, and drop repeats and leftovers."""
    store = Store(arguments.folder)
    with interrupts.handled(), Writer(store.folder, ["compact"]) as writer:
        try:
            done = compact(writer, arguments.grace)
        except OSError as error:
            raise stopped(error, store.path) from error
    say(
        f"{store.path} had {count(done.shards_before, 'shard')}, and has {done.shards_after:,}. "
        f"Dropped {count(done.repeats, 'repeated run')} and {count(done.leftovers, 'leftover file')}."
    )
    for parts in done.kept_apart:
        say(f"Its {parts:,} shares stay in separate files until all are finished, so that each can find its own runs.")
    if done.recent:
        say(
            f"Kept {count(done.recent, 'uncommitted file')} that a writer may still need. If nothing is writing to "
            "the folder, add --grace 0."
        )
    return True
