"""Summaries as the terminal shows them."""

from lcs_analysis.stats.summary import TERMINAL_COLUMNS, as_text, samples_of, summary_of


def summary_for_terminal(results):
    return as_text(summary_of(*samples_of(results)), TERMINAL_COLUMNS)
