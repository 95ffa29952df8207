"""An episode, step by step."""

from typing import Any, NamedTuple

from ..adapters.python_agent import knows_modes
from ..interfaces import EXPLORE
from ..result import Action, Choice, Rule
from ..spaces import Observation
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
        position: On a map, the row and column before the step, from 0; otherwise None.
        next_position: Those after it.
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

    def __init__(self, pairing: Pairing, agent: Any) -> None:
        self.steps: list[TracedStep] = []
        self._pairing, self._agent = pairing, agent
        self._player: Any = None
        self._hears = True  # an agent that knows no modes takes no part in an exploit episode

    def watch(self, player: Any) -> "Tracer":
        self._player = player
        return self

    def set_episode_mode(self, mode: int) -> None:
        self._hears = mode == EXPLORE or knows_modes(self._agent)
        self._player.set_episode_mode(mode)

    def act(self, observation: Any) -> Any:
        pairing = self._pairing
        action = self._player.act(observation)
        explains = self._hears and hasattr(self._agent, "explain_choice")
        match_set, values = self._agent.explain_choice() if explains else Choice((), {})
        self._before = pairing.observation(), tuple(match_set), dict(values), action, pairing.position()
        return action

    def learn(self, reward: float, observation: Any, terminated: bool, truncated: bool) -> None:
        seen, match_set, values, action, position = self._before
        after = self._pairing.position()
        self.steps.append(TracedStep(seen, match_set, values, int(action), reward, terminated, position, after))
        self._player.learn(reward, observation, terminated, truncated)
