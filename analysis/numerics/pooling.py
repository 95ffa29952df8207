"""The moments of each point of the stored curves, a shard at a time and without a row per run and point."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

_LINE = ["config_id", "curve", "axis"]
_POINT_BITS = 32


class _Moments(NamedTuple):
    """An entry per point of a line. A key has the line's number above the point's."""

    key: Any
    x: Any
    n: Any
    mean: Any
    squares: Any  # the sum of squared deviations


def pooled(tables: Iterable[pa.Table]) -> pd.DataFrame:
    """From tables of `table_schemas.CURVES` to a row per configuration, curve, axis and point: x, n, mean and sd."""
    numbers: dict[tuple[str, ...], int] = {}
    pieces = [_Moments(*np.zeros((3, 0), np.int64), *np.zeros((2, 0)))]
    waiting = 0
    for table in tables:
        names = zip(*(table[name].to_pylist() for name in _LINE), strict=True)
        lines = np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int64)
        pieces.append(_of_table(table, lines))
        # Merged only once they outweigh the total, so that the work does not grow with the square of the shards.
        if (waiting := waiting + len(pieces[-1].key)) > len(pieces[0].key):
            pieces, waiting = [_merged(pieces)], 0
    total = _merged(pieces)
    labels = pd.DataFrame(list(numbers), columns=_LINE, dtype="str")
    line = total.key >> _POINT_BITS
    order = np.argsort(np.argsort(labels.sort_values(_LINE).index)[line], kind="stable")
    n = total.n[order]
    return (
        labels.take(line[order])
        .reset_index(drop=True)
        .assign(
            x=total.x[order],
            n=n,
            mean=np.where(n > 0, total.mean[order], np.nan),
            sd=np.sqrt(total.squares[order] / np.where(n > 1, n - 1, np.nan)),
        )
    )


def _of_table(table: pa.Table, lines: Any) -> _Moments:
    """Curves of one length are the rows of a matrix, in which those of a line lie together."""
    lists = table["values"].combine_chunks()
    values, lengths = lists.flatten().to_numpy(zero_copy_only=False), lists.value_lengths().to_numpy()
    starts, every, end = np.cumsum(lengths) - lengths, table["every"].to_numpy(), table["end"].to_numpy()
    found = []
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        rows = rows[np.argsort(lines[rows], kind="stable")]
        distinct, first, counts = np.unique(lines[rows], return_index=True, return_counts=True)
        points = np.arange(length)
        matrix = values[starts[rows, None] + points].astype(float, copy=False)
        known = ~np.isnan(matrix)
        n = np.add.reduceat(known, first, dtype=np.int64)
        with np.errstate(invalid="ignore"):  # an infinite value has no deviation
            mean = np.add.reduceat(np.where(known, matrix, 0), first) / np.maximum(n, 1)
            squares = np.add.reduceat(np.where(known, matrix - mean.repeat(counts, axis=0), 0) ** 2, first)
        x = np.maximum.reduceat(np.minimum((points + 1) * every[rows, None], end[rows, None]), first)
        key = (distinct[:, None] << _POINT_BITS) + points
        found.append(_Moments(*(part.ravel() for part in (key, x, n, mean, squares))))
    return _merged(found)


def _merged(pieces: list[_Moments]) -> _Moments:
    if len(pieces) == 1:
        return pieces[0]
    parts = _Moments(*map(np.concatenate, zip(*pieces, strict=True)))
    key, at = np.unique(parts.key, return_inverse=True)
    n, x = np.bincount(at, parts.n, len(key)).astype(np.int64), np.zeros(len(key), np.int64)
    np.maximum.at(x, at, parts.x)
    with np.errstate(invalid="ignore"):
        mean = np.bincount(at, parts.mean * parts.n, len(key)) / np.maximum(n, 1)
        squares = np.bincount(at, parts.squares + parts.n * (parts.mean - mean[at]) ** 2, len(key))
    return _Moments(key, x, n, mean, squares)
