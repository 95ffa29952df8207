"""The seeds that may score a search's winner, where an environment's seeds share data, as a table's folds do."""

from collections.abc import Iterable

from lcs_core import InputError
from lcs_core.abilities import EnvironmentAbilities
from lcs_core.limits import FIRST_TUNING_SEED
from lcs_core.store.schema import Component, Planned
from lcs_core.store.seeds import Seeds

from ..components.factories import as_bad_input
from ..components.instances import Assets, as_planned, build


def unseen_seeds(configs: Iterable[Planned], assets: Assets, search: int) -> Seeds | None:
    """Those whose scores owe nothing to the data of the search with this seed. None if any seed will do."""
    envs = (Component.from_json(text) for text in dict.fromkeys(config.env for config in configs))
    answers = {seeds for env in envs if (seeds := _of_one(env, assets, search)) is not None}
    if len(answers) > 1:
        raise InputError("The tasks of one search must agree on the seeds that score it. Give them one number of folds")
    return answers.pop() if answers else None


def _of_one(env: Component, assets: Assets, search: int) -> Seeds | None:
    with as_bad_input(f"env={env.label}"), as_planned([env], assets):
        method = EnvironmentAbilities.of(build(env, assets)).scoring_seeds
        if method is None or (named := method(search)) is None:
            return None
        seeds = Seeds.joining((int(seed), int(seed) + 1) for seed in named)
    if not seeds.count or seeds.stretches[0][0] < 0 or seeds.stretches[-1][1] > FIRST_TUNING_SEED:
        raise InputError(f"env={env.label}: scoring_seeds() must give one or more seeds below {FIRST_TUNING_SEED:,}")
    return seeds
