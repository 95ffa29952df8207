"""The reinforcement cycle: the bucket brigade (Wilson 1994, eq. 1 and 2) and its Q-like form (eq. 4)."""

from typing import NamedTuple

from ..arrays import Floats
from ..jit import kernel, rarely, simd
from ..jit.simd import WIDTH
from .population import MAX_PAYMENT, MIN_STRENGTH
from .sets import Sets, groups, tally_actions, total


class Credit(NamedTuple):
    beta: float
    gamma: float
    tau: float
    qbb: bool
    taxes_early: bool


@kernel
def reinforce(rule: Credit, sets: Sets, strength: Floats, reward: float) -> float:
    """Update the strengths of [M] and of the previous action set, and return the change in their sum.

    With S_A the total strength of [A] before the step, and r its reward (Wilson 1994, eq. 2, member by member):

        j in [A]:            S_j ← S_j - β S_j + β r / |A|
        j in previous [A]:   S_j ← S_j + γ β S_A / |previous A|
        j in [M], not [A]:   S_j ← S_j - τ S_j

    An early tax comes before the second line. Under eq. 4, the largest total of any action in [M] stands in for S_A.
    `NaiveZCS.reinforce` in tests/support/oracles/zcs.py is the same in plain arithmetic.
    """
    paid = rule.beta * reward
    share = paid / sets.sizes.action
    action_total = _action_total(sets)
    taxed_total = total(sets) - action_total
    taxes_first = rarely(rule.taxes_early) or sets.sizes.previous == 0  # without a payment the orders are one
    if taxes_first:
        _charge(rule, sets, strength, share, False)
    if sets.sizes.previous > 0:
        # Both rules pass back a total from before any change. Only if [A] has under half can another be larger.
        estimate = tally_actions(sets) if rule.qbb and taxed_total > action_total else action_total
        bucket = min(rule.gamma * rule.beta * estimate, MAX_PAYMENT)
        _pay_previous(sets, strength, bucket / sets.sizes.previous)
        paid += bucket
    if not taxes_first:
        taxed_total = _charge(rule, sets, strength, share, True)
    strength[sets.vacancies[0]] = 0.0
    return paid - rule.beta * action_total - rule.tau * taxed_total


@kernel
def _action_total(sets: Sets) -> float:
    """S_A, from the strengths as [M] was weighed."""
    action_total = 0.0
    for group in range(groups(sets.sizes.match)):
        weights, in_action_set = simd.load(sets.weights, group * WIDTH), simd.load(sets.in_action_set, group * WIDTH)
        action_total += simd.total(in_action_set * weights)
    return action_total


@kernel
def _charge(rule: Credit, sets: Sets, strength: Floats, share: float, after_payment: bool) -> float:
    """[A] loses the fraction β and gains its share of the reward; the rest of [M] loses τ. Return what was taxed.

    Both are done in one pass. So a member of [A] loses β of its strength as [M] was weighed, and keeps whatever it has
    been paid since, while the tax is on all that a classifier has.
    """
    taxed_total = 0.0
    for group in range(groups(sets.sizes.match)):
        weighed, in_action_set = simd.load(sets.weights, group * WIDTH), simd.load(sets.in_action_set, group * WIDTH)
        now = simd.gather(strength, sets.match, group * WIDTH) if after_payment else weighed
        chosen = in_action_set == 1.0
        kept = simd.where(chosen, weighed * (1 - rule.beta) + (now - weighed), now * (1 - rule.tau))
        new = simd.where(kept <= MIN_STRENGTH, MIN_STRENGTH, kept) + in_action_set * share
        simd.scatter(strength, sets.match, group * WIDTH, new)
        taxed_total += simd.total(simd.where(chosen, 0.0, now))
    return taxed_total


@kernel
def _pay_previous(sets: Sets, strength: Floats, share: float) -> None:
    """S_j ← S_j + share, for each j in the previous [A]."""
    for group in range(groups(sets.sizes.previous_match)):
        old = simd.gather(strength, sets.previous_match, group * WIDTH)
        new = old + simd.load(sets.in_previous, group * WIDTH) * share
        simd.scatter(strength, sets.previous_match, group * WIDTH, new)
