"""ZCS with a user's compiled stages in place of its own, and the narrow view of it that those stages get."""

from typing import Any, NamedTuple

import numpy as np

from ..adapters.plug_in_state import check_state, has_kernel, in_python, runs_uncompiled
from ..arrays import Floats, Scalars, Slots, Words
from ..errors import InputError
from ..jit import as_python, compiled, kernel, simd
from ..jit.simd import WIDTH
from ..primitives.rng import Stream
from ..spaces import Spaces
from .agent import ZCSAgent
from .editing import COVER, CREDIT, DISCOVER, SELECT, STAGES, Editor
from .params import ZCSParameters
from .population import MAX_PAYMENT, MAX_STRENGTH, MIN_STRENGTH, book, recount, set_strength
from .sets import abandon, weigh
from .state import ZCSState


@kernel
def _marked(slots: Slots, marks: Floats, count: int, index: int) -> int:
    for position in range(count):
        if marks[position] == 1:
            if index == 0:
                return int(np.int64(slots[position]))
            index -= 1
    raise IndexError("The action set has no member with that index")


@compiled
class ZCSView(NamedTuple):
    """What a stage may read and do. docs/compiled.md lists the public methods. None lets ZCS leave its arrays."""

    state: ZCSState
    population: Editor
    notes: Scalars
    rng: Stream

    def size(self) -> int:
        return self.state.population.size

    def action(self, slot: int) -> int:
        return int(np.int64(self.state.population.action[self.population.slot(slot)]))

    def strength(self, slot: int) -> float:
        return float(self.state.population.strength[self.population.slot(slot)])

    def set_strength(self, slot: int, strength: float) -> None:
        if not 0 <= strength <= MAX_STRENGTH:
            raise InputError("set_strength() was given a strength that is negative, NaN or greater than 1e200")
        pool, old = self.state.population, self.strength(slot)
        set_strength(pool, slot, max(float(strength), MIN_STRENGTH))
        book(pool.ledger, pool.wheel, pool.strength, pool.strength[slot] - old)
        self.notes.stale = True

    def scale_strengths(self, factor: float) -> None:
        """S_j ← factor × S_j, for every classifier."""
        pool = self.state.population
        if not (factor >= 0 and factor * pool.ledger.total <= MAX_STRENGTH):
            raise InputError("scale_strengths() would make a strength negative or NaN, or their sum greater than 1e200")
        padded = len(pool.strength) - 1
        for group in range(padded // WIDTH):
            scaled = simd.load(pool.strength, group * WIDTH) * float(factor)
            simd.store(pool.strength, group * WIDTH, simd.where(scaled <= MIN_STRENGTH, MIN_STRENGTH, scaled))
        for padding in range(pool.size, padded):
            pool.strength[padding] = 0.0
        recount(pool.ledger, pool.wheel, pool.strength)
        abandon(self.state.sets.log)
        self.notes.stale = True

    def match_set_size(self) -> int:
        return int(self.state.sets.sizes.match)

    def match_set(self, index: int) -> int:
        if not 0 <= index < self.match_set_size():
            raise IndexError("The match set has no member with that index")
        return int(np.int64(self.state.sets.match[index]))

    def action_set_size(self) -> int:
        return int(self.state.sets.sizes.action) if self.notes.stage >= CREDIT else 0

    def action_set(self, index: int) -> int:
        sets = self.state.sets
        return _marked(sets.match, sets.in_action_set, sets.sizes.match * (self.notes.stage >= CREDIT), index)

    def previous_action_set_size(self) -> int:
        return int(self.state.sets.sizes.previous)

    def previous_action_set(self, index: int) -> int:
        sets = self.state.sets
        return _marked(sets.previous_match, sets.in_previous, sets.sizes.previous_match, index)

    def cover(self) -> None:
        self.prepare(COVER)
        self.state.cover()

    def select(self) -> int:
        self.prepare(SELECT)
        self.population.require_members(1)
        return self.state.select()

    def strongest(self) -> int:
        self.prepare(SELECT)
        self.population.require_members(1)
        return self.state.strongest()

    def credit(self, reward: float) -> None:
        if not 0 <= reward <= MAX_PAYMENT:
            raise InputError("credit() takes a reward from 0 to 1e100: strengths are the weights of roulettes")
        self.prepare(CREDIT)
        self.state.credit(float(reward))
        self.notes.stale = True

    def discover(self) -> None:
        if self.notes.stage != DISCOVER:
            raise InputError("A stage of ZCS can be called only from the stage that replaces it")
        self.state.discover()  # the niche GA weighs [M] itself

    def prepare(self, stage: int) -> None:
        if self.notes.stage != stage:
            raise InputError("A stage of ZCS can be called only from the stage that replaces it")
        if self.notes.stale:
            weigh(self.state.sets, self.state.population.action, self.state.population.strength, False)
            self.notes.stale = False


@compiled
class _Unchanged(NamedTuple):
    """Stands in for the stages that a variant leaves alone."""

    unused: int = 0

    def cover(self, zcs: ZCSView) -> None:
        zcs.cover()

    def select(self, zcs: ZCSView) -> int:
        return zcs.select()

    def credit(self, zcs: ZCSView, reward: float) -> None:
        zcs.credit(reward)

    def discover(self, zcs: ZCSView) -> None:
        zcs.discover()


@compiled
class VariantState(NamedTuple):
    """Plays the step of `ZCSState`, and sends the replaceable stages to whoever has them."""

    zcs: ZCSView
    counters: Scalars
    last_covering_mode: int
    covering: Any
    selecting: Any
    crediting: Any
    discovering: Any

    act = as_python(ZCSState.act)  # type: ignore[misc]
    learn = as_python(ZCSState.learn)  # type: ignore[misc]

    def set_episode_mode(self, mode: int) -> None:
        self.counters.mode = mode

    def match(self, observation: Words) -> None:
        self.zcs.state.match(observation)
        self.zcs.notes.stale = self.zcs.notes.bred = False

    def cover(self) -> None:
        self.zcs.notes.stage = COVER
        self.covering.cover(self.zcs)
        if self.nothing_matches():
            raise InputError("cover() left the match set empty")

    def nothing_matches(self) -> bool:
        return self.zcs.state.nothing_matches()

    def guess(self) -> int:
        return self.zcs.state.guess()

    def select(self) -> int:
        self.zcs.notes.stage = SELECT
        code = self.selecting.select(self.zcs)
        if not (0 <= code < self.zcs.state.population.actions.codes and code == int(code)):
            raise InputError("select() returned what is no action")
        return int(np.int64(code))

    def strongest(self) -> int:
        self.zcs.notes.stage = SELECT
        return self.zcs.strongest()

    def execute(self, code: int) -> int:
        return self.zcs.state.execute(code)

    def credit(self, reward: float) -> None:
        self.zcs.notes.stage = CREDIT
        self.crediting.credit(self.zcs, reward)

    def conclude(self, reward: float, episode_over: bool) -> None:
        self.zcs.state.conclude(reward, episode_over)

    def discover(self) -> None:
        self.zcs.notes.stage = DISCOVER
        self.discovering.discover(self.zcs)


class VariantAgent(ZCSAgent):
    def __init__(self, stages: Any, params: ZCSParameters, spaces: Spaces, seed: int) -> None:
        if not any(has_kernel(stages, stage) for stage in STAGES):
            raise InputError(f"{type(stages).__name__} must be a @compiled named tuple with one of {', '.join(STAGES)}")
        check_state(stages)
        super().__init__(params, spaces, seed)
        self.stages = self._plug_in = stages
        self._plug_in_runs_as_python = runs_uncompiled()
        self._owners = [stages if has_kernel(stages, stage) else _Unchanged() for stage in STAGES]

    def _loop_state(self) -> Any:
        view = ZCSView(super()._loop_state(), self._editor, self._editor.notes, self.state.rng)
        state = VariantState(view, self.state.counters, self.state.last_covering_mode, *self._owners)
        return in_python(state) if self._plug_in_runs_as_python else state


def zcs_with(stages: Any, params: ZCSParameters, spaces: Spaces, seed: int) -> ZCSAgent:
    """A ZCS agent in which some stages are your own, for the `build` of a subclass of `ZCS` to return.

    Args:
        stages: A `@compiled` named tuple with any of `cover(zcs)`, `select(zcs)`, `credit(zcs, reward)` and
            `discover(zcs)`. It stays at hand as the agent's `stages`.
        params: A `ZCS`, or an instance of your subclass of it.
        spaces: What the agent sees and can do.
        seed: The seed of its random stream.

    Returns:
        An agent that runs in the compiled loop.

    Raises:
        InputError: `stages` has none of those methods, or holds what compiled code cannot.
    """
    return VariantAgent(stages, params, spaces, seed)
