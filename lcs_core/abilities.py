"""The optional parts of algorithms, agents and environments, each looked for once. A part that is missing is None.

docs/extending.md says what each is for.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

Numbers: TypeAlias = Mapping[str, float]


def _methods(component: object, names: Sequence[str]) -> dict[str, Any]:
    found = ((name, getattr(component, name, None)) for name in names)
    return {name: method if callable(method) else None for name, method in found}


class AlgorithmAbilities(NamedTuple):
    default_budget: Any
    default_protocol: Any
    review: Callable[[Any], Sequence[str]] | None
    monitor: Callable[[Any, Any], Callable[[], Numbers] | None] | None

    @classmethod
    def of(cls, algorithm: object) -> "AlgorithmAbilities":
        defaults = {name: getattr(algorithm, name, None) for name in ("default_budget", "default_protocol")}
        return cls(**defaults, **_methods(algorithm, ("review", "monitor")))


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
        return cls(**_methods(agent, cls._fields))


class EnvironmentAbilities(NamedTuple):
    # What a run meets
    instances: Callable[[int], Mapping[int, Any]] | None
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
        return cls(**_methods(environment, cls._fields))
