"""Tabular Q-learning (Wilson 1994, eq. 3) in dictionaries, spending the same random numbers as the engine."""

import math
from collections import defaultdict

from lcs_core import EXPLORE, FROZEN
from support.oracles.modes import Modes
from support.oracles.zcs_chance import Chance


class NaiveQ(Modes):
    def __init__(self, params, spaces, seed):
        self.p, self.actions, self.chance = params, range(spaces.actions), Chance(seed)
        self.q, self.known = defaultdict(float), set()
        self.variance = defaultdict(lambda: params.initial_spread**2)
        self.squares = defaultdict(lambda: 1.0)  # of the weights with which the targets make up each Q

    def upper_bound(self, entry):
        if self.p.exploration == "epsilon_greedy":
            return self.q[entry]
        return self.q[entry] + self.p.z * math.sqrt(self.variance[entry] * self.squares[entry])

    def act(self, observation):
        if self.covers() and self.mode != FROZEN:
            self.known.add(observation)
        if observation not in self.known and not self.covers():
            chosen = self.chance.one_of(self.actions)
        elif self.mode != EXPLORE:
            chosen = max(self.actions, key=lambda action: self.q[observation, action])
        elif self.p.exploration == "epsilon_greedy" and self.p.epsilon > 0 and self.chance.uniform() < self.p.epsilon:
            chosen = self.chance.one_of(self.actions)
        else:
            bounds = [self.upper_bound((observation, action)) for action in self.actions]
            for action, bound in enumerate(bounds):
                # The k-th of equally good actions takes over with probability 1/k.
                rank = bounds[: action + 1].count(bound)
                if bound == max(bounds[: action + 1]) and (rank == 1 or self.chance.below(rank) == 0):
                    chosen = action
        self.entry = observation, chosen
        return chosen

    def learn(self, reward, observation, terminated, truncated):
        if self.mode == FROZEN or self.entry[0] not in self.known:
            return
        future = 0.0 if terminated else max(self.q[observation, action] for action in self.actions)
        error = reward + self.p.gamma * future - self.q[self.entry]
        self.q[self.entry] += self.p.beta * error
        self.variance[self.entry] += self.p.beta * (error * error - self.variance[self.entry])
        self.squares[self.entry] = (1 - self.p.beta) ** 2 * self.squares[self.entry] + self.p.beta**2
