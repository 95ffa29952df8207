"""What any environment can be asked, with the answer that holds where it gives none."""

import functools
from collections.abc import Callable
from typing import Any

from ..abilities import part_of
from ..errors import InputError
from ..interfaces import Environment, measure_of, references_of

WITHIN_LIMIT = "_within_limit"
"""After the name of a plug-in's reference, for its figure under the run's limit on an episode's steps."""


def instances_of(environment: Environment, seed: int) -> dict[int, Environment]:
    """Where the run of this seed is played, in order, each under the count of explore episodes before it."""
    method = part_of(environment, "instances")
    instances = dict(sorted(method(seed).items())) if method else {0: environment}
    if next(iter(instances), None) != 0:
        raise InputError(f"instances() must give the run's first environment under the key 0, not {list(instances)}")
    for later in list(instances.values())[1:]:
        check_same_spaces(instances[0], later)
    return instances


def takes_real_values(algorithm: object) -> bool:
    return getattr(algorithm, "takes_real_values", False) is True


def as_seen_by(algorithm: object, environment: Environment) -> Environment:
    """The environment itself or, if it has real values and the algorithm needs bits, the same task in bins."""
    binned = None if takes_real_values(algorithm) else part_of(environment, "binned")
    return binned() if binned else environment


def instances_for(algorithm: object, environment: Environment, seed: int) -> dict[int, Environment]:
    return {start: as_seen_by(algorithm, instance) for start, instance in instances_of(environment, seed).items()}


def check_same_spaces(old: Environment, new: Environment) -> None:
    for what, before, after in (
        ("features", old.spaces.features, new.spaces.features),
        ("actions", old.spaces.actions, new.spaces.actions),
        ("measure", measure_of(old), measure_of(new)),
    ):
        if before != after:
            raise InputError(f"The agent cannot move to an environment with the {what} {after}, from {before}")


def exact_figures(environment: Environment) -> dict[str, Callable[[], float]]:
    """Its references, and whatever else it can work out about itself when asked."""
    method = part_of(environment, "exact_figures")
    references = {name: functools.partial(float, value) for name, value in references_of(environment).items()}
    return {**references, **(method() if method else {})}


def true_model_of(environment: Environment) -> Any:
    """What each action does to each observation, to mark a learner's model against; None where that is unknown."""
    method = part_of(environment, "true_model")
    return method() if method else None


def is_single_step(environment: Environment) -> bool:
    """Whether it says that every action ends the episode."""
    return getattr(environment, "single_step", False) is True


def keeps_rules(environment: Environment) -> bool:
    """Whether it says that a run's final rules are a result, which is kept even without `Record.population`."""
    return getattr(environment, "keeps_rules", False) is True
