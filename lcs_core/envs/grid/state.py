"""An agent's place on a map, as the compiled loop steps it."""

from typing import Any, NamedTuple

import numpy as np

from ...arrays import Scalars, Slots, Words
from ...jit import compiled, scalars
from ...primitives.bits import draw_bits
from ...primitives.rng import Purpose, Stream, stream
from ...spaces import FULL_REWARD, word_count
from .layout import Grid

_animat = scalars(place=np.uint32)


@compiled
class GridState(NamedTuple):
    moves: Slots
    views: Words
    view_bits: int
    irrelevant_bits: int
    slip: float
    animat: Scalars
    observation: Words
    rng: Stream

    def reset(self) -> None:
        self.arrive(self.rng.below(len(self.moves)))
        draw_bits(self.observation, self.view_bits, self.irrelevant_bits, self.rng)

    def step(self, action: int) -> tuple[float, bool, bool]:
        if self.slip > 0 and self.rng.uniform() < self.slip:
            action = self.rng.below(8)
        if self.animat.place < len(self.moves):
            self.arrive(np.int64(self.moves[self.animat.place, np.uint64(action)]))
        found_food = self.animat.place >= len(self.moves)
        return FULL_REWARD if found_food else 0.0, found_food, False

    def score(self, reward: float) -> float:
        return reward

    def arrive(self, place: Any) -> None:
        self.animat.place = place
        shift = np.uint64(self.view_bits)
        self.observation[0] = (self.observation[0] >> shift << shift) | self.views[self.animat.place]


def new_state(world: Grid, seed: int) -> GridState:
    layout, observation = world.layout, np.zeros(word_count(world.spaces.bits), np.uint64)
    view_bits, rng = 8 * layout.cell_bits, stream(seed, Purpose.ENVIRONMENT)
    return GridState(
        layout.moves, layout.view, view_bits, world.irrelevant_bits, world.slip, _animat(), observation, rng
    )
