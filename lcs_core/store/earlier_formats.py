"""What the plans of formats 1 and 2 do not record, worked out from what they do."""

import functools
import shlex
from collections.abc import Callable, Mapping
from typing import Any

import yaml

from ..declarations import Declarations, Metric, declared_metrics_of, neutral_values_of, ranking_metric_of, symbols_of
from ..parameters import fields_of
from .schema import built_in_classes
from .stages import Goal, Stage

NOTHING = Declarations()

_COSTS = ("steps", "loops", "classifiers")


def stage_from(metadata: Mapping[str, Any], asset: Callable[[str], bytes]) -> Stage:
    """Format 1 knew only sweeps. Format 2 kept a search's steps as notes, and its goal only in its command."""
    notes = metadata.get("notes") or {}
    if "search" not in notes:
        is_for_jobs = shlex.split(metadata["provenance"].get("command", ""))[1:2] == ["resume"]
        return Stage("jobs" if is_for_jobs else "sweep")
    search, details = notes["search"], dict(notes["step"])
    role = details.pop("kind").replace("score", "scoring")
    details |= {"overrides": search["overrides"], "config_dir": search["config_dir"]}
    experiments = [asset(name) for path, name in metadata["sources"].items() if path.startswith("experiment/")]
    return Stage(role, search["identity"], goals=(_goal_in(search["overrides"], experiments),), details=details)


def _goal_in(overrides: list[str], experiments: list[bytes]) -> Goal:
    settings: dict[str, Any] = {}
    for content in map(yaml.safe_load, experiments):
        settings |= content | {f"search.{name}": value for name, value in (content.get("search") or {}).items()}
    for key, _, text in (override.partition("=") for override in overrides):
        if key.lstrip("+~").startswith("search."):
            settings[key.lstrip("+~")] = None if key.startswith("~") else yaml.safe_load(text)
    return Goal(settings.get("search.metric"), settings.get("search.better"))


def declarations_for(target: str, parameters: Mapping[str, Any]) -> Declarations:
    """A built-in is asked now. A plug-in has none, because reading a folder imports no code that it names."""
    if (cls := built_in_classes().get(target)) is None:
        return NOTHING
    if not hasattr(cls, "build"):  # an environment's `idle` may have to make a task
        return _of_class(cls, (), None)
    # Its values are not checked, since a folder from another release may hold some that this one would refuse.
    unchecked = object.__new__(cls)
    vars(unchecked).update({**_of_class(cls, (), None).defaults, **parameters})
    return _of_class(cls, tuple(unchecked.idle()), ranking_metric_of(unchecked))


@functools.cache
def _of_class(cls: Any, idle: tuple[str, ...], ranking_metric: str | None) -> Declarations:
    fields = fields_of(cls)
    defaults = {name: field.default for name, field in fields.items() if not isinstance(field.default, dict)}
    return Declarations(
        declared_metrics_of(cls), defaults, symbols_of(fields), idle, ranking_metric, neutral=neutral_values_of(fields)
    )


@functools.lru_cache(maxsize=1024)
def undeclared_metric(name: str) -> Metric:
    """Plug-ins of format 1 could declare nothing. Their metrics keep the meaning that their names gave them then.

    Format 1 knew no protocols, so an algorithm with one of its own is newer, and its names gave no meaning.
    """
    for cls in built_in_classes().values():
        if not hasattr(cls, "default_protocol") and (metric := declared_metrics_of(cls).get(name)):
            return metric
    return Metric(name, "less" if name.endswith(_COSTS) or name == "time" else None)
