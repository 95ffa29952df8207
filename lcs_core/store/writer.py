"""Writing a result folder, beside any number of other writers.

Files are immutable and named by their content, so writers need not agree on anything. A file is removed only once
another holds its runs, or once nobody can still commit it. Whenever a process dies, every file in the folder is whole.
"""

import datetime
import json
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import Any, Self

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..errors import InputError
from . import schema
from .files import locks
from .files.filesystem import DRAFT_NAME, STAGING, Files, refuse_link, write_error
from .files.locations import Place
from .files.locks import LOCKS
from .reader import DamagedFile, Store, StoredFile, StoredStage, holds_results
from .rows import Key, Rows, keys_of, only, rows_of
from .schema import Planned
from .shares import WHOLE, Share
from .stages import Stage
from .table_schemas import PLANS, TABLES

_RENEWAL_SECONDS = 300
_OWN_NAMES = (*TABLES, schema.ASSETS, "figures", "report.html")


class FolderGone(OSError):
    """The folder was deleted or moved while a command was writing to it."""


class Writer:
    """A context in which to write to a folder, which is made if it is new. `store` reads the same folder.

    Args:
        files: The folder.
        work: Names for what this writer is to do. Where locks work, a second writer for any of it is refused.
        share: The share that all its new runs are in.
    """

    def __init__(self, files: Files, work: Iterable[str] = (), share: Share = WHOLE) -> None:
        self._files, self.path, self._share = files, files.path, share
        self.tidied = 0  # the leftovers of dead writers that it removed on entering
        self._sign, self._renewed = locks.new_sign(), time.time()
        self._work = [name + share.tag for name in dict.fromkeys(work)]

    def __enter__(self) -> Self:
        try:
            store = existing_store(self._files)
            for name in (STAGING, *TABLES, schema.ASSETS, schema.SHARES):
                refuse_link(self.path / name)
            with ExitStack() as stack:
                self._files.make_folder()
                stack.enter_context(self._files.lock(self._work))
                stack.callback(self._withdraw_sign)
                self._show_sign()  # which also tells, before any run, whether this user may write
                if store is None or store.lacks_marker:
                    self._mark_format()
                for name in (*TABLES, schema.ASSETS):
                    self._files.make_folder(name)
                self.store = Store(self._files)
                self._remove_leftovers_of_the_dead()
                self._held = stack.pop_all()
        except OSError as error:
            raise write_error(f"Cannot write to {self.path}", error) from None
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    def add_assets(self, assets: Mapping[str, bytes]) -> None:
        for name, content in assets.items():
            place = f"{schema.ASSETS}/{name}"
            if not self._files.exists(place) or self._files.read(place) != content:
                self._write(place, content)

    def add_plan(
        self,
        configs: Sequence[Planned],
        provenance: Mapping[str, Any],
        sources: Mapping[str, bytes],
        stage: Stage,
    ) -> str:
        """Store a plan, unless one with the same runs and stage is there, and return its id.

        Args:
            configs: Its configurations.
            provenance: What made it.
            sources: The user's YAML files and maps, by their paths.
            stage: What it is to the work that it belongs to.
        """
        kinds = {path: "txt" if path.startswith(schema.MAP_SOURCE) else "yaml" for path in sources}
        names = {path: f"{schema.checksum(content)}.{kinds[path]}" for path, content in sources.items()}
        runs = plan_id(configs)

        def twins(stages: list[StoredStage]) -> list[str]:
            alike = (stored for stored in stages if stored.plan.metadata["runs"] == runs)
            return [stored.plan.name for stored in alike if stored.stage.json == stage.json]

        stages = self.store.stages()
        is_new = not twins(stages)
        named = {name for stored in stages for name in stored.plan.metadata.get("sources", {}).values()}
        self.add_assets({name: sources[path] for path, name in names.items() if is_new or name in named})
        if is_new:
            columns = dict(zip(Planned._fields, zip(*configs, strict=True), strict=True))
            table = pa.table(columns | {"seeds": [config.seeds.json for config in configs]}, schema=PLANS)
            about = {"format": schema.FORMAT, "runs": runs, "checksums": {}, "sources": names}
            about["stage"] = json.loads(stage.json)
            content = parquet(table, stamp(provenance) | about)
            name = f"plan-{schema.checksum(content)}.parquet"
            self._write(f"plans/{name}", content)
            # Shares that start together all write the plan, and the oldest stays. A search has one writer.
            if not stage.search and name in twins(self.store.stages())[1:]:
                self._files.delete(f"plans/{name}")
        return runs

    def add_division(self, plan_ids: Iterable[str], parts: int) -> None:
        """Note that these plans are being computed in so many shares, for `lcs status` to tell which are unfinished."""
        for plan in set(plan_ids) - set(self.store.divisions().get(parts, ())) if parts > 1 else ():
            content = json.dumps({"plan": plan, "shares": parts}).encode() + b"\n"
            self._write(f"{schema.SHARES}/{plan}-{parts}.json", content)

    def add_rows(self, rows: Rows, metadata: Mapping[str, Any]) -> None:
        """Failures go in a shard of their own, which can be rewritten when they are made good."""
        failed = pc.equal(rows.runs["status"], "failed")
        if not pc.any(failed).as_py():
            self.add_shard("part", rows, metadata, self._share)
            return
        self.add_shard("part", rows._replace(runs=rows.runs.filter(pc.invert(failed))), metadata, self._share)
        failures = Rows(rows.runs.filter(failed), rows.curves[:0], rows.populations[:0])
        self.add_shard("failed", failures, metadata, self._share)

    def add_shard(self, kind: str, rows: Rows, metadata: Mapping[str, Any], share: Share) -> str | None:
        """Return its name, or None if there are no rows."""
        if not len(rows.runs):
            return None
        companions = {table: parquet(getattr(rows, table)) for table in schema.COMPANIONS if len(getattr(rows, table))}
        checksums = {table: schema.checksum(content) for table, content in companions.items()}
        runs = parquet(rows.runs, {**metadata, "checksums": checksums})
        name = f"{kind}-{schema.checksum(runs)}{share.tag}.parquet"
        self._commit("runs", name, runs, companions)
        return name

    def copy(self, file: StoredFile) -> None:
        companions = {table: file.content(table) for table in schema.COMPANIONS if table in file.metadata["checksums"]}
        self._commit(file.table, file.name, file.content(file.table), companions)

    def forget_superseded_failures(self) -> None:
        """Keep only the latest failure of a run, and none of a run that has succeeded."""
        if not any(shard.holds_failures and self._share.may_overlap(shard.share) for shard in self.store.files("runs")):
            return
        shards = list(self.store.read_runs(["config_id", "seed"], share=self._share))
        open_keys = {key for shard, table in shards if shard.holds_failures for key in keys_of(table)}
        rewritten = set()  # such a file may be there already, from an attempt that was killed
        for shard, table in shards:
            keys: set[Key] = set(keys_of(table))
            if shard.holds_failures and not keys <= open_keys and shard.name not in rewritten:
                with suppress(FileNotFoundError):  # another writer has seen to it
                    rest = only(rows_of(shard), open_keys)
                    rewritten.add(self.add_shard("failed", rest, shard.metadata, shard.share))
                    self._files.delete(f"runs/{shard.name}")
            open_keys -= keys

    def set_aside(self, damage: DamagedFile) -> Place:
        """Move a damaged shard and its companions to damaged/, so that its runs are missing."""
        if damage.file.name in {*self._files.names("runs")} - {*self._plain_files("runs")}:
            raise InputError(f"{self.path / 'runs' / damage.file.name} is a link to no whole shard. Remove it")
        tables = [table for table in ("runs", *schema.COMPANIONS) if damage.file.name in self._plain_files(table)]
        for name in (f"{table}/{damage.file.name}" for table in tables):
            with suppress(FileNotFoundError):
                self._write(f"damaged/{name}", self._files.read(name))
                self._files.delete(name)
        return self.path / "damaged"

    def is_alone(self) -> bool:
        """Whether every other writer that had begun before this call has surely ended."""
        others = [name for name in self._files.names(LOCKS) if locks.is_sign(name) and name != self._sign]
        if not all(map(locks.has_ended, others)):
            return False
        for sign in others:
            self._files.delete(f"{LOCKS}/{sign}")
        return True

    def uncommitted(self) -> list[str]:
        """The files that a writer is about to commit, or left when it died."""
        drafts = [f"{STAGING}/{name}" for name in self._plain_files(STAGING) if DRAFT_NAME.fullmatch(name)]
        companions = [(table, name) for table in schema.COMPANIONS for name in self._plain_files(table)]
        committed = {shard.name for shard in self.store.files("runs")}
        return drafts + [
            f"{table}/{name}"
            for table, name in companions
            if schema.FILE_NAME.fullmatch(name) and name not in committed
        ]

    def remove_leftovers(self, names: Iterable[str]) -> None:
        """Remove files from `uncommitted` whose writers are thought dead. One that is committed after all is kept."""
        for name in names:
            shard = f"runs/{name.partition('/')[2]}"
            with suppress(FileNotFoundError):
                content = self._files.read(name)
                if not self._files.exists(shard):
                    self._files.delete(name)
                    if self._files.exists(shard):
                        self._files.write(name, content)

    def check_folder(self) -> None:
        """Raise FolderGone if the folder has been deleted. If only its marker has, restore that."""
        if not self._files.exists(schema.MARKER):
            if not self.store.files("plans"):
                raise FolderGone(f"{self.path} was deleted or moved while this command was writing to it")
            self._mark_format()

    def _plain_files(self, folder: str) -> list[str]:
        return sorted(self._files.times(folder))

    def _commit(self, table: str, name: str, content: bytes, companions: Mapping[str, bytes]) -> None:
        """The table's own file comes last: until it is there, the companions do not count."""
        for folder, data in (*companions.items(), (table, content)):
            self._write(f"{folder}/{name}", data)
        for folder, data in companions.items():  # a writer that stalled here may have been taken for dead
            if not self._files.exists(f"{folder}/{name}") and self._files.exists(f"{table}/{name}"):
                self._write(f"{folder}/{name}", data)

    def _remove_leftovers_of_the_dead(self) -> None:
        """The second look is the one that counts: whoever wrote what was listed before it has ended."""
        if self.is_alone():
            leftovers = self.uncommitted()
            if leftovers and self.is_alone():
                self.remove_leftovers(leftovers)
                self.tidied = len(leftovers)

    def _write(self, name: str, content: bytes) -> None:
        """A folder of an earlier format takes this one with its first new file, so that no old release misreads it."""
        self.check_folder()
        if self.store.format < schema.FORMAT:
            self._mark_format()
            self.store.format = schema.FORMAT
        try:
            if time.time() - self._renewed > _RENEWAL_SECONDS:
                self._show_sign()
            self._files.write(name, content)
        except FileNotFoundError as error:
            self.check_folder()
            raise OSError(f"the draft of {name} was removed before it was whole") from error

    def _show_sign(self) -> None:
        """`lcs compact` removes the sign of a writer that has long been silent, so it is renewed before writing."""
        self._files.write(f"{LOCKS}/{self._sign}", b"")
        self._renewed = time.time()

    def _withdraw_sign(self) -> None:
        with suppress(OSError):
            self._files.delete(f"{LOCKS}/{self._sign}", patiently=False)

    def _mark_format(self) -> None:
        self._files.write(schema.MARKER, json.dumps({"format": schema.FORMAT}).encode() + b"\n")


