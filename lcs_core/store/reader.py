"""Reading a result folder's files, each checked against its checksum. Nothing that a folder names is imported."""

import dataclasses
import functools
import json
import os
import shlex
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import pyarrow as pa
import pyarrow.parquet as pq

from ..errors import InputError
from . import schema
from .earlier_formats import stage_from
from .files.filesystem import Files, open_files
from .files.locations import Location, Place
from .files.s3 import Url
from .schema import Planned
from .seeds import Seeds
from .shares import WHOLE, Share
from .stages import Stage
from .table_schemas import PLANS, TABLES

T = TypeVar("T")

_MOST_TRIES = 100


class Removed(FileNotFoundError):
    """A plan or a shard was removed after it was listed. That is no damage: other files hold its rows by then."""


class DamagedFile(InputError):
    """A file is missing, or is not what was written."""

    def __init__(self, file: Place, is_missing: bool, remedy: str) -> None:
        super().__init__(file, is_missing, remedy)
        self.file = file

    def __str__(self) -> str:
        file, is_missing, remedy = self.args
        return f"{file} is {'missing' if is_missing else 'damaged or was altered'}. {remedy}"


@dataclasses.dataclass(frozen=True)
class StoredFile:
    """A plan, or a shard of runs with its companions. Reading one that has been removed raises `Removed`."""

    files: Files
    table: str
    name: str
    _metadata: dict[str, Any] = dataclasses.field(default_factory=dict, compare=False, repr=False)

    @property
    def path(self) -> Place:
        return self.files.path / self.table / self.name

    @property
    def holds_failures(self) -> bool:
        return self.name.startswith("failed")

    @property
    def share(self) -> Share:
        """The share that all its runs are in."""
        named = self._name_parts
        return Share(int(named["share"]), int(named["parts"])) if named["share"] else WHOLE

    @functools.cached_property
    def _name_parts(self) -> dict[str, str]:
        match = schema.FILE_NAME.fullmatch(self.name)
        assert match
        return match.groupdict()

    @property
    def metadata(self) -> dict[str, Any]:
        """`provenance`, the time when it was `written`, and the `checksums` of the companions that it has."""
        if not self._metadata:
            self._open(self.table)
        return self._metadata

    def read(self, table: str | None = None, columns: Sequence[str] | None = None) -> pa.Table:
        """This file's own table, or a companion."""
        table = table or self.table
        if table != self.table and table not in self.metadata["checksums"]:
            return TABLES[table].empty_table().select(columns or TABLES[table].names)
        fields = pa.schema([TABLES[table].field(name) for name in columns or TABLES[table].names])
        found = self._open(table).read(fields.names, use_threads=False)
        for field in fields:
            if field.name not in found.column_names:  # the file is of an earlier format
                found = found.append_column(field, pa.nulls(len(found), field.type))
        # Parquet renames the inner fields of lists and maps, and the cast brings the names back.
        return found.select(fields.names).cast(fields)

    def check(self) -> None:
        for table in self.metadata["checksums"]:
            self.content(table)

    def content(self, table: str) -> bytes:
        name = f"{table}/{self.name}"
        expected = self._name_parts["checksum"] if table == self.table else self.metadata["checksums"][table]
        content = _read_if_there(self.files, name)
        # A shard's file in runs/ is removed before its companions.
        if content is None and (table == self.table or not self.files.exists(f"{self.table}/{self.name}")):
            raise Removed(f"{self.path} was removed while it was being read")
        if content is None or schema.checksum(content) != expected:
            remedy = (
                "Delete it, and give the command that made it again."
                if self.table == "plans"
                else f"`lcs resume {shlex.quote(str(self.files.path))}` sets this shard aside and recomputes just its "
                "runs."
            )
            raise DamagedFile(self.files.path / name, content is None, remedy)
        return content

    def _open(self, table: str) -> pq.ParquetFile:
        file = pq.ParquetFile(pa.BufferReader(self.content(table)), pre_buffer=False)
        if table == self.table and not self._metadata:
            self._metadata.update(json.loads(file.schema_arrow.metadata[schema.METADATA_KEY]))
        return file


@dataclasses.dataclass(frozen=True, eq=False)
class StoredStage:
    """A stage, and the file of its plan."""

    stage: Stage
    plan: StoredFile

    @functools.cached_property
    def configs(self) -> list[Planned]:
        """In the order in which they were planned."""
        return list(_configs_in(self.plan))


