"""What the agents of XCS and UCS share: a population of macroclassifiers, as Python sees it."""

import copy
import math
from abc import ABC, abstractmethod
from typing import Any, NamedTuple, Self

import numpy as np

from ..adapters.compiled_agent import CompiledAgent
from ..arrays import Floats, Records, Slots
from ..declarations import Metric
from ..envs.table.split import Split
from ..envs.task import instances_for
from ..errors import InputError
from ..interfaces import Environment
from ..jit import kernel
from ..mixed_spaces import MixedSpaces
from ..primitives.choice import values_by_action
from ..primitives.pool import members, taken_slots
from ..result import Choice, Rule
from ..spaces import Spaces
from .compaction import kept_slots
from .loading import UNSAVED
from .params import EvolutionParameters

MAX_CELLS = 50_000_000
"""Of classifiers times columns. Each takes 18 bytes."""

METRICS = {
    "classifiers": Metric("Classifiers", "less", low=0, in_summary=True),
    "generality": Metric("Share of # in conditions", None, low=0, high=1),
    "uncovered_steps": Metric("Steps on which an action had no advocate", "less", low=0),
    "compact_classifiers": Metric("Rules after compaction", "less", low=0, in_summary=True),
    "compact_training_accuracy": Metric("Training accuracy after compaction", "more", low=0, high=1),
    "compact_test_accuracy": Metric("Test accuracy after compaction", "more", low=0, high=1, in_summary=True),
    "compact_test_balanced_accuracy": Metric("Balanced test accuracy after compaction", "more", low=0, high=1),
    "compact_test_unmatched": Metric("Share of test rows that no compacted rule matches", "less", low=0, high=1),
}
_COMPACT_NAMES = {name.removeprefix("compact_"): name for name in METRICS if name.startswith("compact_")}


class RuleSet(NamedTuple):
    """Some classifiers, as plain arrays."""

    conditions: Any
    action: Slots
    classifiers: Records
    fitness: Floats


@kernel
def _tabulate_values(state: Any, inputs: Any, values: Floats) -> None:
    for row in range(len(inputs)):
        state.match(inputs[row])
        for action in range(values.shape[1]):
            values[row, action] = state.array.values[action]


