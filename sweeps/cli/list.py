"""lcs list."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping
from typing import Any

from lcs_core.parameters import Field, fields_of

from ..components.factories import Factory
from ..config.catalog import GROUPS, Catalog
from ..config.fields import REQUIRED
from ..config.request import PLAIN_KEYS, SETTINGS
from ..planning import protocols
from ..planning.variants import find_option
from ..terminal.display import say, show_table
from . import flags

# One option for each built-in class that has parameters.
_REPRESENTATIVES = {
    "algorithm": ("zcs", "xcs", "yacs", "acs2", "q_learning"),
    "env": ("map", "multiplexer", "at_least", "gymnasium"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="only this group or option, such as env or zcs")
    flags.add_config_dir(parser)


def main(arguments: Namespace) -> bool:
    """Everything; or one group, section or option. A plug-in is imported only when it is asked for by name."""
    name, catalog = arguments.name, Catalog(arguments.config_dir)
    if name and name not in (*GROUPS, *SETTINGS, *PLAIN_KEYS):
        group, option = find_option(catalog, name)
        _show_option(Factory.from_catalog(catalog, group, option))
        return True
    for group in (group for group in GROUPS if name in (None, group)):
        show_table([group, ""], ([option, catalog.description(group, option)] for option in catalog.options(group)))
        say()
    representatives = {
        group: [catalog.built_in(group, option) for option in options]
        for group, options in _REPRESENTATIVES.items()
        if name in (None, group)
    }
    catalog.compose(representatives)
    for group, options in representatives.items():
        for option in options:
            _show_option(Factory.from_catalog(catalog, group, option))
    if name in (None, "protocol"):
        _show_parameters("protocol", "protocol", protocols.FIELDS, {})
        say("Without protocol=..., each algorithm follows its own default.\n")
    for section in (section for section in SETTINGS if name in (None, section)):
        _show_parameters(section, section, {k: v for k, v in fields_of(SETTINGS[section]).items() if k != "kind"}, {})
    for key in (key for key in PLAIN_KEYS if name in (None, key)):
        say(f"{key}: {PLAIN_KEYS[key]}.")
    return True


def _show_option(factory: Factory) -> None:
    values = dict.fromkeys(factory.required, REQUIRED) | factory.values
    _show_parameters(f"{factory.group}={factory.option}", factory.group, factory.fields, values)


def _show_parameters(title: str, section: str, fields: Mapping[str, Field], values: Mapping[str, Any]) -> None:
    def written(value: Any) -> str:
        return "(needed)" if value is REQUIRED else value if isinstance(value, str) else json.dumps(value, default=str)

    rows = (
        [
            f"{section}.{name}",
            written(values.get(name, field.default)),
            field.doc,
            field.allowed() if field.kind else "",
        ]
        for name, field in fields.items()
    )
    show_table([title, "default", "meaning", "values"], rows)
    say()
