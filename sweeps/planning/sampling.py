"""`samples=N`: a grid's intervals become N points of a scrambled Sobol sequence, crossed with its other axes."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lcs_core import InputError
from lcs_core.limits import MAX_SEED
from lcs_core.parameters import Field

from ..config.fields import coerce_all
from ..config.grid import Grid
from ..config.intervals import ALL_DIGITS, Interval
from ..config.values import Settings, Sweep
from ..limits import MAX_CONFIGURATIONS
from .axes import Product

_SAMPLES = Field("samples", None, int, low=1, high=MAX_CONFIGURATIONS)
_SAMPLE_SEED = Field("sample_seed", 0, int, low=0, high=MAX_SEED)

SAMPLING_KEYS = (_SAMPLES.name, _SAMPLE_SEED.name)


def intervals_of(product: Product) -> dict[str, Interval]:
    """Those that apply to one of its options, checked, and in the order of their keys."""
    found: dict[str, Interval] = {}
    for section, each in product.sections.items():
        for option, _, given in each:
            for name, value in given.items():
                if isinstance(value, Interval):
                    key = f"{section}.{name}"
                    found[key] = found.get(key, value).within(key, option.fields.get(name))
    return dict(sorted(found.items()))


def count_points(product: Product) -> int:
    """The most that `points_of` gives, before any is drawn."""
    if not (intervals := intervals_of(product)):
        return 1
    if "samples" not in product.grid.settings:
        key, interval = next(iter(intervals.items()))
        raise InputError(
            f"{key}={interval} has no values to run. Add samples=N for N points of it, look for its best value "
            "with `lcs search`, or list values with range(START,STOP,STEP) or logrange(START,STOP,COUNT)"
        )
    return int(min(_setting(product.grid, _SAMPLES), _room(intervals.values())))


def points_of(product: Product) -> Iterator[Settings]:
    """Each has a value for every interval. Without intervals there is one point, which is empty."""
    if not (intervals := intervals_of(product)):
        return iter([{}])
    count, seed = (_setting(product.grid, field) for field in (_SAMPLES, _SAMPLE_SEED))
    return (dict(zip(intervals, point, strict=True)) for point in sobol_points(list(intervals.values()), count, seed))


def sobol_points(intervals: list[Interval], count: int, seed: int) -> Iterator[tuple[float, ...]]:
    """A point depends only on those before it, so a greater `count` keeps the points of a smaller one."""
    from scipy.stats import qmc  # here, as it is slow to import

    shares = qmc.Sobol(len(intervals), rng=seed).random_base2((count - 1).bit_length())[:count]
    points: set[tuple[float, ...]] = set()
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
        if point not in points:
            points.add(point)
            yield point


def _room(intervals: Iterable[Interval]) -> float:
    """How many distinct points there are."""
    return math.prod(interval.size for interval in intervals)


def _setting(grid: Grid, field: Field) -> int:
    value = grid.settings.get(field.name, field.default)
    if isinstance(value, Sweep):
        raise InputError(f"{field.name} takes one value, and cannot be swept")
    return int(coerce_all(field.name, replace(field, optional=False), [value])[0])
