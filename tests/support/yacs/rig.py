"""An agent into which a test can put chosen situations and classifiers, and feed chosen transitions."""

import numpy as np

from lcs_core import YACS, Spaces
from lcs_core.yacs import classifiers


def values(text):
    return tuple(map(int, text.replace("#", "0")))


class Rig:
    """Three features of four values each, and two actions. A trace is written oldest first, as in "++-"."""

    def __init__(self, known="", seed=0, **parameters):
        self.spaces = Spaces((4, 4, 4), 2)
        self.agent = YACS(**{"generalization": False, **parameters}).build(self.spaces, seed)
        self.state = self.agent.state
        for situation in known.split():
            self.state.step.situation[:] = self.spaces.pack(values(situation))
            self.state.record()

    def pattern(self, text):
        mask = [0 if symbol == "#" else 3 for symbol in text]
        return np.stack([self.spaces.pack(mask), self.spaces.pack(values(text))])

    def plant(self, condition, effect, trace="", estimates=0.5, action=0):
        pool = self.state.classifiers
        slot = classifiers.add(pool, self.state.situations, self.pattern(condition), action, self.pattern(effect))
        pool.traces.good[slot] = int("0" + trace.replace("+", "1").replace("-", "0"), 2)
        pool.traces.marks[slot] = len(trace)
        pool.estimates[slot] = estimates
        return slot

    def feed(self, before, after, action=0, reward=0.0, terminated=False, truncated=False):
        self.state.step.situation[:] = self.spaces.pack(values(before))
        self.state.step.now["action"] = action
        self.agent.learn(reward, values(after), terminated, truncated)

    def model(self, action=0):
        return [f"{rule.condition}>{rule.effect}" for rule in self.agent.rules() if rule.action == action]

    def estimates(self, slot):
        return self.state.classifiers.estimates[slot].tolist()

    def trace(self, slot):
        traces = self.state.classifiers.traces
        return "".join("-+"[int(traces.good[slot]) >> age & 1] for age in reversed(range(traces.marks[slot])))

    def greedy(self, situation):
        return int(self.agent.policy(self.spaces.pack(values(situation))[None, :]).action[0, 0])
