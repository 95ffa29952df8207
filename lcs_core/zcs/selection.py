"""Action selection: the roulette of section 2, and the Boltzmann and energy-driven forms of section 5.2."""

from typing import NamedTuple

import numpy as np

from ..arrays import Scalars
from ..jit import kernel, scalars, simd
from ..jit.simd import WIDTH
from ..primitives.exact_math import exp_of_lanes
from ..primitives.rng import Stream
from .sets import Sets, draw_position, groups, tally_actions

ROULETTE, BOLTZMANN, ENERGY = range(3)
METHODS = ("roulette", "boltzmann", "energy")

_LANES = np.arange(float(WIDTH))

new_climate = scalars(temperature=np.float64, energy=np.float64, trend=np.float64)


class Selection(NamedTuple):
    method: int
    temperature: float
    min_temperature: float
    cooling: float
    absent_actions: bool
    absent_strength: float
    initial_energy: float
    step_cost: float
    alarm: bool
    trend_rate: float
    climate: Scalars  # the current T, the reserve E, and the average gain of E per step


@kernel
def roulette(sets: Sets, rng: Stream) -> int:
    """Drawing a member of [M] by strength draws its action in proportion to that action's total."""
    return int(np.int64(sets.codes[draw_position(sets, rng)]))


@kernel
def boltzmann(selection: Selection, sets: Sets, rng: Stream) -> int:
    """Draw an action in proportion to exp(total / T). The actions that [M] lacks share one last sector."""
    largest, tally = tally_actions(sets), sets.tally
    present = tally.notes.present
    absent = len(tally.total) - present if selection.absent_actions else 0
    if absent > 0:
        largest = max(largest, selection.absent_strength)
    sectors = present + (absent > 0)
    for group in range(groups(sectors)):
        totals = simd.gather(tally.total, tally.present, group * WIDTH)
        totals = simd.where(simd.load(_LANES, 0) <= present - 1 - group * WIDTH, totals, selection.absent_strength)
        exponents = (totals - largest) / selection.climate.temperature
        simd.store(tally.ends, group * WIDTH, exp_of_lanes(simd.where(exponents <= 0.0, exponents, 0.0)))
    reached = 0.0
    for index in range(sectors):
        reached += tally.ends[index] * (1 if index < present else absent)
        tally.ends[index] = reached

    point, sector = rng.uniform() * reached, 0
    for index in range(sectors - 1):
        sector += tally.ends[index] <= point
    if sector < present:
        return int(np.int64(tally.present[sector]))
    code = -1
    for _ in range(1 + rng.below(absent)):
        code += 1
        while tally.is_present[code]:
            code += 1
    return code


@kernel
def strongest(sets: Sets) -> int:
    """The action with the largest total in [M], which must not be empty. A tie goes to the lowest code."""
    largest, tally = tally_actions(sets), sets.tally
    best = len(tally.total)
    for index in range(tally.notes.present):
        if tally.total[tally.present[index]] == largest:
            best = min(best, int(np.int64(tally.present[index])))
    return best


@kernel
def energy_temperature(selection: Selection) -> float:
    """T is halfway up its range at E = E0. Under `alarm` it also nears the top as E falls at the full step cost."""
    climate = selection.climate
    drive = climate.energy / (climate.energy + selection.initial_energy)
    if selection.alarm:
        drive = max(drive, -climate.trend / selection.step_cost)
    return float(selection.min_temperature + (selection.temperature - selection.min_temperature) * drive)


@kernel
def update_temperature(selection: Selection, reward: float) -> None:
    climate = selection.climate
    if selection.method == BOLTZMANN:
        climate.temperature -= selection.cooling * (climate.temperature - selection.min_temperature)
        if selection.cooling > 0:  # rounding must not take T through a floor that is far smaller than it
            climate.temperature = max(climate.temperature, selection.min_temperature)
    elif selection.method == ENERGY:
        gain = reward - selection.step_cost
        climate.energy = max(climate.energy + gain, 0.0)
        climate.trend += selection.trend_rate * (gain - climate.trend)
        climate.temperature = energy_temperature(selection)
