"""A result folder as pandas frames."""

import copy
import functools
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lcs_core import InputError
from lcs_core.store import integrity, schema
from lcs_core.store.files.locations import Location, Place
from lcs_core.store.reader import Removed, Store, StoredFile, StoredStage, origins_of
from lcs_core.store.schema import Planned
from lcs_core.store.table_schemas import CURVES, POPULATIONS, RUNS

from ..numerics.intervals import LEVEL
from .configs import settings_of, with_the_goal
from .curves import Points, mean_points
from .declarations import CARRIED, DECLARATIONS
from .design import Design
from .environments import cells_of
from .settings import is_setting

KEY = ["config_id", "seed"]
_COUNTS = ["cpu_s", "episodes", "total_steps", "truncated_episodes"]
OUTCOME_COLUMNS = [*KEY, "status", "error", *_COUNTS, "metrics", "digest"]
_RUN_COUNTS = ["planned", "ok", "failed", "missing"]
_ALWAYS = ["final_steps", "optimal_steps", "random_steps", "attainable_steps"]
_TAKEN = {*OUTCOME_COLUMNS, *CARRIED, "_shard", "_config"} - {"metrics"}


def load(path: Location) -> "Results":
    """Open a result folder, finished or not. No code that the folder names is imported or run.

    Args:
        path: The folder, as a path or as s3://BUCKET/PREFIX, or what `lcs_sweeps.sweep` returned.

    Returns:
        Its runs, configurations, curves and rules as frames.

    Raises:
        InputError: It is no result folder, is in a newer format, has a damaged file, or holds two results for one
            run.
    """
    return Results(Store(path))


