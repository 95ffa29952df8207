"""A folder's built-in environments, made again so that they can say what they are. No plug-in's code is run."""

from typing import Any

from lcs_core import GridWorld, InputError
from lcs_core.envs.base import CompiledEnvironment
from lcs_core.envs.task import instances_of
from lcs_core.parameters import fields_of, with_neutral_values
from lcs_core.store.reader import Store
from lcs_core.store.schema import Component, built_in_classes


def built_again(component: Component, store: Store) -> Any:
    """None for a plug-in, for a Gymnasium task, whose id can name any module, and for another release's own."""
    cls = built_in_classes()[component.target] if component.is_built_in else object
    if not issubclass(cls, CompiledEnvironment) or component.code_revision != str(vars(cls).get("revision")):
        return None
    texts = {name: store.asset(asset).decode() for name, asset in component.stored_assets.items()}
    try:
        return cls(**with_neutral_values(fields_of(cls), component.parameters | texts))
    except (InputError, TypeError):
        return None


def cells_of(results: Any, config_id: str) -> str | None:
    """For the figures that draw a map."""
    environment = environment_of(results, config_id)
    return environment.cells if isinstance(environment, GridWorld) else None


def environment_of(results: Any, config_id: str) -> Any:
    """The instance in which a configuration's runs ended; None if it cannot be made, or they ended in several."""
    if config_id not in results.planned:
        raise InputError(f"{results.path} has no configuration {config_id}")
    config = results.planned[config_id]
    environment = built_again(Component.from_json(config.env), results.store)
    if environment is None:
        return None
    instances = instances_of(environment, next(iter(config.seeds)))
    if len(instances) == 1:
        return instances[0]
    runs = results.outcomes[results.outcomes["config_id"] == config_id]
    unfinished = runs.reindex(columns=["unfinished_steps"])["unfinished_steps"] > 0
    begun = (runs["episodes"] + unfinished).dropna().unique()
    starts = {max(start for start in instances if start < max(episodes, 1)) for episodes in begun}
    return instances[max(starts, default=max(instances))] if len(starts) <= 1 else None
