"""The strongest rules of a run, with a key to them and the map of their moves."""

from collections.abc import Iterator

import pandas as pd

from lcs_core.envs.grid.layout import MOVES, layout_of

from .. import stats
from ..figures import plot_moves
from ..figures.drawing import Drawing, file_name
from ..stats.moves import has_move_strengths
from . import tables
from .analysis import Analysis
from .parts import Rules

_MAX_DRAWN_CELLS = 3000
_MAX_SHOWN = 4
_CODES = {
    2: {"00": "empty", "10": "rock", "11": "food"},
    3: {"000": "empty", "010": "rock O", "011": "rock Q", "110": "food F", "111": "food G"},
}


def rules_of(analysis: Analysis) -> Iterator[Rules]:
    """Of each environment's best configuration that stored its rules, the run in the middle of its ranking.

    Where there are few of them, each algorithm's best is shown.
    """
    results, summary = analysis.results, analysis.summary
    stored = analysis.configs.loc[analysis.configs["record.population"].astype(bool), "config_id"]
    best = summary[summary["config_id"].isin(stored) & (summary["n"] > 0)].drop_duplicates(["env", "algorithm"])
    for row in (best if len(best) <= _MAX_SHOWN else best.drop_duplicates("env")).itertuples():
        runs = results.outcomes[results.outcomes["config_id"] == row.config_id].dropna(subset=row.metric)
        run = runs.sort_values(row.metric, kind="stable").iloc[[(len(runs) - 1) // 2]]
        rules, cells, drawing = results.populations(run), results.cells(row.config_id), None
        about = f"the median run (seed {run['seed'].iloc[0]}) of {analysis.names[row.config_id]} in {row.env}."
        if cells and len(cells) <= _MAX_DRAWN_CELLS and has_move_strengths(rules, cells):
            figure = plot_moves(stats.move_strengths(rules, cells), cells)
            drawing = Drawing(file_name("moves", row.env), f"Move strengths of {about}", figure)
        if len(rules):
            yield Rules(tables.rules_table(rules, about), _key(rules, cells), drawing)


def _key(rules: pd.DataFrame, cells: str | None) -> list[str]:
    """Only what the rules' own form shows to hold, since a plug-in may have any notation."""
    key = ["In a condition, # matches any value."] * bool(rules["condition"].str.contains("#").any())
    key += ["An effect is the view that the rule expects next, where # means no change."] * bool(
        rules["effect"].str.len().any()
    )
    if "numerosity" in rules:
        key.append("Copies are a rule's numerosity.")
    if {"fitness", "error"} <= set(rules):
        key.append(
            "Strength is the payoff that a rule predicts. Error is how far off that is, and fitness how accurate."
        )
    if {"quality", "reward"} <= set(rules):
        key.append("Quality is how often the effect came true. Strength is quality times the predicted reward.")
    if cells is None:
        return key
    bits, around = layout_of(cells).cell_bits, f"the eight neighbours, clockwise from north ({', '.join(MOVES)})"
    if rules["condition"].str.match(f"[01#]{{{8 * bits}}}").all():
        codes = ", ".join(f"{code} {meaning}" for code, meaning in _CODES[bits].items())
        key.append(f"A condition begins with {bits} bits for each of {around}: {codes}.")
    elif rules["condition"].str.fullmatch(r"[\d#]{8}[01#]*").all():
        codes = ", ".join(f"{int(code, 2)} {meaning}" for code, meaning in _CODES[bits].items())
        key.append(f"A condition begins with a digit for each of {around}: {codes}.")
    if rules["action"].str.match(r"[0-7]\b").all():
        key.append(
            f"An action begins with its move: {', '.join(f'{place} {move}' for place, move in enumerate(MOVES))}."
        )
    return key
