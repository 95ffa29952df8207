"""The papers' figures, redrawn from whichever of their experiments a folder has, at whatever budget."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping

import pandas as pd

from ..figures import plot_curves, plot_moves
from ..figures.drawing import Drawing
from ..frames.results import Results
from ..stats.moves import move_strengths
from ..stats.summary import task_table
from .evidence import CELLS_ASTRAY, Evidence, NotTested, Setup
from .published import CREDITS, MAZES, WILSON_FIGURES


def paper_figures(results: Results) -> list[Drawing]:
    evidence, drawings = Evidence(results), list[Drawing]()
    for env, figure in WILSON_FIGURES.items():
        setups = [Setup(algorithm, env) for algorithm in CREDITS.values()]
        caption = f"Wilson's Figure {figure}: the two credit rules in {env.capitalize()}."
        drawings += _curves(evidence, setups, {"steps": {}}, env.capitalize(), f"wilson_fig{figure}", caption)
    with contextlib.suppress(NotTested):
        drawings.append(_moves(evidence))
    drawings.sort(key=lambda drawing: drawing.name)
    for maze in MAZES:
        sizes = {"optimum": maze.with_generalization, "published, without generalization": maze.without}
        caption = f"Gérard and Sigaud's Figure {maze.figure}: YACS in {maze.title}."
        setups, curves = [maze.setup(True), maze.setup(False)], {"classifiers": sizes, "knowledge": {}}
        drawings += _curves(evidence, setups, curves, maze.title, f"gerard_sigaud_fig{maze.figure}", caption)
    return drawings


def _curves(
    evidence: Evidence,
    setups: Iterable[Setup],
    curves: Mapping[str, Mapping[str, float]],
    title: str,
    name: str,
    caption: str,
) -> Iterator[Drawing]:
    """`curves` has the reference lines of each curve to draw."""
    found = []
    for setup in setups:
        with contextlib.suppress(NotTested):
            found.append(evidence.find(setup)["config_id"])
    results = evidence.results
    configs = results.configs[results.configs["config_id"].isin(found)]
    means = pd.concat([results.mean_curves(configs, curve) for curve in curves])
    if means["n"].any():
        yield Drawing(name, caption, plot_curves(means, task_table(results, runs=configs).assign(env=title), curves))


def _moves(evidence: Evidence) -> Drawing:
    """Of the lowest seed, so that no run is picked for its looks."""
    config = evidence.find(Setup(CREDITS["bucket"], "woods1"), CELLS_ASTRAY)
    run, cells = evidence.runs(config)[:1], str(evidence.results.cells(config["config_id"]))
    moves = move_strengths(evidence.results.populations(run), cells)
    caption = f"Wilson's Figure 4: the moves in Woods1 after {run['episodes'].iloc[0]:,.0f} problems"
    return Drawing("wilson_fig4", f"{caption}, for seed {run['seed'].iloc[0]}.", plot_moves(moves, cells))
