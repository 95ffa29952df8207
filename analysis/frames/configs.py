"""A plan's configurations as a frame of their settings and declarations."""

import functools
import json
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lcs_core.declarations import Declarations
from lcs_core.parameters import fields_of, with_neutral_values
from lcs_core.store import schema
from lcs_core.store.earlier_formats import declarations_for
from lcs_core.store.reader import StoredStage
from lcs_core.store.schema import Component, Planned, built_in_classes
from lcs_core.store.stages import Goal

from .declarations import CAP, DECLARATIONS, PLAN_ORDER, Declared, as_column, with_goals
from .settings import OPTIONS


def settings_of(planned: Iterable[Planned]) -> pd.DataFrame:
    """A row per configuration. A parameter that a configuration lacks is empty there."""
    component, section = functools.cache(_component), functools.cache(json.loads)
    rows, declared = [], []
    for config in planned:
        algorithm, env = component(config.algorithm), component(config.env)
        flat = schema.flat_parameters(algorithm, env, section(config.budget), section(config.record), config.protocol)
        declared.append(_declared(config, algorithm, env, flat))
        rows.append(
            {"config_id": config.config_id, "algorithm": algorithm.label, "env": env.label}
            | {"algorithm_option": config.algorithm_option or algorithm.label}
            | {"env_option": config.env_option or env.label}
            | _cells({"protocol": "continuous"} | flat)
            | {"algorithm_revision": algorithm.revision, "env_revision": env.revision, "measure": config.measure}
        )
    first, last = ["config_id", "algorithm", "env", *OPTIONS], ["algorithm_revision", "env_revision", "measure"]
    frame = pd.DataFrame(rows) if rows else pd.DataFrame(columns=first + last, dtype="str")
    groups = ("algorithm.", "env.", "budget.", "record.", "protocol")
    frame = frame[[*first, *(name for group in groups for name in frame if name.startswith(group)), *last]]
    for name in sorted({f"env.{name}" for each in declared for name in each.files}):
        # Two files under one name, as when one was edited between sweeps.
        shared = frame[name].notna() & (frame.groupby("env")[name].transform("nunique") > 1)
        frame.loc[shared, "env"] += "@" + frame.loc[shared, name].str[:6]
    return frame.assign(**{PLAN_ORDER: np.arange(len(frame)), DECLARATIONS: as_column(declared)})


def _declared(config: Planned, algorithm: Component, env: Component, settings: dict[str, Any]) -> Declared:
    # Format 1 stores no declarations, and format 2 does not know a built-in environment's add-ons.
    of_env = None if env.is_built_in and '"neutral"' not in (config.env_declarations or "") else config.env_declarations
    stored = [(algorithm, config.algorithm_declarations), (env, of_env)]
    parts = [
        Declarations.from_json(text) if text else declarations_for(of.target, of.parameters) for of, text in stored
    ]
    exploits, is_format_1 = settings.get("protocol", "continuous") != "continuous", not config.algorithm_declarations
    return Declared(parts[0], parts[1], config.measure, settings[CAP], exploits, tuple(env.stored), is_format_1)


def with_the_goal(settings: pd.DataFrame, stages: Sequence[StoredStage]) -> pd.DataFrame:
    """The goal of one search, or one that all stages share, overrules the declarations."""
    owners = {stored.stage.search or stored.stage.goals for stored in stages}
    if len(owners) != 1 or (goals := stages[-1].stage.goals) == (Goal(),):
        return settings
    by_id = {each.config_id: goals[at % len(goals)] for stored in stages for at, each in enumerate(stored.configs)}
    return with_goals(settings, [by_id.get(name, Goal()) for name in settings["config_id"]])


def _component(text: str) -> Component:
    """A built-in's parameter that is newer than the plan had its neutral value there."""
    component = Component.from_json(text)
    if cls := built_in_classes().get(component.target):
        component.parameters.update(with_neutral_values(fields_of(cls), component.parameters))
    return component


def _cells(settings: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested settings get the dotted keys that the command line has for them, and a list becomes JSON."""
    cells: dict[str, Any] = {}
    for name, value in settings.items():
        if isinstance(value, dict):
            cells |= _cells(value, f"{prefix}{name}.")
        else:
            cells[prefix + name] = json.dumps(value) if isinstance(value, list) else value
    return cells
