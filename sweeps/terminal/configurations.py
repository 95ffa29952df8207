"""Configurations as a table of the settings in which they differ."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from lcs_analysis.frames.reading import float_texts
from lcs_core.store.schema import Planned, flat_parameters

from .display import MAX_ROWS, show_table


def show_configurations(configs: Sequence[Planned], counts: Mapping[str, Sequence[int]]) -> None:
    """`counts` are further columns. Only the rows that fit are parsed."""
    shown = [_settings(config) for config in configs[:MAX_ROWS]]
    names = dict.fromkeys(name for settings in shown for name in settings)
    columns = [name for name in names if name in ("algorithm", "env") or _varies(name, shown)]
    cells = [_cells([settings.get(name, "") for settings in shown]) for name in columns]
    numbers = [[f"{n:,}" for n in column[:MAX_ROWS]] for column in counts.values()]
    rows = zip((config.config_id for config in configs), *cells, *numbers, strict=False)
    show_table(["config_id", *columns, *counts], rows, len(configs))


def _settings(config: Planned) -> dict[str, Any]:
    algorithm, env = config.components
    flat = flat_parameters(algorithm, env, json.loads(config.budget), json.loads(config.record), config.protocol)
    revisions = {"algorithm_revision": algorithm.code_revision, "env_revision": env.code_revision}
    named = {"algorithm": config.algorithm_option or algorithm.label, "env": env.label, "protocol": "continuous"}
    checksums = {f"env.{name}" for name in env.stored}
    return named | {name: value for name, value in flat.items() if name not in checksums} | revisions


def _varies(name: str, shown: list[dict[str, Any]]) -> bool:
    """What merely follows from the choice of algorithm is no difference."""
    if name == "protocol":
        return len({settings[name] for settings in shown}) > 1
    owner = "env" if name == "env_revision" else "algorithm"
    values = {(settings[owner], repr(settings[name])) for settings in shown if name in settings}
    return len(values) > len({label for label, _ in values})


def _cells(values: list[Any]) -> list[str]:
    texts = float_texts(values)
    return [v if isinstance(v, str) else texts[v] if isinstance(v, float) else json.dumps(v) for v in values]
