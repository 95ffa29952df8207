"""How a search has ended: the winner beside the defaults."""

import json
import math
from typing import Any

from lcs_analysis.frames.reading import number, percent, span
from lcs_analysis.stats.searches import Search, against_the_defaults, value_in

from .display import say, show_table


def show_search(search: Search) -> None:
    """`search` has a winner."""
    best, defaults = search.best, search.defaults[0]
    rows = [
        [key, value_text(best[key]) if key in best else "no effect", value_text(value_in(defaults, key)), searched]
        for key, searched in search.space.items()
    ]
    show_table(["parameter", "winner", "defaults", "searched"], rows)
    say()
    cells = [[row.env, row.of, row.metric, row.n, *_figures(row)] for row in search.scores.itertuples()]
    show_table(["env", "", "metric", "n", "mean", f"{percent(search.samples.level)} interval"], cells)
    say()
    for task, winner, usual in search.pairs:
        if verdict := against_the_defaults(search.samples, winner, usual):
            say(f"On {task.name}, the winner {verdict}.")
    say(f"These scores are from seeds {search.winner[0].seeds}, which chose nothing.")
    if stopped := search.stopped_runs:
        runs = search.results.configs["planned"].sum()
        say(f"{stopped:,} of the search's {runs:,} runs were stopped as too slow; search.slowdown sets the limit.")


def value_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def _figures(score: Any) -> tuple[str, str]:
    """The mean and its interval. Tuned settings differ by little, so a narrow interval gets the digits that show it."""
    width = score.high - score.low
    if not 0 < width < abs(score.mean) / 20:
        return number(score.mean), span(score.low, score.high)
    digits = max(1 - math.floor(math.log10(width)), 0)
    return f"{score.mean:.{digits}f}", f"{score.low:.{digits}f} to {score.high:.{digits}f}"
