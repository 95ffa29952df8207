"""What only trying a component can tell before a run: whether it can be replayed, and what it has to record."""

import contextlib
import os
import random
import select
import signal
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from lcs_core import InputError
from lcs_core.envs.base import CompiledEnvironment
from lcs_core.parameters import resolve_annotation
from lcs_core.primitives.rng import Purpose, derive_seed

from ..components import plugins
from ..components.factories import Variant
from ..components.instances import build
from .expansion import Block

_STEPS = 300
_MAX_ENVIRONMENTS = 50
_SECONDS = 5

# For each setting of `record`, the agent's methods of which it needs one.
_NEEDS = {"diagnostics": ("diagnostics",), "population": ("rules",), "greedy_every": ("greedy", "policy")}


class Trials:
    """Each environment of a plan is tried once, and each algorithm's option once for what it is to record."""

    def __init__(self) -> None:
        self._envs: dict[str, Variant] = {}
        self._recorders: dict[tuple[str, frozenset[str]], tuple[Variant, Variant]] = {}

    def add(self, block: Block) -> None:
        self._envs |= {env.identity: env for env in block.envs}
        if asked := frozenset(name for name in _NEEDS for record in block.records if getattr(record, name)):
            self._recorders |= {(each.option, asked): (each, block.envs[0]) for each in block.algorithms}

    def refuse_unrepeatable(self) -> None:
        _refuse_unrepeatable(self._envs.values())

    def idle_records(self) -> Iterator[str]:
        """A warning for each thing that is to be recorded, and that an algorithm's agents lack."""
        for (_, asked), (algorithm, env) in self._recorders.items():
            yield from _idle_records(algorithm, env, {name: _NEEDS[name] for name in _NEEDS if name in asked})


def _idle_records(algorithm: Variant, env: Variant, wanted: dict[str, tuple[str, ...]]) -> Iterator[str]:
    """The annotation of `build` spares making an agent, which could need the engine to be compiled."""
    method = algorithm.instance.build
    agent = resolve_annotation(getattr(method, "__annotations__", {}).get("return"), getattr(method, "__globals__", {}))
    if _lacking(agent, wanted) and not algorithm.component.is_built_in:
        try:
            with plugins.importing_from(algorithm.pack, env.pack):
                agent = method(env.instance.spaces, 0)
        except (Exception, SystemExit):  # which its runs will report
            return
    for name in _lacking(agent, wanted):
        yield f"record.{name} has no effect on algorithm={algorithm.option}: its agent has no {wanted[name][0]}()"


def _lacking(agent: Any, wanted: dict[str, tuple[str, ...]]) -> list[str]:
    return [name for name, methods in wanted.items() if not any(hasattr(agent, method) for method in methods)]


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
            return _course(build(env.component, {})) != _course(build(env.component, {}))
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
