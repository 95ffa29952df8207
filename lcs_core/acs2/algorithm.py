"""ACS2 as a sweep sees it: its name, its metrics, and the agents that it builds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from ..declarations import Metric
from ..envs.task import is_single_step, true_model_of
from ..interfaces import Environment
from ..settings import Budget
from ..spaces import Spaces
from ..training.protocol import AlternateProtocol, TrainingProtocol
from .agent import ACS2Agent
from .assembly import check_size
from .model import model_of
from .params import ACS2Parameters


@dataclass(frozen=True, kw_only=True)
class ACS2(ACS2Parameters):
    """Stolzmann's anticipatory classifier system, with Butz's genetic generalization.

    Its arguments are the parameters that `lcs list acs2` and docs/acs2.md describe, each by keyword.

    Raises:
        InputError: A value has the wrong type, or is outside its parameter's range.
    """

    name: ClassVar[str] = "acs2"
    revision: ClassVar[int] = 1
    default_budget: ClassVar[Budget] = Budget(steps=80_000)
    default_protocol: ClassVar[TrainingProtocol] = AlternateProtocol()
    declared_metrics: ClassVar[Mapping[str, Metric]] = {
        "knowledge": Metric("Knowledge", "more", low=0, high=1, in_summary=True),
        "reliable_knowledge": Metric("Reliable knowledge", "more", low=0, high=1, in_summary=True),
        # A model that knows little is small.
        "classifiers": Metric("Classifiers", "less", low=0, needs="reliable_knowledge", in_summary=True),
        "reliable_classifiers": Metric("Reliable classifiers", "more", low=0),
        "peak_classifiers": Metric("Classifiers at the peak", "less", low=0),
    }

    def ranking_metric(self) -> str | None:
        """The size of the model under a random walk, whose steps say nothing about learning; otherwise None."""
        return "classifiers" if self.epsilon == 1 else None

    def review(self, environment: Environment) -> list[str]:
        """Refuse a limit that would not fit in memory, and say where ACS2 cannot learn well, and why."""
        check_size(self, environment.spaces)
        if is_single_step(environment):
            return [
                "ACS2 only values actions that change the situation. In a single-step task an answer changes nothing, "
                "so its model is trivial and its accuracy stays at chance."
            ]
        model = true_model_of(environment)
        return list(model.obstacles("ACS2")) if model else []

    def build(self, spaces: Spaces, seed: int) -> ACS2Agent:
        return ACS2Agent(self, spaces, seed)

    def monitor(self, agent: ACS2Agent, environment: Environment) -> Callable[[], dict[str, float]]:
        """The reading that is taken along the run: the counts of classifiers and, on a map, both kinds of knowledge."""
        if (model := true_model_of(environment)) is None:
            return agent.sizes
        examiner = model.examiner()

        def read() -> dict[str, float]:
            known = examiner.knowledge(model_of(agent.state.population, agent.spaces.actions))
            return {"knowledge": known.strict, "reliable_knowledge": known.reliable} | agent.sizes()

        return read
