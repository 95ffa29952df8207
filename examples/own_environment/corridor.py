"""A corridor with food at its right end, in which a gust sometimes blows the agent one cell back."""

import random

from lcs_core import InputError, Spaces


class Corridor:
    measure = "steps"

    def __init__(self, length: int = 6, gust: float = 0.1) -> None:
        if length < 2 or not 0 <= gust < 1:
            raise InputError("length must be at least 2, and gust from 0 up to but not including 1")
        self.length, self.gust = length, gust
        self.spaces = Spaces(features=(length,), actions=2)

    def reset(self, seed: int | None = None) -> tuple[int]:
        if seed is not None:
            self.rng = random.Random(seed)
        self.cell = 0
        return (self.cell,)

    def step(self, action: int) -> tuple[tuple[int], float, bool, bool]:
        forwards = action == 1 and self.rng.random() >= self.gust
        self.cell = self.cell + 1 if forwards else max(self.cell - 1, 0)
        at_food = self.cell == self.length - 1
        return (self.cell,), 1000.0 if at_food else 0.0, at_food, False
