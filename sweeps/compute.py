"""One run of a stored configuration, wherever it happens: in the driver, on a worker, or in a replay."""

import json
import re
import time
import traceback
from collections.abc import Callable
from typing import NamedTuple

import lcs_core
from lcs_analysis.store import Planned
from lcs_core import Budget, InputError, Record, Result, jit
from lcs_core.runner import references_of

from . import interrupts
from .components import Assets, build, obstacle, pack_of
from .plugins import importing_from

MAX_ERROR_LENGTH = 4_000


class Outcome(NamedTuple):
    """A result or an error, never both."""

    result: Result | None
    error: str | None = None
    cpu_s: float | None = None


def compute(config: Planned, seed: int, assets: Assets, on_start: Callable[[], None] = lambda: None) -> Outcome:
    """Everything is built anew, so that no run can leave anything to the next. `on_start` marks the timed part."""
    try:
        parts = config.components
        for reason in filter(None, map(obstacle, parts)):
            raise InputError(reason)
        budget, record = Budget(**json.loads(config.budget)), Record(**json.loads(config.record))
        with importing_from(*(pack_of(part, assets) for part in parts)):
            algorithm, environment = (build(part, assets) for part in parts)
            if parts[1].is_grid:
                references_of(environment)  # solved once per map, which is not this run's cost
            on_start()
            started = time.process_time() - jit.registry.seconds
            result = lcs_core.run(algorithm, environment, budget, seed, record)
            return Outcome(result, cpu_s=max(time.process_time() - jit.registry.seconds - started, 0.0))
    except BaseException as error:  # a plug-in may call sys.exit
        interrupts.check()
        return Outcome(None, _describe(error))


def _describe(error: BaseException) -> str:
    """The first line names the error. The last few frames follow, without the folders that they were in."""
    frames = [] if isinstance(error, InputError) else traceback.extract_tb(error.__traceback__)[1:][-6:]
    places = re.sub(
        r'File "[^"]*?(lcs-plugin-\w+/|site-packages/|(?=lcs_core/))', 'File "', "".join(traceback.format_list(frames))
    )
    text = f"{type(error).__name__}: {error}"[: MAX_ERROR_LENGTH // 2] + "\n" + places
    return text[:MAX_ERROR_LENGTH].rstrip().encode(errors="backslashreplace").decode()
