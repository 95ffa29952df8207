"""`samples=N`: a grid's intervals become N points of a scrambled Sobol sequence, crossed with its other axes."""

import itertools
import math
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any

from lcs_core import InputError
from lcs_core.limits import MAX_SEED
from lcs_core.parameters import Field

from ..components.factories import Factory, Variant
from ..config.experiments import Grid
from ..config.fields import coerce_all
from ..config.intervals import ALL_DIGITS, Interval
from ..config.overrides import Sweep
from ..config.seeds import DEFAULT_SEEDS, check_runs, read_seeds
from ..limits import MAX_CONFIGURATIONS
from .expansion import Block, Expander

_SAMPLES = Field("samples", None, int, low=1, high=MAX_CONFIGURATIONS)
_SAMPLE_SEED = Field("sample_seed", 0, int, low=0, high=MAX_SEED)


def intervals_of(grid: Grid, expander: Expander) -> dict[str, Interval]:
    """Those that apply to one of the grid's options, checked, and in the order of their keys."""
    found = {}
    for key, interval in sorted(grid.settings.items()):
        if isinstance(interval, Interval):
            for field in expander.fields_behind(key, grid):
                found[key] = interval = interval.within(key, field)
    return found


def sampled(grids: list[Grid], typed: Collection[str], expander: Expander) -> list[Grid]:
    """The same grids, with points in place of their intervals. `typed` holds the keys of the overrides.

    A sweep with too many configurations is refused, whether it has intervals or not.
    """
    intervals = [intervals_of(grid, expander) for grid in grids]
    for key in (field.name for field in (_SAMPLES, _SAMPLE_SEED)):
        if key in typed and not any(intervals) and any(key in grid.settings for grid in grids):
            raise InputError(f"{key} needs an interval to sample, such as 'algorithm.gamma=interval(0.1,0.9)'")
    sampling = list(zip(grids, intervals, strict=True))
    _check_size(size for grid, found in sampling for size in _sizes(grid, found, expander))
    return [new for grid, found in sampling for new in _with_points(grid, found)]


def _check_size(sizes: Iterable[int]) -> None:
    for size in itertools.accumulate(sizes):
        if size > MAX_CONFIGURATIONS:
            shown = min(size, 10**30)  # Python refuses to print thousands of digits
            raise InputError(
                f"The sweep has {shown:,} configurations or more, over the limit of {MAX_CONFIGURATIONS:,}"
            )


def _sizes(grid: Grid, intervals: dict[str, Interval], expander: Expander) -> Iterator[int]:
    """The configurations that its points will make, before any is drawn."""
    if not intervals:
        yield expander.size(grid)
        return
    _check_size([expander.size(grid)])
    for row in grid.unpaired() if "samples" in grid.paired else [grid]:
        if "samples" not in row.settings:
            key, interval = next(iter(intervals.items()))
            raise InputError(
                f"{key}={interval} has no values to run. Add samples=N for N points of it, look for its best value "
                "with `lcs search`, or list values with range(START,STOP,STEP)"
            )
        size, count = expander.size(row), _setting(row, _SAMPLES)
        _check_size([size * count])
        if not row.paired:
            check_runs(
                size
                * int(min(count, _room(intervals.values())))
                * read_seeds(row.settings.get("seeds", DEFAULT_SEEDS)).count
            )
        yield size * count


def _room(intervals: Iterable[Interval]) -> float:
    """How many distinct points there are."""
    return math.prod(interval.size for interval in intervals)


def _with_points(grid: Grid, intervals: dict[str, Interval]) -> Iterator[Grid]:
    if not intervals:
        yield grid
        return
    for row in grid.unpaired():
        count, seed = (_setting(row, field) for field in (_SAMPLES, _SAMPLE_SEED))
        columns = zip(*sobol_points(list(intervals.values()), count, seed), strict=True)
        points = dict(zip(intervals, map(Sweep, columns), strict=True))
        yield replace(row | Grid(paired=points), sampled=frozenset(intervals))


def _setting(grid: Grid, field: Field) -> int:
    value = grid.settings.get(field.name, field.default)
    if isinstance(value, Sweep):
        raise InputError(f"{field.name} takes one value, and cannot be swept")
    return int(coerce_all(field.name, replace(field, optional=False), [value])[0])


def sobol_points(intervals: list[Interval], count: int, seed: int) -> list[tuple[float, ...]]:
    """A point depends only on those before it, so a greater `count` keeps the points of a smaller one."""
    from scipy.stats import qmc  # here, as it is slow to import

    shares = qmc.Sobol(len(intervals), rng=seed).random_base2((count - 1).bit_length())[:count]
    points: dict[tuple[float, ...], None] = {}
    room = _room(intervals)

    def point_at(row: list[float], more_digits: int) -> tuple[float, ...]:
        return tuple(interval.at(share, more_digits) for interval, share in zip(intervals, row, strict=True))

    for row in (each.tolist() for each in shares):
        if len(points) == room:
            break
        # Where rounding would repeat a point, it keeps more digits. Only whole numbers can repeat even then.
        point, more_digits = point_at(row, 0), 0
        exact = point_at(row, ALL_DIGITS) if point in points else point
        while point in points and point != exact:
            more_digits += 1
            point = point_at(row, more_digits)
        points[point] = None
    return list(points)


def without_idle(variant: Variant, factory: Factory, names: Collection[str]) -> Variant:
    """The variant with those of these parameters unset that have no effect on it, so that its twins are one."""
    idle = set(names).intersection(idle_in(variant))
    if not idle:
        return variant
    kept: dict[str, Any] = {name: value for name, value in variant.component.parameters.items() if name not in idle}
    own = {name: factory.fields[name].coerce(factory.values[name]) for name in idle & factory.values.keys()}
    try:
        return factory.variant(kept | own)
    except InputError:  # one of them has no default, or its default does not go with the other values
        return variant


def idle_in(variant: Variant) -> dict[str, str]:
    """The parameters that have no effect on it, each with the setting that it needs."""
    return dict(variant.instance.idle()) if hasattr(variant.instance, "idle") else {}


def blocks_of(grid: Grid, expander: Expander) -> Iterator[Block]:
    """The grid's blocks. Points that differ only in sampled parameters without effect become one configuration."""
    names = [key.removeprefix("algorithm.") for key in grid.sampled if key.startswith("algorithm.")]
    for block in expander.blocks(grid):
        if names:
            pairs = ((variant, expander.factories["algorithm", variant.option]) for variant in block.algorithms)
            block = block._replace(algorithms=[without_idle(variant, factory, names) for variant, factory in pairs])
        yield block
