"""One run of a stored configuration, wherever it happens: in the driver, on a worker, or in a replay."""

import functools
import json
import re
import time
import traceback
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import lcs_core
from lcs_core import Budget, ContinuousProtocol, InputError, Record, Result, jit
from lcs_core.interfaces import references_of
from lcs_core.store.schema import Component, Planned
from lcs_core.training.protocol import protocol_from

from .. import interrupts
from ..components.instances import Assets, as_planned, build, is_self_contained, obstacle
from ..components.named_files import check_files

MAX_ERROR_LENGTH = 4_000

_reusable: dict[Planned, list[Any]] = {}


class Outcome(NamedTuple):
    """A result or an error, never both."""

    result: Result | None
    error: str | None = None
    cpu_s: float | None = None
    compiled: bool = False  # its process compiled or loaded code for it


def compute(config: Planned, seed: int, assets: Assets, on_start: Callable[[], None] = lambda: None) -> Outcome:
    """`on_start` is called where the timed part begins."""
    compiling = jit.registry.seconds
    try:
        parts, settings = stored_settings(config)
        with as_planned(parts, assets):
            algorithm, environment = _instances(config, parts, assets)
            on_start()
            started = time.process_time() - jit.registry.seconds
            result = lcs_core.run(algorithm, environment, seed=seed, **settings)
            check_files(*parts)  # a run may read them at any time
            cpu_s = max(time.process_time() - jit.registry.seconds - started, 0.0)
            return Outcome(result, cpu_s=cpu_s, compiled=jit.registry.seconds > compiling)
    except BaseException as error:  # a plug-in may call sys.exit
        interrupts.check()
        return Outcome(None, _describe(error))


@functools.lru_cache(maxsize=1)
def stored_settings(config: Planned) -> tuple[tuple[Component, Component], dict[str, Any]]:
    """Its components, and its budget, record and protocol as keyword arguments of a run."""
    for reason in filter(None, map(obstacle, config.components)):
        raise InputError(reason)
    budget, record = Budget(**json.loads(config.budget)), Record(**json.loads(config.record))
    protocol = protocol_from(json.loads(config.protocol)) if config.protocol else ContinuousProtocol()
    return config.components, {"budget": budget, "record": record, "protocol": protocol}


def _instances(config: Planned, parts: Sequence[Component], assets: Assets) -> list[Any]:
    """Whatever has code of others in it is built anew, so that no run can leave anything to the next."""
    if config not in _reusable:
        instances = [build(part, assets) for part in parts]
        if is_self_contained(parts[1]):
            references_of(instances[1])  # solved once per task, which is no run's cost
        if not all(map(is_self_contained, parts)):
            return instances
        _reusable.clear()
        _reusable[config] = instances
    return _reusable[config]


def _describe(error: BaseException) -> str:
    """The first line names the error. The last few frames follow, without the folders that they were in."""
    frames = [] if isinstance(error, InputError) else traceback.extract_tb(error.__traceback__)[1:][-6:]
    places = re.sub(
        r'File "[^"]*?(lcs-plugin-\w+/|site-packages/|(?=lcs_core/))', 'File "', "".join(traceback.format_list(frames))
    )
    text = f"{type(error).__name__}: {error}"[: MAX_ERROR_LENGTH // 2] + "\n" + places
    return text[:MAX_ERROR_LENGTH].rstrip().encode(errors="backslashreplace").decode()
