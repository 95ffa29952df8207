"""Figures. Each is a function from a table to a Matplotlib figure, with a panel per environment."""

from .curves import plot_curves
from .forest import plot_forest
from .moves import plot_moves
from .parameters import plot_heat_map, plot_sensitivity
from .style import save

__all__ = ["plot_curves", "plot_forest", "plot_heat_map", "plot_moves", "plot_sensitivity", "save"]
