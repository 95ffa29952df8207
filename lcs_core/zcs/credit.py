"""The reinforcement cycle: the bucket brigade (Wilson 1994, eq. 1 and 2) and its Q-like form (eq. 4)."""

from typing import NamedTuple

from ..jit import Floats, Slots, kernel
from .population import MIN_STRENGTH
from .sets import Sets, Tally, tally_actions


class Credit(NamedTuple):
    beta: float
    gamma: float
    tau: float
    qbb: bool


@kernel
def reinforce(rule: Credit, sets: Sets, tally: Tally, action: Slots, strength: Floats, reward: float) -> float:
    """Update the strengths of [M] and of the previous action set, and return the change in their sum.

    Both totals that can be passed back are taken before anything changes.
    """
    best_total = tally_actions(tally, sets, action, strength) if rule.qbb else 0.0
    chosen = action[sets.action[0]]
    share = rule.beta * reward / sets.sizes.action

    # [A] loses the fraction β and shares β times the reward; the rest of [M] loses the fraction τ.
    action_total, change = 0.0, 0.0
    for index in range(sets.sizes.match):
        slot = sets.match[index]
        old, advocates = strength[slot], 1.0 if action[slot] == chosen else 0.0
        kept = 1 - rule.beta if action[slot] == chosen else 1 - rule.tau
        strength[slot] = max(old * kept, MIN_STRENGTH) + advocates * share
        action_total += advocates * old
        change += strength[slot] - old

    if sets.sizes.previous > 0:
        bucket = rule.gamma * rule.beta * (best_total if rule.qbb else action_total)
        share = bucket / sets.sizes.previous
        for index in range(sets.sizes.previous):
            strength[sets.previous[index]] += share
        change += bucket
    return change


@kernel
def pass_on(sets: Sets, episode_over: bool) -> None:
    """[A] becomes the previous action set. An episode starts without one."""
    sets.sizes.previous = 0 if episode_over else sets.sizes.action
    for index in range(sets.sizes.previous):
        sets.previous[index] = sets.action[index]
