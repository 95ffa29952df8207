"""XCS as a sweep sees it: its name, its metrics, and the agents that it builds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from ..declarations import Metric
from ..interfaces import Environment
from ..spaces import Spaces
from ..training.protocol import AlternateProtocol, TrainingProtocol
from .agent import XCSAgent
from .learner import METRICS, review
from .params import XCSParameters


@dataclass(frozen=True, kw_only=True)
class XCS(XCSParameters):
    """Wilson's accuracy-based classifier system, in the form of Butz and Wilson's algorithmic description.

    Its arguments are the parameters that `lcs list xcs` and docs/xcs.md describe, each by keyword.

    Raises:
        InputError: A value has the wrong type, or is outside its parameter's range.
    """

    name: ClassVar[str] = "xcs"
    revision: ClassVar[int] = 1
    takes_real_values: ClassVar[bool] = True
    default_protocol: ClassVar[TrainingProtocol] = AlternateProtocol()
    declared_metrics: ClassVar[Mapping[str, Metric]] = METRICS | {
        "prediction_error": Metric("Prediction error", "less", low=0)
    }

    def review(self, environment: Environment) -> list[str]:
        """Refuse a population that does not suit the task, and compaction without a table. It warns of nothing."""
        return review(self, environment)

    def build(self, spaces: Spaces, seed: int) -> XCSAgent:
        return XCSAgent(self, spaces, seed)

    def monitor(self, agent: XCSAgent, environment: Environment) -> Callable[[], dict[str, float]]:
        """The reading that is taken along the run: `classifiers`, `generality` and `prediction_error`."""
        agent.enter(environment)
        return agent.reading
