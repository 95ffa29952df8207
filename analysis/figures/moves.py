"""Wilson's Figure 4: in each cell, a line per move that is as long as the move is strong."""

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from lcs_core import GridWorld
from lcs_core.envs.grid.layout import MOVES, OFFSETS

from ..frames.results import Results
from ..stats.moves import has_move_strengths, move_strengths
from . import look, style

_EMPTY, _ROCK, _FOOD = "#FFFFFF", "#BBBBBB", "#F0E442"
_SHADE = {".": 0, "O": 1, "Q": 1, "F": 2, "G": 2}
_LONGEST = 0.47  # in cells
_MAX_DRAWN_CELLS = 3000


def draw_rules(results: Results, config_id: str, rules: pd.DataFrame) -> Figure | None:
    """One run's rules, drawn on its task, if they can be."""
    cells = results.cells(config_id)
    if cells is None or len(cells) > _MAX_DRAWN_CELLS or not has_move_strengths(rules, cells):
        return None
    return plot_moves(move_strengths(rules, cells), cells)


@style.styled
def plot_moves(moves: pd.DataFrame, cells: str) -> Figure:
    """Draw `stats.move_strengths` on its map. A dominant move that begins no shortest path has a cross at its foot.

    Args:
        moves: From `stats.move_strengths`.
        cells: The map, from `Results.cells`.

    Returns:
        A Matplotlib figure, for `save`.

    Raises:
        InputError: `cells` is no map.
    """
    rows = GridWorld(cells).layout.rows
    height, width = len(rows), len(rows[0])
    wanted = look.current().width
    inches = min(0.7, (wanted - 0.2 if wanted else 10.5) / width, 8 / height)
    figure = Figure(figsize=(wanted or max(5.4, width * inches + 0.2), height * inches + 0.3), layout="constrained")
    axes = figure.add_subplot(aspect="equal", xticks=[], yticks=[], frame_on=False)
    shades = [[_SHADE[symbol] for symbol in row] for row in rows]
    palette = ListedColormap([_EMPTY, _ROCK, _FOOD])
    edges = np.arange(width + 1) - 0.5, np.arange(height + 1) - 0.5
    axes.pcolormesh(*edges, shades, cmap=palette, vmin=0, vmax=2, edgecolors="#DDDDDD", linewidth=0.3)
    for row, column in np.argwhere(np.equal(shades, 2)):
        axes.text(column, row, rows[row][column], ha="center", va="center", fontsize=min(12, 40 * inches))

    offsets = np.array(OFFSETS)[pd.Index(MOVES).get_indexer(moves["move"]), ::-1]
    share = (moves["strength"] / moves.groupby(["row", "column"])["strength"].transform("max")).fillna(0).to_numpy()
    starts = moves[["column", "row"]].to_numpy(float)
    ends = starts + offsets * (_LONGEST * share / np.hypot(*offsets.T))[:, None]
    astray = (moves["dominant"] & ~moves["shortest"]).to_numpy()
    kinds = {
        "other move": (~moves["dominant"].to_numpy() & (share > 0), "black", 0.45, ""),
        "dominant, shortest": ((moves["dominant"] & moves["shortest"]).to_numpy(), style.COLOURS[0], 1, "."),
        "dominant, not shortest": (astray, style.COLOURS[1], 1, "x"),
    }
    key: dict[str, Artist] = {}
    for name, (chosen, colour, weight, marker) in kinds.items():
        segments = list(np.stack((starts, ends), axis=1)[chosen])
        axes.add_collection(LineCollection(segments, colors=colour, linewidths=weight * (0.6 + 2 * inches)))
        axes.plot(*starts[chosen].T, linestyle="", marker=marker, color=colour, markersize=1.5 + 9 * inches)
        key[name] = Line2D([], [], color=colour, linewidth=1.6 * weight, marker=marker, markersize=6)
    axes.set(xlim=(-0.55, width - 0.45), ylim=(height - 0.45, -0.55))
    note = (
        "A line's length is its move's strength, relative to the strongest in its cell. Opposite edges join. "
        f"In {astray.sum():,} of {len(moves) // len(MOVES):,} cells the dominant move begins no shortest path."
    )
    return style.finish(figure, key | {"rock": Patch(color=_ROCK)}, note)
