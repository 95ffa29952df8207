"""ZCS as a sweep sees it: its name, its metrics, and the agents that it builds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from ..declarations import Metric
from ..errors import InputError
from ..interfaces import Environment
from ..spaces import Spaces
from .agent import NEGATIVE_REWARDS, ZCSAgent
from .diagnostics import METRICS
from .params import ZCSParameters


@dataclass(frozen=True, kw_only=True)
class ZCS(ZCSParameters):
    """Wilson's zeroth level classifier system, with the extensions of section 5 switched off by default.

    Its arguments are the parameters that `lcs list zcs` and docs/zcs.md describe, each by keyword.

    Raises:
        InputError: A value has the wrong type, or is outside its parameter's range.
    """

    name: ClassVar[str] = "zcs"
    revision: ClassVar[int] = 1
    declared_metrics: ClassVar[Mapping[str, Metric]] = METRICS

    def review(self, environment: Environment) -> list[str]:
        """Refuse an environment that ZCS cannot learn in. There is nothing that it merely warns of."""
        if environment.spaces.lowest_reward < 0:
            scale = getattr(environment, "reward_scale", 1)
            raise InputError(NEGATIVE_REWARDS.format(environment.spaces.lowest_reward / scale))
        return []

    def build(self, spaces: Spaces, seed: int) -> ZCSAgent:
        return ZCSAgent(self, spaces, seed)
