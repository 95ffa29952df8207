"""The niche census: what a population holds for each situation of its task."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from lcs_core import InputError
from lcs_core.abilities import part_of
from lcs_core.arrays import Floats
from lcs_core.envs.situations import Situations, situations_of
from lcs_core.envs.task import instances_of
from lcs_core.store.schema import Component

from ..frames.design import Design
from ..frames.environments import built_again
from ..frames.labels import labels
from ..frames.results import KEY, Results
from .conditions import matches

MEASURES = {
    "match_set_size": "Classifiers in [M]",
    "strength_share": "Share of strength in [M]",
    "generality": "Generality of [M]",
    "action_share": "Best action's share of [M]",
    "right": "Best action is right",
}
MAX_PAIRS = 10**8
"""Of a situation and a rule."""

_MOMENT = [*KEY, "episode"]


def niche_census(results: Results, runs: pd.DataFrame | None = None) -> pd.DataFrame:
    """The niche census of the rules that runs stored. `lcs_sweeps.census` takes it of any run, by replay.

    Args:
        results: An open folder. Its runs need `record.population_every`, or for their end `record.population`.
        runs: Rows of `runs`, or of `configs` for all their seeds. By default, all runs.

    Returns:
        A row per run, `episode` and `situation`, with the columns that docs/census.md describes.

    Raises:
        InputError: The runs stored no rules, their conditions cannot be read, or their environment is a plug-in.
    """
    earlier = results.populations(runs, over_time=True)
    final = results.populations(runs).merge(results.outcomes[[*KEY, "episodes"]], on=KEY)
    rules = final.rename(columns={"episodes": "episode"})
    if len(earlier):
        has_earlier = pd.MultiIndex.from_frame(rules[KEY]).isin(pd.MultiIndex.from_frame(earlier[KEY]))
        rules = pd.concat([earlier, rules[~has_earlier]], ignore_index=True)
    if rules.empty:
        raise InputError("These runs stored no rules. Set record.population_every, or use `lcs census`, which replays")
    counted, known = [], dict[Any, Situations]()
    for (config_id, seed), of_run in rules.groupby(KEY, sort=False):
        instances = _instances(results, str(config_id), int(seed))
        for episode, population in of_run.groupby("episode"):
            instance = instances[max(start for start in instances if start < max(episode, 1))]
            if instance not in known:
                known[instance] = situations_of(instance)
            counted.append(((config_id, seed, int(episode)), count_niches(population, known[instance])))
    return joined(results, counted)


def _instances(results: Results, config_id: str, seed: int) -> dict[int, Any]:
    environment = built_again(Component.from_json(results.planned[config_id].env), results.store)
    if environment is None or part_of(environment, "binned"):
        raise InputError("The situations of this environment are known only to a replay. Use `lcs census`")
    return instances_of(environment, seed)


def count_niches(rules: pd.DataFrame, situations: Situations) -> pd.DataFrame:
    """A row per situation, for one population. Where rules have a `fitness`, that is their weight, and not strength."""
    if len(rules) * len(situations.texts) > MAX_PAIRS:
        raise InputError(f"{len(rules):,} rules in {len(situations.texts):,} situations are too many for a census")
    strength, fitness, copies = (_numbers(rules, name) for name in ("strength", "fitness", "numerosity"))
    if strength is None or rules["effect"].str.len().any():
        raise InputError("A census needs rules that have a strength and no effect")
    weight, copies = strength if fitness is None else fitness, np.ones(len(rules)) if copies is None else copies
    matched = matches(rules["condition"].tolist(), situations.bits)
    action_of_rule, names, moves = _actions(rules["action"], situations.right.shape[1])
    totals, values = (np.zeros((len(matched), max(len(names), 1))) for _ in range(2))
    values -= np.inf
    with np.errstate(divide="ignore", invalid="ignore"):
        for index in range(len(names)):
            advocates = action_of_rule == index
            members = matched[:, advocates]
            totals[:, index] = value = members @ weight[advocates]
            if fitness is not None:
                value = members @ (weight * strength)[advocates] / value
            values[:, index] = np.where(members.any(axis=1), value, -np.inf)
        rows, best, size = np.arange(len(matched)), values.argmax(axis=1), matched @ copies
        move = np.where(size > 0, np.append(moves, -1)[best], -1)
        shares = totals if (weight >= 0).all() else totals * np.nan
        return pd.DataFrame(
            {
                "situation": situations.texts,
                "match_set_size": size,
                "strength_share": shares.sum(axis=1) / weight.sum(),
                "generality": matched @ (copies * matched.mean(axis=0)) / size,
                "action": np.where(size > 0, np.array([*names, ""])[best], ""),
                "action_share": shares[rows, best] / shares.sum(axis=1),
                "right": situations.right[rows, move] * (move >= 0),
            }
        )


def _numbers(rules: pd.DataFrame, name: str) -> Floats | None:
    """A column that every rule has."""
    column = pd.to_numeric(rules.reindex(columns=[name])[name], errors="coerce").to_numpy(float)
    return None if np.isnan(column).any() else column


def _actions(texts: pd.Series, count: int) -> tuple[Any, list[str], Any]:
    """Each rule's place among the distinct actions, these with the lowest first, and what each does, or -1."""
    external = {name: name.partition(",")[0] for name in texts.astype("str").unique()}
    numbers = {str(number): number for number in range(count)} | {"null": -1}
    for name in (name for name in external if external[name] not in numbers):
        raise InputError(f"A census needs actions that are numbers from 0 to {count - 1}, not '{name[:60]}'")
    names = sorted(external, key=lambda name: (numbers[external[name]], name))
    moves = np.array([numbers[external[name]] for name in names], np.int64)
    return pd.Index(names).get_indexer(texts.astype("str")), names, moves


def joined(results: Results, counted: Iterable[tuple[tuple[Any, ...], pd.DataFrame]]) -> pd.DataFrame:
    """One table from the counts of many moments, each under its config_id, seed and episode."""
    census = pd.concat(dict(counted), names=[*_MOMENT, None]).reset_index(_MOMENT).reset_index(drop=True)
    design = Design(results.configs[results.configs["config_id"].isin(census["config_id"])])
    census.insert(1, "env", census["config_id"].map(design.envs).astype("str"))
    census.insert(2, "label", census["config_id"].map(labels(design)))
    return census


def run_means(census: pd.DataFrame) -> pd.DataFrame:
    """A row per run and moment, in which each situation counts once."""
    return census.groupby(["env", "label", *_MOMENT], sort=False)[list(MEASURES)].mean().reset_index()


def at_the_end(census: pd.DataFrame) -> pd.DataFrame:
    """The rows of each run's last moment."""
    return census[census["episode"] == census.groupby(KEY)["episode"].transform("max")]
