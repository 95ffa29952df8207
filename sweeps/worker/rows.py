"""Outcomes as rows of the store's tables."""

import functools
import json
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from lcs_core.store import schema
from lcs_core.store.rows import Rows, digest, stored_metrics
from lcs_core.store.schema import Planned
from lcs_core.store.table_schemas import CURVES, POPULATIONS, RUNS

from ..redaction import without_secrets
from .one_run import Outcome


def tabulate(outcomes: Sequence[tuple[Planned, int, Outcome]]) -> Rows:
    runs: list[tuple[Any, ...]] = []
    curves: list[tuple[Any, ...]] = []
    rules: list[tuple[Any, ...]] = []
    for config, seed, (result, error, cpu_s, _) in outcomes:
        key = (config.config_id, seed)
        if result is None:
            runs.append(
                (*key, "failed", without_secrets(error or ""), *_description(config), cpu_s, None, None, None, [], None)
            )
            continue
        counts = (result.episodes, result.total_steps, result.truncated_episodes)
        metrics = [(str(name), value) for name, value in stored_metrics(result).items()]
        runs.append((*key, "ok", None, *_description(config), cpu_s, *counts, metrics, digest(result)))
        curves += [(*key, str(name), *curve) for name, curve in result.curves.items()]
        for rule in (*result.rules, *result.earlier_rules):
            details = json.dumps(rule.details) if rule.details else None
            rules.append((*key, rule.condition, str(rule.action), rule.effect, rule.strength, details))
    return Rows(_table(runs, RUNS), _table(curves, CURVES), _table(rules, POPULATIONS))


@functools.lru_cache(maxsize=1)
def _description(config: Planned) -> tuple[str, str, str]:
    algorithm, env = config.components
    flat = schema.flat_parameters(algorithm, env, json.loads(config.budget), json.loads(config.record), config.protocol)
    return algorithm.label, env.label, json.dumps(flat)


def _table(rows: list[tuple[Any, ...]], fields: pa.Schema) -> pa.Table:
    if not rows:
        return fields.empty_table()
    columns = [pa.array(column, field.type) for column, field in zip(zip(*rows, strict=True), fields, strict=True)]
    return pa.Table.from_arrays(columns, schema=fields)
