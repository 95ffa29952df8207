"""The match set [M], the action set [A], and the previous step's [A].

[M] is a list of slots in rising order, and is worked through in lanes of eight. It is filled up to whole lanes with
the vacant slot, which has no strength and no action. An action set is a mark, 1 or 0, on each member of its [M].
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Bytes, Floats, Scalars, Slots
from ..jit import kernel, scalars, simd
from ..jit.simd import WIDTH
from ..primitives import roulette
from ..primitives.rng import Stream

_sizes = scalars(match=np.int64, action=np.int64, previous_match=np.int64, previous=np.int64)
_log_size = scalars(logged=np.int64)
_tally_notes = scalars(present=np.int64, largest=np.float64, is_current=np.bool_)


class MatchLog(NamedTuple):
    """The match sets of the last few steps, one after another. Credit changes no other classifier's strength."""

    slots: Slots
    limit: int  # a log that has passed it is incomplete
    sizes: Scalars


class Tally(NamedTuple):
    """The total strength of each action in [M]."""

    total: Floats  # by action code; 0 for an action that [M] lacks
    is_present: Bytes  # by action code
    present: Slots  # the codes in [M], in the order of their first advocates
    ends: Floats  # room for a roulette over them
    notes: Scalars


class Sets(NamedTuple):
    match: Slots
    codes: Slots  # the actions of [M], as `weigh` found them
    weights: Floats  # and their strengths
    borders: Floats  # 0, and then the running sum of the weights at the end of each eight
    tally: Tally
    in_action_set: Floats
    previous_match: Slots
    in_previous: Floats
    sizes: Scalars
    vacancies: Slots  # the vacant slot, eight times
    log: MatchLog


