"""Evaluation of the greedy policy, with learning and discovery frozen and the training's streams untouched."""

import copy
import functools
import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from ..arrays import Words
from ..errors import ContractError
from ..interfaces import Environment, measure_of
from ..spaces import FULL_REWARD, NO_ACTION, Observation, Spaces
from .checked_world import CheckedWorld
from .compiled_agent import CompiledAgent, Policy

PolicyOf: TypeAlias = Callable[[Words], Policy]

ROLLOUTS = 100
ROLLOUT_STEPS = 1_000


def greedy_policy(agent: Any, spaces: Spaces) -> PolicyOf | None:
    """The agent's greedy policy as a function of packed observations, if it has one."""
    if not hasattr(agent, "greedy"):
        return agent.policy if isinstance(agent, CompiledAgent) and agent._has_greedy_policy() else None

    def ask_for_each(inputs: Words) -> Policy:
        actions = np.array([[agent.greedy(spaces.unpack(words))] for words in inputs])
        if actions.dtype.kind not in "iu" or actions.min() < NO_ACTION or actions.max() >= spaces.actions:
            raise ContractError(f"greedy() must return an action from 0 to {spaces.actions - 1}")
        return Policy(actions.astype(np.int64), np.zeros(actions.shape, np.int64))

    return ask_for_each


def roll_out(policy_of: PolicyOf, environment: Environment, seed: int, max_steps: int) -> dict[str, float]:
    """Estimate by playing, on a copy of an environment that has no exact method. The metrics suit its measure."""
    world = CheckedWorld(copy.deepcopy(environment), seed)

    @functools.lru_cache(maxsize=65_536)
    def policy_at(observation: Observation) -> Policy:
        return policy_of(environment.spaces.pack(observation)[None, :])

    total_reward, finished = 0.0, []
    for _ in range(ROLLOUTS):
        world.reset()
        memory = 0
        for steps in range(1, min(max_steps, ROLLOUT_STEPS) + 1):
            policy = policy_at(world.observation)
            action, memory = policy.action[0, memory], policy.next_memory[0, memory]
            reward, terminated, truncated = (0.0, False, False) if action == NO_ACTION else world.step(action)
            total_reward += reward
            if terminated:
                finished.append(steps)
            if terminated or truncated:
                break
    measure = measure_of(environment)
    if measure == "steps":
        return {
            "greedy_steps": sum(finished) / len(finished) if finished else math.nan,
            "greedy_loops": (ROLLOUTS - len(finished)) / ROLLOUTS,
        }
    if measure == "accuracy":
        return {"greedy_accuracy": total_reward / ROLLOUTS / FULL_REWARD}
    return {"greedy_return": total_reward / ROLLOUTS}
