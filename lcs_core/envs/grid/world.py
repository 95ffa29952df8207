"""Grid worlds: Wilson's woods and Lanzi's mazes (Wilson 1994, section 3)."""

import copy
import functools
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from ...adapters.compiled_agent import require
from ...adapters.greedy import GreedyPolicy, PolicyOf
from ...arrays import Words
from ...declarations import ENGINE_REFERENCES, Reference
from ...errors import InputError, ParameterError, suggest
from ...limits import MAX_EPISODES, MAX_INPUT_BITS
from ...parameters import Field, parameter
from ...settings import Budget
from ...spaces import Observation, Spaces
from .. import rule_sets
from ..base import settings_of_bits
from ..input_files import InputFile
from ..noise import NoisyEnvironment, without_noise
from . import pictures, references, text
from .attainable import attainable_steps
from .evaluation import greedy_metrics
from .knowledge import TrueModel
from .layout import MOVES, Layout, built_in_maps, layout_of
from .mapfile import parse_map, read_map
from .memoryless import best_memoryless
from .state import GridState, new_state

EXACT_IRRELEVANT_BITS = 10

_SYMBOLS = Field("symbols", {}, doc="What a file's own symbols mean, as in env.symbols.empty=O")
MAP = InputFile("cells", "path", "map", read_map, ("", ".txt", ".csv", ".tsv", ".map", ".maze", ".dat"), (_SYMBOLS,))
CHANGED_MAP = replace(MAP, parameter="change_to", key="change_path")


