"""The situations of a task, and which actions are right in each."""

import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..abilities import part_of
from ..arrays import Floats
from ..errors import ContractError
from ..interfaces import Environment
from ..primitives.rng import Purpose, derive_seed
from ..spaces import Observation

SAMPLED_STEPS = 5_000
SAMPLED_SITUATIONS = 1_024


class Situations(NamedTuple):
    texts: list[str]  # each distinct observation's bits
    bits: NDArray[np.bool_]  # (situations, bits)
    right: Floats  # (situations, actions): how often the action is right there, from 0 to 1; NaN if that is unknown


def situations_of(environment: Environment) -> Situations:
    """Those that it lists. Otherwise it is played at random, from one seed, so no run may be going on in it."""
    spaces, listed = environment.spaces, part_of(environment, "situations")
    found: Mapping[Observation, Sequence[float]] = listed() if listed else _sample(environment)
    if not found or any(len(right) != spaces.actions for right in found.values()):
        raise ContractError(f"situations() must map observations to a number for each of {spaces.actions} actions")
    texts = [spaces.to_bits(observation) for observation in found]
    bits = np.frombuffer("".join(texts).encode(), "S1").reshape(len(texts), -1) == b"1"
    return Situations(texts, bits, np.array([*found.values()], float))


def _sample(environment: Environment) -> dict[Observation, list[float]]:
    actions, correct_action = environment.spaces.actions, part_of(environment, "correct_action")
    chooser, counts = random.Random(0), dict[Observation, Floats]()
    observation = environment.reset(seed=derive_seed(0, Purpose.EVALUATION))
    for _ in range(SAMPLED_STEPS):
        correct = counts.setdefault(tuple(observation), np.zeros(actions))
        if correct_action:
            correct[correct_action()] += 1
        if len(counts) == SAMPLED_SITUATIONS:
            break
        observation, _, terminated, truncated = environment.step(chooser.randrange(actions))
        if terminated or truncated:
            observation = environment.reset(seed=None)
    return {seen: (counts[seen] / (counts[seen].sum() or np.nan)).tolist() for seen in sorted(counts)}
