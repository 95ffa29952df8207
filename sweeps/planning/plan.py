"""A request as a list of checked configurations, each with its id and its seeds. Runs are never listed.

`make_plan` takes each grid through the files of this folder, in order: `options` finds what it chooses, `axes` gives
each option its parameters, `sampling` draws the points, `expansion` builds the parts, and `configurations` joins them.
"""

import dataclasses
import functools
import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lcs_core import InputError
from lcs_core.errors import count
from lcs_core.parameters import fields_of
from lcs_core.store.files.locations import Place
from lcs_core.store.schema import Planned, joined
from lcs_core.store.seeds import Seeds
from lcs_core.store.shares import WHOLE, Share
from lcs_core.store.stages import Stage
from lcs_core.training.protocol import TrainingProtocol

from ..components.factories import Variant
from ..config.grid import Grid
from ..config.keys import DEFAULT_SEEDS, unknown_parameter
from ..config.request import Request
from ..limits import MAX_CONFIGURATIONS, MAX_GRIDS, MAX_RUNS
from ..provenance import distributions_of
from ..redaction import without_secrets
from .axes import Product
from .configurations import Configurations
from .expansion import Expander
from .options import PROTOCOL_FIELDS, Options, check_keys
from .sampling import SAMPLING_KEYS, count_points, intervals_of
from .seeds import read_seeds
from .trials import Trials


@dataclass(frozen=True)
class Plan:
    configs: list[Planned]
    assets: dict[str, bytes]
    libraries: frozenset[str] = frozenset()  # the distributions that its environments and plug-ins compute with
    warnings: tuple[str, ...] = ()
    stored: bool = False  # it was read from the folder that it is for
    sources: dict[str, bytes] = dataclasses.field(default_factory=dict)  # the user's YAML files and maps, by path
    stage: Stage = dataclasses.field(default_factory=Stage)  # what it is to the work that it belongs to
    run_timeout: float | None = None  # in seconds, unless the cluster has one
    share: Share = WHOLE  # the part that this command computes. The configurations are those of the whole sweep
    neutral: dict[str, dict[str, Any]] = dataclasses.field(default_factory=dict)  # values, by target and parameter
    corrected: frozenset[str] = frozenset()  # the keys whose default is not neutral, and which the user did not type

    @property
    def runs(self) -> int:
        return sum(config.seeds.count for config in self.configs)

    @functools.cached_property
    def runs_in_share(self) -> int:
        return sum(map(self.share.size_of, self.configs))

    def outline(self, stored: int, folder: object) -> str:
        """`stored` counts the runs of its share."""
        size = f"{count(len(self.configs), 'configuration')}, {count(self.runs, 'run')}"
        if self.share != WHOLE:
            size += f", of which share {self.share} has {self.runs_in_share:,}"
        return f"{size}: {stored:,} stored, {self.runs_in_share - stored:,} to do, in {folder}"


def make_plan(request: Request) -> Plan:
    """Whatever can be known to be wrong before a run starts is refused here, with an InputError."""
    options = Options(request.catalog)
    check_keys(request.grids, options)
    products = _counted(request.grids, options)
    _refuse_unused_keys(request, [product for rows in products for product, _ in rows])

    warnings, trials = options.warnings, Trials()
    expander, configurations = Expander(warnings), Configurations(warnings)
    configs: list[Planned] = []
    for grid, rows in zip(request.grids, products, strict=True):
        warnings |= dict.fromkeys(grid.warnings)
        with grid.naming_places():
            blocks = [(block, seeds) for product, seeds in rows for block in expander.blocks(product)]
            names_protocol = "protocol" in grid.values
            shared = None if names_protocol else configurations.shared_protocol([block for block, _ in blocks])
            for block, seeds in blocks:
                configs += configurations.of(block, seeds, shared)
                warnings |= dict.fromkeys(_same_environments(block.envs))
                trials.add(block)
    _check_protocol_keys(request.grids, configurations.protocols)
    trials.refuse_unrepeatable()
    warnings |= dict.fromkeys([*trials.idle_records(), *expander.idle_parameters()])
    return _plan_of(list(joined(configs).values()), request, options)


