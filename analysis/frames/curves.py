"""Curves as flat arrays of points, and their means. A large folder's come in pieces, and never all at once."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from ..numerics.intervals import mean_intervals
from ..numerics.moments import Moments
from .declarations import DECLARATIONS
from .metrics import bounds_of, overlap_of

_ABOUT = ["config_id", "seed", "curve", "axis"]
_LINE = ["config_id", "curve", "axis"]
_POINTS_AT_ONCE = 200_000
_POINT_BITS = 32


class Points(NamedTuple):
    """`curves` has a row for each curve of a run. The arrays have an entry per point: curve by curve, with x rising."""

    curves: pd.DataFrame
    lengths: Any  # by curve
    x: Any
    value: Any

    @classmethod
    def of_table(cls, table: pa.Table) -> Iterator["Points"]:
        """From a table of `table_schemas.CURVES`, in one piece or more."""
        longest = table["values"].combine_chunks().value_lengths().to_numpy().max(initial=1)
        size = max(1, _POINTS_AT_ONCE // int(longest))
        for piece in (table.slice(start, size) for start in range(0, max(len(table), 1), size)):
            lists = piece["values"].combine_chunks()
            lengths = lists.value_lengths().to_numpy()
            every, end = (piece[name].to_numpy().repeat(lengths) for name in ("every", "end"))
            x = np.minimum((_places(lengths) + 1) * every, end)
            yield cls(piece.select(_ABOUT).to_pandas(), lengths, x, lists.flatten().to_numpy(zero_copy_only=False))

    @classmethod
    def of_frame(cls, points: pd.DataFrame) -> "Points":
        curve = points.groupby(_ABOUT, sort=False).ngroup().to_numpy()
        ordered, lengths = points.take(np.lexsort((points["x"], curve))), np.bincount(curve)
        curves = ordered[_ABOUT].take(np.cumsum(lengths) - lengths).reset_index(drop=True)
        return cls(curves, lengths, ordered["x"].to_numpy(), ordered["value"].to_numpy(float))

    @property
    def row(self) -> Any:
        """Each point's row of `curves`."""
        return np.arange(len(self.lengths)).repeat(self.lengths)

    @property
    def place(self) -> Any:
        """Each point's place in its curve."""
        return _places(self.lengths)

    def frame(self) -> pd.DataFrame:
        return self.curves.take(self.row).assign(x=self.x, value=self.value)


def _places(lengths: Any) -> Any:
    return np.arange(lengths.sum()) - (np.cumsum(lengths) - lengths).repeat(lengths)


def mean_points(pieces: Iterable[Points], configs: pd.DataFrame, level: float) -> pd.DataFrame:
    """A row per configuration, curve and point. `configs` is indexed by config_id, and gives order and declarations."""
    lines: dict[tuple[str, ...], int] = {}
    keys, x, total = np.zeros(0, np.int64), np.zeros(0, np.int64), Moments(*np.zeros((4, 0), np.int64))
    for piece in pieces:
        names = zip(*(piece.curves[name].tolist() for name in _LINE), strict=True)
        line = np.array([lines.setdefault(name, len(lines)) for name in names], np.int64)
        at, merged = pd.factorize(np.concatenate([keys, (line << _POINT_BITS).repeat(piece.lengths) + piece.place]))
        reached, is_known, size = np.zeros(len(merged), np.int64), ~np.isnan(piece.value), len(merged)
        np.maximum.at(reached, at, np.concatenate([x, piece.x.astype(np.int64)]))
        new = Moments.of(piece.value[is_known], at[len(keys) :][is_known], size)
        both = Moments(*map(np.concatenate, zip(total, new, strict=True)))
        keys, x, total = merged, reached, both.merged(np.r_[: len(keys), :size], size)

    about = pd.DataFrame(list(lines), columns=_LINE, dtype="str")
    position = configs.index.get_indexer(about["config_id"])
    about[DECLARATIONS] = configs[DECLARATIONS].array[position]
    line_order = np.argsort(about.assign(position=position).sort_values(["position", "curve", "axis"]).index)
    order = np.lexsort((keys, line_order[keys >> _POINT_BITS]))
    table, total = about.take(keys[order] >> _POINT_BITS), Moments(*(part[order] for part in total))
    bounds = np.empty((2, len(table)))
    for name, rows in table.groupby("curve").indices.items():
        bounds[:, rows] = bounds_of(table.take(rows), name, total.mean[rows])
    figures = mean_intervals(total, bounds, level, overlap_of(table))._asdict()
    del figures["no_interval"]
    return table.drop(columns=DECLARATIONS).assign(x=x[order], **figures, level=level).reset_index(drop=True)
