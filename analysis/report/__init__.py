"""The report: one HTML page, and its figures."""

from .one_figure import write_figure
from .sections import write_report

__all__ = ["write_figure", "write_report"]
