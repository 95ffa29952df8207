"""A request as a list of checked configurations, each with its id and its seeds. Runs are never listed."""

import dataclasses
import functools
import hashlib
import itertools
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lcs_core import Budget, InputError, Parameters, Record, Spaces
from lcs_core.errors import ParameterError, count
from lcs_core.interfaces import measure_of
from lcs_core.parameters import fields_of, without_neutral_values
from lcs_core.store.files.locations import Place
from lcs_core.store.schema import Planned
from lcs_core.store.seeds import Seeds
from lcs_core.store.shares import WHOLE, Share
from lcs_core.store.stages import Stage
from lcs_core.training.protocol import TrainingProtocol, protocol_for
from lcs_core.training.runner import check_curves

from ..components import plugins
from ..components.factories import Variant, as_bad_input
from ..config.experiments import Grid
from ..config.request import Request
from ..config.seeds import DEFAULT_SEEDS, check_runs, read_seeds
from ..provenance import distributions_of
from ..redaction import without_secrets
from .expansion import Block, Expander
from .protocols import FIELDS, Protocols, stored
from .sampling import blocks_of, sampled
from .trials import Trials

_CORRECTED_IN_PROTOCOLS = {f"protocol.{name}" for name, field in FIELDS.items() if field.is_corrected}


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
    for key in sorted(request.typed & request.search.keys()):
        raise InputError(f"{key} belongs to `lcs search`. A sweep runs every value that it is given")
    expander = Expander(request.catalog)
    check_keys(request, expander)
    request = dataclasses.replace(request, grids=sampled(request.grids, request.typed, expander))
    rows = _with_seeds(request.grids, expander)

    configs: dict[str, Planned] = {}
    warnings: dict[str, None] = {}
    libraries: set[str] = set()
    trials = Trials()
    for row, seeds in rows:
        for block in blocks_of(row, expander):
            warnings |= dict.fromkeys(_same_environments(block.envs))
            libraries |= {"gymnasium" for env in block.envs if env.component.target == "lcs_core.GymnasiumTask"}
            for new in configurations_of(block, seeds, expander.protocols, warnings):
                first = configs.setdefault(new.config_id, new)
                if first is not new:
                    configs[new.config_id] = first._replace(seeds=first.seeds | seeds)
            trials.add(block)
    trials.refuse_unrepeatable()
    warnings |= dict.fromkeys(trials.idle_records())
    for (group, option, name), need in expander.idle.items():
        if need:
            warnings[f"{group}.{name} has no effect on {group}={option} here: it needs {need}"] = None
    warnings |= expander.warnings | dict.fromkeys(expander.protocols.unapplied(request.typed))
    factories = expander.factories.values()
    warnings |= dict.fromkeys(warning for factory in factories for warning in factory.warnings)
    libraries.update(*(factory.source.libraries for factory in factories if factory.source))
    assets = {name: content for factory in factories for name, content in factory.assets.items()}
    maps = {path: content for factory in factories for path, content in factory.sources.items()}
    own_files = request.catalog.files_used()
    neutral = {b.target: {k: f.when_absent for k, f in b.fields.items() if f.neutral} for b in factories}
    corrected = {f"{b.group}.{k}" for b in factories for k, field in b.fields.items() if field.is_corrected}
    return Plan(
        list(configs.values()),
        assets,
        distributions_of(libraries),
        tuple(warnings),
        sources={path: without_secrets(text.decode()).encode() for path, text in own_files.items()} | maps,
        share=request.share or WHOLE,
        neutral=neutral,
        corrected=frozenset((corrected | _CORRECTED_IN_PROTOCOLS) - request.typed),
    )


def _with_seeds(grids: list[Grid], expander: Expander) -> Iterator[tuple[Grid, Seeds]]:
    """Each row of each grid. The runs are counted first, and row by row only where the rows differ in number."""
    known: dict[int, tuple[Any, Seeds]] = {}  # by the identity of the value, which many grids share

    def seeds_of(grid: Grid) -> Seeds:
        value = grid.settings.get("seeds", DEFAULT_SEEDS)
        if id(value) not in known:
            known[id(value)] = value, read_seeds(value)
        return known[id(value)][1]

    runs = 0
    for grid in grids:
        for part in grid.unpaired() if grid.paired.keys() & {"seeds", "algorithm", "env", "protocol"} else [grid]:
            runs += expander.size(part) * seeds_of(part).count
            check_runs(runs)
    return ((row, seeds_of(row)) for grid in grids for row in grid.unpaired())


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


