"""The options that a grid chooses, and the check that each of its keys is a parameter of one of them."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from lcs_core import Budget, InputError, Record
from lcs_core.errors import suggest
from lcs_core.parameters import Field, fields_of
from lcs_core.training.protocol import PROTOCOLS

from ..components.factories import Factory
from ..config.catalog import Catalog
from ..config.grid import TYPED, Grid
from ..config.keys import owners_of, unknown_parameter
from ..config.values import Settings

COMPONENTS = ("algorithm", "env")
SECTIONS = (*COMPONENTS, "protocol", "budget", "record")
"""The parts of a configuration."""

PROTOCOL_FIELDS = {name: field for kind in PROTOCOLS.values() for name, field in fields_of(kind).items()}


@dataclass(frozen=True)
class PlainOption:
    """A protocol, the budget or the record: a class of ours, with no code or files of the user's.

    Where no protocol is chosen, `cls` is None until the algorithms say which it is.
    """

    group: str
    option: str
    cls: Any
    values: Settings
    takes_any = False

    @property
    def fields(self) -> dict[str, Field]:
        return fields_of(self.cls) if self.cls else PROTOCOL_FIELDS


Option: TypeAlias = Factory | PlainOption

_UNCHOSEN = {
    section: PlainOption(section, f"the {section}", cls, {})
    for section, cls in (("protocol", None), ("budget", Budget), ("record", Record))
}


class Options:
    """Those of one plan. Each is read, and its plug-in packed, once.

    Attributes:
        factories: The algorithms and environments so far, by group and name.
        warnings: All that planning has to say, in order and without repeats.
    """

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.factories: dict[tuple[str, str], Factory] = {}
        self.warnings: dict[str, None] = {}
        self._chosen: dict[tuple[str, str], list[Option]] = {}

    def of(self, section: str, grid: Grid) -> list[Option]:
        return self.named(section, grid.settings.get(section, grid.paired.get(section)))

    def named(self, section: str, choice: Any) -> list[Option]:
        if (key := (section, repr(choice))) not in self._chosen:
            names = self.catalog.choices(section, choice)
            self.catalog.compose_together((section, name) for name in names)
            self._chosen[key] = [self._option(section, name) for name in names] or [_UNCHOSEN[section]]
        return self._chosen[key]

    def adopt(self, factory: Factory) -> None:
        """Take in an option that has no file."""
        self._chosen[factory.group, repr(factory.option)] = [factory]

    def _option(self, group: str, name: str) -> Option:
        if group == "protocol":
            return _protocol(name, self.catalog.node(group, name))
        if (group, name) not in self.factories:
            self.factories[group, name] = Factory.from_catalog(self.catalog, group, name)
        return self.factories[group, name]

    def applies(self, key: str, grid: Grid) -> bool:
        """Whether any option of the grid takes this setting. What is no parameter always applies."""
        section, dot, _ = key.partition(".")
        return not dot or section not in SECTIONS or any(takes(each, key, grid) for each in self.of(section, grid))


def takes(option: Option, key: str, grid: Grid) -> bool:
    """A target with **kwargs takes the new names that came with a +."""
    group, name, *_ = (*key.split("."), "")
    is_added = option.takes_any and any(added.split(".")[:2] == [group, name] for added in grid.added)
    return group == option.group and (name in option.fields or is_added)


def check_keys(grids: list[Grid], options: Options) -> None:
    """A parameter must apply to one of the grids that have it, and to any for which it was written alone."""
    users: dict[str, list[Grid]] = {}
    for grid in grids:
        for key in (*grid.values, *sorted(grid.typed - grid.values.keys())):
            users.setdefault(key, []).append(grid)
        with grid.naming_places():
            for key in sorted((grid.own & grid.values.keys()) - grid.typed):
                _is_left_out(key, [grid], options)
    for key, having in users.items():
        with having[0].naming_places():
            if _is_left_out(key, having, options):
                options.warnings[f"{key} is left out: no option that is run has it"] = None


def _is_left_out(key: str, grids: list[Grid], options: Options) -> bool:
    """A file's parameter may belong to an option that a later layer has replaced. Any other misfit is refused."""
    if any(options.applies(key, grid) for grid in grids):
        return False
    section, name, *_ = key.split(".")
    for grid in grids:
        if key in grid.written_for and grid.places.get(key) != TYPED:
            replaced = options.named(section, grid.written_for[key])
            if section in owners_of(name) or any(takes(option, key, grid) for option in replaced):
                return True
    chosen = {option.option: option for grid in grids for option in options.of(section, grid)}
    if others := options.catalog.asking_for(section, name):
        raise InputError(f"{key} needs {section}={' or '.join(others)}")
    if any(option.takes_any for option in chosen.values()):
        raise InputError(f"'{key}' is not in the option's YAML file. If it is spelt right, write +{key}")
    fields = {name: field for option in chosen.values() for name, field in option.fields.items()}
    raise unknown_parameter(key, " or ".join(chosen), fields)


def _protocol(name: str, values: Settings) -> PlainOption:
    target = values.pop("_target_", None)
    kind = next((kind for kind in PROTOCOLS.values() if target == f"lcs_core.{kind.__name__}"), None)
    if kind is None:
        raise InputError(f"protocol={name} must build on one of {', '.join(PROTOCOLS)}: `defaults: [final, _self_]`")
    for key in values.keys() - fields_of(kind):
        raise InputError(f"protocol={name} sets the unknown parameter '{key}'; {suggest(key, fields_of(kind))}")
    return PlainOption("protocol", name, kind, values)