class Results:
    """An open result folder, from `load`. Its methods raise `InputError` for a damaged file or a wrong selection.

    Attributes:
        path: The folder: a `Path`, or for a bucket an object with `/`, `exists`, `read_bytes` and the URL as its text.
        runs: A row per stored run, with its settings and metrics, in the order of the plan and then of the seeds.
        outcomes: `runs` without the settings, and much smaller.
        configs: A row per planned configuration, with the counts of its runs: planned, ok, failed and missing.
    """

    def __init__(self, store: Store, configs: Sequence[Planned] = ()) -> None:
        """Given `configs`, only they are read, with all their runs."""
        self.path: Place = store.path
        self.store = store
        # Runs before plans: a sweep writes its plan first, so every run that was read has one.
        shards = list(store.read_runs(OUTCOME_COLUMNS))
        self._shards = [shard for shard, _ in shards]
        tables = [table for _, table in shards]
        if configs:
            self.planned, stages = schema.joined(configs), []
            tables = [table.filter(pc.field("config_id").isin(list(self.planned))) for table in tables]
        else:
            self.planned = store.planned()
            stages = [stored for stored in store.stages() if stored.stage.role != "jobs"]
        settings = settings_of(self.planned.values())
        outcomes, places = _stored_runs(tables, settings["config_id"], self.path)
        self._hold(with_the_goal(settings, stages), outcomes.assign(**places))

    def _hold(self, settings: pd.DataFrame, stored: pd.DataFrame) -> None:
        self._shard_of_run = stored[[*KEY, "_shard"]]
        self._config_of_run = stored["_config"].to_numpy()
        carried = {name: settings[name].array[self._config_of_run] for name in CARRIED}
        self.outcomes: pd.DataFrame = stored.drop(columns=["_shard", "_config"]).assign(**carried)
        self.configs: pd.DataFrame = pd.concat([settings, _counts(stored, self.planned)], axis=1)

    def _copy(self) -> "Results":
        made = copy.copy(self)
        for cached in ("runs", "design"):
            vars(made).pop(cached, None)
        return made

    def with_columns(self, columns: pd.DataFrame) -> "Results":
        """A copy whose runs have further metrics. `columns` has them after config_id and seed."""
        made = self._copy()
        made.outcomes = self.outcomes.join(columns.set_index(KEY), on=KEY)
        return made

    def of_stages(self, stages: Sequence[StoredStage]) -> "Results":
        """The runs that these stages asked for, to be judged by their goal."""
        return self.only((config for stored in stages for config in stored.configs), stages)

    def selected(self, rows: pd.DataFrame) -> "Results":
        """The configurations of these rows of `runs` or `configs`, with all their runs."""
        ids = Design(rows).ids
        return self if len(ids) == len(self.configs) else self.only(self.planned[name] for name in ids)

    def only(self, configs: Iterable[Planned], stages: Sequence[StoredStage] = ()) -> "Results":
        """The part of the folder that has these configurations on their seeds."""
        part, planned = self._copy(), schema.joined(configs)
        settings = self.configs[self.configs["config_id"].isin(list(planned))].drop(columns=_RUN_COUNTS)
        part.planned = {name: self.planned[name]._replace(seeds=planned[name].seeds) for name in settings["config_id"]}
        is_kept, seeds = np.zeros(len(self.outcomes), bool), self.outcomes["seed"].to_numpy()
        bounds = np.searchsorted(self._config_of_run, np.arange(len(self.configs) + 1))
        for position, config in zip(settings.index, part.planned.values(), strict=True):
            rows = slice(bounds[position], bounds[position + 1])
            is_kept[rows] = config.seeds.holds(seeds[rows])
        places = {"_shard": self._shard_of_run["_shard"], "_config": settings.index.get_indexer(self._config_of_run)}
        stored = self.outcomes.assign(**places)[is_kept]
        part._hold(with_the_goal(settings.reset_index(drop=True), stages), stored.reset_index(drop=True))
        return part

    @functools.cached_property
    def runs(self) -> pd.DataFrame:
        names = [name for name in self.configs if is_setting(name)]
        settings = self.configs[names].take(self._config_of_run).reset_index(drop=True)
        first = [*KEY, "status", "error"]
        return pd.concat([self.outcomes[first], settings, self.outcomes.drop(columns=first)], axis=1)

    @functools.cached_property
    def design(self) -> Design:
        return Design(self.configs)

    def curves(self, runs: pd.DataFrame | None = None, curve: str | None = None) -> pd.DataFrame:
        """A row per point: config_id, seed, curve, axis ("episode" or "step"), x and value.

        Args:
            runs: Rows of `runs`, or of `configs` for all their seeds. Only the files that hold them are read. By
                default, all runs.
            curve: The name of one curve, such as "steps". By default, all curves.
        """
        points = self._in_order([piece.frame() for piece in self.points(runs, curve)])
        points.attrs[DECLARATIONS] = self.design.configs[DECLARATIONS].astype(object).to_dict()
        return points

    def points(self, runs: pd.DataFrame | None = None, curve: str | None = None) -> Iterator[Points]:
        """The same in pieces of a bounded size, of which the first is empty."""
        yield from Points.of_table(CURVES.empty_table())
        for table in self._tables("curves", runs, curve):
            yield from Points.of_table(table)

    def mean_curves(self, runs: pd.DataFrame | None = None, curve: str | None = None) -> pd.DataFrame:
        """The table of `stats.mean_curves` for what `curves` would give, in little memory for any number of runs."""
        return mean_points(self.points(runs, curve), self.design.configs, LEVEL)

    def populations(self, runs: pd.DataFrame | None = None, *, over_time: bool = False) -> pd.DataFrame:
        """A row per final rule of the selected runs: config_id, seed, condition, action, effect and strength.

        Each detail of these rules, such as `numerosity`, is a further column. It is empty in a rule without it.
        Only runs with `record.population=true` have rules.

        Args:
            runs: The runs, selected as for `curves`. By default, all.
            over_time: In place of the final rules, those that `record.population_every` kept, with their `episode`.
        """
        tables = list(self._tables("populations", runs)) or [POPULATIONS.empty_table()]
        rules = self._in_order([table.to_pandas() for table in tables])
        details = [json.loads(text) for text in rules["details"].dropna()]
        rules = rules.drop(columns="details").join(pd.DataFrame(details, index=rules["details"].dropna().index))
        is_snapshot = rules.reindex(columns=["episode"])["episode"].notna()
        rules = rules[is_snapshot == over_time].reset_index(drop=True)
        return rules if over_time else rules.drop(columns="episode", errors="ignore")

    def cells(self, config_id: str) -> str | None:
        """The map on which a configuration's runs ended, row by row, or None if its environment is no grid.

        Args:
            config_id: A value of that column in `runs` or `configs`.
        """
        return cells_of(self, config_id)

    @functools.cached_property
    def commands(self) -> list[str]:
        """The commands that planned the folder's runs, oldest first."""
        return list(dict.fromkeys(plan.metadata["provenance"]["command"] for plan in self.store.plans()))

    @functools.cached_property
    def provenance(self) -> list[dict[str, Any]]:
        """Each distinct record of what computed the runs: command, host, source digest, git commit and versions."""
        return [origin["provenance"] for origin in origins_of(self._shards)]

    def _tables(self, name: str, runs: pd.DataFrame | None, curve: str | None = None) -> Iterator[pa.Table]:
        """The selected runs' rows of a companion table, one shard at a time."""
        wanted = self._shard_of_run
        if runs is not None:
            key = [column for column in KEY if column in runs]
            if "config_id" not in key:
                raise InputError("Select runs with rows of `runs` or of `configs`: a frame with a config_id column")
            wanted = wanted.merge(runs[key].drop_duplicates(), on=key)
        for table, rows in self._companions(name, wanted):
            if not len(table):
                continue
            keep = pd.MultiIndex.from_frame(table.select(KEY).to_pandas()).isin(pd.MultiIndex.from_frame(rows[KEY]))
            if curve is not None:
                keep &= table["curve"].to_numpy() == curve
            if keep.any():
                yield table if keep.all() else table.filter(keep)

    def _companions(self, name: str, wanted: pd.DataFrame) -> Iterator[tuple[pa.Table, pd.DataFrame]]:
        """Each shard's table, with the runs to take from it. Runs that a compaction has moved are found again."""
        shards = self._shards
        while True:
            moved = []
            for index, rows in wanted.groupby("_shard"):
                try:
                    yield shards[index].read(name), rows
                except Removed:
                    moved.append(rows[KEY])
            if not moved:
                return
            shards, wanted = self._find(pd.concat(moved))

    def _find(self, runs: pd.DataFrame) -> tuple[list[StoredFile], pd.DataFrame]:
        found = {shard: table for shard, table in self.store.read_runs(KEY) if not shard.holds_failures}
        places = pa.concat_tables([RUNS.empty_table().select(KEY), *found.values()]).to_pandas()
        places["_shard"] = np.repeat(np.arange(len(found)), np.array([*map(len, found.values())], np.int64))
        places = runs.merge(places, on=KEY).drop_duplicates(KEY)
        if len(places) < len(runs):
            raise InputError(f"{self.path} no longer has all the runs that it had when it was opened. Load it again")
        return list(found), places

    def _in_order(self, pieces: list[pd.DataFrame]) -> pd.DataFrame:
        frame = pd.concat(pieces, ignore_index=True)
        return frame.take(np.lexsort((frame["seed"], self._positions(frame)))).reset_index(drop=True)

    def _positions(self, frame: pd.DataFrame) -> Any:
        return pd.Index(self.configs["config_id"]).get_indexer(frame["config_id"])


