"""lcs check."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lcs_core import InputError, check_algorithm, check_environment

from ..components.factories import Factory
from ..components.plugins import importing_from
from ..config.catalog import Catalog
from ..config.overrides import parse
from ..planning.options import COMPONENTS, Options
from ..planning.variants import find_option, named_variants
from ..terminal.display import say
from . import flags


def add_arguments(parser: ArgumentParser) -> None:
    purpose = "algorithm=NAME, env=NAME or module.Class, with parameters"
    parser.add_argument("targets", nargs="+", metavar="TARGET", help=purpose)
    flags.add_config_dir(parser)


def main(arguments: Namespace) -> bool:
    """Put options, or a class named as module.Class, through the contract. Return whether every check passed."""
    options = Options(catalog := Catalog(arguments.config_dir))
    parsed = parse(argument for argument in arguments.targets if "=" in argument)
    for target in (argument for argument in arguments.targets if "=" not in argument):
        group, option = _adopt(options, catalog, target)
        parsed.settings[group] = option
    groups = [group for group in COMPONENTS if any(key.partition(".")[0] == group for key in parsed.settings)]
    passed = True
    for group, variant in named_variants(options, parsed, groups):
        say(f"{group}={variant.component.label} ({variant.component.target})")
        with importing_from(variant.pack):
            findings = (check_algorithm if group == "algorithm" else check_environment)(variant.instance)
        for name, problem in findings:
            say(f"  FAILED  {name}: {problem}" if problem else f"  ok      {name}")
            passed = passed and not problem
    return passed


def _adopt(options: Options, catalog: Catalog, target: str) -> tuple[str, str]:
    """An option by its bare name, or module.Class as an option that has no file."""
    if "." not in target:
        return find_option(catalog, target)
    if target.endswith((".py", ".yaml")):
        raise InputError(f"Name the class, as in my_module.MyClass, or the option, as in algorithm=NAME; not {target}")
    own = [catalog.user_dir, catalog.user_dir.parent] if catalog.user_dir else []
    factory = Factory("algorithm", target, {"_target_": target}, [*own, Path.cwd()])
    with importing_from(factory.pack):
        factory.group = "env" if factory.makes_environments() else "algorithm"
    options.adopt(factory)
    return factory.group, target
