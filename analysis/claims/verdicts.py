"""The rule by which a claim is judged: its interval lies inside the claimed range, outside it, or across its edge."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ..numerics.intervals import LEVEL, t_quantile
from .record import Claim

REPRODUCED, DIFFERS, UNDECIDED, NOT_TESTED = "reproduced", "differs", "undecided", "not tested"
VERDICTS = (REPRODUCED, DIFFERS, UNDECIDED, NOT_TESTED)


class Estimate(NamedTuple):
    """Of what a claim is about.

    Attributes:
        value: A mean, or a difference of two.
        interval: Its ends at a level. They are NaN if it has none.
        n: The runs, searches or tasks behind it.
        spread: The standard deviation of a single run, or of the difference of two that are not paired.
    """

    value: float
    interval: Callable[[float], tuple[float, float]]
    n: int
    spread: float


def luck_of(claim: Claim, estimate: Estimate, level: float = LEVEL) -> float:
    """How far a claimed mean of `of_runs` runs may lie from the truth."""
    if claim.rule != "value" or not claim.of_runs:
        return 0.0
    return float(t_quantile(estimate.n - 1, level)) * estimate.spread / math.sqrt(claim.of_runs)


def prediction(claim: Claim, estimate: Estimate, level: float = LEVEL) -> tuple[float, float]:
    """Where the claimed figure falls if we are right: the interval, widened by that figure's own luck."""
    (low, high), value, luck = estimate.interval(level), estimate.value, luck_of(claim, estimate, level)
    return (value - math.hypot(value - low, luck), value + math.hypot(high - value, luck)) if luck else (low, high)


def verdict_of(claim: Claim, estimates: Sequence[Estimate], level: float) -> str:
    """Of a claim about each of some tasks. Each task is a further chance to differ, so they share the level."""
    lowest = -math.inf if claim.lowest is None else claim.lowest
    highest = math.inf if claim.highest is None else claim.highest
    is_open = claim.rule == "direction"  # a difference of exactly zero has none

    def differs(estimate: Estimate) -> bool:
        low, high = prediction(claim, estimate, 1 - (1 - level) / len(estimates))
        return high <= lowest or low >= highest if is_open else high < lowest or low > highest

    def holds(estimate: Estimate) -> bool:
        (low, high), luck = estimate.interval(level), luck_of(claim, estimate)
        return lowest < low and high < highest if is_open else lowest - luck <= low and high <= highest + luck

    if any(map(differs, estimates)):
        return DIFFERS
    return REPRODUCED if all(map(holds, estimates)) else UNDECIDED


def verdicts_of(family: Sequence[tuple[Claim, Sequence[Estimate]]]) -> Mapping[str, str]:
    """By id, with Holm's correction: the claims that are still undecided share the chance of a wrong verdict."""
    verdicts = {claim.id: UNDECIDED for claim, _ in family}
    while undecided := [(claim, estimates) for claim, estimates in family if verdicts[claim.id] == UNDECIDED]:
        level = 1 - (1 - LEVEL) / len(undecided)
        found = {claim.id: verdict_of(claim, estimates, level) for claim, estimates in undecided}
        if set(found.values()) == {UNDECIDED}:
            break
        verdicts |= found
    return verdicts
