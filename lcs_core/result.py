"""What a run gives back."""

import hashlib
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from .arrays import Floats, Ints
from .errors import InputError


class Curve(NamedTuple):
    """One value after each `every` episodes or steps. The last is at `end`, and may close a shorter stretch.

    Attributes:
        axis: What is counted along the curve.
        every: The episodes or steps from one point to the next.
        end: Where the last point is.
        values: One per point.
    """

    axis: Literal["episode", "step"]
    every: int
    end: int
    values: Floats

    @property
    def x(self) -> Ints:
        """The episode or step of each point."""
        return np.minimum(np.arange(1, len(self.values) + 1, dtype=np.int64) * self.every, self.end)


Action: TypeAlias = int | str
Detail: TypeAlias = bool | int | float | str | None

_STORED_BESIDE_DETAILS = ("config_id", "seed", "condition", "action", "effect", "strength")


class _RuleFields(NamedTuple):
    condition: str
    action: Action
    strength: float = math.nan
    effect: str = ""


class Rule(_RuleFields):
    """A classifier. It unpacks into its first four attributes, and is compared by them.

    Attributes:
        condition: The inputs that it matches, in the algorithm's notation.
        action: What it advocates, as the number that `act` returns. An action that is more than that number is text:
            ZCS with memory writes "3,#0" for the move and the write to its register.
        strength: Whatever the algorithm ranks its rules by, or NaN.
        effect: The change that it anticipates, if it anticipates any.
        details: Whatever else the algorithm keeps for it, by name. See `with_details`.
    """

    details: Mapping[str, Detail] = MappingProxyType({})

    def with_details(self, /, **details: object) -> "Rule":
        """This rule with further values. A sweep stores them, and `Results.populations` makes a column of each.

        Args:
            details: Numbers, truth values, text or None, by name. A number that is not finite becomes None.

        Returns:
            A new rule, which also has the details of this one.

        Raises:
            InputError: A value is of another kind, or a name is that of a column which every rule has.
        """
        rule = Rule(*self)
        rule.details = {name: _detail(name, value) for name, value in {**self.details, **details}.items()}
        return rule

    def __str__(self) -> str:
        effect = f" -> {self.effect}" if self.effect else ""
        strength = "" if math.isnan(self.strength) else f"  ({self.strength:.4g})"
        return f"{self.condition} : {self.action}{effect}{strength}"


def _detail(name: str, value: object) -> Detail:
    if name in _STORED_BESIDE_DETAILS:
        raise InputError(f"Every stored rule has the column '{name}'. Give your detail another name")
    plain = value.item() if isinstance(value, np.generic) else value
    if isinstance(plain, float):
        return float(plain) if math.isfinite(plain) else None
    if plain is None or isinstance(plain, bool):
        return plain
    if isinstance(plain, int | str):
        return int(plain) if isinstance(plain, int) else str(plain)
    raise InputError(f"A rule's detail is a number, a truth value, text or None, but '{name}' is {value!r}")


def plain_action(action: object) -> Action:
    """A whole number, or its digits, as an int; anything else as text. Either way `str` gives what it gave before."""
    text = str(action)
    return int(text) if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", text) else text


def plain_rule(rule: Any) -> Rule:
    """From whatever an agent's `rules()` lists: anything with the four attributes."""
    plain = Rule(str(rule.condition), plain_action(rule.action), float(rule.strength), str(rule.effect))
    if isinstance(rule, Rule) and rule.details:
        plain.details = rule.details
    return plain


class Choice(NamedTuple):
    """What an agent went by when it chose its latest action.

    Attributes:
        match_set: The rules that matched.
        values: What it held each action to be worth, by the `action` of its rules. Some may be missing.
    """

    match_set: tuple[Rule, ...]
    values: dict[Action, float]


@dataclass(frozen=True, eq=False)
class Result:
    """One run.

    Attributes:
        episodes: The episodes that ended, as the budget counts them: without the exploit episodes.
        total_steps: All steps, of both kinds of episode, the unfinished ones included.
        truncated_episodes: The episodes of both kinds that were cut short.
        metrics: Numbers at the run's end, by name.
        references: The environment's known figures, such as `optimal_steps`.
        curves: Numbers along the run, by name.
        rules: The final rules, under `Record(population=True)`.
        unfinished_steps: The steps of an episode that the budget cut off.
        earlier_rules: Those of every `Record.population_every` episodes, each with the detail `episode`.
    """

    episodes: int
    total_steps: int
    truncated_episodes: int
    metrics: dict[str, float]
    references: dict[str, float]
    curves: dict[str, Curve]
    rules: tuple[Rule, ...]
    unfinished_steps: int = 0
    earlier_rules: tuple[Rule, ...] = ()

    @property
    def final_steps(self) -> float:
        """Mean steps per episode over the last tenth of the scored episodes; under `FinalProtocol`, over all."""
        return self.metrics["final_steps"]

    def digest(self) -> str:
        """A hash of every bit that the run computed. The references describe the environment, and are left out."""
        counts = (self.episodes, self.total_steps, self.truncated_episodes)
        kept = self.rules + self.earlier_rules
        rules = [(rule.condition, str(rule.action), rule.strength, rule.effect) for rule in kept]  # as stored
        digest = hashlib.sha256(repr((counts, sorted(self.metrics.items()), rules)).encode())
        if any(rule.details for rule in kept):
            digest.update(repr([sorted(rule.details.items()) for rule in kept]).encode())
        for name, curve in sorted(self.curves.items()):
            digest.update(repr((name, curve.axis, curve.every, curve.end)).encode())
            # NaN has many bit patterns, and CPUs differ in the one that they produce.
            digest.update(np.where(np.isnan(curve.values), np.nan, curve.values).astype("<f8").tobytes())
        return digest.hexdigest()[:16]
