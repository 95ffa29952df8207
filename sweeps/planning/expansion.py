"""From the axes of a grid to the algorithms, environments, protocols, budgets and records that it multiplies."""

import functools
import itertools
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from lcs_core import Budget, InputError, Record
from lcs_core.training.protocol import TrainingProtocol

from ..components.factories import Factory, Variant
from ..config.fields import make, recorded_defaults, same
from ..config.interpolation import resolved
from ..config.values import Settings, values_of
from .axes import Axes, Product, with_files
from .options import PlainOption
from .sampling import points_of


class Block(NamedTuple):
    """Its configurations are every combination of one from each list."""

    algorithms: list[Variant]
    envs: list[Variant]
    budgets: list[Budget]
    records: list[Record]
    protocols: Callable[[TrainingProtocol], list[TrainingProtocol]]  # given the one that applies if none is chosen


class Expander:
    """It notes the parameters that were set and never had an effect."""

    def __init__(self, warnings: dict[str, None]) -> None:
        self._warnings = warnings
        self._made: dict[tuple[str, str, str], list[Any]] = {}
        self._needs: dict[tuple[str, str, str], str | None] = {}  # what a parameter lacks; None once it had an effect

    def blocks(self, product: Product) -> Iterator[Block]:
        """At each point of its sample, unless the first shows that no sampled parameter can have an effect."""
        is_tied = _is_tied(product)
        for point in points_of(product):
            blocks = list(self.blocks_at(product, point))
            yield from blocks
            if not is_tied and not any(_matters(key, product, blocks[0]) for key in point):
                break

    def blocks_at(self, product: Product, point: Settings) -> Iterator[Block]:
        """Parameters of the point that have no effect are unset, so that points which differ only in them are one."""
        sampled = [key.removeprefix("algorithm.") for key in point if key.startswith("algorithm.")]
        product = product.at(point)
        for each in self._resolved(product) if _is_tied(product) else [product]:
            yield self._block(each.sections, sampled)

    def idle_parameters(self) -> Iterator[str]:
        for (group, option, name), need in self._needs.items():
            if need:
                yield f"{group}.{name} has no effect on {group}={option} here: it needs {need}"

    def _block(self, sections: dict[str, list[Axes]], sampled: list[str]) -> Block:
        """The algorithms' values are checked first and multiplied last, so that a bad value is refused at once."""
        variants = [self._variants(axes, axes.combinations(self._warnings), sampled) for axes in sections["algorithm"]]
        budgets, records, envs = (self._parts(sections[section]) for section in ("budget", "record", "env"))
        protocols = functools.partial(self._protocols, sections["protocol"])
        return Block(list(itertools.chain(*variants)), envs, budgets, records, protocols)

    def _parts(self, chosen: list[Axes]) -> list[Any]:
        """They are kept, since every point of a sample or a search meets the same ones."""
        parts = []
        for axes in chosen:
            option = axes.option
            if (key := (option.group, option.option, repr((axes.own, axes.given)))) not in self._made:
                combinations = axes.combinations(self._warnings)
                if isinstance(option, Factory):
                    self._made[key] = list(self._variants(axes, combinations, []))
                else:
                    self._made[key] = [make(option.group, option.cls, values) for values in combinations]
            parts += self._made[key]
        return parts

    def _variants(self, axes: Axes, combinations: Iterator[Settings], sampled: list[str]) -> Iterator[Variant]:
        factory = axes.option
        assert isinstance(factory, Factory)
        unset = factory.defaults | factory.values
        changed = [name for name, value in axes.given.items() if not same(value, unset.get(name))]
        watched = [(factory.group, factory.option, name) for name in changed if name in factory.fields]
        for values in combinations:
            variant = factory.variant(values)
            if watched := [key for key in watched if self._needs.get(key, "") is not None]:
                needs = idle_in(variant)
                self._needs |= {key: needs.get(key[2]) for key in watched}
            yield _without_idle(variant, factory, sampled) if sampled else variant

    def _protocols(self, chosen: list[Axes], default: TrainingProtocol) -> list[TrainingProtocol]:
        option, _, given = chosen[0]
        if isinstance(option, PlainOption) and option.cls is None:
            option = PlainOption("protocol", f"the default {default.name}", type(default), vars(default))
            chosen = [Axes(option, option.values, {name: given[name] for name in given if name in option.fields})]
        return self._parts(chosen)

    def _resolved(self, product: Product) -> Iterator[Product]:
        """An interpolation can tie any setting to any other, so each configuration is resolved by itself."""
        for chosen in itertools.product(*product.sections.values()):
            options = {axes.option.group: axes.option for axes in chosen}
            parameters = {axes.option.group: axes.by_parameter(self._warnings) for axes in chosen}
            mentioned = repr(parameters)  # resolving costs by the key, so the defaults that nothing names are left out
            defaults = {
                section: {name: value for name, value in recorded_defaults(option.fields).items() if name in mentioned}
                for section, option in options.items()
            }
            keys = [(section, name) for section, names in parameters.items() for name in names]
            for values in itertools.product(*(values_of(parameters[section][name]) for section, name in keys)):
                whole = {section: dict(known) for section, known in defaults.items()}
                for (section, name), value in zip(keys, values, strict=True):
                    whole[section][name] = value
                whole = resolved(whole)
                sections = {}
                for section, option in options.items():
                    given = {name: whole[section][name] for name in parameters[section]}
                    sections[section] = [with_files(Axes(option, {}, given), self._warnings)]
                yield Product(product.grid, sections)


def idle_in(variant: Variant) -> dict[str, str]:
    """The parameters that have no effect on it, each with the setting that it needs."""
    return dict(variant.instance.idle()) if hasattr(variant.instance, "idle") else {}


def _is_tied(product: Product) -> bool:
    return "${" in repr([(axes.own, axes.given) for each in product.sections.values() for axes in each])


def _matters(key: str, product: Product, block: Block) -> bool:
    """Whether another value of a sampled parameter could give other configurations than these."""
    section, _, name = key.partition(".")
    if section != "algorithm":
        return True
    takers = {axes.option.option: axes.option for axes in product.sections[section] if name in axes.given}
    for variant in (variant for variant in block.algorithms if variant.option in takers):
        unset = takers[variant.option].values.get(name, recorded_defaults(takers[variant.option].fields).get(name))
        if name not in idle_in(variant) or variant.component.parameters.get(name) != unset:
            return True
    return False


def _without_idle(variant: Variant, factory: Factory, names: Collection[str]) -> Variant:
    idle = set(names).intersection(idle_in(variant))
    if not idle:
        return variant
    kept = {name: value for name, value in variant.component.parameters.items() if name not in idle}
    own = {name: factory.fields[name].coerce(factory.values[name]) for name in idle & factory.values.keys()}
    try:
        return factory.variant(kept | own)
    except InputError:  # one of them has no default, or its default does not go with the other values
        return variant
