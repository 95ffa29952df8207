"""Tasks with real values, and the same tasks in bins for the algorithms that need bits."""

import functools
import itertools
import math
import re
from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..abilities import EnvironmentAbilities
from ..adapters.compiled_agent import Policy
from ..adapters.greedy import PolicyOf
from ..adapters.plug_in_state import Codec, codec_of
from ..arrays import Floats, Ints, Words
from ..errors import InputError
from ..interfaces import references_of
from ..jit import compiled, kernel
from ..mixed_spaces import ANY_INPUT, Column, MixedSpaces
from ..parameters import parameter
from ..result import Rule
from ..settings import Budget
from ..spaces import Spaces, word_count
from .base import CompiledEnvironment
from .task import keeps_rules, takes_real_values


@dataclass(frozen=True, kw_only=True)
class MixedTask(CompiledEnvironment):
    """Base of the single-step tasks whose spaces are `MixedSpaces`."""

    measure: ClassVar[str] = "accuracy"
    single_step: ClassVar[bool] = True

    bins: int = parameter(4, "Bins of each number, for an algorithm that needs bits", low=2, high=256)

    @property
    @abstractmethod
    def spaces(self) -> MixedSpaces: ...

    @abstractmethod
    def _typical_observations(self) -> Floats:
        """Those that the bins are to share equally."""

    def binned(self) -> "Binned":
        """This task, for an algorithm that needs bits."""
        return Binned(task=self)

    def review_run(self, algorithm: object, budget: Budget) -> list[str]:
        """Says so if the algorithm gets bins."""
        if takes_real_values(algorithm) or all(self.spaces.features):
            return []
        name = getattr(algorithm, "name", type(algorithm).__name__)
        return [f"{name} needs bits, so it sees each number as one of {self.bins} equally common bins (env.bins)"]

    def correct_action(self) -> int:
        """The answer that pays for the input that `reset` has drawn."""
        return int(self._episode().correct_action())

    def _check_loaded(self, world: Any) -> None:
        self.spaces.pack(world.observation)


