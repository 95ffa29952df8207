"""Every built-in algorithm that can run in a maze, a small one in Python, and saved files taken apart."""

import io
import json
import random
import zipfile

import numpy as np
import pytest

import lcs_core
from lcs_core import YACS, ZCS

_CLASSES = [getattr(lcs_core, name) for name in lcs_core.__all__ if name != "UCS"]  # which needs labels
_SMALL = {YACS: {"max_classifiers": 300, "max_situations": 100}}
_BUILT_IN = {
    cls.name: cls(**_SMALL.get(cls, {})) for cls in _CLASSES if hasattr(cls, "revision") and hasattr(cls, "build")
}
_EXTENDED = {
    "zcs extended": ZCS(population_size=45, memory_bits=1, null_action=True, selection="energy", rho_niche=0.2),
    "zcs trees": ZCS(population_size=30, conditions="sexpr", tree_size=15),
    "yacs planning": YACS(**_SMALL[YACS], exploration="epsilon_greedy", epsilon=0.5, merging=True),
}
ALGORITHMS = [
    pytest.param(algorithm, id=name, marks=() if name in ("zcs", "q_learning") else pytest.mark.slow)
    for name, algorithm in (_BUILT_IN | _EXTENDED).items()
]


class Drifter:
    """A Python algorithm whose state is no plain data."""

    def __init__(self, shift=0):
        self.shift = shift

    def build(self, spaces, seed):
        self.rng = random.Random(seed + self.shift)
        return self

    def greedy(self, observation):
        return sum(observation) % 8

    def act(self, observation):
        return self.rng.randrange(8)

    def learn(self, reward, observation, terminated, truncated):
        pass


def taken_apart(path):
    """The header and the arrays, as NumPy alone reads them."""
    with np.load(path) as file:
        return json.loads(file["training.json"]), {name: file[name] for name in file if name != "training.json"}


def put_together(path, header, arrays):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("training.json", json.dumps(header))
        for name, array in arrays.items():
            np.save(content := io.BytesIO(), array)
            archive.writestr(f"{name}.npy", content.getvalue())
