"""An agent's greedy policy, which is asked with learning and discovery frozen and the training's streams untouched."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from ..abilities import AgentAbilities
from ..arrays import Words
from ..errors import ContractError
from ..spaces import NO_ACTION, Observation, Spaces
from .compiled_agent import CompiledAgent, Policy

PolicyOf: TypeAlias = Callable[[Words], Policy]

MAX_EVALUATED_STEPS = 1_000


class GreedyPolicy:
    """What an environment's `evaluate_policy` is given: a function from an observation to an action.

    Attributes:
        table: The policy for many packed observations at once, with its memory.
        max_steps: Where an episode of the evaluation is cut off.
    """

    def __init__(self, table: PolicyOf, spaces: Spaces, max_steps: int = MAX_EVALUATED_STEPS) -> None:
        self.table, self.max_steps = table, min(max_steps, MAX_EVALUATED_STEPS)
        self._spaces = spaces

    def __call__(self, observation: Sequence[int]) -> int:
        """The first action that is not null, from an empty memory; `NO_ACTION` if none ever comes."""
        action, memory = self.choice(tuple(observation), 0)
        tried = {0}
        while action == NO_ACTION and memory not in tried:
            tried.add(memory)
            action, memory = self.choice(tuple(observation), memory)
        return action

    def choice(self, observation: Observation, memory: int) -> tuple[int, int]:
        """The action and the next memory."""
        policy = self._policy_at(observation)
        return int(policy.action[0, memory]), int(policy.next_memory[0, memory])

    @functools.cached_property
    def _policy_at(self) -> Callable[[Observation], Policy]:
        table, spaces = self.table, self._spaces
        return functools.lru_cache(maxsize=65_536)(lambda observation: table(spaces.pack(observation)[None, :]))


def greedy_policy(agent: Any, spaces: Spaces) -> PolicyOf | None:
    """The agent's greedy policy as a function of packed observations, if it has one."""
    greedy = AgentAbilities.of(agent).greedy
    if greedy is None:
        return agent.policy if isinstance(agent, CompiledAgent) and agent._has_greedy_policy() else None

    def ask_for_each(inputs: Words) -> Policy:
        actions = np.array([[greedy(spaces.unpack(words))] for words in inputs])
        if actions.dtype.kind not in "iu" or actions.min() < NO_ACTION or actions.max() >= spaces.actions:
            raise ContractError(f"greedy() must return an action from 0 to {spaces.actions - 1}")
        return Policy(actions.astype(np.int64), np.zeros(actions.shape, np.int64))

    return ask_for_each
