"""lcs verify."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from typing import NamedTuple

from lcs_core import InputError
from lcs_core.errors import count
from lcs_core.store import integrity
from lcs_core.store.reader import DamagedFile, Store, StoredFile, despite_removals
from lcs_core.store.schema import Planned
from lcs_core.store.stored_runs import StoredRuns

from ... import interrupts, provenance
from ...backends import open_backend
from ...components.trust import Trust
from ...config.request import read_cluster
from ...scheduling import replay
from ...terminal.display import note, say
from .. import flags

_DIFFERENCES_SHOWN = 20


class _Survey(NamedTuple):
    """All that is read from the folder, before anything is printed or computed."""

    stored: int
    planned: dict[str, Planned]
    problems: list[str]
    left_out: Counter[str]  # the runs that cannot be replayed, by the reason
    shards: list[StoredFile]  # those that the sample is from
    expected: replay.Expectations


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_folder(parser)
    flags.add_overrides(parser, "cluster settings, such as cluster=local")
    parser.add_argument("--sample", type=flags.positive, default=100, metavar="N", help="runs to replay (%(default)s)")
    parser.add_argument("--all", action="store_true", help="replay every run")
    flags.add_config_dir(parser)
    flags.add_quiet(parser)
    flags.add_trust(parser)


def main(arguments: Namespace) -> bool:
    """Check every file, and replay a sample of the runs, or all. Return whether all is as it should be."""
    cluster, store = read_cluster(arguments.overrides, arguments.config_dir, "serial"), Store(arguments.folder)
    size = None if arguments.all else arguments.sample
    stored, planned, problems, left_out, shards, expected = despite_removals(lambda: _survey(store, size))
    for problem in problems:
        say(problem)
    for reason, runs in left_out.items():
        say(f"{count(runs, 'run')} cannot be replayed here: {reason}")
    if not expected:
        if problems or left_out:
            return False
        raise InputError(f"{store.path} has no successful run to replay")
    try:
        Trust(arguments.trust, arguments.config_dir).require({planned[config_id] for config_id, _ in expected}, store)
    except DamagedFile:  # a plug-in's source, which is among the problems
        return False

    engines = [provenance.engine_of(shard.metadata["provenance"]) for shard in shards]
    for changes in filter(None, dict.fromkeys(map(provenance.changes_from, engines))):
        note(f"This is not the engine that wrote the folder: here is {changes}")
    libraries = set().union(*(provenance.libraries_of(shard.metadata["provenance"]) for shard in shards))
    with (
        interrupts.handled(),
        open_backend(cluster, provenance.engine_of(provenance.describe("", libraries))) as backend,
    ):
        try:
            differences = replay.replay(store, planned, expected, backend, cluster.run_timeout, arguments.quiet)
        except DamagedFile:  # a map or a plug-in's source, which is among the problems
            return False
    for difference in differences[:_DIFFERENCES_SHOWN]:
        say(f"Differs: {difference}")
    verdict = f"{len(differences):,} differ" if differences else "all are identical, bit for bit"
    say(f"Replayed {len(expected):,} of {count(stored, 'run')}: {verdict}.")
    return not (differences or problems or left_out)


def _survey(store: Store, size: int | None) -> _Survey:
    stored_runs, planned = StoredRuns(store), store.planned()
    problems = list(integrity.problems(store, stored_runs, planned))
    obstacles = {config_id: replay.obstacle_to(planned[config_id]) for config_id in stored_runs.seeds.keys() & planned}
    left_out: Counter[str] = Counter()
    for config_id, reason in obstacles.items():
        if reason:
            left_out[reason] += len(stored_runs.seeds[config_id])
    possible = {config_id for config_id, reason in obstacles.items() if not reason}
    chosen = replay.sample(stored_runs.shards, possible, size)
    stored = sum(map(len, stored_runs.seeds.values()))
    return _Survey(stored, planned, problems, left_out, list(chosen), replay.stored_results(chosen))
