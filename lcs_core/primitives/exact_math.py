"""Functions built from + - * / alone. The C library's give different last bits on different CPUs."""

import math
from typing import Any

import numpy as np

from ..jit import kernel, simd

_LN2_HIGH = 0.693147180369123816490  # has 21 trailing zero bits, so that small multiples are exact
_LN2_LOW = 1.90821492927058770002e-10
_TAYLOR = np.array([1 / math.factorial(n) for n in range(13, -1, -1)])
_POWERS_OF_HALF = np.cumprod([1.0] + [0.5] * 1010)
_ODD_RECIPROCALS = np.array([1 / n for n in range(23, 0, -2)])


@kernel
def exp(x: float) -> float:
    """e^x for x ≤ 0, to about one unit in the last place; 0 below -700."""
    if x < -700:
        return 0.0
    halvings = int(0.5 - x / _LN2_HIGH)
    return float(_doubled_exp(x, halvings) * _POWERS_OF_HALF[halvings])


@kernel
def exp_of_lanes(x: simd.Lanes) -> simd.Lanes:
    """`exp` of each lane, to the bit."""
    in_range = -700.0 <= x  # noqa: SIM300 - lanes have no >=
    x = simd.where(in_range, x, 0.0)
    halvings = simd.truncate(0.5 - x / _LN2_HIGH)
    return simd.where(in_range, _doubled_exp(x, halvings) * simd.power_of_two(0.0 - halvings), 0.0)


@kernel
def _doubled_exp(x: Any, doublings: Any) -> Any:
    """e^x × 2^doublings, which must be near 1."""
    rest = (x + doublings * _LN2_HIGH) + doublings * _LN2_LOW
    series = _TAYLOR[0] * rest + _TAYLOR[1]
    for term in range(2, len(_TAYLOR)):
        series = series * rest + _TAYLOR[term]
    return series


@kernel
def log(x: float) -> float:
    """ln x for 1e-300 ≤ x ≤ 1, to a few units in the last place: 2 artanh((x - 1) / (x + 1)), once x is near 1."""
    doublings, stride = 0, 512
    while stride > 0:
        if x < 1.4142 * _POWERS_OF_HALF[stride]:
            x /= _POWERS_OF_HALF[stride]
            doublings += stride
        stride >>= 1
    ratio, series = (x - 1) / (x + 1), 0.0
    for coefficient in _ODD_RECIPROCALS:
        series = series * (ratio * ratio) + coefficient
    return float((2 * ratio * series - doublings * _LN2_LOW) - doublings * _LN2_HIGH)


@kernel
def whole_power(x: float, exponent: int) -> float:
    """x^exponent for an exponent from 0 on, by repeated squaring."""
    product = x if exponent & 1 else 1.0
    while exponent > 1:
        exponent >>= 1
        x *= x
        if exponent & 1:
            product *= x
    return product


@kernel
def power(x: float, exponent: float) -> float:
    """x^exponent for 1e-300 ≤ x ≤ 1 and an exponent from 0 on."""
    whole = int(exponent)
    product = whole_power(x, whole)
    return product if exponent == whole else product * exp((exponent - whole) * log(x))


@kernel
def moved_towards(estimate: float, target: float, rate: float) -> float:
    """The Widrow-Hoff rule. An estimate that has all but reached 0 becomes 0, because denormal numbers are slow."""
    estimate += rate * (target - estimate)
    return estimate if abs(estimate) > 1e-100 else 0.0