def config_id(algorithm: str, env: str, budget: str, record: str, protocol: str | None = None) -> str:
    """From the identities of the parts. Stored folders hold these ids, so this may never change."""
    parts = (algorithm, env, budget, record, protocol) if protocol else (algorithm, env, budget, record)
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


@functools.lru_cache(maxsize=4096)
def _described(settings: Parameters) -> tuple[str, str]:
    """A budget or a record as JSON: all of it, and its identity, which leaves out what is neutral."""
    values = dataclasses.asdict(settings)
    return json.dumps(values), json.dumps(without_neutral_values(fields_of(type(settings)), values), sort_keys=True)


def check_keys(request: Request, expander: Expander) -> None:
    """An experiment's parameter may belong to an option that an override has replaced. A typed one must apply."""
    users: dict[str, list[Any]] = {}
    for grid, as_written in zip(request.grids, request.as_written, strict=True):
        for key in (*grid.settings, *grid.paired, *sorted(request.typed - grid.settings.keys())):
            users.setdefault(key, []).extend([grid] if key in request.typed else [grid, as_written])
        for key in sorted(as_written.own - request.typed):
            expander.check_key(key, [grid, as_written])
    for key, grids in users.items():
        expander.check_key(key, grids)
        if key not in request.typed and not any(expander.applies(key, grid) for grid in request.grids):
            expander.warnings[f"The experiment's {key} is left out: no option that is run has it"] = None


def _same_environments(envs: list[Variant]) -> Iterator[str]:
    names: dict[str, str] = {}
    for env in envs:
        name = env.component.path or env.component.label
        if (first := names.setdefault(env.identity, name)) != name:
            yield f"{name} is the same environment as {first}, so its runs are stored once, under that name"


def configurations_of(block: Block, seeds: Seeds, protocols: Protocols, warnings: dict[str, None]) -> Iterator[Planned]:
    recordings = functools.cache(functools.partial(_recordings, block))
    protocols_for = functools.cache(lambda default: {each: stored(each) for each in block.protocols(default)})
    for env in block.envs:
        measure = _measure(env)
        for algorithm in block.algorithms:
            warnings |= dict.fromkeys(_review(algorithm, env))
            about = (algorithm.option, env.option, algorithm.declarations.json, env.declarations.json)
            default = getattr(algorithm.instance, "default_budget", None)
            for protocol, text in protocols_for(protocol_for(algorithm.instance)).items():
                warnings |= dict.fromkeys(protocols.review(algorithm, env, protocol))
                for budget, record in recordings(default, protocol, hasattr(algorithm.instance, "monitor")):
                    identity = config_id(algorithm.identity, env.identity, budget[1], record[1], text)
                    parts = (algorithm.json, env.json, budget[0], record[0])
                    yield Planned(identity, *parts, measure, seeds, *about, text)


def _recordings(
    block: Block, default: Budget | None, protocol: TrainingProtocol, has_monitor: bool
) -> list[tuple[tuple[str, str], ...]]:
    """Each budget and record of the block, for an algorithm with this default budget."""
    pairs: list[tuple[Budget, Record]] = list(
        itertools.product([budget.or_default(default) for budget in block.budgets], block.records)
    )
    try:
        for budget, record in pairs:
            check_curves(record, budget, protocol, has_monitor)
    except ParameterError as error:
        raise InputError(f"record.{error}") from None
    return [(_described(budget), _described(record)) for budget, record in pairs]


def _measure(env: Variant) -> str:
    subject = f"env={env.component.label}"
    try:
        with as_bad_input(subject), plugins.importing_from(env.pack):
            if not all(hasattr(type(env.instance), name) for name in ("reset", "step")):
                raise InputError(f"{subject} is no environment: it needs reset() and step()")
            if not isinstance(env.instance.spaces, Spaces):
                raise InputError(f"{subject} is no environment: its `spaces` must be an lcs_core.Spaces")
            return measure_of(env.instance)
    except ParameterError as error:
        raise InputError(f"env.{error}") from None


def _review(algorithm: Variant, env: Variant) -> list[str]:
    """The algorithm's warnings about this environment. It may also refuse it."""
    subject = f"algorithm={algorithm.component.label}"
    if not hasattr(algorithm.instance, "build"):
        raise InputError(f"{subject} is no algorithm: it needs build(spaces, seed)")
    if not hasattr(algorithm.instance, "review"):
        return []
    subject += f" on env={env.component.label}"
    try:
        with as_bad_input(subject), plugins.importing_from(algorithm.pack, env.pack):
            return [f"{subject}: {warning}" for warning in algorithm.instance.review(env.instance)]
    except InputError as error:
        raise InputError(f"{subject}: {'algorithm.' * isinstance(error, ParameterError)}{error}") from None
