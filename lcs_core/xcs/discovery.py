"""The genetic algorithm, which works in an action set.

Both parents match the situation of that set, and mutation keeps to it. So a child's condition is known by its mask,
the bits that are not #, and the operators work on masks alone.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Words
from ..jit import kernel, rarely
from ..primitives.bits import get_bit, same_bits, set_bit, swap_between, swap_where
from ..primitives.exact_math import whole_power
from ..primitives.patterns import MASK, NONE, copy_words
from ..primitives.pool import SlotList
from ..primitives.rng import Stream
from ..primitives.roulette import spin
from ..primitives.strings import next_mutation
from .population import Estimates, Population, add, change_numerosity
from .subsumption import Subsumption, any_subsumer, subsumes

FITNESS_REDUCTION = 0.1


class Discovery(NamedTuple):
    theta_ga: int
    by_tournament: bool
    tournament_share: float
    chi: float
    crosses_uniformly: bool
    mu: float
    survival: Floats  # see `strings.survival_table`
    divides_fitness: bool
    child_error: float
    bits: int
    actions: int
    # Working space.
    masks: Words  # (2, words): the children's
    ends: Floats  # of the parents' roulette
    matching: SlotList  # all that match the situation now, with any action
    candidates: SlotList  # those of them that could subsume or equal a child


@kernel
def _tournament(ga: Discovery, population: Population, action_set: SlotList, rng: Stream) -> int:
    """Each microclassifier enters with the tournament's share as its probability, and the highest F/n wins.

    Only a member that would take the lead draws, once for all its copies. If none enters, it is held again.
    """
    winner, highest = NONE, 0.0
    while winner == NONE:
        for position in range(action_set.size()):
            slot = int(action_set.slots[position])
            copies = population.classifiers[slot].numerosity
            fitness = population.fitness[slot] / copies
            if fitness > highest and rng.uniform() >= whole_power(1 - ga.tournament_share, copies):
                winner, highest = slot, fitness
    return winner


@kernel
def draw_parent(ga: Discovery, population: Population, action_set: SlotList, rng: Stream) -> int:
    if ga.by_tournament:
        return _tournament(ga, population, action_set, rng)
    total = 0.0
    for position in range(action_set.size()):
        total += population.fitness[action_set.slots[position]]
        ga.ends[position] = total
    return int(action_set.slots[spin(ga.ends, action_set.size(), rng)])


@kernel
def _cross(ga: Discovery, rng: Stream) -> None:
    if ga.crosses_uniformly:
        for word in range(ga.masks.shape[1]):
            swap_where(ga.masks[0], ga.masks[1], word, rng.word())
    else:
        swap_between(ga.masks[0], ga.masks[1], rng.below(ga.bits + 1), rng.below(ga.bits + 1))


@kernel
def _inherit(ga: Discovery, population: Population, parent: int, mate: int) -> Estimates:
    """The mean of the two parents' p, ε and F/n, with ε and F reduced. Without crossover, both parents are one."""
    one, other = population.classifiers[parent], population.classifiers[mate]
    fitness, other_fitness = population.fitness[parent], population.fitness[mate]
    if ga.divides_fitness:
        fitness, other_fitness = fitness / one.numerosity, other_fitness / other.numerosity
    return Estimates(
        (one.prediction + other.prediction) / 2,
        (one.error + other.error) / 2 * ga.child_error,
        (fitness + other_fitness) / 2 * FITNESS_REDUCTION,
        one.set_size,
    )


@kernel
def _mutate(ga: Discovery, mask: Words, action: int, rng: Stream) -> int:
    """With probability μ each, an allele switches between # and the situation's bit, and the action becomes another."""
    position = next_mutation(ga.survival, 0, ga.bits, rng)
    while position < ga.bits:
        set_bit(mask, position, 1 - get_bit(mask, position))
        position = next_mutation(ga.survival, position + 1, ga.bits, rng)
    if ga.actions > 1 and rng.uniform() < ga.mu:
        return (action + 1 + rng.below(ga.actions - 1)) % ga.actions
    return action


@kernel
def _shortlist(ga: Discovery, population: Population, mask: Words, action: int) -> None:
    """Keep those of `ga.matching` that have the child's action and, in the first word, no specific bit that it lacks.

    Any that subsumes or equals the child is among these few, which are found without a branch.
    """
    pool, wildcards, size = population.pool, ~mask[0], 0
    for position in range(ga.matching.size()):
        ga.candidates.slots[np.uint64(size)] = slot = ga.matching.slots[position]
        size += (pool.conditions[slot, MASK, 0] & wildcards == 0) & (pool.action[slot] == action)
    ga.candidates.fill["size"] = size


@kernel
def _equal_classifier(population: Population, matching: SlotList, mask: Words, action: int) -> int:
    pool = population.pool
    for position in range(matching.size()):
        slot = matching.slots[position]
        if same_bits(pool.conditions[slot, MASK], mask) & (pool.action[slot] == action):
            return int(slot)
    return NONE


@kernel
def _subsuming_parent(
    rule: Subsumption, population: Population, parents: tuple[int, int], mask: Words, action: int
) -> int:
    if rule.in_ga:
        for parent in parents:
            if subsumes(rule, population, parent, mask, action):
                return parent
    return NONE


@kernel
def breed(
    ga: Discovery,
    rule: Subsumption,
    population: Population,
    action_set: SlotList,
    situation: Words,
    time: int,
    rng: Stream,
) -> None:
    """Two children enter the population, as new classifiers or as copies of ones that subsume or equal them."""
    pool = population.pool
    parents = draw_parent(ga, population, action_set, rng), draw_parent(ga, population, action_set, rng)
    for child in range(2):
        copy_words(pool.conditions[parents[child], MASK], ga.masks[child])
    crossed = rng.uniform() < ga.chi
    if crossed:
        _cross(ga, rng)
    starts = (
        _inherit(ga, population, parents[0], parents[1] if crossed else parents[0]),
        _inherit(ga, population, parents[1], parents[0] if crossed else parents[1]),
    )
    has_matched = False
    for child in range(2):
        mask = ga.masks[child]
        action = _mutate(ga, mask, int(np.int64(pool.action[parents[child]])), rng)
        host = _subsuming_parent(rule, population, parents, mask, action)
        if rarely(rule.by_action_set) and host == NONE:
            host = any_subsumer(rule, population, action_set, mask, action, rng)
        if host == NONE:
            if not has_matched:
                pool.match(situation, ga.matching)
                has_matched = True
            _shortlist(ga, population, mask, action)
        if rarely(rule.by_population) and host == NONE:
            host = any_subsumer(rule, population, ga.candidates, mask, action, rng)
        if host == NONE:
            host = _equal_classifier(population, ga.candidates, mask, action)
        if host == NONE:
            ga.matching.append(add(population, mask, situation, action, starts[child], time))
        else:
            change_numerosity(population, host, 1)