def existing_store(files: Files) -> Store | None:
    """The folder's store, or None if one can be made there. A newer format is refused, and so are others' files."""
    # In this order, because a writer that makes the folder meanwhile writes the marker first.
    taken = [name for name in files.names("") if name in _OWN_NAMES]
    if files.exists(schema.MARKER) or holds_results(files):
        return Store(files)
    if taken:
        raise InputError(f"{files.path} is not a result folder, and has its own {taken[0]}. Choose another folder")
    return None


def plan_id(configs: Iterable[Planned]) -> str:
    """A hash of a plan's runs."""
    return schema.checksum(repr(sorted((config.config_id, config.seeds.json) for config in configs)).encode())


def stamp(provenance: Mapping[str, Any]) -> dict[str, Any]:
    return {"provenance": provenance, "written": datetime.datetime.now(datetime.UTC).isoformat(timespec="microseconds")}


def parquet(table: pa.Table, metadata: Mapping[str, Any] | None = None) -> bytes:
    """Page checksums serve readers that do not know that a file's name is its checksum."""
    labelled = table.replace_schema_metadata({schema.METADATA_KEY: json.dumps(metadata)} if metadata else None)
    sink = pa.BufferOutputStream()
    pq.write_table(labelled, sink, compression="zstd", write_page_checksum=True, write_statistics=["config_id", "seed"])
    return bytes(sink.getvalue())
