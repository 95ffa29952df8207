"""ZCS with ε-greedy action selection in place of the roulette. Every other mechanism is the engine's."""

from dataclasses import dataclass

import numpy as np

from lcs_core import ZCS, Spaces, ZCSAgent, parameter


class EpsilonAgent(ZCSAgent):
    params: "EpsilonZCS"

    def select(self) -> int:
        advocated = self.action[self.match_set]
        if self.rng.uniform() < self.params.epsilon:
            return int(advocated[self.rng.below(len(advocated))])
        return int(np.bincount(advocated, weights=self.strength[self.match_set]).argmax())


@dataclass(frozen=True, kw_only=True)
class EpsilonZCS(ZCS):
    """Takes the action with the most strength in [M], or with probability ε that of a random member."""

    epsilon: float = parameter(0.2, "ε: probability of following a random member of [M]", low=0, high=1)

    def build(self, spaces: Spaces, seed: int) -> EpsilonAgent:
        return EpsilonAgent(self, spaces, seed)
