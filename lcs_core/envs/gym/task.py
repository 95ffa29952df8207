"""Gymnasium both ways. It is an extra, so it is imported only when a task is made or the grids are registered."""

import contextlib
import functools
import hashlib
import json
import math
import weakref
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ...errors import ContractError, InputError, ParameterError
from ...parameters import Field, Parameters, check_text_keys, parameter
from ...paths import checksum_of_file, texts_in
from ...primitives.rng import Purpose, stream
from ...spaces import FULL_REWARD, Observation, Spaces
from ..grid.layout import built_in_maps
from .binning import Binning
from .tabular import Table, TabularTask, table_of

SURVEY_STEPS = 2_000
MAX_BINS = 2**16
MAX_REWARD = 1e12


def _gymnasium() -> Any:
    try:
        import gymnasium
    except ImportError:
        raise InputError("Gymnasium is not installed; it comes with: pip install 'lcs-sweeps[gymnasium]'") from None
    return gymnasium


def register_gymnasium() -> None:
    """Register each built-in map with Gymnasium, as in "lcs/Maze4-v0", and "lcs/Grid-v0" and "lcs/RandomMaze-v0".

    Raises:
        InputError: Gymnasium is not installed.
    """
    gymnasium = _gymnasium()
    presets = {name.capitalize(): ("GridEnv", {"cells": name}) for name in built_in_maps()}
    presets |= {"Grid": ("GridEnv", {}), "RandomMaze": ("RandomMazeEnv", {})}
    for name, (cls, kwargs) in presets.items():
        if (task := f"lcs/{name}-v0") not in gymnasium.registry:
            gymnasium.register(task, f"lcs_core.envs.grid.gymnasium_env:{cls}", max_episode_steps=10_000, kwargs=kwargs)


