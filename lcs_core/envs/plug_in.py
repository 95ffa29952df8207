"""A user's compiled environment as the loop sees it, with every observation and reward checked."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..adapters.plug_in_state import Codec, check_state, codec_of, has_kernel, in_python, runs_uncompiled
from ..arrays import Words
from ..errors import InputError
from ..jit import compiled
from ..spaces import word_count
from .base import CompiledEpisodes

MAX_REWARD = 1e100

_OF_THE_LOOP = ("correct_action", "was_correct")


@compiled
class _Missing(NamedTuple):
    """Stands in for the optional methods that a plug-in lacks, since a kernel cannot ask for them."""

    unused: int = 0

    def correct_action(self) -> int:
        return 0

    def was_correct(self) -> bool:
        return False


@compiled
class PlugInWorld(NamedTuple):
    own: Any
    with_correct_action: Any  # the same again, or _Missing
    with_was_correct: Any
    actions: int
    codec: Codec
    observation: Words
    may_punish: bool

    def reset(self) -> None:
        self.own.reset()
        self.codec.pack(self.own.observation, self.observation)

    def step(self, action: int) -> tuple[float, bool, bool]:
        reward, terminated, truncated = self.own.step(action)
        self.codec.pack(self.own.observation, self.observation)
        if not -MAX_REWARD <= reward <= MAX_REWARD:
            raise InputError("step() returned a reward that is NaN, or greater in size than 1e100")
        if reward < 0 and not self.may_punish:
            raise InputError("step() returned a negative reward. Say so with Spaces(..., lowest_reward=...)")
        return float(reward), bool(terminated), bool(truncated)

    def score(self, reward: float) -> float:
        return reward

    def correct_action(self) -> int:
        action = self.with_correct_action.correct_action()
        if not (0 <= action < self.actions and action == int(action)):
            raise InputError("correct_action() returned what is not from 0 to spaces.actions - 1")
        return int(np.int64(action))

    def was_correct(self) -> bool:
        return bool(self.with_was_correct.was_correct())


def _of_the_world(name: str) -> Any:
    """A method that a task has if its world has it."""

    def method(task: "CompiledTask") -> Callable[[], Any]:
        getattr(task._world_class, name)
        return lambda: getattr(task.played_world(), name)()

    return property(method)


@dataclass(frozen=True)
class CompiledTask(CompiledEpisodes, ABC):
    """Base of an environment of your own that runs in the compiled loop. It is a `Parameters` dataclass.

    Give it `spaces`, `world` and, if you like, `measure` and `references`. It has `reset` and `step` already, and
    `correct_action`, `was_correct` and `metrics` where its world has them.

    Raises:
        InputError: A parameter has the wrong type, or is outside its range.
    """

    _unsaved: ClassVar[tuple[str, ...]] = ("with_correct_action", "with_was_correct")

    correct_action = _of_the_world("correct_action")
    was_correct = _of_the_world("was_correct")
    metrics = _of_the_world("metrics")

    @abstractmethod
    def world(self, seed: int) -> Any:
        """A new `@compiled` named tuple, which takes all its random numbers from `seed`.

        Its `reset()` and `step(action)` both write to its field `observation`, an array with a whole number per
        feature. `step` returns the reward, `terminated` and `truncated`.
        """

    def played_world(self) -> Any:
        """The one from `world` that the run is in, for `references` and `evaluate_policy`."""
        return self._episode().own

    @functools.cached_property
    def _world_class(self) -> type:
        return type(self.played_world() if "_world" in vars(self) else self.world(0))

    def start(self, seed: int) -> Any:
        own, spaces = self.world(seed), self.spaces
        check_state(own, "reset", "step")
        seen = getattr(own, "observation", None)
        if not isinstance(seen, np.ndarray) or seen.ndim != 1 or seen.dtype.kind not in "iu":
            raise InputError(f"{type(own).__name__} needs the field `observation`: a NumPy array of whole numbers")
        packed = np.zeros(word_count(spaces.bits), np.uint64)
        labels, verdicts = (own if has_kernel(own, name) else _Missing() for name in _OF_THE_LOOP)
        world = PlugInWorld(
            own, labels, verdicts, spaces.actions, codec_of(spaces), packed, bool(spaces.lowest_reward < 0)
        )
        return in_python(world) if runs_uncompiled() else world


def is_compiled_task(environment: object) -> bool:
    """Compiled code would call neither a method that overrides ours nor `training_reward`."""
    methods = ("reset", "step", *_OF_THE_LOOP)
    inherits = all(getattr(type(environment), name, None) is getattr(CompiledTask, name) for name in methods)
    return isinstance(environment, CompiledTask) and inherits and not hasattr(environment, "training_reward")
