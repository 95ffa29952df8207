"""A grid sorted by option: the values that each parameter of each chosen option goes through."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from lcs_core import InputError
from lcs_core.parameters import Field

from ..components.factories import Factory
from ..components.input_files import files_named
from ..config.fields import REQUIRED, coerce_all, depth_of, list_depth, takes_one_number
from ..config.grid import Grid
from ..config.values import FileList, OverlayList, Settings, Sweep, count_of, values_of, with_entry, without
from .options import SECTIONS, Option, Options, takes


class Axes(NamedTuple):
    """One option, with the `own` values of its file under the `given` ones, whose dotted names set entries."""

    option: Option
    own: Settings
    given: Settings

    @property
    def size(self) -> int:
        return math.prod(map(count_of, (self.own | self.given).values()))

    def by_parameter(self, warnings: dict[str, None]) -> Settings:
        """With the entries put into their mappings and lists."""
        layers: dict[str, Settings] = {}
        for name, value in self.given.items():
            layers.setdefault(name.partition(".")[0], {})[name] = value
        parameters = dict(self.own)
        for name, settings in layers.items():
            if list(settings) == [name] and not isinstance(self.own.get(name), dict):
                parameters[name] = settings[name]
            else:
                field = self._field(name)
                default = None if name in settings or field.default is REQUIRED else field.default
                parameters[name] = _layered(self.option.group, field, self.own.get(name, default), settings, warnings)
        return parameters

    def combinations(self, warnings: dict[str, None]) -> Iterator[Settings]:
        """Each value is checked at once, and only once however many combinations it is in."""
        coerced = {
            name: coerce_all(f"{self.option.group}.{name}", self._field(name), values_of(value))
            for name, value in self.by_parameter(warnings).items()
        }
        return (dict(zip(coerced, values, strict=True)) for values in itertools.product(*coerced.values()))

    def _field(self, name: str) -> Field:
        return self.option.fields.get(name) or Field(name, REQUIRED)


class Product(NamedTuple):
    """A grid without pairs. Its configurations have one combination of one option from each section."""

    grid: Grid
    sections: dict[str, list[Axes]]

    @classmethod
    def of(cls, grid: Grid, options: Options) -> "Product":
        """A parameter goes to those of the grid's options that have it."""
        chosen = {section: options.of(section, grid) for section in SECTIONS}
        return cls(grid, {name: [_axes(each, grid, options.warnings) for each in chosen[name]] for name in SECTIONS})

    @property
    def size(self) -> int:
        """The number of configurations, repeats included, without making them. An interval counts as one value."""
        return math.prod(sum(axes.size for axes in each) for each in self.sections.values())

    def at(self, point: Settings) -> "Product":
        """With these single values, by their whole keys."""
        sections = {
            section: [axes._replace(given=axes.given | _taken(axes.option, point, self.grid)) for axes in each]
            for section, each in self.sections.items()
        }
        return Product(self.grid, sections)


def _axes(option: Option, grid: Grid, warnings: dict[str, None]) -> Axes:
    own = {f"{option.group}.{name}": value for name, value in option.values.items()}
    for key, expected in grid.removed.items():
        own = without(own, key, expected)
    given = _taken(option, grid.settings, grid)
    for name, value in given.items():
        if isinstance(value, FileList):
            given[name] = _list_or_axis(option, name, value, warnings)
    return with_files(Axes(option, {key.partition(".")[2]: value for key, value in own.items()}, given), warnings)


def _taken(option: Option, settings: Settings, grid: Grid) -> Settings:
    of_its_group = (key for key in settings if key.startswith(option.group))
    return {key.partition(".")[2]: settings[key] for key in of_its_group if takes(option, key, grid)}


def with_files(axes: Axes, warnings: dict[str, None]) -> Axes:
    """A pattern or a folder is an axis of the files that it names."""
    option, values = axes.option, axes.own | axes.given
    if not (isinstance(option, Factory) and (kind := option.files.task) and "path" in values):
        return axes
    files = [file for value in values_of(values["path"]) for file in files_named(value, kind, warnings)]
    return axes._replace(given=axes.given | {"path": Sweep(files) if len(files) > 1 else files[0]})


def _list_or_axis(option: Option, name: str, written: FileList, warnings: dict[str, None]) -> Any:
    """A file's list is one value, unless it is deeper than the parameter takes, or may be meant as several numbers."""
    key, field, items = f"{option.group}.{name}", option.fields.get(name), list(written.values)
    depth = list_depth(field) if field else None
    if depth is None and option.values.get(name) is not None:
        depth = depth_of(option.values[name])
    if not isinstance(written, OverlayList) and (depth is None or (field and takes_one_number(field))):
        is_axis = True
    elif depth is None:
        is_switch = items in ([True, False], [False, True]) and type(items[0]) is bool
        is_axis = is_switch or (bool(items) and all(isinstance(item, list | dict) for item in items))
        if not is_axis:
            advice = f"for an axis, write `{key}: [...]` with the dot"
            warnings[f"The list under {key} is read as one value, as in Hydra; {advice}"] = None
        elif len(items) > 1:
            advice = "for one value, put it in a second pair of brackets"
            warnings[f"The list under {key} is read as an axis; {advice}"] = None
    else:
        is_axis = depth_of(items) > depth
    if is_axis and not items:
        raise InputError(f"{key} is an empty list, which leaves nothing to run")
    return Sweep(items) if is_axis else items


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
