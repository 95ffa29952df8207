"""The interval around a mean curve."""

import numpy as np
import pandas as pd

from ..numerics.intervals import LEVEL, with_interval
from .metrics import bounds_of


def with_bands(moments: pd.DataFrame, level: float = LEVEL) -> pd.DataFrame:
    """Add each point's interval, within the bounds of its curve."""
    bounds = np.empty((2, len(moments)))
    for name, rows in moments.groupby("curve").indices.items():
        bounds[:, rows] = np.reshape(bounds_of(moments.iloc[rows], name, moments["mean"].iloc[rows]), (2, 1))
    return with_interval(moments, level, (bounds[0], bounds[1]))
