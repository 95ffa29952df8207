"""What the episode loop asks of algorithms, agents and environments. docs/extending.md lists the optional parts."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from .spaces import Observation, Spaces


@runtime_checkable
class Agent(Protocol):
    """One learner in one run. Each `act` is followed by exactly one `learn`."""

    def act(self, observation: Observation) -> int: ...

    def learn(self, reward: float, observation: Observation, terminated: bool, truncated: bool) -> None:
        """Take the outcome of the last action. `terminated`: the task ended. `truncated`: it was cut short."""


@runtime_checkable
class Algorithm(Protocol):
    """A set of parameters that makes agents."""

    def build(self, spaces: Spaces, seed: int) -> Agent: ...


@runtime_checkable
class Environment(Protocol):
    @property
    def spaces(self) -> Spaces: ...

    def reset(self, seed: int | None = None) -> Sequence[int]:
        """Start an episode and return its first observation. Only a run's first call has a seed."""

    def step(self, action: int) -> tuple[Sequence[int], float, bool, bool]:
        """Return the observation, the reward, and whether the episode terminated or was truncated."""
