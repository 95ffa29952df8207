"""A grid world behind Gymnasium's interface. Only `gymnasium.make` imports this module."""

import os
from typing import Any, ClassVar

import gymnasium
import numpy as np

from ...arrays import Ints
from ...errors import InputError
from ...limits import MAX_SEED
from .random_maze import RandomMaze
from .world import GridWorld


class GridEnv(gymnasium.Env[Ints, int | np.integer[Any]]):
    """Takes the parameters of `GridWorld`, or `path` in place of `cells`. Gymnasium's time limit truncates."""

    _kind: ClassVar[type[GridWorld]] = GridWorld
    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012 (the base class declares it so)

    def __init__(
        self, path: str | os.PathLike[str] | None = None, render_mode: str | None = None, **parameters: Any
    ) -> None:
        if path is not None and "cells" in parameters:
            raise InputError("Give either path or cells; for a map file, the id is lcs/Grid-v0")
        self.world = self._kind(**parameters) if path is None else GridWorld.from_file(path, **parameters)
        self.render_mode = render_mode
        self.observation_space = gymnasium.spaces.MultiDiscrete(list(self.world.spaces.features))
        self.action_space = gymnasium.spaces.Discrete(self.world.spaces.actions)
        self._follows: np.random.Generator | None = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Ints, dict[str, Any]]:
        super().reset(seed=seed)
        # The world has a stream of its own, which is seeded anew whenever Gymnasium's generator is replaced.
        reseeded, self._follows = self.np_random is not self._follows, self.np_random
        observation = self.world.reset(int(self.np_random.integers(MAX_SEED)) if reseeded else None)
        return np.array(observation), {"position": self.world.position()}

    def step(self, action: int | np.integer[Any]) -> tuple[Ints, float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated = self.world.step(int(action))
        return np.array(observation), reward, terminated, truncated, {"position": self.world.position()}

    def render(self) -> Any:
        """The map, with @ for the agent."""
        if self.render_mode is None:
            return None
        rows, (row, column) = list(self.world._present.layout.rows), self.world.position()
        rows[row] = f"{rows[row][:column]}@{rows[row][column + 1 :]}"
        return "\n".join(rows) + "\n"


class RandomMazeEnv(GridEnv):
    """Takes the parameters of `RandomMaze`."""

    _kind = RandomMaze
