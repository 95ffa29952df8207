"""Generated tables, and a learner that takes their real values."""

import csv
import io
from dataclasses import dataclass

import numpy as np

from lcs_core import NO_ACTION


def as_text(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return out.getvalue()


def mixed_rows(size=60, seed=0):
    """With a header. The class is "yes" for a long one that is not red, and every ninth weight is missing."""
    rng = np.random.default_rng(seed)
    rows = [["length", "colour", "weight", "class"]]
    for row in range(size):
        length, colour = round(rng.uniform(10, 50), 2), str(rng.choice(["red", "green", "blué"]))
        weight = "" if row % 9 == 4 else str(round(rng.normal(), 1))
        rows.append([str(length), colour, weight, "yes" if length > 25 and colour != "red" else "no"])
    return rows


def noise_rows(size, columns, seed):
    """Two classes of one size, which have nothing to do with the columns."""
    rng = np.random.default_rng(seed)
    body = zip(rng.random((size, columns)).round(4).tolist(), rng.permutation(size) % 2, strict=True)
    return [[*(f"x{column}" for column in range(columns)), "class"], *([*row, "ab"[label]] for row, label in body)]


@dataclass(frozen=True)
class Nearest:
    """It answers as the nearest row that it has seen, and has no answer beyond `reach`."""

    takes_real_values = True

    reach: float = np.inf

    def build(self, spaces, seed):
        return NearestAgent(spaces, self.reach)


class NearestAgent:
    def __init__(self, spaces, reach):
        self.spaces, self.reach, self.seen = spaces, reach, []

    def act(self, observation):
        self.observation = observation
        return 0

    def learn_label(self, action):
        self.seen.append((*self.observation, action))

    def learn(self, reward, observation, terminated, truncated):
        pass

    def greedy(self, observation):
        seen = np.array(self.seen)
        distances = np.nansum(np.abs(seen[:, :-1] - observation), axis=1)
        return int(seen[distances.argmin(), -1]) if distances.min() <= self.reach else NO_ACTION
