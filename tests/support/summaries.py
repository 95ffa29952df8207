"""Summaries as the terminal shows them."""

from lcs_analysis.stats.summary import TERMINAL_COLUMNS, as_text, summary_of


def summary_for_terminal(results):
    return as_text(summary_of(results.configs, results.outcomes, None, results.cells), TERMINAL_COLUMNS)
