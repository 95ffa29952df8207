"""lcs show."""

import shlex
from argparse import ArgumentParser, Namespace
from typing import Any

from lcs_core import InputError
from lcs_core.abilities import EnvironmentAbilities
from lcs_core.declarations import declared_references_of
from lcs_core.envs.task import instances_of
from lcs_core.interfaces import measure_of, references_of
from lcs_core.paths import user_path

from ..components.factories import as_bad_input
from ..components.plugins import importing_from
from ..config.catalog import Catalog
from ..config.overrides import parse
from ..planning.options import Options
from ..planning.variants import named_variants
from ..terminal.display import say
from . import flags


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("what", metavar="ENV_OR_FILE", help="an environment's name, or a map file")
    flags.add_overrides(parser, "such as env.slip=0.1")
    parser.add_argument("--memoryless", action="store_true", help="also search for the best policy without memory")
    flags.add_config_dir(parser)


def main(arguments: Namespace) -> bool:
    """An environment by its name, or a map by its file."""
    what, overrides, catalog = arguments.what, arguments.overrides, Catalog(arguments.config_dir)
    if (name := what.removeprefix("algorithm=")) in catalog.options("algorithm") and not _is_env(catalog, what):
        raise InputError(f"lcs show draws an environment, and {name} is an algorithm. `lcs list {name}` describes it")
    parsed = parse([what, *overrides] if what.startswith(("env=", "env.")) else overrides)
    if not what.startswith(("env=", "env.")):
        parsed.settings.update({"env": "map", "env.path": what} if _is_file(catalog, what) else {"env": what})
    try:
        variants = list(named_variants(Options(catalog), parsed, ["env"]))
    except InputError as error:
        if parsed.settings.get("env.path") != what or not what.lower().endswith((".csv", ".tsv", ".arff")):
            raise
        command = shlex.join(["lcs", "show", "env=table", f"env.path={what}", "env.target=COLUMN"])
        raise InputError(f"{error}\nIf it is a table and no map: {command}") from None
    for _, variant in variants:
        abilities = EnvironmentAbilities.of(variant.instance)
        if arguments.memoryless and not abilities.describe_memoryless:
            raise InputError(f"--memoryless is only for a map, and {variant.component.label} is none")
        say(f"{variant.component.path or variant.component.label}\n")
        with as_bad_input(what), importing_from(variant.pack):
            say(abilities.describe() if abilities.describe else _outline(variant.instance))
            if arguments.memoryless and abilities.describe_memoryless:
                say("\n" + abilities.describe_memoryless())
    return True


def _is_env(catalog: Catalog, what: str) -> bool:
    return what in catalog.options("env") or user_path(what).is_file()


def _is_file(catalog: Catalog, what: str) -> bool:
    """As with options, the user's file wins over a built-in name."""
    path = user_path(what)
    if what in catalog.options("env"):
        return path.is_file() and not catalog.is_own("env", what)
    return bool(path.exists() or path.suffix or len(path.parts) > 1)


def _outline(environment: Any) -> str:
    spaces = environment.spaces
    lines = [f"Features: {len(spaces.features)}, in {spaces.bits} bits", f"Actions: {spaces.actions}"]
    lines += [f"Judged by: {measure_of(environment)}"]
    figures = {name: each.value for name, each in declared_references_of(environment).items()}
    first = instances_of(environment, 0)[0]
    if EnvironmentAbilities.of(first).references:
        first.reset(seed=0)  # they may be of what a seed draws
    figures |= references_of(first)
    return "\n".join(lines + [f"{name}: {value:g}" for name, value in figures.items() if value is not None])
