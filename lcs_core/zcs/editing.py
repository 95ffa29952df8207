"""How a variant inserts and deletes classifiers. N never changes, so each newcomer takes the slot of one that goes."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Scalars, Words
from ..errors import InputError
from ..jit import compiled, scalars
from ..primitives.bits import get_bit
from ..primitives.rng import Stream
from . import actions, covering, discovery
from .population import MAX_STRENGTH, MIN_STRENGTH, Population, replace, set_strength
from .sets import Sets, draw, weigh
from .state import ZCSState

STAGES = ("cover", "select", "credit", "discover")
COVER, SELECT, CREDIT, DISCOVER = range(4)

_notes = scalars(
    stage=np.int64,
    stale=np.bool_,  # [M] has to be weighed again
    bred=np.bool_,  # the two rows after the last slot hold offspring of this step
)


@compiled
class Editor(NamedTuple):
    """A stage's `population`. docs/zcs.md lists the public methods. None lets ZCS leave its arrays."""

    pool: Population
    sets: Sets
    message: Words
    message_bits: int
    offspring: Floats  # (2, 2): the strength and the niche size of each
    notes: Scalars
    rng: Stream

    def draw_parents(self, in_niche: bool) -> tuple[int, int]:
        """Two independent draws by strength, from [M] or from [P]."""
        if not in_niche:
            return discovery.parents(self.pool, self.rng)
        self.require_members(1)
        weigh(self.sets, self.pool.action, self.pool.strength, False)
        mother = draw(self.sets, self.rng)
        return mother, draw(self.sets, self.rng)

    def draw_victims(self, in_niche: bool) -> tuple[int, int]:
        """Two distinct slots by inverse strength, from [M] or from [P]."""
        self.begin_change()
        if in_niche:
            self.require_members(2)
            return discovery.niche_victims(self.pool, self.sets, self.rng)
        first, second = discovery.victims(self.pool, self.sets, False, self.rng)
        set_strength(self.pool, first, self.pool.strength[first])  # which puts it back on the wheel
        return first, second

    def breed(self, mother: int, father: int, crosses: bool) -> tuple[int, int]:
        """The GA's two offspring, for which the parents pay. They wait under the numbers returned, for `replace`."""
        self.begin_change()
        strengths, sizes = discovery.breed(self.pool, self.slot(mother), self.slot(father), bool(crosses), self.rng)
        for child in range(2):
            self.offspring[child, 0], self.offspring[child, 1] = strengths[child], sizes[child]
        self.notes.bred = True
        return self.pool.size, self.pool.size + 1

    def replace(self, slot: int, source: int) -> None:
        """Delete the classifier in `slot`, for a copy of an offspring or of another classifier."""
        self.begin_change()
        pool, row = self.pool, self.row(source)
        if row < pool.size:
            strength, niche_size = pool.strength[row], pool.niche_size[row]
        else:
            strength, niche_size = self.offspring[row - pool.size, 0], self.offspring[row - pool.size, 1]
        replace(pool, self.sets, self.slot(slot), row, strength, niche_size)
        self.end_change()

    def insert(self, slot: int, action: int, strength: float) -> None:
        """Delete the classifier in `slot`, for one whose condition is drawn as in covering."""
        self.begin_change()
        pool, row = self.pool, self.slot(slot)
        if not (0 <= action < pool.actions.codes and action == int(action)):
            raise InputError("insert() was given what is no action")
        if not 0 <= strength <= MAX_STRENGTH:
            raise InputError("insert() was given a strength that is negative, NaN or greater than 1e200")
        pool.conditions.randomize(row, self.message, True, self.rng)
        actions.express(pool.actions, row, int(np.int64(action)))
        replace(pool, self.sets, row, row, max(float(strength), MIN_STRENGTH), max(self.sets.sizes.match, 1.0))
        self.end_change()

    def input_bit(self, position: int) -> int:
        return get_bit(self.message, self.position(position))

    def allele(self, source: int, position: int) -> int:
        """Of the condition of a classifier or an offspring: 0, 1, or 2 for #."""
        return self.pool.conditions.allele(self.row(source), self.position(position))

    def set_allele(self, source: int, position: int, allele: int) -> None:
        self.begin_change()
        if not (allele == 0 or allele == 1 or allele == 2):
            raise InputError("An allele is 0, 1, or 2 for #")
        row = self.row(source)
        self.pool.conditions.set_allele(row, self.position(position), int(np.int64(allele)))
        if row < self.pool.size:
            self.pool.conditions.enlist(row)
            self.end_change()

    def begin_change(self) -> None:
        if self.notes.stage == CREDIT:
            raise InputError("The population can be changed from cover, select and discover, but not from credit")
        self.notes.stale = True

    def end_change(self) -> None:
        """Once [A] has been formed, it and [M] keep their slots."""
        if self.notes.stage < CREDIT:
            covering.match(self.pool, self.sets, self.message)

    def require_members(self, count: int) -> None:
        if self.sets.sizes.match < count:
            raise InputError("The match set has too few members for this draw")

    def slot(self, slot: int) -> int:
        if not (0 <= slot < self.pool.size and slot == int(slot)):
            raise IndexError("There is no classifier in that slot")
        return int(np.int64(slot))

    def row(self, source: int) -> int:
        if self.notes.bred and (source == self.pool.size or source == self.pool.size + 1):
            return int(np.int64(source))
        return self.slot(source)

    def position(self, position: int) -> int:
        if not (0 <= position < self.message_bits and position == int(position)):
            raise IndexError("The input has no such bit")
        return int(np.int64(position))


def editor_of(state: ZCSState) -> Editor:
    notes, bits = _notes(), state.input_bits + state.population.actions.memory_bits
    notes["stage"] = DISCOVER
    return Editor(state.population, state.sets, state.message, bits, np.zeros((2, 2)), notes, state.rng)
