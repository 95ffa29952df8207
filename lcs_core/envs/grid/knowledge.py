"""How much of a map a model knows (Gérard and Sigaud 2001, section 5.2). Nothing here reaches the learner."""

import functools
from typing import Any, NamedTuple

import numpy as np

from ...arrays import Ints, Words
from ...jit import count_ones, kernel
from ...primitives.patterns import MASK, VALUE, Features, copy, features_of, find_effect, same, select
from ...primitives.rng import Purpose, stream
from ...spaces import word_count
from .layout import Grid, Layout

EXACT_TRANSITIONS = 8_192


class Transitions(NamedTuple):
    """What a map's moves do to the view. Cells that give the same three values share a row."""

    before: Words
    action: Ints
    after: Words
    cells: Ints
    unblocked: Ints  # how many of those cells the move leaves


class Settings(NamedTuple):
    """The settings of the irrelevant bits, laid out like P so that a condition's cover of them is a set of bits."""

    view_mask: np.uint64
    present: Words  # (blocks,)
    columns: Words  # (blocks, bits)


class Workspace(NamedTuple):
    ends: Words  # (2, words): the situations before and after
    desired: Words
    rest: Words  # a condition without its view
    vouched: Words  # (blocks,): settings under which a reliable, right classifier matches
    spoiled: Words  # (blocks,): settings under which any other does


class Knowledge(NamedTuple):
    strict: float  # the share of all transitions that some classifier matches, and only reliable and right ones do
    reliable: float  # the share of the unblocked ones that some reliable and right classifier matches


@functools.lru_cache(maxsize=4)
def transitions_of(layout: Layout) -> Transitions:
    """Every move from every empty cell, without slips, ordered by the view before and then by the action."""
    views, actions = layout.view.astype(np.int64), np.arange(8)
    # A view has at most 24 bits, so one number holds a transition.
    every = (views[: layout.empty, None] << 32 | actions << 24 | views[layout.moves]).ravel()
    keys, row, count = np.unique(every, return_inverse=True, return_counts=True)
    leaves = (layout.moves != np.arange(layout.empty)[:, None]).ravel()
    before, after = (keys >> 32).astype(np.uint64), (keys & 0xFFFFFF).astype(np.uint64)
    return Transitions(before, keys >> 24 & 7, after, count, np.bincount(row[leaves], minlength=len(keys)))


def _ambiguous_moves(layout: Layout) -> int:
    """Those for which the view and the move do not determine the next view."""
    transitions = transitions_of(layout)
    choices = transitions.before.astype(np.int64) * 8 + transitions.action
    _, choice_of_row, outcomes = np.unique(choices, return_inverse=True, return_counts=True)
    return int(transitions.cells[outcomes[choice_of_row] > 1].sum())


@functools.lru_cache(maxsize=4)
def _measured_transitions(layout: Layout) -> Transitions:
    """All of them or, beyond EXACT_TRANSITIONS distinct ones, a uniform sample that is the same in every run."""
    every = transitions_of(layout)
    if len(every.cells) <= EXACT_TRANSITIONS:
        return every
    rng, ends = stream(0, Purpose.EVALUATION), np.cumsum(every.cells)
    drawn = np.array([rng.below(int(ends[-1])) for _ in range(EXACT_TRANSITIONS)])
    source = np.searchsorted(ends, drawn, side="right")
    rows, row, count = np.unique(source, return_inverse=True, return_counts=True)
    leaves = ends[source] - drawn <= every.unblocked[source]
    unblocked = np.bincount(row[leaves], minlength=len(rows))
    return Transitions(every.before[rows], every.action[rows], every.after[rows], count, unblocked)


def _settings_of(world: Grid) -> Settings:
    packed = world.observations(np.zeros(1, np.uint64))[:, 0]
    bits = np.unpackbits(packed.astype("<u8").view(np.uint8), axis=1, bitorder="little")
    table = np.zeros((1 + bits.shape[1], 64 * word_count(len(packed))), np.uint8)
    table[0, : len(packed)], table[1:, : len(packed)] = 1, bits.T
    sets = np.packbits(table, axis=1, bitorder="little").view("<u8").astype(np.uint64)
    return Settings(np.uint64(2 ** (8 * world.layout.cell_bits) - 1), sets[0], sets[1:].T.copy())