def new_sets(size: int, vacant_slot: int, codes: int) -> Sets:
    room = size + WIDTH
    limit = size // 2  # beyond this, it is quicker to go through the whole population
    log = MatchLog(simd.zeros(limit + 1, np.uint32), limit, _log_size())
    log.sizes["logged"] = limit + 1
    return Sets(
        match=simd.zeros(size + simd.LIST_ROOM, np.uint32),
        codes=simd.zeros(room, np.uint32),
        weights=simd.zeros(room),
        borders=np.zeros(room // WIDTH + 1),
        tally=_new_tally(codes),
        in_action_set=simd.zeros(room),
        previous_match=simd.zeros(room, np.uint32),
        in_previous=simd.zeros(room),
        sizes=_sizes(),
        vacancies=np.full(WIDTH, vacant_slot, np.uint32),
        log=log,
    )


def _new_tally(codes: int) -> Tally:
    room = codes + WIDTH
    return Tally(np.zeros(codes), np.zeros(codes, np.uint8), np.zeros(room, np.uint32), np.zeros(room), _tally_notes())


@kernel
def groups(size: int) -> int:
    return (size + WIDTH - 1) >> 3


@kernel
def weigh(sets: Sets, action: Slots, strength: Floats, action_set_only: bool) -> None:
    """Look up the actions and strengths of [M].

    weights[i] = S of the i-th member, and borders[g] = the sum of the first 8 g weights. `NaiveZCS` in
    tests/support/oracles/zcs.py sums them one by one.
    """
    reached = 0.0
    for group in range(groups(sets.sizes.match)):
        codes = simd.gather(action, sets.match, group * WIDTH)
        weights = simd.gather(strength, sets.match, group * WIDTH)
        simd.store(sets.codes, group * WIDTH, codes)
        if action_set_only:
            weights = weights * simd.load(sets.in_action_set, group * WIDTH)
        simd.store(sets.weights, group * WIDTH, weights)
        reached += simd.total(weights)
        sets.borders[group + 1] = reached
    sets.tally.notes.is_current = False


@kernel
def weigh_inverses(sets: Sets, strength: Floats, spared: int) -> None:
    """As `weigh`, with the weights 1 / S, and none for the slot `spared`."""
    reached = 0.0
    for group in range(groups(sets.sizes.match)):
        strengths = simd.gather(strength, sets.match, group * WIDTH)
        weights = simd.where(simd.load(sets.match, group * WIDTH) == spared, 0.0, roulette.inverted(strengths))
        simd.store(sets.weights, group * WIDTH, weights)
        reached += simd.total(weights)
        sets.borders[group + 1] = reached
    sets.tally.notes.is_current = False


@kernel
def total(sets: Sets) -> float:
    return float(sets.borders[np.uint64(groups(sets.sizes.match))])


@kernel
def draw_position(sets: Sets, rng: Stream) -> np.uint64:
    """The position in [M] of a member, drawn in proportion to its weight.

    P(j) = S_j / Σ S over [M]. The oracle is `Chance.roulette` in tests/support/oracles/zcs_chance.py.
    """
    point, group = rng.uniform() * total(sets), 0
    for later in range(1, groups(sets.sizes.match)):
        group += sets.borders[later] <= point
    return np.uint64(roulette.sector_in_block(sets.weights, sets.borders, group, WIDTH, point))


@kernel
def draw(sets: Sets, rng: Stream) -> int:
    """The slot of such a member."""
    return int(np.int64(sets.match[draw_position(sets, rng)]))


@kernel
def form_action_set(sets: Sets, code: int) -> None:
    """[A] = {j in [M] : the action of j is `code`}, as in `NaiveZCS.act` of tests/support/oracles/zcs.py."""
    count = 0
    for group in range(groups(sets.sizes.match)):
        advocates = simd.load(sets.codes, group * WIDTH) == code
        simd.store(sets.in_action_set, group * WIDTH, simd.where(advocates, 1.0, 0.0))
        count += simd.count(advocates)
    sets.sizes.action = count


@kernel
def tally_actions(sets: Sets) -> float:
    """Bring the tally up to date with the weights of [M], and return the largest total."""
    tally = sets.tally
    if not tally.notes.is_current:
        for index in range(tally.notes.present):
            tally.total[tally.present[index]] = tally.is_present[tally.present[index]] = 0
        count, largest = 0, 0.0
        for index in range(sets.sizes.match):
            code = sets.codes[index]
            tally.present[np.uint64(count)] = code
            count += tally.is_present[code] == 0  # to ask the total would make each member wait for the last one's sum
            tally.is_present[code] = 1
            tally.total[code] = reached = tally.total[code] + sets.weights[index]
            largest = reached if reached > largest else largest
        tally.notes.present, tally.notes.largest, tally.notes.is_current = count, largest, True
    return float(tally.notes.largest)


@kernel
def pass_on(sets: Sets, episode_over: bool) -> None:
    """[A] becomes the previous action set. An episode starts without one. [M] joins the log."""
    sets.sizes.previous_match = 0 if episode_over else sets.sizes.match
    sets.sizes.previous = 0 if episode_over else sets.sizes.action
    for group in range(groups(sets.sizes.previous_match)):
        simd.store(sets.previous_match, group * WIDTH, simd.load(sets.match, group * WIDTH))
        simd.store(sets.in_previous, group * WIDTH, simd.load(sets.in_action_set, group * WIDTH))
    _append(sets.log, sets.match, sets.sizes.match)


@kernel
def _append(log: MatchLog, members: Slots, count: int) -> None:
    start = log.sizes.logged
    if start <= log.limit:
        log.sizes.logged = start + groups(count) * WIDTH
        if log.sizes.logged <= log.limit:
            for group in range(groups(count)):
                simd.store(log.slots, start + group * WIDTH, simd.load(members, group * WIDTH))


@kernel
def restart_log(sets: Sets) -> None:
    """Keep only the previous match set, which has yet to be paid."""
    sets.log.sizes.logged = 0
    _append(sets.log, sets.previous_match, sets.sizes.previous_match)


@kernel
def abandon(log: MatchLog) -> None:
    """Any strength may have changed."""
    log.sizes.logged = log.limit + 1


@kernel
def leave_previous(sets: Sets, slot: int) -> None:
    """A deleted classifier leaves the previous action set, so that its slot's new owner is not paid for it."""
    for group in range(groups(sets.sizes.previous_match)):
        marks = simd.load(sets.in_previous, group * WIDTH)
        leaving = simd.load(sets.previous_match, group * WIDTH) == slot
        simd.store(sets.in_previous, group * WIDTH, simd.where(leaving, 0.0, marks))
        sets.sizes.previous -= simd.count(leaving & (marks == 1.0))
