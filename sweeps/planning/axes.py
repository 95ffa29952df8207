"""From the settings of one option to the values of each of its parameters."""

import itertools
from typing import Any

from lcs_core import InputError
from lcs_core.parameters import Field

from ..components.factories import Factory
from ..config.fields import REQUIRED, coerce_all, depth_of, list_depth
from ..config.values import Settings, Sweep, values_of, with_entry


def list_or_axis(factory: Factory, name: str, items: list[Any], warnings: dict[str, None]) -> Any:
    """An overlay's list is one value, as in Hydra, unless it is deeper than the parameter takes."""
    key, field = f"{factory.group}.{name}", factory.fields.get(name)
    depth = list_depth(field) if field else None
    if depth is None and factory.values.get(name) is not None:
        depth = depth_of(factory.values[name])
    if depth is None:
        is_axis = items in ([True, False], [False, True]) and type(items[0]) is bool
        is_axis |= bool(items) and all(isinstance(item, list | dict) for item in items)
        reading = "an axis; for one value, put it in a second pair of brackets"
        reading = reading if is_axis else f"one value, as in Hydra; for an axis, write `{key}: [...]` with the dot"
        if not (is_axis and len(items) == 1):
            warnings[f"The list under {key} is read as {reading}"] = None
    else:
        is_axis = depth_of(items) > depth
    if is_axis and not items:
        raise InputError(f"{key} is an empty list, which leaves nothing to run")
    return Sweep(items) if is_axis else items


def by_parameter(factory: Factory, own: Settings, axes: Settings, warnings: dict[str, None]) -> Settings:
    """The option's `own` values under the `axes`, whose dotted names set entries of a mapping or a list."""
    layers: dict[str, Settings] = {}
    for name, value in axes.items():
        layers.setdefault(name.partition(".")[0], {})[name] = value
    parameters = dict(own)
    for name, settings in layers.items():
        if list(settings) == [name] and not isinstance(own.get(name), dict):
            parameters[name] = settings[name]
        else:
            field = factory.fields.get(name) or Field(name, REQUIRED)
            default = None if name in settings or field.default is REQUIRED else field.default
            parameters[name] = _layered(factory.group, field, own.get(name, default), settings, warnings)
    return parameters


def _layered(group: str, field: Field, base: Any, settings: Settings, warnings: dict[str, None]) -> Sweep:
    """Every combination of the settings of one parameter, each applied on top of those before it."""
    if field.kind is not None:
        raise InputError(f"{group}.{field.name} must be {field.allowed()}")
    axes = [coerce_all(f"{group}.{name}", Field(name, REQUIRED), values_of(value)) for name, value in settings.items()]
    wholes = []
    for values in itertools.product(*axes):
        whole = base
        for name, value in zip(settings, values, strict=True):
            try:
                whole = with_entry(whole, name.split(".")[1:], value)
            except LookupError:
                raise InputError(f"{group}.{name} cannot be set: {group}.{field.name} has no entry there") from None
        wholes.append(whole)
    distinct = coerce_all(f"{group}.{field.name}", field, wholes)
    if len(distinct) < len(wholes):
        names = " and ".join(f"{group}.{name}" for name in settings)
        warnings[f"The {len(wholes):,} values of {names} come to {len(distinct):,}, as the later setting wins"] = None
    return Sweep(distinct)
