"""XCS as a sweep sees it: its name, its metrics, and the agents that it builds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from ..declarations import Metric
from ..interfaces import Environment
from ..spaces import Spaces
from ..training.protocol import AlternateProtocol, TrainingProtocol
from .agent import XCSAgent, check_size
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
    default_protocol: ClassVar[TrainingProtocol] = AlternateProtocol()
    declared_metrics: ClassVar[Mapping[str, Metric]] = {
        "classifiers": Metric("Classifiers", "less", low=0, in_summary=True),
        "prediction_error": Metric("Prediction error", "less", low=0),
        "generality": Metric("Share of # in conditions", None, low=0, high=1),
        "uncovered_steps": Metric("Steps on which an action had no advocate", "less", low=0),
    }

    def review(self, environment: Environment) -> list[str]:
        """Refuse a population that cannot hold a classifier per action. There is nothing that it merely warns of."""
        check_size(self, environment.spaces)
        return []

    def build(self, spaces: Spaces, seed: int) -> XCSAgent:
        return XCSAgent(self, spaces, seed)

    def monitor(self, agent: XCSAgent, environment: Environment) -> Callable[[], dict[str, float]]:
        """The reading that is taken along the run: `classifiers`, `generality` and `prediction_error`."""
        return agent.reading
