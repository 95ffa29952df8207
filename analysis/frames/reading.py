"""Numbers and settings as text for a reader."""

import itertools
import math
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
import pandas as pd

_TYPED_DIGITS = 6
_FEWEST_DIGITS = 3
_MAX_NAMED = 3


def number(value: float) -> str:
    """Three significant digits, but every digit of a whole part."""
    if _is_missing(value):
        return ""
    if 0.9995 <= value < 1 - 1e-12:  # a share that is not whole must not read as 1.00
        return f"{min(value, 0.99999):.5f}"
    if value == 0 or 99.95 <= abs(value) < 1e9:
        return f"{value:.0f}" if value == 0 or abs(value) >= 999.95 else f"{value:.1f}"
    return f"{value:#.3g}"


def span(low: float, high: float) -> str:
    return "" if _is_missing(low) else f"{number(low)} to {number(high)}"


def percent(level: float) -> str:
    """Of a level, with as many digits as it has."""
    return f"{100 * level:.10g}%"


def some(names: Iterable[str], between: str = ", ") -> str:
    """The first few, and a count of the rest."""
    distinct = list(dict.fromkeys(names))
    rest = f" and {len(distinct) - _MAX_NAMED:,} more" if len(distinct) > _MAX_NAMED else ""
    return between.join(distinct[:_MAX_NAMED]) + rest


def text_of(value: Any) -> str:
    """A setting as it would be typed."""
    if _is_missing(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def float_texts(values: Collection[Any]) -> dict[float, str]:
    """The floats among a setting's values, with long decimals rounded, but never so far that two of them read alike."""
    long = [value for value in values if _is_long(value)]
    texts = {value: text_of(value) for value in values if isinstance(value, float)}
    for digits in itertools.count(_FEWEST_DIGITS):
        texts |= {value: _rounded(value, digits) for value in long}
        if len(set(texts.values())) == len(texts):
            break
    return texts


def rounded_texts(column: pd.Series) -> pd.Series:
    """A setting's values as text, with those of `float_texts` for its floats."""
    texts = float_texts(column.dropna().unique().tolist())
    found = [
        texts[value] if isinstance(value, float) and value in texts else text_of(value) for value in column.tolist()
    ]
    return pd.Series(found, index=column.index, dtype="str")


def _is_missing(value: Any) -> bool:
    return math.isnan(value) if isinstance(value, float) else bool(pd.isna(value))


def _is_long(value: Any) -> bool:
    return isinstance(value, float) and not value.is_integer() and float(f"{value:.{_TYPED_DIGITS}g}") != value


def _rounded(value: float, digits: int) -> str:
    """A fraction does not become a whole number: a γ of 0.9999999 is not one of 1."""
    while (near := float(f"{value:.{digits}g}")).is_integer() and abs(value) < 10:
        digits += 1
    return text_of(near if abs(value) < 10**digits else round(value))
