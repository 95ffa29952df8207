"""What only trying a component can tell before a run: whether it can be replayed, and what it has to record."""

import contextlib
import functools
import gc
import os
import random
import select
import signal
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from lcs_core import InputError
from lcs_core.abilities import AgentAbilities, EnvironmentAbilities
from lcs_core.adapters.python_agent import check_condenses
from lcs_core.adapters.supervision import check_labels
from lcs_core.envs.base import CompiledEnvironment
from lcs_core.envs.task import as_seen_by, instances_of
from lcs_core.parameters import resolve_annotation
from lcs_core.primitives.rng import Purpose, derive_seed
from lcs_core.training.protocol import protocol_for

from ..components import plugins
from ..components.factories import Variant, as_bad_input
from ..components.instances import build
from .expansion import Block

_STEPS = 300
_MAX_ENVIRONMENTS = 50
_SECONDS = 5

# For each setting of `record`, the ability that an agent needs for it.
_NEEDS = {"diagnostics": "diagnostics", "population": "rules", "population_every": "rules", "greedy_every": "greedy"}


class Trials:
    """Each environment of a plan is tried once, and each algorithm's option once for what is asked of its agents."""

    def __init__(self) -> None:
        self._envs: dict[str, Variant] = {}
        self._recorders: dict[tuple[str, frozenset[str]], tuple[Variant, Variant]] = {}
        self._reviews: dict[str, dict[str, None]] = {}  # the environments that give each warning

    def add(self, block: Block) -> None:
        """Raise `InputError` if an agent lacks what its protocol needs, or an environment what its agent does."""
        self._envs |= {env.identity: env for env in block.envs}
        asked = frozenset(name for name in _NEEDS for record in block.records if getattr(record, name))
        for algorithm in {each.option: each for each in block.algorithms}.values():
            if asked:
                self._recorders[algorithm.option, asked] = algorithm, block.envs[0]
            if any(protocol.condense_after for protocol in block.protocols(protocol_for(algorithm.instance))):
                _check_condenses(algorithm, block.envs[0])
            for env in block.envs:
                with as_bad_input(f"env={env.option}"), plugins.importing_from(algorithm.pack, env.pack):
                    self._review(algorithm, env, block)

    def _review(self, algorithm: Variant, env: Variant, block: Block) -> None:
        if _promised(algorithm).learn_label:
            check_labels(algorithm.instance, EnvironmentAbilities.of(instances_of(env.instance, 0)[0]))
        abilities, metric = EnvironmentAbilities.of(env.instance), env.declarations.ranking_metric
        if metric and abilities.evaluate_policy and not all(record.greedy for record in block.records):
            warning = f"it is ranked by {metric}, and record.greedy=false leaves out what an evaluation measures"
            self._reviews.setdefault(warning, {})[env.component.label] = None
        if review := abilities.review_run:
            for budget in block.budgets:
                for warning in review(algorithm.instance, budget.for_algorithm(algorithm.instance, env.instance)):
                    self._reviews.setdefault(warning, {})[env.component.label] = None

    def refuse_unrepeatable(self) -> None:
        _refuse_unrepeatable(self._envs.values())

    def idle_records(self) -> Iterator[str]:
        """The environments' warnings, and one for each thing to be recorded that an algorithm's agents lack."""
        yield from (f"env={','.join(labels)}: {warning}" for warning, labels in self._reviews.items())
        for (_, asked), (algorithm, env) in self._recorders.items():
            for name, needed in _NEEDS.items():
                abilities = _abilities(algorithm, env, needed) if name in asked else None
                if abilities and not getattr(abilities, needed):
                    yield f"record.{name} has no effect on algorithm={algorithm.option}: its agent has no {needed}()"


def _check_condenses(algorithm: Variant, env: Variant) -> None:
    if abilities := _abilities(algorithm, env, "condense"):
        check_condenses(abilities, algorithm.instance)


def _promised(algorithm: Variant) -> AgentAbilities:
    """By the annotation of `build`. That spares making an agent, which could need the engine to be compiled."""
    method = algorithm.instance.build
    return _of_annotation(getattr(method, "__func__", method))


@functools.lru_cache(maxsize=64)
def _of_annotation(method: Any) -> AgentAbilities:
    annotation = getattr(method, "__annotations__", {}).get("return")
    return _of(resolve_annotation(annotation, getattr(method, "__globals__", {})))


def _of(agent: Any) -> AgentAbilities:
    """A compiled agent has its greedy policy as `policy`."""
    abilities = AgentAbilities.of(agent)
    return abilities._replace(greedy=abilities.greedy or getattr(agent, "policy", None))


def _abilities(algorithm: Variant, env: Variant, wanted: str) -> AgentAbilities | None:
    """A plug-in's agent is made if its annotation does not promise what is wanted. None if it cannot be made."""
    if getattr(promised := _promised(algorithm), wanted) or algorithm.component.is_built_in:
        return promised
    try:
        with plugins.importing_from(algorithm.pack, env.pack):
            return _of(algorithm.instance.build(as_seen_by(algorithm.instance, env.instance).spaces, 0))
    except (Exception, SystemExit):  # which its runs will report
        return None


def _refuse_unrepeatable(envs: Iterable[Variant]) -> None:
    """Play two instances of each Python plug-in side by side. A Gymnasium task has checked itself.

    That is done in a fork, because an environment that crashes or hangs may cost its own runs and no others.
    """
    own = [env for env in envs if not env.component.is_built_in and not isinstance(env.instance, CompiledEnvironment)]
    if not (tried := own[:: len(own) // _MAX_ENVIRONMENTS + 1]):
        return
    answer, childs_end = os.pipe()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # about threads; a hang is harmless
        child = os.fork()
    if child == 0:
        try:
            gc.freeze()  # the parent's garbage may need threads that a fork lacks
            for stream in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            os.write(childs_end, bytes([next(index for index, env in enumerate(tried) if _differs(env))]))
        finally:
            os._exit(0)
    try:
        os.close(childs_end)
        found = os.read(answer, 1) if select.select([answer], [], [], _SECONDS)[0] else b""
    finally:
        os.close(answer)
        with contextlib.suppress(ProcessLookupError, ChildProcessError):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
    if found:
        raise InputError(
            f"env={tried[found[0]].option} cannot be replayed: two instances differ under one seed and the same "
            "actions. Take every random number from the seed that reset() is given"
        )


def _differs(env: Variant) -> bool:
    try:
        with plugins.importing_from(env.pack):
            first, second = (instances_of(build(env.component, env.assets), 0)[0] for _ in range(2))
            return _course(first) != _course(second)
    except (Exception, SystemExit):  # which its runs will report
        return False


def _course(environment: Any) -> str:
    chooser = random.Random(0)
    seen: list[Any] = [tuple(environment.reset(seed=derive_seed(0, Purpose.EVALUATION)))]
    for _ in range(_STEPS):
        observation, reward, terminated, truncated = environment.step(chooser.randrange(environment.spaces.actions))
        seen += [tuple(observation), reward, terminated, truncated]
        if terminated or truncated:
            seen.append(tuple(environment.reset(seed=None)))
    return repr(seen)
