"""Declarations for the plans of format 1, which store none."""

import functools
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

from lcs_core import Metric
from lcs_core.declarations import Declarations, declared_metrics_of, symbols_of
from lcs_core.parameters import fields_of

from .schema import built_in_classes

NOTHING = Declarations()

_COSTS = ("steps", "loops", "classifiers")


def declarations_for(target: str, parameters: Mapping[str, Any]) -> Declarations:
    """A built-in is asked now. A plug-in has none, because reading a folder imports no code that it names."""
    if (cls := built_in_classes().get(target)) is None:
        return NOTHING
    if not hasattr(cls, "build"):  # an environment's `idle` may have to make a task
        return _of_class(cls, (), None)
    # The class is not built, since a folder from another release may hold values that this one would refuse.
    values = SimpleNamespace(**{**_of_class(cls, (), None).defaults, **parameters})
    return _of_class(
        cls, tuple(cls.idle(values)), cls.ranking_metric(values) if hasattr(cls, "ranking_metric") else None
    )


@functools.cache
def _of_class(cls: Any, idle: tuple[str, ...], ranking_metric: str | None) -> Declarations:
    fields = fields_of(cls)
    defaults = {name: field.default for name, field in fields.items() if not isinstance(field.default, dict)}
    return Declarations(declared_metrics_of(cls), defaults, symbols_of(fields), idle, ranking_metric)


@functools.lru_cache(maxsize=1024)
def undeclared_metric(name: str) -> Metric:
    """Plug-ins of format 1 could declare nothing. Their metrics keep the meaning that their names gave them then.

    Format 1 knew no protocols, so an algorithm with one of its own is newer, and its names gave no meaning.
    """
    for cls in built_in_classes().values():
        if not hasattr(cls, "default_protocol") and (metric := declared_metrics_of(cls).get(name)):
            return metric
    return Metric(name, "less" if name.endswith(_COSTS) or name == "time" else None)
