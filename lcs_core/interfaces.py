"""What the episode loop asks of algorithms, agents and environments. docs/extending.md lists the optional parts."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from .abilities import part_of
from .spaces import Observation, Spaces

EXPLORE = 0
"""The mode of an episode in which the agent selects, learns and discovers as its algorithm says."""

EXPLOIT = 1
"""The mode of an episode in which the agent takes its best action and updates its estimates, but discovers nothing."""

FROZEN = 2
"""The mode of an exploit episode in which no rule or estimate changes at all."""


@runtime_checkable
class Agent(Protocol):
    """One learner in one run. Each `act` is followed by exactly one `learn`."""

    def act(self, observation: Observation) -> int:
        """Return an action from 0 to `spaces.actions - 1`, or `NO_ACTION`.

        Args:
            observation: What the agent sees, as one whole number per feature.
        """

    def learn(self, reward: float, observation: Observation, terminated: bool, truncated: bool) -> None:
        """Take the outcome of the last action.

        Args:
            reward: What the action paid.
            observation: What the agent sees after it.
            terminated: Whether the task ended, so that no reward can follow.
            truncated: Whether a limit stopped the episode before the task ended.
        """


@runtime_checkable
class Algorithm(Protocol):
    """A set of parameters that makes agents."""

    def build(self, spaces: Spaces, seed: int) -> Agent:
        """Return a new agent.

        Args:
            spaces: What it will see and can do.
            seed: The source of all its random numbers.
        """


@runtime_checkable
class Environment(Protocol):
    """A task: episodes of observations, actions and rewards."""

    @property
    def spaces(self) -> Spaces:
        """What an agent sees and can do here."""

    def reset(self, seed: int | None = None) -> Sequence[int]:
        """Start an episode and return its first observation.

        Args:
            seed: The source of all the task's random numbers. Only a run's first call has one.
        """

    def step(self, action: int) -> tuple[Sequence[int], float, bool, bool]:
        """Return the observation, the reward, and whether the episode terminated or was truncated.

        Args:
            action: From 0 to `spaces.actions - 1`.
        """


def measure_of(environment: Environment) -> str:
    """What a learner is judged by: few "steps", high "accuracy" or, unless the environment says, high "return"."""
    return str(getattr(environment, "measure", "return"))


def references_of(environment: Environment) -> dict[str, float]:
    """The environment's known figures, if it gives any."""
    method = part_of(environment, "references")
    return {name: float(value) for name, value in method().items()} if method else {}
