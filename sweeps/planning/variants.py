"""The algorithms and environments that a few overrides name, for the commands that describe one and run none."""

from collections.abc import Iterator

from lcs_core import InputError
from lcs_core.errors import suggest

from ..components.factories import Variant
from ..config.catalog import Catalog
from ..config.grid import Grid
from .axes import Product
from .expansion import Expander
from .options import COMPONENTS, Options, check_keys

_MAX_VARIANTS = 20


def named_variants(options: Options, grid: Grid, groups: list[str]) -> Iterator[tuple[str, Variant]]:
    for key in grid.settings:
        if key.partition(".")[0] not in groups:
            raise InputError(f"'{key}' has no use here; only settings of the {' and '.join(groups or COMPONENTS)} do")
    check_keys([grid], options)
    product = Product.of(grid, options)
    if product.size > _MAX_VARIANTS:
        raise InputError(f"This command takes at most {_MAX_VARIANTS} configurations at once")
    found = {
        (group, variant.identity): variant
        for block in Expander(options.warnings).blocks_at(product, {})
        for group, variants in (("algorithm", block.algorithms), ("env", block.envs))
        for variant in variants
        if group in groups
    }
    return ((group, variant) for (group, _), variant in found.items())


def find_option(catalog: Catalog, name: str) -> tuple[str, str]:
    wanted, _, option = name.rpartition("=")
    for group in sorted(COMPONENTS, key=lambda group: not catalog.is_own(group, option)):
        if wanted in ("", group) and option in catalog.options(group):
            return group, option
    known = [known for group in COMPONENTS for known in catalog.options(group)]
    raise InputError(f"Unknown algorithm or environment '{name}'; {suggest(option, known)}")