def _counted(grids: list[Grid], options: Options) -> list[list[tuple[Product, Seeds]]]:
    """Each row of each grid, with its seeds. A sweep that is too large is refused before any of it is made."""
    if sum(grid.rows for grid in grids) > MAX_GRIDS:
        raise InputError(f"The sweep has more grids and rows of paired values than the limit of {MAX_GRIDS:,}")
    products: list[list[tuple[Product, Seeds]]] = [[] for _ in grids]
    known: dict[int, tuple[Any, Seeds]] = {}  # by the identity of the value, which many grids share
    configurations = runs = 0
    for grid, rows in zip(grids, products, strict=True):
        for row in grid.unpaired():
            with grid.naming_places():
                if id(value := row.settings.get("seeds", DEFAULT_SEEDS)) not in known:
                    known[id(value)] = value, read_seeds(value)
                product, seeds = Product.of(row, options), known[id(value)][1]
                size = product.size * count_points(product)
            configurations, runs = configurations + size, runs + size * seeds.count
            _check_limit(configurations, MAX_CONFIGURATIONS, "configurations")
            _check_limit(runs, MAX_RUNS, "runs")
            rows.append((product, seeds))
    return products


def _check_limit(size: int, limit: int, what: str) -> None:
    if size > limit:
        shown = min(size, 10**30)  # Python refuses to print thousands of digits
        raise InputError(f"The sweep has {shown:,} {what} or more, over the limit of {limit:,}")


def _refuse_unused_keys(request: Request, products: list[Product]) -> None:
    """An experiment may serve a sweep, a sample and a search alike. What is typed must have a use in this command."""
    for key in sorted(request.typed & request.search.keys()):
        raise InputError(f"{key} belongs to `lcs search`. A sweep runs every value that it is given")
    for key in SAMPLING_KEYS:
        if key in request.typed & request.grids[0].settings.keys() and not any(map(intervals_of, products)):
            raise InputError(f"{key} needs an interval to sample, such as 'algorithm.gamma=interval(0.1,0.9)'")


def _check_protocol_keys(grids: list[Grid], protocols: set[type[TrainingProtocol]]) -> None:
    """Where no protocol is chosen, only the algorithms have told which parameters apply."""
    fields = {name: field for kind in protocols for name, field in fields_of(kind).items()}
    for grid in (grid for grid in grids if grid.values.get("protocol") is None):
        with grid.naming_places():
            for key in grid.values.keys() - grid.written_for.keys():
                if key.startswith("protocol.") and key.removeprefix("protocol.") not in fields:
                    raise unknown_parameter(key, "the protocol", fields)


def _same_environments(envs: list[Variant]) -> Iterator[str]:
    names: dict[str, str] = {}
    for env in envs:
        name = env.component.path or env.component.label
        if (first := names.setdefault(env.identity, name)) != name:
            yield f"{name} is the same environment as {first}, so its runs are stored once, under that name"


def _plan_of(configs: list[Planned], request: Request, options: Options) -> Plan:
    """With all that its options need, and what a later command must know of them."""
    factories = options.factories.values()
    libraries = {name for factory in factories if factory.source for name in factory.source.libraries}
    libraries |= {"gymnasium" for factory in factories if factory.target == "lcs_core.GymnasiumTask"}
    sources = {path: without_secrets(text.decode()).encode() for path, text in request.catalog.files_used().items()}
    sources |= {path: content for factory in factories for path, content in factory.sources.items()}
    fields = [(factory.group, factory.fields) for factory in factories] + [("protocol", PROTOCOL_FIELDS)]
    corrected = {f"{group}.{name}" for group, each in fields for name, field in each.items() if field.is_corrected}
    return Plan(
        configs,
        {name: content for factory in factories for name, content in factory.assets.items()},
        distributions_of(libraries),
        (*options.warnings, *(warning for factory in factories for warning in factory.warnings)),
        sources=sources,
        share=request.share or WHOLE,
        neutral={
            factory.target: {name: field.when_absent for name, field in factory.fields.items() if field.neutral}
            for factory in factories
        },
        corrected=frozenset(corrected - request.typed),
    )


def folder_of(request: Request, plan: Plan) -> Place:
    """`out`, or a name that depends on neither the seeds nor the order of the overrides, so that a command resumes."""
    if request.out:
        return request.out
    if request.experiments:
        return Path("results", "+".join(request.experiments))
    ids = "".join(sorted(config.config_id for config in plan.configs))
    first = min(plan.configs, key=lambda config: config.config_id)
    labels = "-".join(json.loads(component)["label"] for component in (first.algorithm, first.env))
    return Path("results", re.sub(r"[^\w.-]", "_", labels)[:60] + "-" + hashlib.sha256(ids.encode()).hexdigest()[:8])
