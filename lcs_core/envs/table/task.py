"""A table as an environment."""

import functools
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias

import numpy as np

from ...adapters.greedy import PolicyOf
from ...arrays import Floats
from ...declarations import Metric, Reference
from ...errors import InputError, ParameterError, count
from ...limits import MAX_TABLE_ROWS
from ...mixed_spaces import MixedSpaces
from ...parameters import parameter
from ...settings import Budget
from ..binning import MixedTask
from ..input_files import InputFile
from .folds import cross_validation, hold_out, scoring_seeds
from .reading import read_table
from .split import Split, TableWorld

if TYPE_CHECKING:
    from .parsing import Parsed

Columns: TypeAlias = Sequence[str | int] | str | int | None

_LEAST_ROWS = 6  # so that a search still has a row to train on, and one to score on
_SEEDS_WITH_RULES = 10
_LISTED = 8
_MAJORITY = "The majority class is the commonest one of the training rows, given as the answer to every test row."


@dataclass(frozen=True, kw_only=True, repr=False)
class Table(MixedTask):
    """Rows with a class each. An episode is a training row, and the frozen agent is scored on the rows held out.

    A column is given by its name, or by its position from 1; -1 is the last.

    Args:
        data: The table as CSV with commas. `from_file` reads any other form.
        target: The column of the class.
        folds: Those of the stratified cross-validation. Seed s holds out fold s mod `folds` of shuffle s div `folds`.
        test_data: Test rows in the form of `data`, in place of folds.
        ignore: Columns to leave out.
        categorical: Columns whose numbers are names.
        numeric: Columns of numbers, in which any word is a missing value.
        header: Whether the first row names the columns, where the table leaves that in doubt.
        bins: The bins of each number, for an algorithm that needs bits.

    Raises:
        InputError: The table cannot be read in this way, or a value has the wrong type or is outside its range.
    """

    name: ClassVar[str] = "table"
    revision: ClassVar[int] = 1
    default_budget: ClassVar[Budget] = Budget(episodes=50_000)
    input_files: ClassVar[tuple[InputFile, ...]] = (
        InputFile("data", noun="table", read=read_table, suffixes=(".csv", ".tsv", ".txt", ".dat", ".data", ".arff")),
        InputFile("test_data", "test_path", "table", read_table),
    )
    declared_metrics: ClassVar[Mapping[str, Metric]] = {
        "test_accuracy": Metric("Test accuracy", "more", low=0, high=1),
        "test_balanced_accuracy": Metric("Balanced test accuracy", "more", low=0, high=1, in_summary=True),
        "training_accuracy": Metric("Training accuracy", "more", low=0, high=1),
        "test_unmatched": Metric("Share of test rows that no rule answers", "less", low=0, high=1),
    }
    declared_references: ClassVar[Mapping[str, Reference]] = {
        "majority_accuracy": Reference("majority class", ("test_accuracy",), "random", meaning=_MAJORITY),
        "majority_balanced_accuracy": Reference(
            "majority class", ("test_balanced_accuracy",), "random", meaning=_MAJORITY
        ),
        "perfect_accuracy": Reference("perfect", ("test_accuracy", "test_balanced_accuracy"), "best", value=1.0),
    }

    data: str = parameter("", "The table, as CSV")
    target: str | None = parameter(None, "The column of the class: its name, or its position from 1")
    folds: int = parameter(10, "Folds of the cross-validation", low=2, high=MAX_TABLE_ROWS)
    test_data: str | None = parameter(None, "Test rows as CSV, in place of folds")
    ignore: Columns = parameter(None, "Columns to leave out, as in [id,date]")
    categorical: Columns = parameter(None, "Columns whose numbers are names")
    numeric: Columns = parameter(None, "Columns of numbers, in which any word is a missing value")
    header: bool | None = parameter(None, "Whether the first row names the columns, if that is in doubt")

    def __post_init__(self) -> None:
        if isinstance(position := vars(self)["target"], int | np.integer):
            object.__setattr__(self, "target", str(position))
        for key in ("ignore", "categorical", "numeric"):
            object.__setattr__(self, key, _column_names(key, getattr(self, key)))
        super().__post_init__()
        if not self.data:
            raise ParameterError("data", "must hold the table. Table.from_file reads one from a file")
        if (rows := self._parsed.own_rows) < _LEAST_ROWS:
            raise InputError(f"The table has {count(rows, 'row')} with a class, and needs at least {_LEAST_ROWS}")
        if self.test_data is None and rows < self.folds:
            raise ParameterError("folds", f"must be at most the table's {rows:,} rows, not {self.folds:,}")

    @classmethod
    def from_file(
        cls, path: str | os.PathLike[str], *, test_path: str | os.PathLike[str] | None = None, **parameters: Any
    ) -> Self:
        """The table of a delimited text or ARFF file.

        Args:
            path: The file.
            test_path: One with the test rows, in place of folds.
            parameters: The other parameters of `Table`.

        Raises:
            InputError: A file cannot be read, or not in this way.
        """
        test_data = None if test_path is None else read_table(Path(test_path))
        return cls(data=read_table(Path(path)), test_data=test_data, **parameters)

    def __repr__(self) -> str:
        return f"<Table: {self._outline()}>"

    @functools.cached_property
    def _parsed(self) -> "Parsed":
        from .parsing import Choices, parse  # with Arrow, which the rest of the engine does without

        named: Any = (self.ignore or (), self.categorical or (), self.numeric or ())
        return parse(self.data, self.test_data, Choices(self.target, self.header, *named))

    def idle(self) -> dict[str, str]:
        return {} if self.test_data is None else {"folds": "no test_path"}

    def ranking_metric(self) -> str:
        return "test_accuracy"

    @property
    def declared_overlap(self) -> float:
        """Test rows over training rows (Nadeau and Bengio 2003)."""
        return 1 / (self.folds - 1) if self.test_data is None else 0.0

    def instances(self, seed: int) -> dict[int, Split]:
        """The rows of this seed's run."""
        dataset = self._parsed.dataset
        if self.test_data is None:
            training, test = cross_validation(dataset.labels, self.folds, seed)
        else:
            training, test = hold_out(dataset.labels, self._parsed.own_rows, seed)
        keeps_rules = seed < _SEEDS_WITH_RULES
        return {0: Split(dataset=dataset, training=training, test=test, keeps_rules=keeps_rules, bins=self.bins)}

    def scoring_seeds(self, search: int) -> Sequence[int] | None:
        """Those whose test rows the search with this seed has not seen. It sees none of a test table."""
        return scoring_seeds(self.folds, search) if self.test_data is None else None

    def review_run(self, algorithm: object, budget: Budget) -> list[str]:
        """Also says how the table was read, where that may surprise."""
        return [*self._parsed.notes, *super().review_run(algorithm, budget)]

    @functools.cached_property
    def _first(self) -> Split:
        """Outside a run, the table is played as seed 0 has it."""
        return self.instances(0)[0]

    @property
    def spaces(self) -> MixedSpaces:
        return self._first.spaces

    def start(self, seed: int) -> TableWorld:
        return self._first.start(seed)

    def evaluate(self, policy_of: PolicyOf) -> dict[str, float]:
        return self._first.evaluate(policy_of)

    def _typical_observations(self) -> Floats:
        return self._first._typical_observations()

    def _outline(self) -> str:
        dataset = self._parsed.dataset
        sizes = f"{count(self._parsed.own_rows, 'row')}, {count(len(dataset.names), 'column')}"
        return f"{sizes}, and {len(dataset.classes)} classes in '{self._parsed.target}'"

    def describe(self) -> str:
        """How it was read: its classes, and each column's range or categories."""
        dataset, rows = self._parsed.dataset, np.arange(self._parsed.own_rows)
        sizes = zip(dataset.classes, np.bincount(dataset.labels[rows]).tolist(), strict=True)
        lines = [self._outline(), *(note[0].upper() + note[1:] for note in self._parsed.notes)]
        lines += ["Classes: " + ", ".join(f"{name} ({size:,})" for name, size in sizes), ""]
        for position, column in enumerate(Split(dataset=dataset, training=rows).spaces.columns):
            words = column.categories
            listed = ", ".join(words[:_LISTED]) + (f" and {len(words) - _LISTED:,} more" if words[_LISTED:] else "")
            missing = int(np.isnan(dataset.values[rows, position]).sum())
            values = listed or f"{column.low:.6g} to {column.high:.6g}"
            lines.append(f"{column.name}: {values}" + (f"; {missing:,} missing" if missing else ""))
        return "\n".join(lines)


def _column_names(key: str, given: object) -> tuple[str, ...] | None:
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if given is None or not names:
        return None
    if isinstance(given, Mapping) or not all(isinstance(name, str | int | np.integer) for name in names):
        raise ParameterError(key, f"must be a column's name or position, or a list of those, not {given!r}")
    return tuple(sorted(set(map(str, names))))
