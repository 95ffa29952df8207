"""What an algorithm or an environment says about itself. A plan stores it, so that analysis needs none of its code."""

import dataclasses
import functools
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from .errors import InputError
from .parameters import Field, Parameters

_OVERLAP = Field("declared_overlap", 0.0, float, low=0)


@dataclass(frozen=True)
class Metric:
    """What a number that a component reports means. A component lists its own under `declared_metrics`, by name.

    Args:
        title: What tables and figures call it.
        better: Whether "less" or "more" is better, or None if it only describes. A ranking by it then lists the
            greatest first.
        low: The least value that it can take, if there is one.
        high: The greatest value that it can take, if there is one.
        needs: A metric that is ranked first, because falling short of its best bound flatters this one.
        in_summary: Whether summaries show its mean beside that of the metric which ranks.
        curve: The curve whose end it sums up, if that has another name.
        in_steps: Whether it is in steps per episode, as a task's shortest path is.
        cumulative: Whether it adds up over the steps of episodes, so that a truncated one counts with only a part.

    Raises:
        InputError: `better` is another word, or `low` is above `high`.
    """

    title: str
    better: Literal["less", "more"] | None
    _: dataclasses.KW_ONLY
    low: float | None = None
    high: float | None = None
    needs: str | None = None
    in_summary: bool = False
    curve: str | None = None
    in_steps: bool = False
    cumulative: bool = False

    def __post_init__(self) -> None:
        if self.better not in ("less", "more", None):
            raise InputError(f"The metric '{self.title}' must say that 'less' or 'more' is better, not {self.better!r}")
        if self.low is not None and self.high is not None and not self.low <= self.high:
            raise InputError(f"The metric '{self.title}' has the bounds {self.low} to {self.high}, which hold no value")

    @property
    def best(self) -> float | None:
        """The bound on its better side."""
        return {"less": self.low, "more": self.high, None: None}[self.better]


ENGINE_METRICS = {
    "steps": Metric("Steps per episode", "less", low=1, in_steps=True, cumulative=True),
    "accuracy": Metric("Share of right answers", "more", low=0, high=1),
    "return": Metric("Return per episode", "more", cumulative=True),
    "final_steps": Metric("Final steps per episode", "less", low=1, curve="steps", in_steps=True, cumulative=True),
    "final_accuracy": Metric("Final share of right answers", "more", low=0, high=1, curve="accuracy"),
    "final_return": Metric("Final return per episode", "more", curve="return", cumulative=True),
    "final_truncated": Metric("Share of the final episodes that were truncated", "less", low=0, high=1),
    "explore_steps": Metric("Steps per explore episode", "less", low=1, in_steps=True, cumulative=True),
    "explore_accuracy": Metric("Share of right answers while exploring", "more", low=0, high=1),
    "explore_return": Metric("Return per explore episode", "more", cumulative=True),
    "exploit_episodes": Metric("Exploit episodes", None, low=0),
    # The mean leaves out the starts from which the policy loops.
    "greedy_steps": Metric("Steps of the greedy policy", "less", low=1, needs="greedy_loops", in_steps=True),
    "greedy_loops": Metric("Share of greedy starts that loop", "less", low=0, high=1),
    "greedy_accuracy": Metric("Greedy share of right answers", "more", low=0, high=1),
    "greedy_return": Metric("Return of the greedy policy", "more"),
    "total_steps": Metric("Steps in all", "less", low=0, cumulative=True),
    "unfinished_steps": Metric("Steps of an unfinished episode", "less", low=0),
    "truncated_episodes": Metric("Truncated episodes", "less", low=0),
    "cpu_s": Metric("CPU seconds", "less", low=0, cumulative=True),
}
"""What every run can have, whatever its components."""


_CONFUSION = "confusion"


def confusion_metric(true: str, given: str) -> str:
    """The name under which an evaluation counts the cases of one class that were given another, or their own."""
    return _CONFUSION + json.dumps([true, given], ensure_ascii=False)


def confused_classes(metric: str) -> tuple[str, str] | None:
    """The two classes, if it is such a name. These metrics make up a table, and none is of use by itself."""
    found = re.fullmatch(rf'{_CONFUSION}\[("(?:[^"\\]|\\.)*"), ("(?:[^"\\]|\\.)*")\]', metric)
    return (json.loads(found[1]), json.loads(found[2])) if found else None


@dataclass(frozen=True)
class Reference:
    """A known figure that results are shown beside. An environment lists its own under `declared_references`, by name.

    Args:
        title: What tables and figures call it.
        of: The metrics and curves that it stands beside.
        role: "random" for what chance gives, and "best" for what cannot be beaten. Scores across tasks run from the one
            to the other.
        meaning: A sentence for the report, if the title needs one.
        value: The figure, if it is known without a run. Otherwise the environment's `references()` gives it.
        algorithms: The names of the algorithms for which it holds, if not for all.

    Raises:
        InputError: `role` is another word.
    """

    title: str
    of: tuple[str, ...]
    role: Literal["random", "best"] | None = None
    _: dataclasses.KW_ONLY
    meaning: str = ""
    value: float | None = None
    algorithms: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.role not in ("random", "best", None):
            raise InputError(f"The role of the reference '{self.title}' must be 'random' or 'best', not {self.role!r}")
        for name, names in (("of", self.of), ("algorithms", self.algorithms)):
            object.__setattr__(self, name, (names,) if isinstance(names, str) else tuple(names))


