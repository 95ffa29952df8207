"""The steps of a traced episode, as text."""

import math
from collections.abc import Iterator

from lcs_core import NO_ACTION, Environment, Rule, TracedStep
from lcs_core.abilities import EnvironmentAbilities
from lcs_core.errors import count
from lcs_core.result import Action


def step_lines(number: int, step: TracedStep, environment: Environment, most_rules: int) -> Iterator[str]:
    yield f"Step {number:,}{_place(step.position)}"
    yield f"  view       {environment.spaces.describe(step.observation)}"
    if step.match_set:
        rules = sorted(step.match_set, key=lambda rule: math.inf if math.isnan(rule.strength) else -rule.strength)
        left_out = f"; the strongest {most_rules:,} follow" if 0 < most_rules < len(rules) else ""
        yield f"  match set  {count(len(rules), 'rule')}{left_out}"
        yield from (f"               {_rule(rule, environment)}" for rule in rules[:most_rules])
    if step.values:
        best_first = sorted(step.values.items(), key=lambda pair: -pair[1])
        yield "  values     " + ";  ".join(f"{_action(name, environment)}: {value:.4g}" for name, value in best_first)
    yield f"  choice     {'none' if step.action == NO_ACTION else _action(step.action, environment)}"
    yield f"  reward     {step.reward:g}"


def _place(position: object) -> str:
    """A row and a column are counted from 1."""
    match position:
        case None:
            return ""
        case (int(row), int(column)):
            return f" at ({row + 1}, {column + 1})"
    return f" at {position}"


def _action(action: Action, environment: Environment) -> str:
    """Such as "2 (E)". With memory, an action goes on after a comma."""
    number, name_of = str(action).partition(",")[0], EnvironmentAbilities.of(environment).action_name
    if name_of and number.isdecimal() and int(number) < environment.spaces.actions:
        return f"{action} ({name_of(int(number))})"
    return str(action)


def _rule(rule: Rule, environment: Environment) -> str:
    reword = EnvironmentAbilities.of(environment).reword_rule
    details = rule.details.items() if isinstance(rule, Rule) else ()
    texts = (f"{name}={value:.4g}" if isinstance(value, float) else f"{name}={value}" for name, value in details)
    return "  ".join((str(reword(rule) if reword else rule), *texts))
