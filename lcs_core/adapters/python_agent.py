"""Python agents as the loop drives them."""

from collections.abc import Callable
from typing import Any

from ..errors import InputError
from ..interfaces import EXPLORE, Environment
from ..spaces import NO_ACTION, Observation


class _Reshaped:
    """Passes each reward through the environment's `training_reward`. The loop still logs the original."""

    def __init__(self, agent: Any, training_reward: Callable[[float], float]) -> None:
        self._agent, self._training_reward = agent, training_reward
        self._moved = False

    def set_episode_mode(self, mode: int) -> None:
        self._agent.set_episode_mode(mode)

    def act(self, observation: Observation) -> Any:
        action = self._agent.act(observation)
        self._moved = action != NO_ACTION
        return action

    def learn(self, reward: float, observation: Observation, terminated: bool, truncated: bool) -> None:
        self._agent.learn(self._training_reward(reward) if self._moved else 0.0, observation, terminated, truncated)


class _ThroughGreedy:
    """Exploit episodes for an agent that knows no modes: `greedy` plays them, and the agent hears nothing of them."""

    def __init__(self, agent: Any) -> None:
        self._agent, self._explores = agent, True

    def set_episode_mode(self, mode: int) -> None:
        self._explores = mode == EXPLORE

    def act(self, observation: Observation) -> Any:
        return self._agent.act(observation) if self._explores else self._agent.greedy(observation)

    def learn(self, reward: float, observation: Observation, terminated: bool, truncated: bool) -> None:
        if self._explores:
            self._agent.learn(reward, observation, terminated, truncated)


def knows_modes(agent: object) -> bool:
    return callable(getattr(agent, "set_episode_mode", None))


def check_exploits(agent: object, algorithm: object, protocol: str) -> None:
    """Raise `InputError` if the agent has no way to play an exploit episode."""
    if not knows_modes(agent) and not callable(getattr(agent, "greedy", None)):
        raise InputError(
            f"{type(algorithm).__name__} cannot follow protocol={protocol}, which has exploit episodes: its agent has "
            "neither set_episode_mode(mode) nor greedy(observation). Give it one, or use protocol=continuous"
        )


def learner(agent: Any, environment: Environment, exploits: bool) -> Any:
    """The agent as the Python loop should drive it in this environment, with exploit episodes or without."""
    if exploits and not knows_modes(agent):
        agent = _ThroughGreedy(agent)
    return _Reshaped(agent, environment.training_reward) if hasattr(environment, "training_reward") else agent