class TrueModel:
    """What a grid world's moves do, for a learner that builds a model of them."""

    def __init__(self, world: Grid) -> None:
        self._world = world

    @property
    def situations(self) -> int:
        """The distinct observations, without noise."""
        return len(self._world.layout.distinct_views[0]) << self._world.irrelevant_bits

    def obstacles(self, learner: str) -> list[str]:
        """A warning for each reason why an observation and an action do not determine the next observation."""
        world, layout, warnings = self._world, self._world.layout, []
        if ambiguous := _ambiguous_moves(layout):
            warnings.append(
                f"{learner} cannot build a complete model of this map, because cells look alike: its {layout.empty:,} "
                f"empty cells have {len(layout.distinct_views[0]):,} distinct views, and for {ambiguous:,} of its "
                f"{8 * layout.empty:,} moves the view does not determine what is seen next. "
                "Knowledge will stay below 1."
            )
        chances = {"moves slip (slip={:g})": world.slip, "sensors are noisy (sensor_noise={:g})": world.sensor_noise}
        return warnings + [
            f"{learner} cannot keep a complete model, because {cause.format(chance)} and it takes every surprise for a "
            "fault in a classifier. Knowledge is measured against the moves as they are without that."
            for cause, chance in chances.items()
            if chance
        ]

    def examiner(self) -> "Examiner":
        return Examiner(self._world)


class Examiner:
    """Holds the truth about one grid world, and marks models against it."""

    def __init__(self, world: Grid) -> None:
        self._transitions, self._settings = _measured_transitions(world.layout), _settings_of(world)
        self._features, settings = features_of(world.spaces), int(np.bitwise_count(self._settings.present).sum())
        self._total = int(self._transitions.cells.sum()) * settings
        self._unblocked = max(1, int(self._transitions.unblocked.sum()) * settings)
        ends, desired, rest = np.zeros((3, 2, word_count(world.spaces.bits)), np.uint64)
        vouched, spoiled = np.zeros((2, len(self._settings.present)), np.uint64)
        self._work = Workspace(ends, desired, rest, vouched, spoiled)

    def knowledge(self, model: Any) -> Knowledge:
        """Mark a `@compiled` model. It has `conditions` and `effects` by slot, and `is_reliable(slot)`. The slots of
        an action's classifiers are `lists[action, : sizes[action]]`.
        """
        known, vouched = _count_known(model, self._features, self._transitions, self._settings, self._work)
        return Knowledge(known / self._total, vouched / self._unblocked)


@kernel
def _count_known(
    model: Any, features: Features, transitions: Transitions, settings: Settings, work: Workspace
) -> tuple[int, int]:
    known, vouched, blocks = 0, 0, len(settings.present)
    for row in range(len(transitions.action)):
        view, action = transitions.before[row], transitions.action[row]
        work.ends[0, 0], work.ends[1, 0] = view, transitions.after[row]
        find_effect(features, work.ends[0], work.ends[1], work.desired)
        for block in range(blocks):
            work.vouched[block] = work.spoiled[block] = 0
        for position in range(model.sizes[action]):
            slot = model.lists[action, position]
            condition = model.conditions[slot]
            if (view ^ condition[VALUE, 0]) & condition[MASK, 0] & settings.view_mask:
                continue
            copy(condition, work.rest)
            work.rest[MASK, 0] &= ~settings.view_mask
            sound = model.is_reliable(slot) and same(model.effects[slot], work.desired)
            found = work.vouched if sound else work.spoiled
            for block in range(blocks):
                found[block] |= select(settings.present[block], settings.columns[block], work.rest)
        for block in range(blocks):
            known += transitions.cells[row] * count_ones(work.vouched[block] & ~work.spoiled[block])
            vouched += transitions.unblocked[row] * count_ones(work.vouched[block])
    return known, vouched
