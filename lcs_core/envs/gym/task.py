"""A task of Gymnasium as an environment."""

import contextlib
import functools
import json
import weakref
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar

import numpy as np

from ...errors import ContractError, InputError, ParameterError
from ...parameters import Field, Parameters, check_text_keys, parameter
from ...paths import checksum_of_file, texts_in
from ...spaces import FULL_REWARD, Observation, Spaces
from .binning import Binning
from .registry import make
from .survey import MAX_REWARD, Survey, survey_of
from .tabular import TabularTask

MAX_BINS = 2**16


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
        same_draw: Evaluate the greedy policy with whatever the run's seed drew, such as a hidden goal.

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
    same_draw: bool = parameter(True, "Evaluate with whatever the run's seed drew, such as a goal", when_absent=False)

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
        if not self._survey.table:
            idle["compiled"] = "FrozenLake, Taxi or CliffWalking"
        if not self._survey.may_draw:
            idle["same_draw"] = "a task that is neither Gymnasium's nor ours"
        return idle

    @property
    def _outside_the_id(self) -> tuple[str, ...]:
        """The parameters that change no run. `reward_shaping` only permits one."""
        return ("reward_shaping", *(name for name in ("compiled", "same_draw") if name in self.idle()))

    def instances(self, seed: int) -> dict[int, Any]:
        """Where a run is played: in the task's table, or else in the task itself."""
        table = self._survey.table
        if not self.compiled or table is None or type(self) is not GymnasiumTask:
            return {0: self}
        rewards = {"reward_offset": self.reward_offset, "reward_scale": self.reward_scale}
        return {0: TabularTask(table=table, task_spaces=self.spaces, **rewards)}

    def _as_drawn_by(self, seed: int) -> Any:
        """What the policy of a run is evaluated in, if its first reset had this seed."""
        return _Drawn(self, seed) if self.same_draw and self._survey.may_draw else self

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
    def _survey(self) -> Survey:
        with _about(self.id):
            return survey_of(self.id, json.dumps(self.kwargs), tuple(map(checksum_of_file, texts_in(self.kwargs))))

    @functools.cached_property
    def _binning(self) -> Binning:
        space = self._survey.observation_space
        with _about(self.id):
            return Binning(space, self.bins, self.low, self.high)

    @functools.cached_property
    def _task(self) -> Any:
        task = make(self.id, self.kwargs)
        weakref.finalize(self, task.close)
        return task


@dataclass(frozen=True)
class _Drawn:
    """A task as one seed draws it. Another seed starts only its random numbers anew."""

    task: GymnasiumTask
    drawn_by: int

    measure: ClassVar[str] = "return"

    @property
    def spaces(self) -> Spaces:
        return self.task.spaces

    def reset(self, seed: int | None = None) -> Observation:
        if seed is not None:
            self.task.reset(seed=self.drawn_by)
            self.task._task.np_random = np.random.default_rng(seed)
        return self.task.reset()

    def step(self, action: int) -> tuple[Observation, float, bool, bool]:
        return self.task.step(action)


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