class _Cut(NamedTuple):
    """One column as a feature. A bin holds its lower edge. A missing value comes last, if any is expected."""

    column: Column
    edges: Floats
    expects_missing: bool

    @classmethod
    def of(cls, column: Column, typical: Floats, bins: int) -> "_Cut":
        known = np.sort(typical[~np.isnan(typical)])
        edges = np.arange(1.0, len(column.categories))
        if len(known) and not column.categories:
            edges = np.unique(known[np.arange(1, bins) * len(known) // bins])
            # Where many values are the least one, they get a bin to themselves.
            above_least = np.searchsorted(known, known[0], "right")
            edges = np.unique(np.maximum(edges, known[above_least])) if above_least < len(known) else edges[:0]
        return cls(column, edges, len(known) < len(typical))

    @property
    def bins(self) -> int:
        return len(self.edges) + 1

    @property
    def values(self) -> int:
        return self.bins + 1 if self.expects_missing else self.bins

    def condition(self, allowed: list[int]) -> str:
        name, known = self.column.name, [value for value in allowed if value < self.bins]
        if self.column.categories:
            parts = [self.column.condition(value, value) for value in known]
        else:
            stretches = itertools.groupby(enumerate(known), lambda pair: pair[1] - pair[0])
            parts = [self._stretch([value for _, value in pairs]) for _, pairs in stretches]
        if len(known) < len(allowed):
            parts.append(f"{name} is missing")
        return parts[0] if len(parts) == 1 else f"({' or '.join(parts) or 'never'})"

    def _stretch(self, bins: list[int]) -> str:
        name, text = self.column.name, self.column.text
        low = text(self.edges[bins[0] - 1]) if bins[0] else None
        high = text(self.edges[bins[-1]]) if bins[-1] < len(self.edges) else None
        if low and high:
            return f"{name} in [{low}, {high})"
        if low or high:
            return f"{name} >= {low}" if low else f"{name} < {high}"
        return f"{name} is known"


@compiled
class Binner(NamedTuple):
    edges: Floats  # those of all columns, one after another
    starts: Ints  # where each column's begin, and where the last one's end
    of_missing: Ints
    codec: Codec
    values: Ints

    def pack(self, observation: Floats, words: Words) -> None:
        for column in range(len(observation)):
            first = edge = self.starts[column]
            while edge < self.starts[column + 1] and self.edges[edge] <= observation[column]:
                edge += 1
            self.values[column] = self.of_missing[column] if math.isnan(observation[column]) else edge - first
        self.codec.pack(self.values, words)


@kernel
def _pack_all(binner: Binner, observations: Floats, packed: Words) -> None:
    for row in range(len(observations)):
        binner.pack(observations[row], packed[row])


@compiled
class BinnedWorld(NamedTuple):
    real: Any
    binner: Binner
    observation: Words

    def reset(self) -> None:
        self.real.reset()
        self.binner.pack(self.real.observation, self.observation)

    def step(self, action: int) -> tuple[float, bool, bool]:
        reward, terminated, truncated = self.real.step(action)
        return reward, terminated, truncated

    def score(self, reward: float) -> float:
        return float(self.real.score(reward))

    def correct_action(self) -> int:
        return int(self.real.correct_action())


@dataclass(frozen=True, kw_only=True)
class Binned(CompiledEnvironment):
    """A `MixedTask` with a feature for each column. Its episodes, rewards and figures are that task's."""

    measure: ClassVar[str] = "accuracy"
    single_step: ClassVar[bool] = True
    _unsaved: ClassVar[tuple[str, ...]] = ("binner", "rows")

    task: MixedTask

    @functools.cached_property
    def _cuts(self) -> list[_Cut]:
        columns = zip(self.task.spaces.columns, self.task._typical_observations().T, strict=True)
        return [_Cut.of(column, typical, self.task.bins) for column, typical in columns]

    @functools.cached_property
    def spaces(self) -> Spaces:
        real = self.task.spaces
        try:
            return Spaces(tuple(cut.values for cut in self._cuts), real.actions, real.lowest_reward)
        except InputError as error:
            raise InputError(f"{error}. Use fewer columns or env.bins, or an algorithm that takes numbers") from None

    @property
    def keeps_rules(self) -> bool:
        return keeps_rules(self.task)

    def _binner(self) -> Binner:
        cuts = self._cuts
        starts = np.cumsum([0, *(len(cut.edges) for cut in cuts)], dtype=np.int64)
        of_missing = np.array([cut.bins if cut.expects_missing else cut.bins // 2 for cut in cuts], np.int64)
        edges = np.concatenate([cut.edges for cut in cuts])
        return Binner(edges, starts, of_missing, codec_of(self.spaces), np.zeros(len(cuts), np.int64))

    def start(self, seed: int) -> BinnedWorld:
        return BinnedWorld(self.task.start(seed), self._binner(), np.zeros(word_count(self.spaces.bits), np.uint64))

    def evaluate(self, policy_of: PolicyOf) -> dict[str, float] | None:
        binner, words = self._binner(), word_count(self.spaces.bits)

        def policy_of_bins(observations: Any) -> Policy:
            packed = np.zeros((len(observations), words), np.uint64)
            _pack_all(binner, observations, packed)
            return policy_of(packed)

        return self.task.evaluate(policy_of_bins)

    def references(self) -> dict[str, float]:
        return references_of(self.task)

    def correct_action(self) -> int:
        return int(self._episode().correct_action())

    def was_correct(self) -> bool:
        return bool(self._episode().score(0.0))

    def action_name(self, action: int) -> str:
        name_of = EnvironmentAbilities.of(self.task).action_name
        return name_of(action) if name_of else str(action)

    def rule_key(self, conditions: Any, actions: Any) -> list[str]:
        key = EnvironmentAbilities.of(self.task).rule_key
        return key(conditions, actions) if key else []

    def reword_rule(self, rule: Rule) -> Rule:
        """A condition of 0, 1 and # is given in the columns' names and units."""
        if re.fullmatch(f"[01#]{{{self.spaces.bits}}}", rule.condition):
            rule = rule._replace(condition=self._in_words(rule.condition))
        reword = EnvironmentAbilities.of(self.task).reword_rule
        return reword(rule) if reword else rule

    def _in_words(self, condition: str) -> str:
        parts, start = [], 0
        for cut, width in zip(self._cuts, self.spaces.widths, strict=True):
            pattern = re.compile(condition[start : start + width].replace("#", "."))
            allowed = [value for value in range(cut.values) if pattern.fullmatch(f"{value:0{width}b}")]
            if len(allowed) < cut.values:
                parts.append(cut.condition(allowed))
            start += width
        return " and ".join(parts) or ANY_INPUT

    def _check_loaded(self, world: Any) -> None:
        super()._check_loaded(world)
        self.task._check_loaded(world.real)
