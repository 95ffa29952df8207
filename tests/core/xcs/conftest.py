import numpy as np
import pytest

from lcs_core import XCS, Spaces
from lcs_core.primitives.pool import taken_slots
from lcs_core.spaces import pack_bits
from lcs_core.xcs.agent import XCSAgent


class Bench(XCSAgent):
    """An agent whose population a test sets up, and steps through."""

    def put(self, condition, action, prediction=10.0, error=0.0, fitness=0.01, numerosity=1, experience=0, **more):
        population, specific = self.state.population, len(condition) - condition.count("#")
        mask = pack_bits(condition.replace("0", "1").replace("#", "0"))
        slot = population.pool.add(action)
        population.pool.conditions[slot] = mask, pack_bits(condition.replace("#", "0"))
        more = {"set_size": 1.0, "stamp": 0} | more
        values = (prediction, error, more["set_size"], numerosity, experience, more["stamp"], specific)
        population.classifiers[slot], population.fitness[slot] = values, fitness
        population.totals["numerosity"] += numerosity
        population.totals["specific"] += numerosity * specific
        self._check_loaded()  # which enlists it, and derives the votes
        return self

    def play(self, bits, reward=0.0, then=None, terminated=True, truncated=False):
        action = self.act(tuple(map(int, bits)))
        self.learn(reward, tuple(map(int, then or bits)), terminated, truncated)
        return action

    def column(self, name):
        population = self.state.population
        column = population.fitness if name == "fitness" else population.classifiers[name]
        return np.array(column[taken_slots(population.pool)]).tolist()

    def texts(self):
        return [f"{rule.condition}:{rule.action}×{rule.details['numerosity']}" for rule in self.rules()]


@pytest.fixture
def bench():
    def make(bits=3, actions=1, seed=0, **parameters):
        return Bench(XCS(**parameters), Spaces((2,) * bits, actions), seed)

    return make
