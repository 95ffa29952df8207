"""One division of a table: the rows that a run trains on, and those that its frozen agent is tested on."""

import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ...adapters.compiled_agent import require_within
from ...adapters.greedy import PolicyOf
from ...arrays import Floats, Ints, Scalars
from ...declarations import confusion_metric
from ...jit import compiled, scalars
from ...mixed_spaces import Column, MixedSpaces
from ...primitives.rng import Purpose, Stream, stream
from ...result import Rule
from ...spaces import FULL_REWARD, NO_ACTION
from ..base import answers_of
from ..binning import MixedTask
from .coding import Coding, encoded, in_pieces, learn_coding, sample_of
from .dataset import Dataset

MAX_CONFUSED_CLASSES = 30

_now = scalars(label=np.int64, was_correct=np.bool_)


class Rows(NamedTuple):
    values: Floats
    labels: Ints
    training: Ints
    coding: Coding


@compiled
class TableWorld(NamedTuple):
    rows: Rows
    observation: Floats
    now: Scalars
    rng: Stream

    def reset(self) -> None:
        row = self.rows.training[self.rng.below(len(self.rows.training))]
        self.rows.coding.encode(self.rows.values[row], self.observation)
        self.now.label = self.rows.labels[row]

    def step(self, action: int) -> tuple[float, bool, bool]:
        self.now.was_correct = action == self.now.label
        return self.score(0.0), True, False

    def score(self, reward: float) -> float:
        return FULL_REWARD if self.now.was_correct else 0.0

    def correct_action(self) -> int:
        return int(self.now.label)


@dataclass(frozen=True, kw_only=True, eq=False)
class Split(MixedTask):
    """An episode is one of the `training` rows, drawn at random. Neither kind of row is copied."""

    _unsaved: ClassVar[tuple[str, ...]] = ("rows",)

    dataset: Dataset
    training: Ints
    test: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    keeps_rules: bool = False

    @classmethod
    def of_all(cls, dataset: Dataset) -> "Split":
        """With no test rows."""
        return cls(dataset=dataset, training=np.arange(len(dataset.labels), dtype=np.int64))

    @functools.cached_property
    def _learnt(self) -> tuple[Coding, list[Column]]:
        return learn_coding(self.dataset, self.training)

    @property
    def coding(self) -> Coding:
        return self._learnt[0]

    @functools.cached_property
    def spaces(self) -> MixedSpaces:
        return MixedSpaces.of(self._learnt[1], len(self.dataset.classes))

    @functools.cached_property
    def majority_class(self) -> int:
        """The commonest class of the training rows, which answers wherever an agent has no answer."""
        return int(np.bincount(self.dataset.labels[self.training]).argmax())

    def start(self, seed: int) -> TableWorld:
        rows = Rows(self.dataset.values, self.dataset.labels, self.training, self.coding)
        return TableWorld(rows, np.zeros(len(self.dataset.names)), _now(), stream(seed, Purpose.ENVIRONMENT))

    def examples(self) -> Iterator[tuple[Floats, Ints]]:
        """The observations and the classes of the training rows, in pieces of bounded size."""
        return self._examples(self.training)

    def _examples(self, rows: Ints) -> Iterator[tuple[Floats, Ints]]:
        for piece in in_pieces(self.dataset, rows):
            yield encoded(self.coding, self.dataset.values[piece]), self.dataset.labels[piece]

    def _typical_observations(self) -> Floats:
        return encoded(self.coding, self.dataset.values[sample_of(self.training)])

    def _answers(self, policy_of: PolicyOf, rows: Ints) -> tuple[Ints, float]:
        """The class that is given for each row, and the share of rows for which the agent had none."""
        pieces: Any = self._examples(rows)
        answers = np.concatenate([answers_of(policy_of(observations)) for observations, _ in pieces])
        return np.where(answers == NO_ACTION, self.majority_class, answers), float(np.mean(answers == NO_ACTION))

    def evaluate(self, policy_of: PolicyOf) -> dict[str, float]:
        sample = sample_of(self.training)
        answers, _ = self._answers(policy_of, sample)
        figures = {"training_accuracy": float(np.mean(answers == self.dataset.labels[sample]))}
        if len(self.test) == 0:
            return figures
        answers, unmatched = self._answers(policy_of, self.test)
        labels = self.dataset.labels[self.test]
        return figures | _scores(labels, answers) | {"test_unmatched": unmatched} | self._confusion(labels, answers)

    def _confusion(self, labels: Ints, answers: Ints) -> dict[str, float]:
        classes = self.dataset.classes
        if len(classes) > MAX_CONFUSED_CLASSES:
            return {}
        pairs, counts = np.unique(labels * len(classes) + answers, return_counts=True)
        names = (confusion_metric(classes[pair // len(classes)], classes[pair % len(classes)]) for pair in pairs)
        return dict(zip(names, map(float, counts), strict=True))

    def references(self) -> dict[str, float]:
        """What the majority class scores on the test rows."""
        if len(self.test) == 0:
            return {}
        scores = _scores(self.dataset.labels[self.test], np.full(len(self.test), self.majority_class))
        return {name.replace("test_", "majority_"): value for name, value in scores.items()}

    def action_name(self, action: int) -> str:
        return self.dataset.classes[action]

    def reword_rule(self, rule: Rule) -> Rule:
        """With the name of its class."""
        number = str(rule.action).partition(",")[0]  # with memory, an action goes on after a comma
        is_class = number.isdecimal() and int(number) < len(self.dataset.classes)
        return rule.with_details(**{"class": self.action_name(int(number))}) if is_class else rule

    def rule_key(self, conditions: Sequence[str], actions: Sequence[str]) -> list[str]:
        return ["Conditions are in the table's own units. A column that a condition leaves out may have any value."]

    def _check_loaded(self, world: Any) -> None:
        super()._check_loaded(world)
        require_within(world.now["label"], 0, self.spaces.actions - 1, "class")


def _scores(labels: Ints, answers: Ints) -> dict[str, float]:
    """Balanced accuracy is the mean, over the classes that these rows have, of the share of each that is found."""
    rows, right = np.bincount(labels), np.bincount(labels, answers == labels)
    recalls = (right[rows > 0] / rows[rows > 0]).tolist()
    return {
        "test_accuracy": float(right.sum() / len(labels)),
        "test_balanced_accuracy": math.fsum(recalls) / len(recalls),
    }
