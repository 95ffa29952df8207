"""What a Gymnasium task does not declare, found by trying it."""

import contextlib
import functools
import hashlib
import json
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ...errors import InputError
from ...primitives.rng import Purpose, stream
from .registry import imported, make
from .tabular import Table, table_of

SURVEY_STEPS = 2_000
MAX_REWARD = 1e12


class Survey(NamedTuple):
    observation_space: Any
    first_action: int
    actions: int
    lowest_reward: float
    has_fixed_length: bool
    table: Table | None
    may_draw: bool  # whether a seed may do more than start its random numbers


@functools.lru_cache(maxsize=256)
def survey_of(task_id: str, kwargs: str, _files: tuple[str | None, ...]) -> Survey:
    """Gymnasium has no way to ask for rewards. So: those met in a fixed random walk, and any that the task declares.

    `_files` holds checksums, so that a task is surveyed again when a file that it reads is edited.
    """
    with contextlib.closing(make(task_id, json.loads(kwargs))) as task:
        actions = task.action_space
        if not isinstance(actions, imported().spaces.Discrete):
            raise InputError(f"its {type(actions).__name__} actions are not supported; only Discrete ones are")
        if task.spec.nondeterministic:
            raise InputError("it is registered as nondeterministic, so its runs could not be replayed")
        (met, lengths, course), declared = _walk(task), _declared_rewards(task)
        is_plain = task.unwrapped is _inside_standard_wrappers(task)
        table = table_of(task.unwrapped, task.spec.max_episode_steps) if is_plain else None
        may_draw = not (is_plain and type(task.unwrapped).__module__.startswith(("gymnasium.", "lcs_core.")))
    rewards = [*met, *declared]
    for reward in rewards:
        if np.ndim(reward) or not abs(reward) <= MAX_REWARD:
            raise InputError(f"its reward {reward} is not supported; a reward is one number within ±{MAX_REWARD:g}")
    with contextlib.closing(make(task_id, json.loads(kwargs))) as twin:
        if (_walk(twin), _declared_rewards(twin)) != ((met, lengths, course), declared):
            raise InputError(
                "two instances differ under one seed and the same actions, so its runs could not be replayed. Fix "
                "whatever it draws when it is made, such as a random map, through env.kwargs"
            )
    # An episode that was cut off might have been ended by a better policy, so it shows nothing of the task's lengths.
    has_fixed_length = len(lengths) > 1 and len(set(lengths)) == 1 and None not in lengths
    first, lowest = int(actions.start), float(min(rewards))
    return Survey(task.observation_space, first, int(actions.n), lowest, has_fixed_length, table, may_draw)


def _walk(task: Any) -> tuple[list[Any], list[int | None], bytes]:
    """A fixed random walk: its rewards, its episodes' lengths (None if cut off), and a hash of all else that it saw."""
    rewards, rng, course = [], stream(0, Purpose.EVALUATION), hashlib.sha256(_as_bytes(task.reset(seed=0)[0]))
    first, actions = int(task.action_space.start), int(task.action_space.n)
    lengths: list[int | None] = []
    start = 0
    for step in range(1, SURVEY_STEPS + 1):
        observation, reward, terminated, truncated, _ = task.step(first + rng.below(actions))
        rewards.append(reward)
        course.update(_as_bytes(observation) + bytes([bool(terminated), bool(truncated)]))
        if terminated or truncated:
            course.update(_as_bytes(task.reset()[0]))
            lengths.append(step - start if terminated else None)
            start = step
    if lengths and SURVEY_STEPS - start >= (lengths[0] or 0):  # the last episode has outlasted the first
        lengths.append(None)
    return rewards, lengths, course.digest()


def _as_bytes(observation: Any) -> bytes:
    if isinstance(observation, Mapping | tuple):
        return b"".join(map(_as_bytes, observation.values() if isinstance(observation, Mapping) else observation))
    values = np.asarray(observation)
    return b"" if values.dtype.hasobject else values.tobytes()


def _declared_rewards(task: Any) -> list[Any]:
    """From `reward_range` and the toy-text tasks' table `P`. Another task may mean something else by those names."""
    if task.unwrapped is not _inside_standard_wrappers(task):  # any other wrapper may change the rewards
        return []
    rewards: list[Any] = []
    with contextlib.suppress(AttributeError, TypeError):
        rewards += list(filter(math.isfinite, task.unwrapped.reward_range))
    with contextlib.suppress(AttributeError, TypeError, ValueError):
        outcomes = (outcome for state in task.unwrapped.P.values() for move in state.values() for outcome in move)
        rewards += [reward + 0.0 for _, _, reward, _ in outcomes]
    return rewards


def _inside_standard_wrappers(task: Any) -> Any:
    wrappers = imported().wrappers
    while isinstance(task, wrappers.TimeLimit | wrappers.OrderEnforcing | wrappers.PassiveEnvChecker):
        task = task.env
    return task