class Store:
    """A result folder in a format that this release knows."""

    def __init__(self, location: Location | Files) -> None:
        self.folder = open_files(location) if isinstance(location, str | os.PathLike | Url) else location
        self.path = self.folder.path
        self._plans: dict[str, StoredFile] = {}
        self._stages: dict[str, StoredStage] = {}
        try:
            marker = _read_if_there(self.folder, schema.MARKER)
        except (PermissionError, NotADirectoryError) as error:
            raise InputError(f"Cannot open {self.path}: {error.strerror}") from None
        self.lacks_marker = marker is None
        self.format = self._format_of_files() if marker is None else self._format_in(marker)
        if self.format > schema.FORMAT:
            raise InputError(
                f"{self.path} is in format {self.format}, which is newer than the format {schema.FORMAT} "
                "that this release reads. Upgrade lcs-sweeps to open it."
            )

    def _format_in(self, marker: bytes) -> int:
        try:
            return int(json.loads(marker)["format"])
        except (ValueError, KeyError, TypeError):
            raise InputError(
                f'{self.path / schema.MARKER} is damaged. It should state a format, as in {{"format": {schema.FORMAT}}}'
            ) from None

    def _format_of_files(self) -> int:
        """From format 2 on, a plan states its format too."""
        if not holds_results(self.folder):
            reason = f"it has no {schema.MARKER}" if self.folder.exists() else "it does not exist"
            raise InputError(f"{self.path} is not a result folder: {reason}")
        return max([schema.FORMAT, *(plan.metadata.get("format", 1) for plan in self.plans())])

    def files(self, table: str) -> list[StoredFile]:
        """By name. Other files in the folder are not ours, and are passed over."""
        names = self.folder.names(table)
        known = self._plans if table == "plans" else {}  # a study lists its hundreds of plans for each new one
        return [
            known.get(name) or StoredFile(self.folder, table, name)
            for name in names
            if schema.FILE_NAME.fullmatch(name)
        ]

    def shards(self) -> list[StoredFile]:
        """Listed twice: one listing can miss both a shard that is being replaced and the one that replaces it."""
        return sorted({*self.files("runs"), *self.files("runs")}, key=lambda shard: shard.name)

    def strays(self) -> list[Place]:
        """Files that `pandas.read_parquet` would take for shards, and that this reader does not."""
        return [
            self.path / table / name
            for table in TABLES
            for name in self.folder.names(table)
            if not name.startswith((".", "_")) and not schema.FILE_NAME.fullmatch(name)
        ]

    def plans(self, plan_id: str | None = None) -> list[StoredFile]:
        """Oldest first: all, or those that have this id."""
        found: list[tuple[Any, str, StoredFile]] = []
        for _ in range(2):  # a plan that is removed meanwhile has an older twin, which the second listing shows
            listed, found = self.files("plans"), []
            for plan in (self._plans.setdefault(plan.name, plan) for plan in listed):
                with suppress(Removed):
                    found.append((plan.metadata["written"], plan.name, plan))
            if len(found) == len(listed):
                break
        return [plan for *_, plan in sorted(found) if plan_id is None or plan.metadata["runs"] == plan_id]

    def stages(self) -> list[StoredStage]:
        """Oldest first."""
        return [self._stages.get(plan.name) or self._read_stage(plan) for plan in self.plans()]

    def searches(self, of_studies: bool = False) -> dict[str, list[StoredStage]]:
        """The stages of each search that stands alone, or else that a study owns, by its id. Both are oldest first."""
        found: dict[str, list[StoredStage]] = {}
        for stored in self.stages():
            if stored.stage.search and bool(stored.stage.study) == of_studies:
                found.setdefault(stored.stage.search, []).append(stored)
        return found

    def _read_stage(self, plan: StoredFile) -> StoredStage:
        about = plan.metadata
        stage = Stage.from_stored(about["stage"]) if "stage" in about else stage_from(about, self.asset)
        return self._stages.setdefault(plan.name, StoredStage(stage, plan))

    def divisions(self) -> dict[int, list[str]]:
        """Each number of shares that has been used, with the ids of the plans that were cut into so many."""
        found: dict[int, list[str]] = {}
        for match in filter(None, map(schema.SHARES_NAME.fullmatch, self.folder.names(schema.SHARES))):
            found.setdefault(int(match["parts"]), []).append(match["plan"])
        return dict(sorted(found.items()))

    def planned(self, *plan_ids: str) -> dict[str, Planned]:
        """Every configuration of these plans, or of all, under the labels of its first plan, with the seeds of all."""

        def read() -> dict[str, Planned]:
            plans = [plan for plan in self.plans() if not plan_ids or plan.metadata["runs"] in plan_ids]
            return schema.joined(config for plan in plans for config in _configs_in(plan))

        return despite_removals(read)

    def read_runs(
        self,
        columns: Sequence[str],
        damaged: list[DamagedFile] | None = None,
        share: Share = WHOLE,
        known: Collection[str] = (),
    ) -> Iterator[tuple[StoredFile, pa.Table]]:
        """Each shard of runs. Where a run is in several, the first counts: successes, then the latest failures.

        Every run that the folder had at the start is there, whatever writers and compactors do meanwhile.

        Args:
            columns: Those to read.
            damaged: Given a list, damage to a shard or to its companions is noted there and the shard is passed over.
            share: Shards that cannot hold any of its runs are passed over.
            known: The names of further shards to pass over.
        """

        def read(shard: StoredFile) -> pa.Table | Removed | DamagedFile:
            try:
                table = shard.read(columns=columns)
                if damaged is not None:
                    shard.check()
            except (Removed, DamagedFile) as error:
                return error
            return table

        seen, failures, is_stale = set(known), [], True
        while is_stale:
            shards = [shard for shard in self.shards() if shard.name not in seen and share.may_overlap(shard.share)]
            seen, is_stale = seen | {shard.name for shard in shards}, False
            for shard, found in zip(shards, _several_at_once(read, shards, self.folder.readers), strict=True):
                if isinstance(found, Removed):  # its runs are now in a shard that the next listing shows
                    is_stale = True
                elif isinstance(found, DamagedFile):
                    if damaged is None:
                        raise found
                    damaged.append(found)
                elif shard.holds_failures:
                    failures.append((shard, found))
                else:
                    yield shard, found
        yield from sorted(failures, key=lambda pair: pair[0].metadata["written"], reverse=True)

    def asset(self, name: str) -> bytes:
        """A map, a plug-in's source or a YAML file, by its name under ASSETS."""
        place = f"{schema.ASSETS}/{Path(name).name}"
        content = _read_if_there(self.folder, place)
        if content is None or schema.checksum(content) != Path(name).stem:
            remedy = "Giving the command that made the folder again restores it."
            raise DamagedFile(self.path / place, content is None, remedy)
        return content

    def assets_of(self, configs: Iterable[Planned]) -> dict[str, bytes]:
        """The maps and plug-in sources that these configurations need, by name."""
        components = {component for config in configs for component in (config.algorithm, config.env)}
        names = {name for text in components for name in schema.Component.from_json(text).assets}
        return {name: self.asset(name) for name in names}

    def source_files(self) -> dict[str, bytes]:
        """The users' own YAML files that the plans were made from, by their names under ASSETS."""
        return {name: self.asset(name) for plan in self.plans() for name in plan.metadata.get("sources", {}).values()}