def outcomes_of(tables: list[pa.Table], config_ids: list[str], path: Place) -> pd.DataFrame:
    """What `Results.outcomes` has of some configurations, from rows of theirs that have been read already."""
    return _stored_runs(tables, config_ids, path)[0]


def _stored_runs(tables: list[pa.Table], config_ids: Any, path: Place) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Each run once, with a column per metric; and the positions of its shard and its configuration."""
    table = pa.concat_tables(tables or [RUNS.empty_table().select(OUTCOME_COLUMNS)])
    frame = table.drop_columns(["metrics", "digest"]).to_pandas()
    shard = np.repeat(np.arange(len(tables)), np.array([*map(len, tables)], np.int64))
    config, seed = pd.Index(config_ids).get_indexer(frame["config_id"]), frame["seed"].to_numpy()
    if (config < 0).any():
        raise InputError(
            f"{path} has runs of the configuration {frame['config_id'][config < 0].iloc[0]}, but the file in plans/ "
            "that describes it is gone. Giving the command that made it again restores the file."
        )
    order = np.lexsort((seed, config))  # which is stable, so that a run's first row is kept
    is_first = np.ones(len(order), bool)
    is_first[1:] = (np.diff(config[order]) != 0) | (np.diff(seed[order]) != 0)
    if not is_first.all():
        _refuse_conflicts(table.select([*KEY, "status", "digest"]).to_pandas(), path)
    kept = order[is_first]
    frame = pd.concat([frame, _expand(table["metrics"].combine_chunks())], axis=1).take(kept)
    return frame.reset_index(drop=True), {"_shard": shard[kept], "_config": config[kept]}


def _refuse_conflicts(frame: pd.DataFrame, path: Place) -> None:
    """A success may replace a failure, but of two different successes neither can be preferred."""
    distinct = frame.loc[frame["status"] == "ok", [*KEY, "digest"]].drop_duplicates()
    if len(conflicts := distinct[distinct.duplicated(KEY)]):
        config_id, seed, _ = conflicts.iloc[0]
        raise InputError(integrity.conflict(path, config_id, seed))


def _expand(metrics: pa.MapArray) -> pd.DataFrame:
    """A column per name. Those that every folder should have are there even when no run gave them."""
    keys = metrics.keys.dictionary_encode()
    given = keys.dictionary.to_pylist()
    names = [*_ALWAYS, *sorted(set(given) - set(_ALWAYS))]
    places = {name: place for place, name in enumerate(names)}
    rows = np.repeat(np.arange(len(metrics)), np.diff(metrics.offsets.to_numpy()))
    columns = np.array([places[name] for name in given], np.int64)[keys.indices.to_numpy()]
    values = np.full((len(metrics), len(names)), np.nan)
    values[rows, columns] = metrics.items.to_numpy()
    # A plug-in's metric must not replace a column of ours.
    names = [f"metric.{name}" if name in _TAKEN or is_setting(name) else name for name in names]
    return pd.DataFrame(values, columns=names)


def _counts(stored: pd.DataFrame, planned: dict[str, Planned]) -> pd.DataFrame:
    position, seeds, ok = stored["_config"].to_numpy(), stored["seed"].to_numpy(), stored["status"].to_numpy() == "ok"
    bounds = np.searchsorted(position, np.arange(len(planned) + 1))
    rows = []
    for config, start, stop in zip(planned.values(), bounds, bounds[1:], strict=False):
        missing = config.seeds.count - int(config.seeds.holds(seeds[start:stop]).sum())
        good = int(ok[start:stop].sum())
        rows.append((stop - start + missing, good, stop - start - good, missing))
    return pd.DataFrame(rows, columns=_RUN_COUNTS, dtype="int64")
