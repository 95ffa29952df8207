"""The Python face of an environment whose state and steps are compiled."""

import functools
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from ..adapters.compiled_agent import Policy, require
from ..adapters.greedy import GreedyPolicy, PolicyOf
from ..arrays import Ints, Words
from ..errors import ContractError
from ..parameters import Parameters
from ..primitives.bits import draw_bits
from ..primitives.rng import Purpose, stream
from ..spaces import NO_ACTION, Observation, Spaces, word_count

_RULES = ("spaces", "start", "reset", "step")
_FOLLOW_FROM_THE_RULES = ("correct_action", "was_correct", "true_model", "situations", "single_step")


def is_ours(component: object, base: type) -> bool:
    """A subclass from elsewhere may override methods, which compiled code would not call."""
    return isinstance(component, base) and type(component).__module__.startswith("lcs_core.")


@dataclass(frozen=True)
class CompiledEpisodes(Parameters, ABC):
    """The parameters are frozen. The episode in progress, for callers of `reset` and `step`, is kept beside them."""

    # The fields of its world, at any depth, that a saved training leaves out: those that no run changes.
    _unsaved: ClassVar[tuple[str, ...]] = ()

    @property
    @abstractmethod
    def spaces(self) -> Spaces: ...

    @abstractmethod
    def start(self, seed: int) -> Any:
        """A new `@compiled` world: `reset()`, `step(action)` and the packed `observation` that both overwrite.

        Its `score(reward)` is what the step that paid this adds to the run's results: for the measure "accuracy", the
        full reward if the step was correct, and otherwise 0. For supervised learners it has `correct_action()`.
        """

    def reset(self, seed: int | None = None) -> Observation:
        """Start an episode and return its first observation. A seed starts the random stream anew."""
        if seed is not None or "_world" not in vars(self):
            vars(self)["_world"] = self.start(seed or 0)
        world = vars(self)["_world"]
        world.reset()
        return self.spaces.unpack(world.observation)

    def step(self, action: int) -> tuple[Observation, float, bool, bool]:
        """Take an action after `reset`. Return the observation, the reward, `terminated` and `truncated`."""
        world = self._episode()
        if not 0 <= action < self.spaces.actions:
            raise ContractError(f"There is no action {action}; the actions are 0 to {self.spaces.actions - 1}")
        reward, terminated, truncated = world.step(int(action))
        return self.spaces.unpack(world.observation), reward, terminated, truncated

    def _episode(self) -> Any:
        if "_world" not in vars(self):
            raise ContractError("Call reset() first")
        return vars(self)["_world"]

    def _started(self, seed: int) -> Self:
        """A copy with a new world of its own, for a run in the compiled loop."""
        started = object.__new__(type(self))
        vars(started).update(vars(self), _world=self.start(seed))
        return started

    def _check_loaded(self, world: Any) -> None:
        """The world's arrays came from a file. `require` all that kernels rely on."""
        require(self.spaces.pack(self.spaces.unpack(world.observation)) == world.observation, "observation")


@dataclass(frozen=True)
class CompiledEnvironment(CompiledEpisodes):
    """A built-in one, which can work out what a policy does without playing it."""

    def __init_subclass__(cls) -> None:
        """What we know of our task need not hold for a user's subclass that plays by rules of its own."""
        super().__init_subclass__()
        if not all(_is_defined_by_us(cls, name) for name in _RULES):
            for name in _FOLLOW_FROM_THE_RULES:
                if _is_defined_by_us(cls, name):
                    setattr(cls, name, None)

    def evaluate(self, policy_of: PolicyOf) -> dict[str, float] | None:
        """The `greedy_*` metrics of a policy, if they can be worked out."""
        return None

    def evaluate_policy(self, policy: GreedyPolicy) -> dict[str, float] | None:
        """The `greedy_*` metrics of a policy, or None if it has to be played."""
        return self.evaluate(policy.table) if is_ours(self, CompiledEnvironment) else None


def _is_defined_by_us(cls: type, name: str) -> bool:
    owner = next((base for base in cls.__mro__ if name in vars(base)), None)
    return owner is not None and owner.__module__.startswith("lcs_core.")


def answers_of(policy: Policy) -> Ints:
    """For each input, the first action that is not null, from an empty memory; `NO_ACTION` if none ever comes."""
    rows, memory = np.arange(len(policy.action)), np.zeros(len(policy.action), np.int64)
    for _ in range(policy.action.shape[1] - 1):
        memory = np.where(policy.action[rows, memory] == NO_ACTION, policy.next_memory[rows, memory], memory)
    answers: Ints = policy.action[rows, memory]
    return answers


@functools.lru_cache(maxsize=16)
def settings_of_bits(first: int, count: int, exact_up_to: int) -> Words:
    """Packed inputs in which `count` bits from position `first` on vary, and the others are 0.

    All settings where `count` is at most `exact_up_to`; else a sample of 2 ** `exact_up_to`, the same in every run.
    """
    if count <= exact_up_to:
        return (np.arange(2**count, dtype=np.uint64) << np.uint64(first))[:, None]
    sample = np.zeros((2**exact_up_to, word_count(first + count)), np.uint64)
    rng = stream(0, Purpose.EVALUATION)
    for words in sample:
        draw_bits(words, first, count, rng)
    return sample
