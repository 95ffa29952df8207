"""A greedy policy's figures from episodes that it plays, on copies of the environment that the agent trained in."""

import copy
import math
import random
from typing import Any, NamedTuple

import numpy as np

from ..interfaces import Environment, measure_of
from ..primitives.rng import Purpose, Stream, stream
from ..spaces import FULL_REWARD, NO_ACTION
from .checked_world import CheckedWorld
from .greedy import GreedyPolicy
from .supervision import judged

ROLLOUTS = 100
_COMPARED_EPISODES = 25


class _Episode(NamedTuple):
    steps: int
    terminated: bool
    total_score: float  # of this episode and those before it


def roll_out(policy: GreedyPolicy, environment: Environment, seed: int | None, judges: bool = True) -> dict[str, float]:
    """The metrics that suit the environment's measure. Without a seed, the copy goes on from where it is."""
    measure, world = measure_of(environment), _world(copy.deepcopy(environment), seed, judges)
    episodes = _play(policy, world, ROLLOUTS)
    if measure == "steps":
        finished = [episode.steps for episode in episodes if episode.terminated]
        return {
            "greedy_steps": sum(finished) / len(finished) if finished else math.nan,
            "greedy_loops": (ROLLOUTS - len(finished)) / ROLLOUTS,
        }
    if measure == "accuracy":
        answers = sum(each.steps for each in episodes) if judges and world.notes.answers_midway else ROLLOUTS
        return {"greedy_accuracy": episodes[-1].total_score / answers / FULL_REWARD}
    return {"greedy_return": episodes[-1].total_score / ROLLOUTS}


def seed_changes_the_task(policy: GreedyPolicy, environment: Environment, seed: int) -> bool:
    """Whether `reset(seed)` does more than start the random numbers anew, such as drawing a hidden target.

    If it does not, that seed gives every evaluation of a run the same episodes. To find out, the policy plays in the
    environment as it is and as it is after such a reset, with the random generators of both in one state.
    """

    def outcomes(original: Environment) -> list[_Episode]:
        return _play(policy, _world(_with_generators_restarted(original), None, True), _COMPARED_EPISODES)

    reseeded = copy.deepcopy(environment)
    reseeded.reset(seed=seed)
    try:
        as_trained = outcomes(environment)
        return as_trained != outcomes(reseeded) and as_trained == outcomes(environment)
    except Exception:  # its copies need a seed. Any other fault shows again when one is played
        return False


def _world(environment: Environment, seed: int | None, judges: bool) -> Any:
    world = CheckedWorld(environment, seed)
    return judged(world, world.abilities, is_python=True) if judges and measure_of(environment) == "accuracy" else world


def _with_generators_restarted(environment: Environment) -> Environment:
    parts: dict[int, Any] = {}
    twin = copy.deepcopy(environment, parts)
    for part in parts.values():
        if isinstance(part, random.Random | np.random.RandomState):
            part.seed(0)
        elif isinstance(part, np.random.Generator):
            part.bit_generator.state = type(part.bit_generator)(0).state
        elif isinstance(part, Stream):
            start = stream(0, Purpose.EVALUATION).state
            for word in start.dtype.names:
                part.state[word] = start[word]
    return twin


def _play(policy: GreedyPolicy, world: Any, count: int) -> list[_Episode]:
    episodes, total_score = [], 0.0
    for _ in range(count):
        world.reset()
        steps, memory, terminated, truncated = 0, 0, False, False
        while steps < policy.max_steps and not (terminated or truncated):
            steps += 1
            action, memory = policy.choice(world.observation, memory)
            if action != NO_ACTION:
                reward, terminated, truncated = world.step(action)
                total_score += world.score(reward)
        episodes.append(_Episode(steps, terminated, total_score))
    return episodes
