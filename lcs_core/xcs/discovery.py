"""The genetic algorithm, which works in one set of classifiers."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..jit import kernel, rarely
from ..primitives.exact_math import whole_power
from ..primitives.patterns import NONE
from ..primitives.pool import SlotList
from ..primitives.rng import Stream
from ..primitives.roulette import spin
from .conditions.base import Condition, Conditions, Situation
from .population import MIN_FITNESS, Estimates, Population, change_numerosity, copy_condition, insert
from .subsumption import Subsumption, any_subsumer, subsumes

FITNESS_REDUCTION = 0.1
CROSSOVERS = ("two_point", "one_point", "uniform")
TWO_POINT, ONE_POINT, UNIFORM = range(3)


class Discovery(NamedTuple):
    theta_ga: int
    by_tournament: bool
    tournament_share: float
    chi: float
    crossover: int
    mu: float  # of the action
    divides_fitness: bool
    child_error: float
    actions: int
    # Working space.
    children: Condition  # two of them
    ends: Floats  # of the parents' roulette
    candidates: SlotList  # those that could subsume or equal a child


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
def _roulette(ga: Discovery, population: Population, action_set: SlotList, rng: Stream) -> int:
    total = 0.0
    for position in range(action_set.size()):
        total += population.fitness[action_set.slots[position]]
        ga.ends[position] = total
    return int(action_set.slots[spin(ga.ends, action_set.size(), rng)])


@kernel
def draw_parent(ga: Discovery, population: Population, action_set: SlotList, rng: Stream) -> int:
    if ga.by_tournament:
        return _tournament(ga, population, action_set, rng)
    return _roulette(ga, population, action_set, rng)


@kernel
def condense(ga: Discovery, population: Population, action_set: SlotList, rng: Stream) -> None:
    """In place of breeding, two parents gain a copy each. As in xcslib they are drawn by roulette, in any case."""
    for parent in (_roulette(ga, population, action_set, rng), _roulette(ga, population, action_set, rng)):
        change_numerosity(population, parent, 1)


@kernel
def _cross(ga: Discovery, kind: Conditions, rng: Stream) -> None:
    """Two cuts are independent, and may lie at either end. A single one lies strictly inside."""
    one, other = ga.children[0], ga.children[1]
    if ga.crossover == UNIFORM:
        kind.cross_uniformly(one, other, rng)
    elif ga.crossover == ONE_POINT:
        kind.cross_between(one, other, 1 + rng.below(kind.alleles - 1), kind.alleles)
    else:
        kind.cross_between(one, other, rng.below(kind.alleles + 1), rng.below(kind.alleles + 1))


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
        max((fitness + other_fitness) / 2 * FITNESS_REDUCTION, MIN_FITNESS),
        one.set_size,
    )


@kernel
def _mutate_action(ga: Discovery, action: int, rng: Stream) -> int:
    """With probability μ it becomes another."""
    if ga.actions > 1 and rng.uniform() < ga.mu:
        return (action + 1 + rng.below(ga.actions - 1)) % ga.actions
    return action


@kernel
def _subsuming_parent(
    rule: Subsumption, population: Population, parents: tuple[int, int], condition: Condition, action: int
) -> int:
    if rule.in_ga:
        for parent in parents:
            if subsumes(rule, population, parent, condition, action):
                return parent
    return NONE


@kernel
def breed(
    ga: Discovery,
    rule: Subsumption,
    population: Population,
    parents: tuple[int, int],
    action_set: SlotList,
    situation: Situation,
    time: int,
    rng: Stream,
) -> None:
    """Two children enter the population, as new classifiers or as copies of ones that subsume or equal them."""
    kind, pool = population.kind, population.pool
    for child in range(2):
        copy_condition(pool.conditions[parents[child]], ga.children[child])
    crossed = rng.uniform() < ga.chi
    if crossed:
        _cross(ga, kind, rng)
    starts = (
        _inherit(ga, population, parents[0], parents[1] if crossed else parents[0]),
        _inherit(ga, population, parents[1], parents[0] if crossed else parents[1]),
    )
    for child in range(2):
        condition = ga.children[child]
        kind.mutate(condition, situation, rng)
        action = _mutate_action(ga, int(np.int64(pool.action[parents[child]])), rng)
        host = _subsuming_parent(rule, population, parents, condition, action)
        if rarely(rule.by_action_set) and host == NONE:
            host = any_subsumer(rule, population, action_set, condition, action, rng)
        if host == NONE:
            kind.shortlist(pool, condition, action, ga.candidates)
        if rarely(rule.by_population) and host == NONE:
            host = any_subsumer(rule, population, ga.candidates, condition, action, rng)
        if host == NONE:
            insert(population, ga.candidates, condition, action, starts[child], time)
        else:
            change_numerosity(population, host, 1)
