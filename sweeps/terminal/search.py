"""How a search has ended: the winner beside the defaults."""

import json
import math
from typing import Any

import pandas as pd

from lcs_analysis.frames.reading import number, span
from lcs_analysis.stats.searches import Search

from .display import say, show_table


def show_search(search: Search) -> None:
    """`search` has a winner."""
    assert search.scoring
    space, best = search.scoring.stage.details.get("space") or dict.fromkeys(search.best, ""), search.best
    defaults = search.defaults[0].components[0].parameters
    rows = [
        [key, value_text(best[key]) if key in best else "no effect", _default(defaults, key), searched]
        for key, searched in space.items()
    ]
    show_table(["parameter", "winner", "defaults", "searched"], rows)
    say()
    cells = [[row.env, row.of, row.metric, row.n, *_figures(row)] for row in search.scores.itertuples()]
    show_table(["env", "", "metric", "n", "mean", "95% interval"], cells)
    say()
    for task, difference in zip(search.tasks, search.scores[2::3].itertuples(), strict=True):
        if difference.low > 0 or difference.high < 0:
            finding = f"is {'better' if (difference.mean < 0) == task.lower_is_better else 'worse'} than"
        elif difference.mean and pd.isna(difference.low):
            continue  # there is no interval to judge by
        else:
            finding = "cannot be told from"
        say(f"On {task.name}, the winner {finding} the defaults.")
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


def _default(parameters: Any, key: str) -> str:
    value = parameters
    for name in key.split(".")[1:]:
        if not isinstance(value, dict) or name not in value:
            return ""
        value = value[name]
    return value_text(value)
