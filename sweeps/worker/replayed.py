"""A stored run as a `Training`, built as a worker builds it."""

from types import MappingProxyType
from typing import Any

import numpy as np

from lcs_core import InputError, Result, Training
from lcs_core.errors import count, suggest
from lcs_core.limits import MAX_EPISODES
from lcs_core.parameters import Field
from lcs_core.store.reader import Store
from lcs_core.store.schema import Component
from lcs_core.training.runner import SEED

from ..components.instances import Assets, as_planned, build
from ..components.trust import Trust
from .one_run import stored_settings

_EPISODES = Field("episodes", None, int, optional=True, low=0, high=MAX_EPISODES)


class ReplayedTraining(Training):
    """Whenever a plug-in's code runs, its imports see the modules that the folder stores."""

    parts: tuple[Component, ...] = ()
    assets: Assets = MappingProxyType({})

    def result(self) -> Result:
        with as_planned(self.parts, self.assets):
            return super().result()

    def _play(self, *arguments: Any, **keywords: Any) -> None:
        with as_planned(self.parts, self.assets):
            super()._play(*arguments, **keywords)


def replayed(store: Store, config_id: str, seed: int, episodes: int | None, trust: Trust) -> Training:
    """The run after so many explore episodes or, for None, at its end."""
    planned, seed, episodes = store.planned(), SEED.coerce(seed), _EPISODES.coerce(episodes)
    if (config := planned.get(str(config_id))) is None:
        hint = f"; {suggest(str(config_id), planned)}" if len(planned) <= 10 else ". `lcs status` lists them"
        raise InputError(f"{store.path} has no configuration '{config_id}'{hint}")
    if not config.seeds.holds(np.array([seed]))[0]:
        raise InputError(f"{store.path} has no seed {seed} for the configuration {config_id}")
    trust.require([config], store)
    (parts, settings), assets = stored_settings(config), store.assets_of([config])
    budget = settings["budget"]
    with as_planned(parts, assets):
        algorithm, environment = (build(part, assets) for part in parts)
        training = ReplayedTraining(algorithm, environment, seed, **settings)
    training.parts, training.assets = parts, assets
    if episodes is None:
        training.advance()
        return training
    if episodes <= (budget.episodes or episodes):
        training.advance(episodes, budget.steps)
    if training.episodes < episodes:
        length = training.episodes if training.steps else budget.episodes
        raise InputError(f"The run ends after {count(length, 'episode')}, and so never reaches {episodes:,}")
    return training
