"""Python agents as the loop drives them."""

from collections.abc import Callable
from typing import Any

from ..abilities import AgentAbilities
from ..errors import InputError
from ..interfaces import EXPLORE
from ..spaces import NO_ACTION, Observation
from .checked_world import CheckedWorld
from .compiled_agent import CompiledAgent
from .supervision import supervised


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

    def __init__(self, agent: Any, greedy: Callable[[Observation], int]) -> None:
        self._agent, self._greedy, self._explores = agent, greedy, True

    def set_episode_mode(self, mode: int) -> None:
        self._explores = mode == EXPLORE

    def act(self, observation: Observation) -> Any:
        return self._agent.act(observation) if self._explores else self._greedy(observation)

    def learn(self, reward: float, observation: Observation, terminated: bool, truncated: bool) -> None:
        if self._explores:
            self._agent.learn(reward, observation, terminated, truncated)


def check_exploits(abilities: AgentAbilities, algorithm: object, protocol: str) -> None:
    """Raise `InputError` if the agent has no way to play an exploit episode."""
    if not abilities.set_episode_mode and not abilities.greedy:
        raise InputError(
            f"{type(algorithm).__name__} cannot follow protocol={protocol}, which has exploit episodes: its agent has "
            "neither set_episode_mode(mode) nor greedy(observation). Give it one, or use protocol=continuous"
        )


def check_condenses(abilities: AgentAbilities, algorithm: object) -> None:
    if not abilities.condense:
        raise InputError(
            f"{type(algorithm).__name__} cannot follow protocol.condense_after: its agent has no condense()"
        )


def learner(agent: Any, abilities: AgentAbilities, world: CheckedWorld, exploits: bool) -> Any:
    """The agent as the Python loop should drive it in this world, with exploit episodes or without."""
    knows_modes = abilities.set_episode_mode or isinstance(agent, CompiledAgent)
    if abilities.learn_label:
        agent = supervised(agent, world, is_python=True)
    if exploits and abilities.greedy and not knows_modes:
        agent = _ThroughGreedy(agent, abilities.greedy)
    return _Reshaped(agent, world.abilities.training_reward) if world.abilities.training_reward else agent
