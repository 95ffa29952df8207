"""Result folders with chosen numbers in them, so that what the analysis should find is known."""

import dataclasses
import itertools
import json

import pyarrow as pa
import pyarrow.parquet as pq

import lcs_core
from lcs_analysis import load
from lcs_core.store import schema
from lcs_core.store.schema import built_in_classes
from lcs_core.store.seeds import Seeds
from lcs_core.store.table_schemas import PLANS, TABLES

BUILT_IN = {cls.name: cls for cls in built_in_classes().values()}
PROVENANCE = {"command": "lcs run seeds=3", "host": "bench", "versions": {"numpy": "2.4"}}


class Folder:
    def __init__(self, path):
        self.path = path
        self.rows = {table: [] for table in TABLES}
        self.clock = itertools.count()
        (path / schema.ASSETS).mkdir(parents=True)
        (path / schema.MARKER).write_text(json.dumps({"format": schema.FORMAT}))

    def add(self, runs, *, algorithm="zcs", env="woods1", planned=None, first_seed=0, measure="steps", **settings):
        """A run is its final_steps, None for a failure, or a dict of metrics with optional `curves` and `rules`."""
        revision, cells = settings.pop("revision", "1"), settings.pop("cells", env)
        options = settings.pop("option", None), settings.pop("env_option", None)
        budget = dataclasses.asdict(lcs_core.Budget(**settings.pop("budget", {"episodes": 10_000})))
        record = dataclasses.asdict(lcs_core.Record(**settings.pop("record", {})))
        world, references = self._world(env, cells, measure, settings.pop("world", {}))
        cls = BUILT_IN.get(algorithm)
        parameters = dataclasses.asdict(cls(**settings)) if cls else settings
        learner = schema.Component(algorithm, f"lcs_core.{cls.__name__}" if cls else "mine.Agent", revision, parameters)
        described = [learner.to_json(), world.to_json(), json.dumps(budget), json.dumps(record)]
        config_id = schema.checksum(repr(described).encode())[:16]
        seeds = Seeds(((first_seed, first_seed + (planned or len(runs))),))
        self.rows["plans"].append(
            dict(zip(PLANS.names, [config_id, *described, measure, seeds.json, *options], strict=False))
        )
        for seed, run in enumerate(runs, first_seed):
            self._add_run({"config_id": config_id, "seed": seed}, run, references)
        return config_id

    def _world(self, label, cells, measure, parameters):
        if measure != "steps":
            return schema.Component(label, "mine.World", "1", parameters), {}
        world = lcs_core.GridWorld(cells, **parameters)
        name = schema.checksum(world.cells.encode())
        (self.path / schema.ASSETS / f"{name}.txt").write_text(world.cells)
        stored = dataclasses.asdict(world) | {"cells": name}
        return schema.Component(label, "lcs_core.GridWorld", "1", stored, stored=["cells"]), world.references()

    def _add_run(self, key, run, references):
        if run is None or isinstance(run, str):
            self.rows["runs"].append(key | {"status": "failed", "error": run or "ValueError: broken", "metrics": []})
            return
        metrics = dict(run) if isinstance(run, dict) else {"final_steps": run}
        for name, curve in metrics.pop("curves", {}).items():
            curve = (
                curve if isinstance(curve, lcs_core.Curve) else lcs_core.Curve("episode", 50, 50 * len(curve), curve)
            )
            self.rows["curves"].append(key | {"curve": name} | curve._asdict())
        self.rows["populations"] += [key | lcs_core.Rule(*rule)._asdict() for rule in metrics.pop("rules", ())]
        counts = {"cpu_s": 0.01, "episodes": 100, "total_steps": 500, "truncated_episodes": metrics.pop("truncated", 0)}
        self.rows["runs"].append(
            key | counts | {"status": "ok", "digest": repr(run), "metrics": [*(metrics | references).items()]}
        )

    def load(self):
        """Write what was added since the last call as one plan and one shard, and open the folder."""
        if self.rows["plans"]:
            self._write("plan", {"plans": self._bytes("plans")})
        if self.rows["runs"]:
            companions = {table: self._bytes(table) for table in schema.COMPANIONS if self.rows[table]}
            checksums = {table: schema.checksum(content) for table, content in companions.items()}
            self._write("part", {"runs": self._bytes("runs", checksums)} | companions)
        self.rows = {table: [] for table in TABLES}
        return load(self.path)

    def _bytes(self, table, checksums=None):
        metadata = {"provenance": PROVENANCE, "written": next(self.clock), "checksums": checksums or {}}
        layout = TABLES[table].with_metadata({schema.METADATA_KEY: json.dumps(metadata)})
        sink = pa.BufferOutputStream()
        pq.write_table(pa.Table.from_pylist(self.rows[table], layout), sink)
        return sink.getvalue().to_pybytes()

    def _write(self, kind, contents):
        name = f"{kind}-{schema.checksum(next(iter(contents.values())))}.parquet"
        for table, content in contents.items():
            (self.path / table).mkdir(exist_ok=True)
            (self.path / table / name).write_bytes(content)
