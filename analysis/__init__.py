"""Result folders as tables, statistics, figures and reports.

Public are the names in `__all__`, and those in the `__all__` of the submodules `stats`, `figures`, `report`, `export`
and `claims`.
"""

from .frames.results import Results, load
from .stats.summary import summarize

__all__ = ["Results", "load", "summarize"]
