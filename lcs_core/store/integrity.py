"""What can be wrong with a folder, short of a run that replays differently."""

import shlex
from collections.abc import Iterator, Mapping

import pyarrow as pa

from ..errors import count
from .reader import DamagedFile, Store
from .schema import MARKER, Component, Planned
from .stored_runs import StoredRuns


def problems(store: Store, stored_runs: StoredRuns, planned: Mapping[str, Planned]) -> Iterator[str]:
    yield from map(str, stored_runs.damaged)
    needed = {name for config in planned.values() for part in config.components for name in part.assets}
    for name in sorted(needed.union(*(plan.metadata.get("sources", {}).values() for plan in store.plans()))):
        try:
            store.asset(name)
        except DamagedFile as damage:
            yield str(damage)
    yield from filter(
        None, [unplanned(store, stored_runs, planned), conflicts(store) if stored_runs.repeated else None]
    )


def unplanned(store: Store, stored_runs: StoredRuns, planned: Mapping[str, Planned]) -> str | None:
    """`planned` must have been read after the runs, since a sweep writes its plan first."""
    ids = sorted({*stored_runs.seeds, *(config_id for config_id, _ in stored_runs.errors)} - planned.keys())
    if not ids:
        return None
    return (
        f"{store.path} has runs of {count(len(ids), 'configuration')}, such as {ids[0]}, whose file in plans/ is gone. "
        "Giving the command that made them again restores it."
    )


def conflicts(store: Store) -> str | None:
    """Of two different successes of one run, neither can be preferred."""
    shards = store.read_runs(["config_id", "seed", "digest"], damaged=[])
    if not (tables := [table for shard, table in shards if not shard.holds_failures]):
        return None
    runs = pa.concat_tables(tables).group_by(["config_id", "seed"]).aggregate([("digest", "count_distinct")])
    differing = runs.filter(runs["digest_count_distinct"].to_numpy() > 1)
    if not len(differing):
        return None
    first = differing.sort_by([("config_id", "ascending"), ("seed", "ascending")]).slice(0, 1).to_pylist()[0]
    return conflict(store.path, first["config_id"], first["seed"])


def conflict(folder: object, config_id: str, seed: int) -> str:
    return (
        f"{folder} holds different results for seed {seed} of the configuration {config_id}, as when folders from "
        "different engines are copied over each other. Keep such folders apart."
    )


def remarks(store: Store, stored_runs: StoredRuns) -> Iterator[str]:
    """What does no harm here, but may mislead other programs."""
    if stored_runs.repeated:
        yield (
            f"{store.path} has {count(stored_runs.repeated, 'run')} twice, as when two commands did the same work. "
            f"lcs counts each once, but a plain reader does not. `lcs compact {shlex.quote(str(store.path))}` drops "
            "the repeats."
        )
    for stray in store.strays():
        yield f"{stray} is not a file of ours. lcs passes over it, but pandas.read_parquet would not."
    if store.lacks_marker:
        yield f"{store.path / MARKER} is missing. The next command that writes there, such as lcs resume, restores it."


def abandoned(stored_runs: StoredRuns, planned: Mapping[str, Planned]) -> set[str]:
    """Configurations that failed under a plug-in that has been edited since. Nobody is waiting for those runs."""
    revisions: dict[str, dict[str, None]] = {}
    for part in (part for config in planned.values() for part in config.components if not part.is_built_in):
        for subject, revision in _revisions(part):
            revisions.setdefault(subject, {})[revision] = None
    latest = {subject: list(known)[-1] for subject, known in revisions.items()}
    return {
        config_id
        for config_id in {config_id for config_id, _ in stored_runs.errors} & planned.keys()
        for part in planned[config_id].components
        if any(latest.get(subject, revision) != revision for subject, revision in _revisions(part))
    }


def _revisions(part: Component) -> list[tuple[str, str]]:
    """That of a target's code, and that of the files which these arguments name."""
    return [
        (part.target, part.code_revision),
        (f"{part.target} {sorted(part.parameters.items())}", str(part.named_files)),
    ]
