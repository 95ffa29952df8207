"""UCS as a sweep sees it: its name, its metrics, and the agents that it builds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from ..declarations import Metric
from ..interfaces import Environment
from ..settings import Budget
from ..spaces import Spaces
from ..training.protocol import AlternateProtocol, TrainingProtocol
from ..xcs.learner import METRICS, review
from .agent import UCSAgent
from .params import UCSParameters


@dataclass(frozen=True, kw_only=True)
class UCS(UCSParameters):
    """Bernadó-Mansilla and Garrell's supervised classifier system. It is told each input's class, and takes no reward.

    Its arguments are the parameters that `lcs list ucs` and docs/ucs.md describe, each by keyword.

    Raises:
        InputError: A value has the wrong type, or is outside its parameter's range.
    """

    name: ClassVar[str] = "ucs"
    revision: ClassVar[int] = 1
    takes_real_values: ClassVar[bool] = True
    default_budget: ClassVar[Budget] = Budget(episodes=50_000)
    default_protocol: ClassVar[TrainingProtocol] = AlternateProtocol()
    declared_metrics: ClassVar[Mapping[str, Metric]] = METRICS

    def review(self, environment: Environment) -> list[str]:
        """Refuse a population that does not suit the task, and compaction without a table. It warns of nothing."""
        return review(self, environment)

    def build(self, spaces: Spaces, seed: int) -> UCSAgent:
        return UCSAgent(self, spaces, seed)

    def monitor(self, agent: UCSAgent, environment: Environment) -> Callable[[], dict[str, float]]:
        """The reading that is taken along the run: `classifiers` and `generality`."""
        agent.enter(environment)
        return agent.reading