class PopulationAgent(CompiledAgent, ABC):
    """Its state has `population`, `match_set`, `array`, `deletion`, `now`, `condenses` and `match(observation)`."""

    _unsaved = UNSAVED

    def __init__(self, params: EvolutionParameters, spaces: Spaces, seed: int) -> None:
        check_size(params, spaces)
        self.params = params
        self._table: Split | None = None  # whose training rows it compacts its rules on
        super().__init__(spaces, self._new_state(spaces, seed))

    @abstractmethod
    def _new_state(self, spaces: Spaces, seed: int) -> Any: ...

    @abstractmethod
    def _details(self, classifier: Any, fitness: float) -> dict[str, float]:
        """Those of a rule."""

    @abstractmethod
    def _worth(self) -> Floats:
        """By slot: what compaction goes by, besides generality."""

    def reserve(self) -> int:
        """The state never grows. A step's time does, with the population, and compiled code cannot be interrupted."""
        words = len(self.state.situation)
        return max(1, 10**8 // (self.params.population_size * words))

    def condense(self) -> None:
        """From now on the GA makes no new classifier, and only gives its parents more copies."""
        self.state = self.state._replace(condenses=True)

    def rules(self) -> list[Rule]:
        """The macroclassifiers, by slot. Under compaction, the detail `kept` is 1 for those that it keeps."""
        slots = taken_slots(self.state.population.pool)
        rules = self._rules_in(slots)
        if self._table is None:
            return rules
        kept = np.isin(slots, self._kept_slots(self._table)).tolist()
        return [rule.with_details(**rule.details, kept=int(is_kept)) for rule, is_kept in zip(rules, kept, strict=True)]

    def explain_choice(self) -> Choice:
        return Choice(tuple(self._rules_in(members(self.state.match_set))), values_by_action(self.state.array.values))

    def reading(self) -> dict[str, float]:
        """What is measured along a run."""
        population = self.state.population
        copies, specific = population.totals.item()
        return {
            "classifiers": int(population.pool.counts["size"]),
            "generality": 1 - specific / (copies * population.kind.most_specific) if copies else math.nan,
        }

    def metrics(self) -> dict[str, float]:
        metrics: dict[str, float] = {"uncovered_steps": int(self.state.now["uncovered"])}
        if self._table is not None:
            kept = self.rule_set()
            figures = {"classifiers": len(kept.action)} | self._table.evaluate(self.holding(kept).policy)
            metrics |= {ours: figures[name] for name, ours in _COMPACT_NAMES.items() if name in figures}
        return metrics

    def enter(self, environment: Environment) -> None:
        """Note the table, if rules are to be compacted."""
        self._table = _table_of(environment) if self.params.compaction else None

    def rule_set(self) -> RuleSet:
        """A copy of the classifiers or, under compaction, of those that it keeps."""
        population = self.state.population
        pool = population.pool
        slots = taken_slots(pool) if self._table is None else self._kept_slots(self._table)
        return RuleSet(
            pool.conditions[slots], pool.action[slots], population.classifiers[slots], population.fitness[slots]
        )

    def holding(self, rule_set: RuleSet) -> Self:
        """A new agent that has just these classifiers, and is fit only to predict."""
        agent = copy.copy(self)
        agent.state, agent._table = self._new_state(self.spaces, 0), None
        population, size = agent.state.population, len(rule_set.action)
        pool = population.pool
        pool.conditions[:size], pool.action[:size], population.classifiers[:size], population.fitness[:size] = rule_set
        pool.taken[:] = np.packbits(np.arange(64 * len(pool.taken)) < size, bitorder="little").view("<u8")
        pool.counts["size"] = pool.counts["end"] = size
        population.kind.restore(pool, taken_slots(pool))
        return agent

    def values(self, inputs: Any) -> Floats:
        """Each action's value for each packed observation; NO_VALUE where it has no advocate."""
        values = np.empty((len(inputs), self.spaces.actions))
        _tabulate_values(self.state, inputs, values)
        return values

    def _kept_slots(self, table: Split) -> Slots:
        return kept_slots(self.state.population, self._worth(), table.examples())

    def _rules_in(self, slots: Slots) -> list[Rule]:
        population = self.state.population
        pool, rules = population.pool, []
        for slot in slots.tolist():
            classifier, condition = (
                population.classifiers[slot],
                population.kind.text(pool.conditions[slot], self.spaces),
            )
            rule = Rule(condition, int(pool.action[slot]), float(classifier["prediction"]))
            rules.append(rule.with_details(**self._details(classifier, population.fitness[slot])))
        return rules


def check_size(params: EvolutionParameters, spaces: Spaces) -> None:
    size = params.population_size
    if size < spaces.actions:
        raise InputError(
            f"{type(params).__name__} needs a classifier for each of this environment's {spaces.actions} actions, and "
            f"population_size={size} has no room for them"
        )
    if isinstance(spaces, MixedSpaces) and size * len(spaces.features) > MAX_CELLS:
        raise InputError(
            f"population_size={size:,} times {len(spaces.features):,} columns is over the limit of {MAX_CELLS:,}"
        )


def review(params: EvolutionParameters, environment: Environment) -> list[str]:
    """Refuse a population that does not suit the task, and compaction without a table."""
    check_size(params, environment.spaces)
    if params.compaction:
        _table_of(instances_for(params, environment, 0)[0])
    return []


def _table_of(environment: Environment) -> Split:
    if not isinstance(environment, Split):
        raise InputError("compaction=true needs the training rows of a table. Elsewhere, use protocol.condense_after")
    return environment
