"""Result folders as tables, statistics, figures and reports. What `__all__` lists is public."""

from .results import Results, load

__all__ = ["Results", "load"]
