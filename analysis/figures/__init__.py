"""Figures. Each is a function from a table to a Matplotlib figure for `save`, with a panel per environment.

It raises `InputError` if no row has a value to draw, or the table lacks a setting that is named.
"""

from .across_tasks import plot_critical_difference, plot_profiles, plot_scores
from .census import plot_census, plot_census_map
from .curves import plot_curves
from .look import for_paper
from .moves import plot_moves
from .parameters import plot_heat_map, plot_sensitivity
from .rows import plot_forest
from .sampled import plot_importance, plot_scatter
from .style import save

__all__ = [
    "for_paper",
    "plot_census",
    "plot_census_map",
    "plot_critical_difference",
    "plot_curves",
    "plot_forest",
    "plot_heat_map",
    "plot_importance",
    "plot_moves",
    "plot_profiles",
    "plot_scatter",
    "plot_scores",
    "plot_sensitivity",
    "save",
]
