"""From a block to its configurations as a folder stores them: each checked as a whole, and with its id."""

import dataclasses
import functools
import hashlib
import itertools
import json
from collections.abc import Iterator

from lcs_core import AlternateProtocol, Budget, ContinuousProtocol, InputError, Parameters, Spaces
from lcs_core.abilities import AgentAbilities, AlgorithmAbilities, default_budget_of
from lcs_core.adapters.python_agent import check_exploits
from lcs_core.envs.task import as_seen_by
from lcs_core.errors import ParameterError
from lcs_core.interfaces import measure_of
from lcs_core.parameters import fields_of, without_neutral_values
from lcs_core.store.schema import Planned
from lcs_core.store.seeds import Seeds
from lcs_core.training.protocol import ExploitingProtocol, TrainingProtocol, protocol_for, protocol_values
from lcs_core.training.runner import check_curves

from ..components import plugins
from ..components.factories import Variant, as_bad_input
from .expansion import Block

_KEEP_OWN = "To leave each its own, as runs that were stored earlier may have had, give protocol=null"


class Configurations:
    """It makes those of one plan.

    Attributes:
        protocols: The kinds of protocol that they have had so far.
    """

    def __init__(self, warnings: dict[str, None]) -> None:
        self._warnings = warnings
        self._tried: set[tuple[str, bool]] = set()
        self.protocols: set[type[TrainingProtocol]] = set()

    def shared_protocol(self, blocks: list[Block]) -> TrainingProtocol | None:
        """For a grid that names none: if its algorithms' own protocols differ, the one under which they all run."""
        defaults: dict[TrainingProtocol, str] = {}
        for algorithm in (algorithm for block in blocks for algorithm in block.algorithms):
            defaults.setdefault(protocol_for(algorithm.instance), algorithm.option)
        if len(defaults) < 2:
            return None
        names = " and ".join(f"{option} ({protocol.name})" for protocol, option in defaults.items())
        notice = f"The default protocols of {names} differ, so their grid runs under protocol=alternate. {_KEEP_OWN}"
        self._warnings[notice] = None
        return AlternateProtocol()

    def of(self, block: Block, seeds: Seeds, shared: TrainingProtocol | None = None) -> Iterator[Planned]:
        recordings = functools.cache(functools.partial(_recordings, block))
        protocols_for = functools.cache(lambda default: {each: _stored(each) for each in block.protocols(default)})
        for env in block.envs:
            measure = _measure(env)
            for algorithm in block.algorithms:
                self._warnings |= dict.fromkeys(_review(algorithm, env))
                about = (algorithm.option, env.option, algorithm.declarations.json, env.declarations.json)
                abilities = AlgorithmAbilities.of(algorithm.instance)
                default_budget = default_budget_of(algorithm.instance, env.instance)
                for protocol, text in protocols_for(shared or protocol_for(algorithm.instance)).items():
                    self.protocols.add(type(protocol))
                    if isinstance(protocol, ExploitingProtocol) and not algorithm.component.is_built_in:
                        self._try_exploiting(algorithm, env, protocol, is_shared=bool(shared))
                    for budget, record in recordings(default_budget, protocol, bool(abilities.monitor)):
                        identity = config_id(algorithm.identity, env.identity, budget[1], record[1], text)
                        parts = (algorithm.json, env.json, budget[0], record[0])
                        yield Planned(identity, *parts, measure, seeds, *about, text)

    def _try_exploiting(self, algorithm: Variant, env: Variant, protocol: ExploitingProtocol, is_shared: bool) -> None:
        """Refuse a plug-in that cannot play exploit episodes, and warn of one that cannot learn in them."""
        subject, learns = f"algorithm={algorithm.option}", protocol.learn
        if (algorithm.option, learns) in self._tried:
            return
        self._tried.add((algorithm.option, learns))
        with as_bad_input(subject), plugins.importing_from(algorithm.pack, env.pack):
            agent = AgentAbilities.of(algorithm.instance.build(as_seen_by(algorithm.instance, env.instance).spaces, 0))
            try:
                check_exploits(agent, algorithm.instance, protocol.name)
            except InputError as error:
                reason = f"\nIt is swept beside an algorithm with another protocol. {_KEEP_OWN}" if is_shared else ""
                raise InputError(f"{error}{reason}") from None
        if learns and not agent.set_episode_mode:
            effect = "greedy() plays its exploit episodes, and it learns nothing in them"
            self._warnings[f"{subject} has no set_episode_mode(), so {effect}"] = None


def config_id(algorithm: str, env: str, budget: str, record: str, protocol: str | None = None) -> str:
    """From the identities of the parts. Stored folders hold these ids, so this may never change."""
    parts = (algorithm, env, budget, record, protocol) if protocol else (algorithm, env, budget, record)
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


@functools.lru_cache(maxsize=4096)
def _described(settings: Parameters) -> tuple[str, str]:
    """A budget or a record as JSON: all of it, and its identity, which leaves out what is neutral."""
    values = dataclasses.asdict(settings)
    return json.dumps(values), json.dumps(without_neutral_values(fields_of(type(settings)), values), sort_keys=True)


def _stored(protocol: TrainingProtocol) -> str | None:
    """As a plan has it, and as it enters an id. The continuous one is None, as it was before there were others."""
    return None if protocol == ContinuousProtocol() else json.dumps(protocol_values(protocol), sort_keys=True)


def _recordings(
    block: Block, default: Budget | None, protocol: TrainingProtocol, has_monitor: bool
) -> list[tuple[tuple[str, str], ...]]:
    """Each budget and record of the block, for an algorithm with this default budget."""
    pairs = list(itertools.product([budget.or_default(default) for budget in block.budgets], block.records))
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
    if (review := AlgorithmAbilities.of(algorithm.instance).review) is None:
        return []
    subject += f" on env={env.component.label}"
    try:
        with as_bad_input(subject), plugins.importing_from(algorithm.pack, env.pack):
            seen = as_seen_by(algorithm.instance, env.instance)
            return [f"{subject}: {warning}" for warning in review(seen)]
    except InputError as error:
        section = "algorithm." if isinstance(error, ParameterError) else ""
        raise InputError(f"{subject}: {section}{error}") from None
