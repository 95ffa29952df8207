"""A run's arguments, checked so that a slip is named here and not by an AttributeError further in."""

from typing import Any

from ..errors import InputError
from ..settings import Budget, Record


def check_arguments(algorithm: Any, environment: Any, budget: Any, record: Any) -> None:
    for name, value, method, example in (
        ("algorithm", algorithm, "build", "ZCS()"),
        (
            "environment",
            environment,
            "step",
            f"GridWorld({environment if isinstance(environment, str) else 'woods1'!r})",
        ),
    ):
        if isinstance(value, type):
            raise InputError(f"The {name} must be an instance, and not the class: write {value.__name__}()")
        if not hasattr(value, method):
            raise InputError(f"The {name} must be an object such as {example}, with {method}(), not {value!r}")
    if hasattr(environment, "observation_space") and not hasattr(environment, "spaces"):
        raise InputError("A Gymnasium task is given by its id, as in GymnasiumTask(id='FrozenLake-v1')")
    for name, value, kind, example in (
        ("budget", budget, Budget, "Budget(episodes=1000)"),
        ("record", record, Record, "Record(population=True)"),
    ):
        if value and not isinstance(value, kind):
            raise InputError(f"The {name} must be one such as {example}, not {value!r}")
