"""A frame of runs as one sample per configuration. Configurations, and so revisions, are never pooled."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lcs_core.arrays import Floats, Ints

from ..frames.metrics import bounds_of, check_metric, check_runs
from ..frames.swept_settings import swept
from ..numerics.intervals import moments_by
from .ranking import judge
from .truncation import was_truncated


class Sample(NamedTuple):
    """The runs of one configuration that have a value, in the order of their seeds."""

    seeds: Ints
    values: Floats


@dataclass(frozen=True)
class Samples:
    """`axes`, `counts` and `each` have a row per configuration, in the same order."""

    axes: pd.DataFrame
    counts: pd.DataFrame
    each: list[Sample]
    bounds: tuple[float, float]

    @classmethod
    def of(cls, runs: pd.DataFrame, metric: str, keep_infinite: bool = False) -> "Samples":
        check_metric(runs, metric)
        axes = swept(runs)
        check_runs(runs)
        position, seeds = axes.index.get_indexer(runs["config_id"]), runs["seed"].to_numpy(np.int64)
        values = runs[metric].to_numpy(float, na_value=np.nan)
        failed = (runs["status"] != "ok").to_numpy() if "status" in runs else np.zeros(len(runs), bool)
        usable = ~failed & (~np.isnan(values) if keep_infinite else np.isfinite(values))
        truncated = was_truncated(runs).to_numpy()
        marks = {"n": usable, "failed": failed, "undefined": ~failed & ~usable, "truncated": truncated}
        marks["cut_short"] = judge(runs, metric)["cut_short"].to_numpy()
        counts = pd.DataFrame({name: np.bincount(position[of], minlength=len(axes)) for name, of in marks.items()})

        order = np.lexsort((seeds, position))
        pieces = np.split(order[usable[order]], counts["n"].cumsum())[:-1]
        each = [Sample(seeds[rows], values[rows]) for rows in pieces]
        return cls(axes, counts, each, bounds_of(runs, metric, values[usable]))

    @property
    def is_sound(self) -> Any:
        """Whether all the runs of each configuration are, as `frames.ranking` has it."""
        return ~self.counts[["failed", "undefined", "cut_short"]].any(axis="columns").to_numpy()

    def moments(self, parity: int | None = None) -> pd.DataFrame:
        """n, mean, sd and skew of each configuration, over all seeds or over the even (0) or the odd ones (1)."""
        parts = [values if parity is None else values[seeds % 2 == parity] for seeds, values in self.each]
        groups = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
        return moments_by(np.concatenate([[], *parts]), groups, len(parts))

    def table(self, figures: pd.DataFrame) -> pd.DataFrame:
        """Figures, indexed by the positions of their configurations, between the axes and the counts of problems."""
        parts = [self.axes.reset_index(), self.counts[["n"]], figures, self.counts.drop(columns="n")]
        return pd.concat([part.loc[figures.index] for part in parts], axis=1).reset_index(drop=True)


def moments(values: Floats) -> tuple[int, float, float]:
    """n, mean and standard deviation, with NaN for what too few values cannot give."""
    n = len(values)
    return n, float(values.mean()) if n else np.nan, float(values.std(ddof=1)) if n > 1 else np.nan
