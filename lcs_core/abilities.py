"""The optional parts of algorithms, agents and environments, each looked for once. A part that is missing is None.

docs/extending.md says what each is for.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

Numbers: TypeAlias = Mapping[str, float]


def _methods(component: object, names: Sequence[str]) -> list[Any]:
    return [method if callable(method := getattr(component, name, None)) else None for name in names]


class AlgorithmAbilities(NamedTuple):
    default_budget: Any
    default_protocol: Any
    review: Callable[[Any], Sequence[str]] | None
    monitor: Callable[[Any, Any], Callable[[], Numbers] | None] | None

    @classmethod
    def of(cls, algorithm: object) -> "AlgorithmAbilities":
        budget, protocol = getattr(algorithm, "default_budget", None), getattr(algorithm, "default_protocol", None)
        return cls(budget, protocol, *_methods(algorithm, ("review", "monitor")))


def default_budget_of(algorithm: object, environment: object) -> Any:
    """An environment's comes first, and puts all algorithms on one footing."""
    return getattr(environment, "default_budget", None) or AlgorithmAbilities.of(algorithm).default_budget


class AgentAbilities(NamedTuple):
    set_episode_mode: Callable[[int], None] | None
    greedy: Callable[[Any], int] | None
    learn_label: Callable[[int], None] | None
    condense: Callable[[], None] | None
    explain_choice: Callable[[], Any] | None
    rules: Callable[[], Sequence[Any]] | None
    metrics: Callable[[], Numbers] | None
    diagnostics: Callable[[], Callable[[], Numbers]] | None

    @classmethod
    def of(cls, agent: object) -> "AgentAbilities":
        """Of an agent or, to learn what its agents will have, of their class."""
        return cls(*_methods(agent, cls._fields))


class EnvironmentAbilities(NamedTuple):
    # What a run meets
    instances: Callable[[int], Mapping[int, Any]] | None
    binned: Callable[[], Any] | None
    scoring_seeds: Callable[[int], Sequence[int] | None] | None
    review_run: Callable[[Any, Any], Sequence[str]] | None
    training_reward: Callable[[float], float] | None
    correct_action: Callable[[], int] | None
    was_correct: Callable[[], bool] | None
    # What it is measured by
    metrics: Callable[[], Numbers] | None
    evaluate_policy: Callable[[Any], Numbers | None] | None
    references: Callable[[], Numbers] | None
    references_within: Callable[[int], Numbers] | None
    exact_figures: Callable[[], Mapping[str, Callable[[], float]]] | None
    true_model: Callable[[], Any] | None
    # How it is shown
    describe: Callable[[], str] | None
    describe_memoryless: Callable[[], str] | None
    position: Callable[[], tuple[int, int]] | None
    action_name: Callable[[int], str] | None
    draw_episode: Callable[[Sequence[Any], Any], str] | None
    reword_rule: Callable[[Any], Any] | None
    rule_key: Callable[[Sequence[str], Sequence[str]], list[str]] | None

    @classmethod
    def of(cls, environment: object) -> "EnvironmentAbilities":
        return cls(*(part_of(environment, name) for name in cls._fields))


def part_of(environment: object, name: str) -> Any:
    """One of an environment's abilities. A wrapper that forwards to a built-in gets none that would bypass it."""
    method = getattr(environment, name, None)
    if not callable(method):
        return None
    owner = getattr(method, "__self__", environment)
    is_borrowed = owner is not environment and type(owner).__module__.startswith("lcs_core.")
    return None if is_borrowed and name not in ("references", "training_reward") else method
