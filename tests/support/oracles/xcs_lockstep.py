"""Comparing the population of XCS or UCS with its oracle's, and rows of any shape on which to do it."""

import math
import random

import numpy as np

from lcs_core.mixed_spaces import Column, MixedSpaces
from lcs_core.primitives.pool import taken_slots


class Rows:
    """A few random rows. A feature is a count of categories, or 0 for a number. Numbers often lie on a range's end."""

    def __init__(self, features, classes=3, missing=0.1, rows=25):
        columns = [Column(f"c{at}", categories=tuple(map(str, range(count)))) for at, count in enumerate(features)]
        self.spaces, maker = MixedSpaces.of(columns, classes), random.Random(len(features))

        def value(count):
            if maker.random() < missing:
                return math.nan
            return float(maker.randrange(count)) if count else min(max(maker.uniform(-0.1, 1.1), 0.0), 1.0)

        self.rows = [(tuple(map(value, features)), maker.randrange(classes)) for _ in range(rows)]

    def reset(self, seed=None):
        if seed is not None:
            self.chance = random.Random(seed)
        self.row, self.label = self.chance.choice(self.rows)
        return self.row

    def correct_action(self):
        return self.label

    def step(self, action):
        return self.row, 1000.0 * (action == self.label), True, False


MIXED = Rows((0, 3, 0, 2, 0))
SHAPES = {
    "one number": Rows((0,), missing=0),
    "categories": Rows((1, 40, 2)),
    "8 numbers": Rows((0,) * 8, 2),
    "35 columns": Rows((0, 0, 4, 0, 0) * 7),
}


def assert_same_classifiers(agent, oracle, fields, step):
    """The oracle then takes the engine's numbers: its powers are the C library's, and a last bit would break a tie."""
    population = agent.state.population
    assert list(agent.state.rng.state.item()) == oracle.chance.state, f"the draws differ at step {step}"
    slots = taken_slots(population.pool)
    assert slots.tolist() == [rule.slot for rule in oracle.population], f"the populations differ at step {step}"
    columns = {name: population.classifiers[name][slots] for name in fields}
    copies = columns["numerosity"] if population.fitness_is_per_copy else 1
    for name, found in (columns | {"fitness": population.fitness[slots] / copies}).items():
        expected = np.array([getattr(rule, name) for rule in oracle.population])
        slack = 1e-9 * (np.abs(expected) + (name in ("prediction", "error")))
        assert (np.abs(found - expected) <= slack).all(), f"{name} differs at step {step}"
        for rule, value in zip(oracle.population, found.tolist(), strict=True):
            setattr(rule, name, value)
    if step % 50 == 49:
        texts = [(oracle.kind.text(rule.condition), rule.action) for rule in oracle.population]
        assert [rule[:2] for rule in agent.rules()] == texts


def reading_of(oracle):
    copies = [rule.numerosity for rule in oracle.population]
    return {
        "classifiers": len(oracle.population),
        "generality": np.average(
            [oracle.kind.generality(rule.condition) for rule in oracle.population], weights=copies
        ),
        "uncovered_steps": oracle.uncovered,
    }