@dataclass(frozen=True)
class GridWorld(NoisyEnvironment):
    """Find food on a grid whose edges join, seeing only the eight neighbouring cells.

    Args:
        cells: The name of a built-in map, or the rows of a map as text.
        irrelevant_bits: Random bits added to the view, drawn once per episode.
        slip: The probability that a move is replaced by a random one.
        sensor_noise: The probability that a bit of the input is flipped, anew in each step.
        reward_noise: The standard deviation of the normal noise on each reward.
        reward_loss: The probability that a reward is not paid.
        change_at: The count of explore episodes after which the map changes.
        change_to: The map after that, given as `cells` is.

    Raises:
        InputError: The map is unknown, cannot be read or cannot be played, or a value is outside its range.
    """

    name: ClassVar[str] = "grid"
    revision: ClassVar[int] = 1
    measure: ClassVar[str] = "steps"
    input_files: ClassVar[tuple[InputFile, ...]] = (MAP, CHANGED_MAP)
    _unsaved: ClassVar[tuple[str, ...]] = ("moves", "views")

    cells: str = parameter("woods1", "The name of a built-in map, or the rows of a map")
    irrelevant_bits: int = parameter(
        0, "Random bits added to the view, drawn once per episode", low=0, high=MAX_INPUT_BITS - 24, neutral=True
    )
    slip: float = parameter(0.0, "Probability that a move is replaced by a random one", low=0, high=1, neutral=True)
    _: KW_ONLY
    change_at: int | None = parameter(None, "Episodes before the map changes", low=1, high=MAX_EPISODES, neutral=True)
    change_to: str | None = parameter(None, "The map after that: a built-in one's name, or rows", neutral=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "cells", self._first_cells())
        if self.change_at is None and self.change_to is not None:
            raise ParameterError("change_at", "must say after how many episodes the map changes")
        if self.change_at and self._later.layout.cell_bits != self.layout.cell_bits:
            raise ParameterError("change_to", "gives views of another length: only one of the two maps has Q or G")

    def _first_cells(self) -> str:
        return _cells_from("cells", self.cells)

    def _later_cells(self) -> str:
        if self.change_to is None:
            raise ParameterError("change_at", "needs the map to change to: set change_to or change_path")
        return _cells_from("change_to", self.change_to)

    def _on(self, cells: str) -> Self:
        """The same world on this map for good."""
        other = copy.copy(self)
        vars(other).update(cells=cells, change_at=None, change_to=None)
        vars(other).pop("_world", None)
        return other

    @functools.cached_property
    def _later(self) -> "GridWorld":
        return self._on(self._later_cells())

    @classmethod
    def from_file(
        cls, path: str | os.PathLike[str], *, symbols: Mapping[str, str] | None = None, **parameters: Any
    ) -> Self:
        """The world of a map file.

        Args:
            path: The file.
            symbols: What the file's symbols mean, where it is not the usual, such as `{"empty": "O", "rock": "X"}`.
                The kinds are `empty`, `rock`, `food`, `second_rock` and `second_food`.
            parameters: The other parameters of `GridWorld`.

        Raises:
            InputError: The map cannot be read or played. The message names the line.
        """
        return cls(read_map(path, symbols), **parameters)

    @property
    def layout(self) -> Layout:
        return layout_of(self.cells)

    @functools.cached_property
    def spaces(self) -> Spaces:
        return Spaces((2**self.layout.cell_bits,) * 8 + (2,) * self.irrelevant_bits, len(MOVES), self._lowest_reward)

    def instances(self, seed: int) -> dict[int, "GridWorld"]:
        """A world for each map of a run, by the count of explore episodes before it."""
        return {0: self} if self.change_at is None else {0: self._on(self.cells), self.change_at: self._later}

    def review_run(self, algorithm: object, budget: Budget) -> list[str]:
        """A warning if the run ends before the map changes, or so soon after that its final figures mix the two."""
        most = min(filter(None, (budget.episodes, budget.steps)), default=MAX_EPISODES)
        if self.change_at is None or self.change_at <= 0.9 * most:
            return []
        if self.change_at < most:
            return [f"the last tenth of {most:,} episodes spans both maps, since change_at is {self.change_at:,}"]
        return [f"the map never changes: change_at is {self.change_at:,}, and a run has at most {most:,} episodes"]

    def references(self) -> dict[str, float]:
        """`optimal_steps` assumes that the position is known, and `attainable_steps` only the view.

        The latter is left out where it cannot be computed; `lcs show` says why. All are of the map after a change.
        """
        if self.change_at:
            return self._later.references()
        attainable = attainable_steps(self.layout, self.slip, self.sensor_noise).steps
        return {
            "optimal_steps": references.optimal_steps(self.layout, self.slip),
            "random_steps": references.random_steps(self.layout),
        } | ({} if attainable is None else {"attainable_steps": attainable})

    def references_within(self, steps: int) -> dict[str, float]:
        """Those that can be worked out for episodes that are cut off after so many steps."""
        if self.change_at:
            return self._later.references_within(steps)
        slips = {"optimal_steps": self.slip, "random_steps": 1.0}
        return {name: references.limited_steps(self.layout, slip, steps) for name, slip in slips.items()}

    @property
    def declared_references(self) -> dict[str, Reference]:
        """Under a change of map, the references say which map they are of. Some maps have a smallest rule set."""
        if self.change_at:
            of_maps = {name: each for name, each in ENGINE_REFERENCES.items() if "steps" in each.of}
            return {name: replace(each, title=f"{each.title} (last map)") for name, each in of_maps.items()}
        sizes = {built_in_maps()[name]: size for name, size in rule_sets.OF_MAPS.items()}
        return rule_sets.smallest_rule_set(None if self.slip or self._is_noisy else sizes.get(self.cells))

    def exact_figures(self) -> dict[str, Callable[[], float]]:
        """The moves from empty cells, those of them that are blocked, and the best policy without memory."""
        return {
            "transitions": lambda: self.layout.moves.size,
            "blocked_moves": lambda: self.layout.blocked_moves,
            "memoryless_steps": self._memoryless_steps,
        }

    def _memoryless_steps(self) -> float:
        if self.slip or self.sensor_noise or not (best := best_memoryless(self.layout)).proven:
            raise InputError("The best policy without memory is not known: moves slip, or no search has proven one")
        return best.steps

    def situations(self) -> dict[Observation, list[float]]:
        """Each view, under one setting of any irrelevant bits: how often each move begins a shortest path there."""
        views, view_of_cell = self.layout.distinct_views
        inputs, shortest = self.observations(views), references.shortest_moves(self.layout)
        return {
            self.spaces.unpack(inputs[view % len(inputs), view]): shortest[view_of_cell == view].mean(axis=0).tolist()
            for view in range(len(views))
        }

    def true_model(self) -> TrueModel:
        """What its moves do, for a learner that builds a model of them."""
        return TrueModel(self)

    def reset(self, seed: int | None = None) -> Observation:
        """Start an episode and return its first observation. A seed starts the random stream and the maps anew."""
        if self.change_at:
            state = vars(self)
            if seed is not None or "_world" not in state:
                state["_episodes"], state["_seed"] = 0, seed or 0
            elif state["_episodes"] == self.change_at:
                state["_world"] = self._later.start(state["_seed"] + 2**64)
            state["_episodes"] += 1
        return super().reset(seed)

    @property
    def _present(self) -> "GridWorld":
        """The world of the map that `reset` has reached."""
        return self._later if self.change_at and vars(self).get("_episodes", 0) > self.change_at else self

    def position(self) -> tuple[int, int]:
        """The row and column, from 0, at which `reset` and `step` have left the agent."""
        row, column = self._present.layout.position[without_noise(self._episode()).animat["place"]].tolist()
        return row, column

    def action_name(self, action: int) -> str:
        """Such as "NE"."""
        return MOVES[action]

    def describe(self) -> str:
        """The map, its exact figures and the cells that look alike."""
        return self._for_each_map(text.describe)

    def describe_memoryless(self) -> str:
        """The best policy with one fixed move for each view."""
        return self._for_each_map(text.describe_memoryless)

    def _for_each_map(self, describe: Callable[["GridWorld"], str]) -> str:
        return f"\n\nAfter {self.change_at or 0:,} episodes:\n\n".join(map(describe, self.instances(0).values()))

    def draw_episode(self, steps: Sequence[Any], policy: GreedyPolicy | None) -> str:
        """The path of these traced steps, and the policy."""
        return pictures.draw_episode(self, steps, policy)

    def rule_key(self, conditions: Sequence[str], actions: Sequence[str]) -> list[str]:
        """Sentences that say how to read such rules."""
        return text.rule_key(self.layout, conditions, actions)

    def _check_loaded(self, world: Any) -> None:
        super()._check_loaded(world)
        require(without_noise(world).animat["place"] < len(self.layout.view), "place on the map")

    def _clear_world(self, seed: int) -> GridState:
        return new_state(self, seed)

    def observations(self, views: Words) -> Words:
        """Each view under each setting of the irrelevant bits, packed: shape (settings, views, words).

        Beyond EXACT_IRRELEVANT_BITS, the settings are a fixed sample.
        """
        if self.irrelevant_bits == 0:
            return views.reshape(1, -1, 1).copy()
        settings = settings_of_bits(8 * self.layout.cell_bits, self.irrelevant_bits, EXACT_IRRELEVANT_BITS)
        observations = np.repeat(settings[:, None, :], len(views), axis=1)
        observations[:, :, 0] |= views
        return observations

    def evaluate(self, policy_of: PolicyOf) -> dict[str, float]:
        """Mean steps over the starts that are sure to reach food, and the share of starts that are not."""
        return greedy_metrics(self, policy_of)


@functools.lru_cache(maxsize=16)
def _cells_from(name: str, given: str) -> str:
    """The canonical cells for the value of the parameter with this name."""
    if given.isidentifier() and given not in built_in_maps():
        raise ParameterError(name, f"names no built-in map: '{given}'; {suggest(given, built_in_maps())}")
    if name == "change_to" and given.lower().endswith(MAP.suffixes[1:]):
        raise ParameterError(name, "takes a built-in map's name, or rows. Give a file as change_path")
    return built_in_maps().get(given) or parse_map(given, "the map")
