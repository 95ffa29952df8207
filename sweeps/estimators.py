"""XCS and UCS as scikit-learn classifiers. They need the extra `sklearn`. See docs/ucs.md."""

import dataclasses
import numbers
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lcs_core import UCS, XCS, Budget, ContinuousProtocol, InputError, Record, Training
from lcs_core.envs.table.coding import encoded
from lcs_core.envs.table.dataset import Dataset
from lcs_core.envs.table.split import Split
from lcs_core.limits import MAX_STEPS
from lcs_core.parameters import fields_of
from lcs_core.xcs.learner import PopulationAgent

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "The estimators need scikit-learn: install lcs-sweeps[sklearn]", name="sklearn"
    ) from error

__all__ = ["UCSClassifier", "XCSClassifier"]

_UNMEASURED = Record(bin=10**9, step_bin=MAX_STEPS, greedy=False)
_VALUES: dict[str, Any] = {"dtype": np.float64, "order": "C", "ensure_all_finite": "allow-nan"}


class _Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A fitted one holds its rules as plain arrays, and no row. Each prediction builds an agent of its own."""

    _algorithm: ClassVar[type[XCS] | type[UCS]]
    episodes: int
    categorical: Any
    random_state: Any

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from rows that are drawn at random.

        Args:
            X: Numbers, of the shape (rows, columns), with NaN where one is missing.
            y: The class of each row.

        Returns:
            This classifier.

        Raises:
            ValueError: A parameter or the data is not valid.
        """
        algorithm = self._algorithm(**{name: getattr(self, name) for name in fields_of(self._algorithm)})
        values, labels = validate_data(self, X, y, **_VALUES)
        check_classification_targets(labels)
        names = getattr(self, "feature_names_in_", None)
        dataset = Dataset.of_arrays(values, labels, names, self._categorical_columns(names))
        table, budget = Split.of_all(dataset), Budget(episodes=self.episodes)
        training = Training(
            algorithm, table, self._seed(), budget=budget, record=_UNMEASURED, protocol=ContinuousProtocol()
        )
        training.advance()
        self.classes_, self.class_prior_ = np.unique(labels), np.bincount(dataset.labels) / len(labels)
        self._fitted, self._spaces, self._coding = algorithm, table.spaces, table.coding
        self._rule_set = training.agent.rule_set()
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Each class's share of the votes (UCS) or of the predicted payoffs (XCS). These are not calibrated.

        Args:
            X: Rows with the columns of `fit`.

        Returns:
            The shape (rows, classes). A row for which no rule speaks gets the classes' shares of the training rows.
        """
        agent = self._agent()
        votes = np.maximum(agent.values(encoded(self._coding, validate_data(self, X, reset=False, **_VALUES))), 0)
        votes[~votes.any(axis=1)] = self.class_prior_
        shares: NDArray[np.float64] = votes / votes.sum(axis=1, keepdims=True)
        return shares

    def predict(self, X: Any) -> NDArray[Any]:
        """The class with the greatest `predict_proba`, and the first of equals.

        Args:
            X: Rows with the columns of `fit`.

        Returns:
            A class for each row.
        """
        best = self.predict_proba(X).argmax(axis=1)
        classes: NDArray[Any] = self.classes_[best]
        return classes

    def rules(self) -> pd.DataFrame:
        """The rules that predict, with the most numerous first.

        Returns:
            A row for each: its `condition` in the columns' names and units, its `class`, `strength` and details.
        """
        rows: list[dict[str, Any]] = [
            {"condition": rule.condition, "class": self.classes_[int(rule.action)], "strength": rule.strength}
            | dict(rule.details)
            for rule in self._agent().rules()
        ]
        return pd.DataFrame(sorted(rows, key=lambda row: -row["numerosity"]))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _agent(self) -> PopulationAgent:
        check_is_fitted(self, "classes_")
        return self._fitted.build(self._spaces, 0).holding(self._rule_set)

    def _seed(self) -> int:
        if isinstance(self.random_state, numbers.Integral):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _categorical_columns(self, names: Any) -> list[int]:
        known: dict[Any, int] = {position: position for position in range(self.n_features_in_)}
        if names is not None:
            known |= {name: position for position, name in enumerate(names)}
        given = () if self.categorical is None else self.categorical
        columns = [given] if isinstance(given, str | numbers.Integral) else list(given)
        if unknown := [column for column in columns if column not in known]:
            raise InputError(f"categorical has {unknown[0]!r}, which is neither the name nor the position of a column")
        return [known[column] for column in columns]


def _with_keywords_of(algorithm: type[XCS] | type[UCS]) -> Any:
    """A base class whose constructor lists every parameter, as scikit-learn requires."""
    defaults = {"episodes": 50_000, "categorical": None, "random_state": None}
    defaults |= {name: field.default for name, field in fields_of(algorithm).items()}
    fields = [(name, Any, dataclasses.field(default=default)) for name, default in defaults.items()]
    options: dict[str, Any] = {"kw_only": True, "repr": False, "eq": False, "namespace": {"_algorithm": algorithm}}
    return dataclasses.make_dataclass(f"_{algorithm.__name__}Keywords", fields, bases=(_Classifier,), **options)


class XCSClassifier(_with_keywords_of(XCS)):  # type: ignore[misc]
    """XCS, which is only told whether its answer was right. It also takes each parameter of `lcs_core.XCS`.

    Args:
        episodes: The rows to learn from, drawn at random.
        categorical: The names or positions of the columns whose numbers stand for categories.
        random_state: A seed, a NumPy `RandomState`, or None for NumPy's global one.
    """


class UCSClassifier(_with_keywords_of(UCS)):  # type: ignore[misc]
    """UCS, which is told each row's class. It also takes each parameter of `lcs_core.UCS`.

    Args:
        episodes: The rows to learn from, drawn at random.
        categorical: The names or positions of the columns whose numbers stand for categories.
        random_state: A seed, a NumPy `RandomState`, or None for NumPy's global one.
    """
