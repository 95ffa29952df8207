"""XCS (Wilson 1995) from Richard Preen's `xcsf` package, with ternary conditions and constant predictions."""

import json
from collections import defaultdict
from typing import Any

import numpy as np
import xcsf

from lcs_core import NO_ACTION, Rule, Spaces


class XCS:
    """Parameters have xcsf's names, and any others go to it as they are. It exits on one that it does not know."""

    def __init__(
        self,
        pop_size: int = 1600,
        beta: float = 0.2,
        gamma: float = 0.71,
        e0: float = 1.0,
        p_explore: float = 0.5,
        p_dontcare: float = 0.3,
        theta_ea: int = 25,
        **others: Any,
    ) -> None:
        self.settings = {
            "pop_size": pop_size,
            "pop_init": False,
            "beta": beta,
            "gamma": gamma,
            "e0": e0,
            "p_explore": p_explore,
            "ea": {"theta_ea": theta_ea, "subsumption": True},
            "action": {"type": "integer"},
            "condition": {"type": "ternary", "args": {"bits": 1, "p_dontcare": p_dontcare}},
            "prediction": {"type": "constant"},
            **others,
        }

    def build(self, spaces: Spaces, seed: int) -> "XCSAgent":
        return XCSAgent(self.settings, spaces, seed)


class XCSAgent:
    """Every episode is an explore trial: the GA runs, and an action is random with probability `p_explore`."""

    def __init__(self, settings: dict[str, Any], spaces: Spaces, seed: int) -> None:
        shape = {"x_dim": spaces.bits, "y_dim": 1, "n_actions": spaces.actions}
        # This seeds a generator that is global in xcsf, so only one agent can be in use at a time.
        self.xcs = xcsf.XCS(**shape, **settings, omp_num_threads=1, random_state=seed % 2**31)
        self.spaces = spaces
        self.in_trial = False
        self.input = np.zeros(spaces.bits)  # xcsf keeps a pointer to this until the step ends
        self.snapshot: list[dict[str, Any]] | None = None

    def act(self, observation: tuple[int, ...]) -> int:
        if not self.in_trial:
            self.xcs.init_trial()
        self.input[:] = [int(bit) for bit in self.spaces.to_bits(observation)]
        self.xcs.init_step()
        return self.xcs.decision(self.input, True)

    def learn(self, reward: float, observation: tuple[int, ...], terminated: bool, truncated: bool) -> None:
        self.xcs.update(reward, terminated)
        self.xcs.end_step()
        self.in_trial, self.snapshot = not (terminated or truncated), None
        if not self.in_trial:
            self.xcs.end_trial()

    def greedy(self, observation: tuple[int, ...]) -> int:
        """The highest fitness-weighted prediction. xcsf's own calls would cover, and change the rules' statistics."""
        bits = self.spaces.to_bits(observation)
        weighted, fitness = defaultdict(float), defaultdict(float)
        for rule in self.population():
            if all(symbol in ("#", bit) for symbol, bit in zip(rule["condition"]["string"], bits, strict=True)):
                action = rule["action"]["action"]
                weighted[action] += rule["fitness"] * rule["prediction"]["prediction"][0]
                fitness[action] += rule["fitness"]
        return max(sorted(fitness), key=lambda action: weighted[action] / fitness[action], default=NO_ACTION)

    def population(self) -> list[dict[str, Any]]:
        if self.snapshot is None:
            self.snapshot = json.loads(self.xcs.json())["classifiers"]
        return self.snapshot

    def metrics(self) -> dict[str, float]:
        return {"classifiers": self.xcs.pset_size()}

    def rules(self) -> list[Rule]:
        return [
            Rule(rule["condition"]["string"], rule["action"]["action"], rule["prediction"]["prediction"][0])
            for rule in self.population()
        ]
