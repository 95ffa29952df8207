"""YACS as a sweep sees it: its name, its metrics, and the agents that it builds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from ..declarations import Metric
from ..envs.task import true_model_of
from ..interfaces import Environment
from ..settings import Budget
from ..spaces import Spaces
from .agent import YACSAgent, check_size
from .assumptions import warnings_for
from .monitor import Monitor
from .params import YACSParameters


@dataclass(frozen=True, kw_only=True)
class YACS(YACSParameters):
    """Gérard and Sigaud's anticipatory classifier system, which learns a model of the world without a GA.

    Its arguments are the parameters that `lcs list yacs` and docs/yacs.md describe, each by keyword.

    Raises:
        InputError: A value has the wrong type, or is outside its parameter's range.
    """

    name: ClassVar[str] = "yacs"
    revision: ClassVar[int] = 1
    default_budget: ClassVar[Budget] = Budget(steps=80_000)
    declared_metrics: ClassVar[Mapping[str, Metric]] = {
        "knowledge": Metric("Knowledge", "more", low=0, high=1, in_summary=True),
        # A model that knows little is small.
        "classifiers": Metric("Classifiers", "less", low=0, needs="knowledge", in_summary=True),
        "reliable_classifiers": Metric("Reliable classifiers", "more", low=0),
        "oscillating_classifiers": Metric("Oscillating classifiers", "less", low=0),
        "peak_classifiers": Metric("Classifiers at the peak", "less", low=0),
        "dropped_classifiers": Metric("Classifiers that found no room", "less", low=0),
        "situations": Metric("Situations in P", None, low=0),
        "unrecorded_steps": Metric("Steps in situations outside P", "less", low=0),
    }

    def ranking_metric(self) -> str | None:
        """The size of the model under a random walk, whose steps say nothing about learning; otherwise None."""
        return "classifiers" if self.exploration == "random" else None

    def review(self, environment: Environment) -> list[str]:
        """Refuse limits that would not fit in memory, and say where the model cannot become complete, and why."""
        check_size(self, environment.spaces)
        return warnings_for(environment, self.max_situations)

    def build(self, spaces: Spaces, seed: int) -> YACSAgent:
        return YACSAgent(self, spaces, seed)

    def monitor(self, agent: YACSAgent, environment: Environment) -> Callable[[], dict[str, float]]:
        """The reading that is taken along the run: `classifiers` and, where the true model is known, `knowledge`."""
        if (model := true_model_of(environment)) is None:
            return lambda: {"classifiers": agent.size}
        return Monitor(agent, model.examiner()).read
