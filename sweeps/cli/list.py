"""lcs list."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from lcs_core.parameters import Field, fields_of

from ..components.factories import Factory
from ..config.catalog import FOLDERS, Catalog
from ..config.fields import REQUIRED
from ..config.keys import PLAIN_KEYS, SETTINGS
from ..planning.options import PROTOCOL_FIELDS
from ..planning.variants import find_option
from ..terminal.display import say, show_table
from . import flags

# One option for each built-in class that has parameters.
_REPRESENTATIVES = {
    "algorithm": ("zcs", "xcs", "ucs", "yacs", "acs2", "q_learning"),
    "env": (
        "map",
        "random_maze",
        "multiplexer",
        "at_least",
        "parity",
        "majority",
        "carry",
        "real_multiplexer",
        "table",
        "gymnasium",
    ),
}


class ParameterTable(NamedTuple):
    """A row has a key, its default, its meaning and the values that it takes."""

    title: str
    rows: list[list[str]]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="only this group or option, such as env or zcs")
    flags.add_config_dir(parser)


def main(arguments: Namespace) -> bool:
    """Everything; or one group, section or option. A plug-in is imported only when it is asked for by name."""
    name, catalog = arguments.name, Catalog(arguments.config_dir)
    if name and name not in (*FOLDERS, *SETTINGS, *PLAIN_KEYS):
        group, option = find_option(catalog, name)
        _show(_of_option(Factory.from_catalog(catalog, group, option)))
        return True
    for group in (group for group in FOLDERS if name in (None, group)):
        show_table([group, ""], ([option, catalog.description(group, option)] for option in catalog.options(group)))
        say()
    for table in parameter_tables(catalog, name):
        _show(table)
        if table.title == "protocol":
            say("Without protocol=..., each algorithm follows its own default; if those of a grid differ, alternate.\n")
    for key in (key for key in PLAIN_KEYS if name in (None, key)):
        say(f"{key}: {PLAIN_KEYS[key]}.")
    return True


def parameter_tables(catalog: Catalog, name: str | None = None) -> Iterator[ParameterTable]:
    """Those of one group or section, or all but a study's. The manual's site shows them too."""
    groups = [group for group in _REPRESENTATIVES if name in (None, group)]
    shown = [(group, catalog.built_in(group, option)) for group in groups for option in _REPRESENTATIVES[group]]
    catalog.compose_together(shown)
    for group, option in shown:
        yield _of_option(Factory.from_catalog(catalog, group, option))
    if name in (None, "protocol"):
        yield _table("protocol", "protocol", PROTOCOL_FIELDS, {})
    for section in (section for section in SETTINGS if name in (None, section)):
        yield _table(section, section, {k: v for k, v in fields_of(SETTINGS[section]).items() if k != "kind"}, {})
    if name == "study":
        yield from _of_a_study()


def _of_a_study() -> Iterator[ParameterTable]:
    from ..studies import claims, explaining, study_file  # here, since they load pandas and Matplotlib

    parts = {"": study_file.Heading, "tuning": study_file.Tuning, "claims.NAME": claims.Written}
    for section, cls in (parts | {"explain": explaining.Explain}).items():
        yield _table(section or "a study's file", section, fields_of(cls), {})


def _of_option(factory: Factory) -> ParameterTable:
    values = dict.fromkeys(factory.required, REQUIRED) | factory.values
    return _table(f"{factory.group}={factory.option}", factory.group, factory.fields, values)


def _table(title: str, section: str, fields: Mapping[str, Field], values: Mapping[str, Any]) -> ParameterTable:
    def written(value: Any) -> str:
        return "(needed)" if value is REQUIRED else value if isinstance(value, str) else json.dumps(value, default=str)

    rows = [
        [
            f"{section}.{name}".lstrip("."),
            written(values.get(name, field.default)),
            field.doc,
            field.allowed() if field.kind else "",
        ]
        for name, field in fields.items()
    ]
    return ParameterTable(title, rows)


def _show(table: ParameterTable) -> None:
    show_table([table.title, "default", "meaning", "values"], table.rows)
    say()