def _measured_in(measure: str) -> tuple[str, ...]:
    return tuple(prefix + measure for prefix in ("", "final_", "explore_", "greedy_"))


ENGINE_REFERENCES = {
    "attainable_steps": Reference(
        "attainable",
        _measured_in("steps"),
        "best",
        meaning="Attainable is the best for an agent that has only its observations, and remembers everything.",
    ),
    "optimal_steps": Reference(
        "shortest path", _measured_in("steps"), "best", meaning="The shortest path assumes that the position is known."
    ),
    "random_steps": Reference("random walk", _measured_in("steps"), "random"),
    "optimal_accuracy": Reference("best possible", _measured_in("accuracy"), "best"),
    "random_accuracy": Reference("chance", _measured_in("accuracy"), "random"),
    "optimal_return": Reference("best possible", _measured_in("return"), "best"),
    "random_return": Reference("random policy", _measured_in("return"), "random"),
}
"""What these names mean in any environment's `references()`. Of two best ones, the first that is known counts."""


@dataclass(frozen=True, eq=False)
class Declarations:
    """Those of one component, with its parameters settled. Equal ones are shared, and compared by identity."""

    metrics: Mapping[str, Metric] = field(default_factory=dict)
    defaults: Mapping[str, Any] = field(default_factory=dict)  # by parameter
    symbols: Mapping[str, str] = field(default_factory=dict)  # by parameter
    idle: tuple[str, ...] = ()  # the parameters that have no effect under the other settings
    ranking_metric: str | None = None  # what ranks it, where the environment's measure says nothing about it
    overlap: float = 0.0  # of a task whose seeds share data: the variance of a mean of n is s² (1 / n + overlap)
    references: Mapping[str, Reference] = field(default_factory=dict)  # a task's own, over ENGINE_REFERENCES
    neutral: Mapping[str, Any] = field(default_factory=dict)  # the value at which a parameter is switched off

    @functools.cached_property
    def json(self) -> str:
        return json.dumps(dataclasses.asdict(self))

    @staticmethod
    @functools.lru_cache(maxsize=4096)
    def from_json(text: str) -> "Declarations":
        stored = json.loads(text)
        metrics = {name: Metric(**metric) for name, metric in stored["metrics"].items()}
        references = {name: Reference(**reference) for name, reference in stored.get("references", {}).items()}
        return Declarations(**stored | {"metrics": metrics, "idle": tuple(stored["idle"]), "references": references})


def declarations_of(component: object, fields: Mapping[str, Field], defaults: Mapping[str, Any]) -> Declarations:
    """Ask an algorithm or an environment, which has these parameters. Raise `InputError` if an answer is unfit."""
    return Declarations(
        metrics=declared_metrics_of(component),
        defaults=defaults,
        symbols=symbols_of(fields),
        idle=tuple(component.idle()) if isinstance(component, Parameters) else (),
        ranking_metric=ranking_metric_of(component),
        overlap=_OVERLAP.coerce(getattr(component, _OVERLAP.name, 0.0)),
        references=declared_references_of(component),
        neutral=neutral_values_of(fields),
    )


def declared_references_of(component: object) -> dict[str, Reference]:
    declared = getattr(component, "declared_references", {})
    if not isinstance(declared, Mapping) or not all(isinstance(each, Reference) for each in declared.values()):
        raise InputError(f"declared_references must map each name to an lcs_core.Reference, not be {declared!r}")
    return dict(declared)


def neutral_values_of(fields: Mapping[str, Field]) -> dict[str, Any]:
    return {name: field.when_absent for name, field in fields.items() if field.neutral}


def declared_metrics_of(component: object) -> dict[str, Metric]:
    """A component's `declared_metrics`, checked."""
    declared = getattr(component, "declared_metrics", {})
    if not isinstance(declared, Mapping) or not all(
        isinstance(name, str) and isinstance(metric, Metric) for name, metric in declared.items()
    ):
        raise InputError(f"declared_metrics must map each name to an lcs_core.Metric, not be {declared!r}")
    known = ENGINE_METRICS | dict(declared)
    for name, metric in declared.items():
        if name in ENGINE_METRICS:
            raise InputError(f"The metric '{name}' is declared by the engine. Give yours another name")
        if metric.needs and (metric.needs not in known or known[metric.needs].best is None):
            raise InputError(f"The metric '{name}' needs '{metric.needs}', which must be declared with a best bound")
    return dict(declared)


def ranking_metric_of(component: object) -> str | None:
    """What its `ranking_metric()` says, if it has that method."""
    method = getattr(component, "ranking_metric", None)
    name = method() if callable(method) else None
    if name is not None and name not in ENGINE_METRICS | declared_metrics_of(component):
        raise InputError(f"ranking_metric() gives {name!r}, which is not among the declared_metrics")
    return name


def symbols_of(fields: Mapping[str, Field]) -> dict[str, str]:
    return {name: field.symbol for name, field in fields.items() if field.symbol}
