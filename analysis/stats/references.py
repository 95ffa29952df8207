"""A task's reference figures, under the limit that the runs beside them had on the steps of an episode.

The runs store them without a limit. Beside runs that stop at 50 steps, a random walk of 143 would flatter any learner.
"""

import functools
import json
import math
from collections.abc import Callable, Mapping

import pandas as pd

from lcs_core.abilities import EnvironmentAbilities
from lcs_core.declarations import ENGINE_REFERENCES, Declarations, Reference
from lcs_core.envs.task import WITHIN_LIMIT
from lcs_core.store.schema import Component

from ..frames.environments import environment_of
from ..frames.results import Results

# A limit of this many times a reference leaves its readable digits alone: a random walk has a long tail.
_FAR_BEYOND_A_WALK = 50
_FAR_BEYOND_A_PATH = 5


def declared_references(results: Results, config_id: str) -> dict[str, Reference]:
    """All that may stand beside a configuration's results, by name."""
    config = results.planned[config_id]
    own = Declarations.from_json(config.env_declarations).references if config.env_declarations else {}
    return {
        name: reference
        for name, reference in {**ENGINE_REFERENCES, **own}.items()
        if not reference.algorithms or Component.from_json(config.algorithm).label in reference.algorithms
    }


def reference_columns(
    results: Results, configs: pd.DataFrame, outcomes: pd.DataFrame, limited: bool = True
) -> pd.DataFrame:
    """A row for each of `configs`, by config_id, and a column for each reference that any of them has.

    One that differs from seed to seed is the mean over `outcomes`. If they are to be `limited`, one that the limit on
    steps changes is NaN where it cannot be worked out.
    """
    declared = {config_id: declared_references(results, config_id) for config_id in configs["config_id"].tolist()}
    names = dict.fromkeys(name for references in declared.values() for name in references)
    columns = [column for name in names for column in (name, name + WITHIN_LIMIT) if column in outcomes]
    by_config = outcomes[columns].groupby(outcomes["config_id"], observed=True)
    # The mean of equal figures would differ in the last bit from one number of seeds to another.
    least = by_config.min()
    stored = by_config.mean().mask(least == by_config.max(), least).to_dict("index")

    solved: dict[tuple[object, ...], dict[str, float]] = {}
    rows = []
    for config_id, references in declared.items():
        config, figures = results.planned[config_id], _known(stored.get(config_id, {}))
        row = _known({name: figures.get(name, each.value) for name, each in references.items()})
        in_steps = {name: value for name, value in row.items() if "final_steps" in references[name].of}
        if limited and in_steps:
            limit = json.loads(config.budget)["max_episode_steps"]
            if (task := (config.env, limit, *figures.items())) not in solved:
                within = functools.partial(_within, results, config_id, limit, figures)
                solved[task] = _under_the_limit(in_steps, references, limit, within)
            row |= solved[task]
        rows.append(row)
    table = pd.DataFrame(rows, index=pd.Index(list(declared), name="config_id"), columns=list(names), dtype=float)
    return table.dropna(axis="columns", how="all")


def _known(figures: Mapping[str, float | None]) -> dict[str, float]:
    return {name: value for name, value in figures.items() if value is not None and not math.isnan(value)}


def _within(results: Results, config_id: str, limit: int, stored: Mapping[str, float]) -> Mapping[str, float]:
    """A built-in environment is asked. A plug-in's runs have stored its answer."""
    if method := EnvironmentAbilities.of(environment_of(results, config_id)).references_within:
        return method(limit)
    return {name.removesuffix(WITHIN_LIMIT): value for name, value in stored.items() if name.endswith(WITHIN_LIMIT)}


def _under_the_limit(
    figures: Mapping[str, float],
    references: Mapping[str, Reference],
    limit: int,
    within: Callable[[], Mapping[str, float]],
) -> dict[str, float]:
    """Those of the figures that the limit changes."""
    near = {name: value for name, value in figures.items() if limit < value * _FAR_BEYOND_A_WALK}
    limited, changed = within() if near else {}, {}
    for name, value in near.items():
        is_best = references[name].role == "best"
        # Two best figures that are equal without the limit are those of one policy.
        twins = [other for other in near if is_best and references[other].role == "best" and near[other] == value]
        found = next((limited[each] for each in (name, *twins) if each in limited), math.nan)
        if math.isnan(found) and is_best and limit >= value * _FAR_BEYOND_A_PATH:
            continue
        if not math.isclose(found, value, rel_tol=1e-6):
            changed[name] = found
    return changed