@dataclass(frozen=True, kw_only=True)
class GymnasiumTask(Parameters):
    """A task from Gymnasium's registry. Results hold its own rewards; only the learner sees them shifted and scaled.

    Args:
        id: The task's id, with its version.
        kwargs: Keyword arguments for `gymnasium.make`.
        bins: Equal bins per Box dimension: one number, or a list.
        low: Where the bins begin; None for the Box's bound.
        high: Where the bins end; None for the Box's bound.
        reward_offset: Added to each reward for the learner.
        reward_scale: Multiplies that sum for the learner.
        reward_shaping: Allow an offset that may change which policy is best.
        compiled: Play FrozenLake, Taxi and CliffWalking from their tables of transitions, in the compiled loop.

    Raises:
        InputError: A value is outside its range or, on first use, the task cannot be made or is not supported.
    """

    name: ClassVar[str] = "gymnasium"
    revision: ClassVar[int] = 1
    measure: ClassVar[str] = "return"

    id: str = parameter("FrozenLake-v1", "The task's id in Gymnasium's registry")
    kwargs: Mapping[str, Any] = field(
        default_factory=dict, hash=False, metadata={"doc": "Keyword arguments for gymnasium.make"}
    )
    bins: int | Sequence[int] = parameter(8, "Equal bins per Box dimension: one number, or a list")
    low: float | Sequence[float | None] | None = parameter(None, "Where the bins begin (null: at the Box's bound)")
    high: float | Sequence[float | None] | None = parameter(None, "Where the bins end (null: at the Box's bound)")
    reward_offset: float = parameter(0.0, "Added to each reward for the learner", low=-MAX_REWARD, high=MAX_REWARD)
    reward_scale: float = parameter(FULL_REWARD, "Multiplies that sum for the learner", above=0, high=MAX_REWARD)
    reward_shaping: bool = parameter(False, "Allow an offset that may change which policy is best", when_absent=True)
    compiled: bool = parameter(True, "Play from the task's table of transitions, if it has one", when_absent=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        for each in (
            Field("bins", 8, int, low=1, high=MAX_BINS),
            Field("low", None, float, optional=True),
            Field("high", None, float, optional=True),
        ):
            value = getattr(self, each.name)
            is_list = isinstance(value, Sequence | np.ndarray) and not isinstance(value, str)
            object.__setattr__(self, each.name, tuple(map(each.coerce, value)) if is_list else each.coerce(value))
        check_text_keys("kwargs", self.kwargs)
        try:
            object.__setattr__(self, "kwargs", json.loads(json.dumps({**self.kwargs}, sort_keys=True)))
        except (TypeError, ValueError):
            raise ParameterError("kwargs", f"must map names to numbers, text or lists, not {self.kwargs!r}") from None

    def __getstate__(self) -> dict[str, Any]:
        """A copy makes a task of its own, because many cannot be copied in mid-episode."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @functools.cached_property
    def spaces(self) -> Spaces:
        survey, binning = self._survey, self._binning
        if self.reward_offset and not survey.has_fixed_length and not self.reward_shaping:
            raise ParameterError(
                "reward_offset",
                f"is added in every step, and the episodes of {self.id} are not known to be of one length, so it may "
                "change which policy is best. Use an algorithm that takes the task's own rewards, such as q_learning "
                "or, if you mean to teach another task, set reward_shaping=true",
            )
        with _about(self.id):
            return Spaces(binning.features, survey.actions, self.training_reward(survey.lowest_reward))

    def idle(self) -> dict[str, str]:
        idle = {} if self._binning.has_box else dict.fromkeys(("bins", "low", "high"), "a task with Box observations")
        return idle if self._survey.table else idle | {"compiled": "FrozenLake, Taxi or CliffWalking"}

    @property
    def _outside_the_id(self) -> tuple[str, ...]:
        """The parameters that change no run. `reward_shaping` only permits one."""
        return ("reward_shaping",) if self._survey.table else ("reward_shaping", "compiled")

    def instances(self, seed: int) -> dict[int, Any]:
        """Where a run is played: in the task's table, or else in the task itself."""
        table = self._survey.table
        if not self.compiled or table is None or type(self) is not GymnasiumTask:
            return {0: self}
        rewards = {"reward_offset": self.reward_offset, "reward_scale": self.reward_scale}
        return {0: TabularTask(table=table, task_spaces=self.spaces, **rewards)}

    def training_reward(self, reward: float) -> float:
        return (reward + self.reward_offset) * self.reward_scale

    def reset(self, seed: int | None = None) -> Observation:
        return self._binning.encode(self._task.reset(seed=seed)[0])

    def step(self, action: int) -> tuple[Observation, float, bool, bool]:
        if not 0 <= action < self.spaces.actions:
            raise ContractError(f"There is no action {action}; the actions are 0 to {self.spaces.actions - 1}")
        observation, reward, terminated, truncated, _ = self._task.step(self._survey.first_action + action)
        return self._binning.encode(observation), float(reward), bool(terminated), bool(truncated)

    @functools.cached_property
    def _survey(self) -> "_Survey":
        with _about(self.id):
            return _survey(self.id, json.dumps(self.kwargs), tuple(map(checksum_of_file, texts_in(self.kwargs))))

    @functools.cached_property
    def _binning(self) -> Binning:
        space = self._survey.observation_space
        with _about(self.id):
            return Binning(space, self.bins, self.low, self.high)

    @functools.cached_property
    def _task(self) -> Any:
        task = _make(self.id, self.kwargs)
        weakref.finalize(self, task.close)
        return task


@contextlib.contextmanager
def _about(task_id: str) -> Iterator[None]:
    """Whatever a task raises before any run is the user's choice of id or arguments, so it is bad input."""
    try:
        yield
    except ParameterError:
        raise
    except Exception as error:
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(f"Cannot use the Gymnasium task '{task_id}': {cause}") from error


def _make(task_id: str, kwargs: Mapping[str, Any]) -> Any:
    if task_id.startswith("lcs/"):
        register_gymnasium()
    task = _gymnasium().make(task_id, **{"disable_env_checker": True, **kwargs})
    if task.spec.id != task_id.rpartition(":")[2]:
        task.close()
        raise InputError(f"name its version, as in '{task.spec.id}', so that an upgrade cannot change the task")
    return task


class _Survey(NamedTuple):
    observation_space: Any
    first_action: int
    actions: int
    lowest_reward: float
    has_fixed_length: bool
    table: Table | None


@functools.lru_cache(maxsize=256)
def _survey(task_id: str, kwargs: str, _files: tuple[str | None, ...]) -> _Survey:
    """Gymnasium has no way to ask for rewards. So: those met in a fixed random walk, and any that the task declares.

    `_files` holds checksums, so that a task is surveyed again when a file that it reads is edited.
    """
    with contextlib.closing(_make(task_id, json.loads(kwargs))) as task:
        actions = task.action_space
        if not isinstance(actions, _gymnasium().spaces.Discrete):
            raise InputError(f"its {type(actions).__name__} actions are not supported; only Discrete ones are")
        if task.spec.nondeterministic:
            raise InputError("it is registered as nondeterministic, so its runs could not be replayed")
        (met, lengths, course), declared = _walk(task), _declared_rewards(task)
        is_plain = task.unwrapped is _inside_standard_wrappers(task)
        table = table_of(task.unwrapped, task.spec.max_episode_steps) if is_plain else None
    rewards = [*met, *declared]
    for reward in rewards:
        if np.ndim(reward) or not abs(reward) <= MAX_REWARD:
            raise InputError(f"its reward {reward} is not supported; a reward is one number within ±{MAX_REWARD:g}")
    with contextlib.closing(_make(task_id, json.loads(kwargs))) as twin:
        if (_walk(twin), _declared_rewards(twin)) != ((met, lengths, course), declared):
            raise InputError(
                "two instances differ under one seed and the same actions, so its runs could not be replayed. Fix "
                "whatever it draws when it is made, such as a random map, through env.kwargs"
            )
    # An episode that was cut off might have been ended by a better policy, so it shows nothing of the task's lengths.
    has_fixed_length = len(lengths) > 1 and len(set(lengths)) == 1 and None not in lengths
    lowest = float(min(rewards))
    return _Survey(task.observation_space, int(actions.start), int(actions.n), lowest, has_fixed_length, table)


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
    wrappers = _gymnasium().wrappers
    while isinstance(task, wrappers.TimeLimit | wrappers.OrderEnforcing | wrappers.PassiveEnvChecker):
        task = task.env
    return task
