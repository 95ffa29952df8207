"""The genetic algorithm: panmictic (Wilson 1994, section 2), and within a niche (section 5.3)."""

from typing import NamedTuple, TypeAlias

from ..arrays import Floats
from ..jit import kernel, rarely
from ..primitives import roulette, strings
from ..primitives.rng import Stream
from .population import MIN_STRENGTH, Population, load_deletion_wheel, recount, replace, set_strength
from .sets import Sets, draw, weigh, weigh_inverses

NICHE_SIZE, INVERSE_STRENGTH, WITHIN_NICHE = range(3)
DELETIONS = ("niche_size", "inverse_strength", "within_niche")

NOBODY = 2**32 - 1  # no slot has this number

Pair: TypeAlias = tuple[float, float]


class Discovery(NamedTuple):
    chi: float
    rho: float
    rho_niche: float
    niche_from_action_set: bool
    niche_deletion: int
    niche_size_rate: float


@kernel
def discover(ga: Discovery, population: Population, sets: Sets, rng: Stream) -> tuple[bool, bool]:
    """Call each GA with its probability, and say which ran. The niche GA is first, while [M] is still true."""
    niche = False
    if rarely(ga.rho_niche > 0):
        update_niche_sizes(sets, population.niche_size, ga.niche_size_rate)
        niche = rng.uniform() < ga.rho_niche
    # ρ counts offspring, and one call makes two.
    panmictic = ga.rho > 0 and rng.uniform() < ga.rho / 2
    if rarely(niche):
        mother, father, may_cross = niche_parents(ga, population, sets, rng)
        reproduce(population, sets, mother, father, may_cross and rng.uniform() < ga.chi, ga.niche_deletion, rng)
    if panmictic:
        mother, father = parents(population, rng)
        reproduce(population, sets, mother, father, rng.uniform() < ga.chi, INVERSE_STRENGTH, rng)
    return niche, panmictic


@kernel
def update_niche_sizes(sets: Sets, niche_size: Floats, rate: float) -> None:
    for index in range(sets.sizes.match):
        niche_size[sets.match[index]] += rate * (sets.sizes.match - niche_size[sets.match[index]])


@kernel
def parents(population: Population, rng: Stream) -> tuple[int, int]:
    """Two independent draws from [P] by strength."""
    recount(population.ledger, population.wheel, population.strength)
    mother = roulette.spin_loaded(population.wheel, population.strength, rng)
    return mother, roulette.spin_loaded(population.wheel, population.strength, rng)


@kernel
def niche_parents(ga: Discovery, population: Population, sets: Sets, rng: Stream) -> tuple[int, int, bool]:
    """Two independent draws from the niche by strength, and whether it has enough members for a crossover."""
    weigh(sets, population.action, population.strength, ga.niche_from_action_set)
    mother = draw(sets, rng)
    return mother, draw(sets, rng), (sets.sizes.action if ga.niche_from_action_set else sets.sizes.match) > 1


@kernel
def _give_half(population: Population, parent: int) -> float:
    half = max(float(population.strength[parent]) / 2, MIN_STRENGTH)
    set_strength(population, parent, half)
    return half


@kernel
def reproduce(
    population: Population, sets: Sets, mother: int, father: int, crosses: bool, deletion: int, rng: Stream
) -> None:
    """Put two offspring in place of two distinct classifiers."""
    strengths, niche_sizes = breed(population, mother, father, crosses, rng)
    if deletion == WITHIN_NICHE and sets.sizes.match > 2:
        slots = niche_victims(population, sets, rng)
    else:
        slots = victims(population, sets, deletion == NICHE_SIZE, rng)
    for child, slot in enumerate(slots):
        replace(population, sets, slot, population.size + child, strengths[child], niche_sizes[child])


@kernel
def breed(population: Population, mother: int, father: int, crosses: bool, rng: Stream) -> tuple[Pair, Pair]:
    """Copy, cross and mutate the parents, in the two spare rows. Return the strengths and niche sizes."""
    conditions, genes, row = population.conditions, population.actions.genes, population.size
    for child, parent in enumerate((mother, father)):
        conditions.copy(parent, row + child)
        strings.copy(genes, parent, row + child)
    strengths = _give_half(population, mother), _give_half(population, father)
    niche_sizes = population.niche_size[mother], population.niche_size[father]
    if crosses:
        strings.swap_tails(genes, row, row + 1, conditions.cross(row, row + 1, len(genes.arity), rng))
        mean = (strengths[0] + strengths[1]) / 2
        strengths = mean, mean
    for child in range(2):
        conditions.mutate(row + child, rng)
        strings.mutate(genes, row + child, rng)
    population.ledger.total -= strengths[0] + strengths[1]
    return strengths, niche_sizes


@kernel
def victims(population: Population, sets: Sets, by_niche_size: bool, rng: Stream) -> tuple[int, int]:
    """Two distinct classifiers of [P], drawn by inverse strength or by niche size."""
    load_deletion_wheel(population, sets, by_niche_size)
    first = roulette.spin_loaded(population.wheel, population.wheel.weights, rng)
    roulette.take_out(population.wheel, first)
    return first, roulette.spin_loaded(population.wheel, population.wheel.weights, rng)


@kernel
def niche_victims(population: Population, sets: Sets, rng: Stream) -> tuple[int, int]:
    """Two distinct members of [M], drawn by inverse strength. This is not in the paper."""
    weigh_inverses(sets, population.strength, NOBODY)
    first = draw(sets, rng)
    weigh_inverses(sets, population.strength, first)
    return first, draw(sets, rng)
