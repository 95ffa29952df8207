"""An episode, step by step."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..abilities import AgentAbilities
from ..interfaces import EXPLORE
from ..result import Action, Choice, Rule
from ..spaces import NO_ACTION, Observation
from .pairing import Pairing


class TracedStep(NamedTuple):
    """One step of `Training.trace`.

    Attributes:
        observation: What the agent saw.
        match_set: Its rules that matched; none if the agent has no `explain_choice`.
        values: What it held each action to be worth, by the `action` of its rules.
        action: What it did.
        reward: What the environment paid.
        terminated: Whether the step ended the task.
        position: The environment's `position()` before the step, or None. On a map, the row and column from 0.
        next_position: That after it.
    """

    observation: Observation
    match_set: tuple[Rule, ...]
    values: dict[Action, float]
    action: int
    reward: float
    terminated: bool
    position: tuple[int, int] | None
    next_position: tuple[int, int] | None


class Tracer:
    """Stands between the loop and the agent, and notes what passes."""

    def __init__(self, pairing: Callable[[], Pairing], abilities: AgentAbilities) -> None:
        self.steps: list[TracedStep] = []
        self._pairing, self._abilities = pairing, abilities
        self._player: Any = None
        self._hears = True  # an agent that knows no modes takes no part in an exploit episode

    def watch(self, player: Any) -> "Tracer":
        self._player = player
        return self

    def set_episode_mode(self, mode: int) -> None:
        self._hears = mode == EXPLORE or self._abilities.set_episode_mode is not None
        self._player.set_episode_mode(mode)

    def act(self, observation: Any) -> Any:
        action, explain = self._player.act(observation), self._abilities.explain_choice
        match_set, values = explain() if explain and self._hears else Choice((), {})
        self._before = self._pairing().observation(), tuple(match_set), dict(values), int(action), self._position()
        return action

    def learn(self, reward: float, observation: Any, terminated: bool, truncated: bool) -> None:
        seen, match_set, values, action, position = self._before
        paid = 0.0 if action == NO_ACTION else self._pairing().paid(reward)
        self.steps.append(TracedStep(seen, match_set, values, action, paid, terminated, position, self._position()))
        self._player.learn(reward, observation, terminated, truncated)

    def _position(self) -> tuple[int, int] | None:
        position = self._pairing().task.position
        return position() if position else None
