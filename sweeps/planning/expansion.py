"""From a grid of settings to the algorithms, environments, budgets and records that it multiplies."""

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from lcs_core import Budget, InputError, Record
from lcs_core.parameters import Field, fields_of
from lcs_core.training.protocol import TrainingProtocol

from ..components.factories import Factory, Variant
from ..components.map_files import map_files
from ..config.catalog import DEFAULTS, Catalog
from ..config.experiments import Grid
from ..config.fields import REQUIRED, coerce_all, recorded_defaults, same
from ..config.interpolation import resolved
from ..config.request import make, unknown_parameter
from ..config.values import OverlayList, Settings, Sweep, count_of, values_of, without
from .axes import by_parameter, list_or_axis
from .protocols import Protocols, check_parameter

COMPONENTS = ("algorithm", "env")
_PLAIN: dict[str, Any] = {"budget": Budget, "record": Record}


class Block(NamedTuple):
    """Its configurations are every combination of one from each list."""

    algorithms: list[Variant]
    envs: list[Variant]
    budgets: list[Budget]
    records: list[Record]
    protocols: Callable[[TrainingProtocol], list[TrainingProtocol]]  # given an algorithm's default


class Expander:
    """A parameter applies to those of a grid's options that have it."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.factories: dict[tuple[str, str], Factory] = {}
        # For each option and parameter that was set: the setting that it lacks to have an effect, or None.
        self.idle: dict[tuple[str, str, str], str | None] = {}
        self.warnings: dict[str, None] = {}
        self._envs: dict[tuple[str, str], Variant] = {}  # each point of a sample meets the same ones
        self.protocols = Protocols(catalog)

    def factories_of(self, group: str, settings: Settings) -> list[Factory]:
        choice = settings.get(group, DEFAULTS[group])
        known = isinstance(choice, str) and (group, choice) in self.factories
        options = [choice] if known else self._catalog.choices(group, choice)
        for option in options:
            if (group, option) not in self.factories:
                self.factories[group, option] = Factory.from_catalog(self._catalog, group, option)
        return [self.factories[group, option] for option in options]

    def check_key(self, key: str, grids: list[Grid]) -> None:
        """Refuse a parameter that no option of these grids has."""
        section, _, rest = key.partition(".")
        name = rest.partition(".")[0]
        if section in _PLAIN and rest not in fields_of(_PLAIN[section]):
            raise unknown_parameter(key, f"the {section}", fields_of(_PLAIN[section]))
        if section == "protocol" and rest:
            check_parameter(key)
        if section not in COMPONENTS or key == section:
            return
        owners = {b.option: b for grid in grids for b in self.factories_of(section, grid.settings | grid.paired)}
        added = any(key in grid.added for grid in grids)
        if any(name in owner.fields or (owner.takes_any and added) for owner in owners.values()):
            return
        if key in ("env.path", "env.id"):
            raise InputError(f"{key} needs env={'map' if name == 'path' else 'gymnasium'}")
        if any(owner.takes_any for owner in owners.values()):
            raise InputError(f"'{key}' is not in the option's YAML file. If it is spelt right, write +{key}")
        raise unknown_parameter(key, " or ".join(owners), {name for owner in owners.values() for name in owner.fields})

    def applies(self, key: str, grid: Grid) -> bool:
        """Whether any option of the grid takes this setting."""
        section, settings = key.partition(".")[0], grid.settings | grid.paired
        if section not in COMPONENTS or key == section:
            return True
        return any(_takes(factory, key, grid) for factory in self.factories_of(section, settings))

    def fields_behind(self, key: str, grid: Grid) -> list[Field | None]:
        """The parameter that a key sets, in each of the grid's options that has it. None is one of unknown type."""
        section, _, name = key.partition(".")
        if section in _PLAIN:
            return [fields_of(_PLAIN[section])[name]]
        if section not in COMPONENTS:
            return [None]
        owners = self.factories_of(section, grid.settings | grid.paired)
        return [owner.fields.get(name) for owner in owners if _takes(owner, key, grid)]

    def size(self, grid: Grid) -> int:
        """The number of configurations, repeats included, without making them."""
        settings = grid.settings | {key: values_of(v)[0] for key, v in grid.paired.items() if key not in COMPONENTS}
        size = grid.rows * self.protocols.size(settings)
        for section in _PLAIN:
            size *= math.prod(map(count_of, _axes(section, settings).values()))
        for group in COMPONENTS:
            sizes = [
                math.prod(map(count_of, (self._own(b, grid) | self.axes_for(b, settings, grid)).values()))
                for b in self.factories_of(group, settings | grid.paired)
            ]
            size *= max(sizes) if group in grid.paired else sum(sizes)
        return size

    def blocks(self, grid: Grid) -> Iterator[Block]:
        """`grid` has no paired values."""
        self.warnings |= dict.fromkeys(grid.warnings)
        options = {group: self.factories_of(group, grid.settings) for group in COMPONENTS}
        own_values = [factory.values for factories in options.values() for factory in factories]
        if "${" not in repr([grid.settings, own_values]):
            yield self._block(options, grid)
            return
        # An interpolation can tie any setting to any other, so each configuration is resolved by itself.
        for algorithm, env in itertools.product(*options.values()):
            for single in self._resolved(algorithm, env, grid):
                yield self._block({"algorithm": [algorithm], "env": [env]}, single)

    def _block(self, options: Mapping[str, list[Factory]], grid: Grid) -> Block:
        """Every axis is checked before any is multiplied, so that a bad value is refused at once."""
        plain = {name: _combinations(name, fields_of(cls), _axes(name, grid.settings)) for name, cls in _PLAIN.items()}
        variants = {group: [self._variants(factory, grid) for factory in options[group]] for group in COMPONENTS}
        budgets, records = ([make(name, cls, values) for values in plain[name]] for name, cls in _PLAIN.items())
        envs, algorithms = (list(itertools.chain(*variants[group])) for group in ("env", "algorithm"))
        return Block(algorithms, envs, budgets, records, functools.partial(self.protocols.of, grid.settings))

    def axes_for(self, factory: Factory, settings: Settings, grid: Grid) -> Settings:
        """The settings that this option takes, as it reads them."""
        axes = _axes(factory.group, {key: value for key, value in settings.items() if _takes(factory, key, grid)})
        for name, value in axes.items():
            if isinstance(value, OverlayList):
                axes[name] = list_or_axis(factory, name, list(value.values), self.warnings)
        return self._with_map_files(factory, axes)

    def _own(self, factory: Factory, grid: Grid) -> Settings:
        """The values of the option's own file that the grid has not removed."""
        values = {f"{factory.group}.{name}": value for name, value in factory.values.items()}
        for key, expected in grid.removed.items():
            values = without(values, key, expected)
        own = _axes(factory.group, values)
        return own if "env.path" in grid.settings | grid.paired else self._with_map_files(factory, own)

    def _with_map_files(self, factory: Factory, axes: Settings) -> Settings:
        if factory.takes_map_files and "path" in axes:
            files = [file for value in values_of(axes["path"]) for file in map_files(value, self.warnings)]
            return axes | {"path": Sweep(files) if len(files) > 1 else files[0]}
        return axes

    def _parameters(self, factory: Factory, grid: Grid, axes: Settings) -> Settings:
        return by_parameter(factory, self._own(factory, grid), axes, self.warnings)

    def _variants(self, factory: Factory, grid: Grid) -> Iterator[Variant]:
        axes = self.axes_for(factory, grid.settings, grid)
        watched = [
            (factory.group, factory.option, name)
            for name, value in axes.items()
            if name in factory.fields and not same(value, (factory.defaults | factory.values).get(name))
        ]

        def made(values: dict[str, Any]) -> Variant:
            variant = self._env(factory, values) if factory.group == "env" else factory.variant(values)
            watched[:] = [key for key in watched if self.idle.get(key, "") is not None]
            if watched and hasattr(variant.instance, "idle"):
                needs = variant.instance.idle()
                self.idle |= {key: needs.get(key[2]) for key in watched}
            return variant

        return map(made, _combinations(factory.group, factory.fields, self._parameters(factory, grid, axes)))

    def _env(self, factory: Factory, values: dict[str, Any]) -> Variant:
        if (key := (factory.option, repr(values))) not in self._envs:
            self._envs[key] = factory.variant(values)
        return self._envs[key]

    def _resolved(self, algorithm: Factory, env: Factory, grid: Grid) -> Iterator[Grid]:
        own = {b.group: self._parameters(b, grid, self.axes_for(b, grid.settings, grid)) for b in (algorithm, env)}
        own |= {section: _axes(section, grid.settings) for section in (*_PLAIN, "protocol")}
        defaults = {b.group: b.defaults for b in (algorithm, env)}
        defaults |= {section: recorded_defaults(fields_of(cls)) for section, cls in _PLAIN.items()}
        defaults["protocol"] = {}
        mentioned = repr(own)  # resolving costs by the key, so the defaults that nothing names are left out
        defaults = {section: {k: v for k, v in known.items() if k in mentioned} for section, known in defaults.items()}
        keys = [(section, name) for section, axes in own.items() for name in axes]
        for values in itertools.product(*(values_of(own[section][name]) for section, name in keys)):
            whole = {section: dict(known) for section, known in defaults.items()}
            for (section, name), value in zip(keys, values, strict=True):
                whole[section][name] = value
            whole = resolved(whole)
            settings = {f"{section}.{name}": whole[section][name] for section, name in keys}
            yield replace(grid, settings=settings | {"protocol": grid.settings.get("protocol")})


def _axes(section: str, settings: Settings) -> Settings:
    return {key.partition(".")[2]: value for key, value in settings.items() if key.startswith(f"{section}.")}


def _takes(factory: Factory, key: str, grid: Grid) -> bool:
    """A target with **kwargs takes the new names that came with a +."""
    group, name, *_ = (*key.split("."), "")
    is_added = factory.takes_any and any(added.split(".")[:2] == [group, name] for added in grid.added)
    return group == factory.group and (name in factory.fields or is_added)


def _combinations(section: str, fields: Mapping[str, Field], axes: Settings) -> Iterator[dict[str, Any]]:
    """Each value is checked once, however many combinations it is in."""
    coerced = {
        name: coerce_all(f"{section}.{name}", fields.get(name) or Field(name, REQUIRED), values_of(value))
        for name, value in axes.items()
    }
    return (dict(zip(coerced, values, strict=True)) for values in itertools.product(*coerced.values()))
