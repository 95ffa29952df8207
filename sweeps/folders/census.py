"""The niche census of a folder's runs, which are computed again to take it."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from lcs_analysis.frames.results import Results
from lcs_analysis.stats.census import count_niches, joined
from lcs_core import Budget, InputError, Training
from lcs_core.abilities import AgentAbilities
from lcs_core.envs.situations import Situations, situations_of
from lcs_core.limits import MAX_EPISODES
from lcs_core.parameters import Field
from lcs_core.result import plain_rule

from ..components.instances import as_planned
from ..components.trust import Trust
from ..worker.one_run import stored_settings
from ..worker.replayed import replayed

DEFAULT_SEEDS = 10
DEFAULT_MOMENTS = 20
MAX_MOMENTS = 1_000

_EVERY = Field("every", None, int, optional=True, low=1, high=MAX_EPISODES)
_SEEDS = Field("seeds", DEFAULT_SEEDS, int, low=1, high=10_000)


def replayed_census(
    results: Results, config_ids: Sequence[str], seeds: int | Sequence[int], every: int | None, trust: Trust
) -> pd.DataFrame:
    """`seeds` are those of each configuration, or the count of its first ones."""
    planned, every, counted = results.store.planned(), _EVERY.coerce(every), []
    for config_id in config_ids:
        if config_id not in planned:
            raise InputError(f"{results.path} has no configuration '{config_id}'")
    trust.require([planned[config_id] for config_id in config_ids], results.store)
    for config_id in config_ids:
        components, settings = stored_settings(config := planned[config_id])
        stride = _stride(results, config_id, settings["budget"], every)
        chosen = seeds if isinstance(seeds, Sequence) else itertools.islice(config.seeds, _SEEDS.coerce(seeds))
        known: list[tuple[Any, Situations]] = []
        for seed in chosen:
            training = replayed(results.store, config_id, seed, 0, trust)
            with as_planned(components, results.store.assets_of([config])):
                # Sampling situations plays the environment, so the run must have ended.
                for episode, instance, rules in list(_moments(training, settings["budget"], stride)):
                    if not any(instance == other for other, _ in known):
                        known.append((instance, situations_of(instance)))
                    situations = next(found for other, found in known if other == instance)
                    counted.append(((config_id, seed, episode), count_niches(rules, situations)))
    if not counted:
        raise InputError("A census needs a configuration and a seed")
    return joined(results, counted)


def _stride(results: Results, config_id: str, budget: Budget, every: int | None) -> int:
    stored = results.outcomes.loc[results.outcomes["config_id"] == config_id, "episodes"].dropna()
    episodes = int(stored.max()) if len(stored) else min(filter(None, (budget.episodes, budget.steps)))
    if every and episodes > every * MAX_MOMENTS:
        raise InputError(f"every={every} gives more than {MAX_MOMENTS:,} moments in a run of {episodes:,} episodes")
    return every or max(-(-episodes // DEFAULT_MOMENTS), 1)


def _moments(training: Training, budget: Budget, stride: int) -> Iterator[tuple[int, Any, pd.DataFrame]]:
    """After every so many episodes and at the end: the episode, the environment and the rules."""
    read = AgentAbilities.of(training.agent).rules
    if read is None:
        raise InputError("A census needs an agent that has rules()")
    while training.episodes != budget.episodes and training.steps != budget.steps:
        episodes = min(stride, (budget.episodes or MAX_EPISODES) - training.episodes)
        training.advance(episodes, budget.steps - training.steps if budget.steps else None)
        rules = [plain_rule(rule) for rule in read()]
        table = pd.DataFrame(rules, columns=["condition", "action", "strength", "effect"])
        yield training.episodes, training.instance, table.join(pd.DataFrame([dict(rule.details) for rule in rules]))
