"""Right answers: counting the steps that an environment calls correct, and telling an agent the correct action."""

from typing import Any, NamedTuple

import numpy as np

from ..abilities import EnvironmentAbilities
from ..arrays import Scalars
from ..errors import InputError
from ..jit import compiled, scalars
from ..spaces import FULL_REWARD
from .plug_in_state import in_python, python_class

_BY_VERDICT, _BY_ACTION, _BY_REWARD = range(3)

_notes = scalars(correct=np.bool_, pay=np.float64, answers_midway=np.bool_)


@compiled
class JudgedWorld(NamedTuple):
    """A world whose score for a step is the full reward if that was correct, and otherwise 0, whatever it paid."""

    world: Any
    observation: Any
    judged_by: int
    notes: Scalars  # `answers_midway`: an episode is more than one answer, so accuracy is a share of steps

    def reset(self) -> None:
        self.world.reset()

    def step(self, action: int) -> tuple[float, bool, bool]:
        expected = self.world.correct_action() if self.judged_by == _BY_ACTION else 0
        reward, terminated, truncated = self.world.step(action)
        if self.judged_by == _BY_REWARD:
            correct = self.pays_for_an_answer(reward)
        elif self.judged_by == _BY_ACTION:
            correct = action == expected
        else:
            correct = self.world.was_correct()
        self.notes.correct = correct
        if not (terminated or truncated) and (correct or self.judged_by != _BY_REWARD):
            self.notes.answers_midway = True
        return reward, terminated, truncated

    def pays_for_an_answer(self, reward: float) -> bool:
        if reward <= 0:
            return False
        if self.notes.pay not in (0.0, reward):
            raise InputError(
                "An environment with the measure 'accuracy' pays two different amounts above 0, so its rewards do not "
                "show which steps are correct. Give it was_correct() or correct_action()"
            )
        self.notes.pay = reward
        return True

    def score(self, reward: float) -> float:
        return FULL_REWARD if self.notes.correct else 0.0


class _JudgedInPython(python_class(JudgedWorld)):  # type: ignore[misc]
    @property
    def observation(self) -> Any:
        """A Python world replaces its observation, where a compiled one overwrites it."""
        return self.world.observation


def judged(world: Any, abilities: EnvironmentAbilities, is_python: bool) -> JudgedWorld:
    judged_by = _BY_VERDICT if abilities.was_correct else _BY_ACTION if abilities.correct_action else _BY_REWARD
    cls = _JudgedInPython if is_python else JudgedWorld
    return cls(world, world.observation, judged_by, _notes())


@compiled
class Supervised(NamedTuple):
    """An agent that is told the correct action after each `act`."""

    agent: Any
    world: Any

    def set_episode_mode(self, mode: int) -> None:
        self.agent.set_episode_mode(mode)

    def act(self, observation: Any) -> Any:
        action = self.agent.act(observation)
        self.agent.learn_label(self.world.correct_action())
        return action

    def learn(self, reward: float, observation: Any, terminated: bool, truncated: bool) -> None:
        self.agent.learn(reward, observation, terminated, truncated)


def supervised(agent: Any, world: Any, is_python: bool) -> Any:
    return in_python(Supervised(agent, world)) if is_python else Supervised(agent, world)


def check_labels(algorithm: object, abilities: EnvironmentAbilities) -> None:
    """For an algorithm whose agents have `learn_label`."""
    if not abilities.correct_action:
        raise InputError(
            f"{type(algorithm).__name__} learns from the correct action, and this environment does not give it: it "
            "has no correct_action()"
        )