def despite_removals(read: Callable[[], T]) -> T:
    """Call a function that lists files and reads them, and start it afresh if a compaction takes one away."""
    for _ in range(_MOST_TRIES - 1):
        with suppress(Removed):
            return read()
    return read()


def origins_of(shards: Iterable[StoredFile]) -> list[dict[str, Any]]:
    """Each distinct `provenance` of their runs, with the time when it was first `written`, oldest first."""
    origins = [origin for shard in shards for origin in shard.metadata.get("origins", [shard.metadata])]
    first: dict[str, dict[str, Any]] = {}
    for origin in sorted(origins, key=lambda origin: origin["written"]):
        first.setdefault(json.dumps(origin["provenance"]), {key: origin[key] for key in ("provenance", "written")})
    return list(first.values())


def holds_results(files: Files) -> bool:
    """Whether a folder has plans or runs under names of our making."""
    return any(schema.FILE_NAME.fullmatch(name) for table in ("plans", "runs") for name in files.names(table))


def _configs_in(plan: StoredFile) -> Iterator[Planned]:
    columns = {name: _values(column) for name, column in zip(PLANS.names, plan.read(), strict=True)}
    columns["seeds"] = list(map(functools.cache(Seeds.from_json), columns["seeds"]))
    return map(Planned._make, zip(*columns.values(), strict=True))


def _several_at_once(read: Callable[[StoredFile], T], shards: list[StoredFile], readers: int) -> Iterator[T]:
    """In order, and never far ahead of the caller."""
    if readers == 1:
        yield from map(read, shards)
        return
    with ThreadPoolExecutor(readers) as threads:
        for start in range(0, len(shards), readers):
            yield from threads.map(read, shards[start : start + readers])


def _read_if_there(files: Files, name: str) -> bytes | None:
    try:
        return files.read(name)
    except FileNotFoundError:
        return None


def _values(column: pa.ChunkedArray) -> list[Any]:
    """A text that many rows repeat is one object."""
    if not pa.types.is_dictionary(column.type):
        return list(column.to_pylist())
    values: list[Any] = []
    for chunk in column.chunks:
        texts = [*chunk.dictionary.to_pylist(), None]
        values += [texts[index] for index in chunk.indices.fill_null(-1).to_pylist()]
    return values
